import signal

import pytest
from hypothesis import HealthCheck, settings

from nightmare._kernels import cpu, hooks

pytest.register_assert_rewrite("oracle")

# A shell starts a background job with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(params=cpu.available_isas())
def isa(request):
    """Run a test once for each instruction set that this CPU has."""
    before = cpu.isa()
    cpu.use_isa(request.param)
    yield request.param
    cpu.use_isa(before)


@pytest.fixture
def force(isa):
    """Give a function that has `auto` use one kernel, and changes the tuning, until the test ends."""

    def choose(kernel, **tuning):
        hooks.force_kernel(kernel)
        hooks.retune(**tuning)
        hooks.kernels_run()

    yield choose
    hooks.force_kernel("auto")
