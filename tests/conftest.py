import signal

import pytest
from hypothesis import HealthCheck, settings

from nightmare import _core

pytest.register_assert_rewrite("oracle")

# A shell starts a background job with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(params=_core.available_isas())
def isa(request):
    """Run a test once for each instruction set that this CPU has."""
    before = _core.isa()
    _core.use_isa(request.param)
    yield request.param
    _core.use_isa(before)


@pytest.fixture
def force(isa):
    """Give a function that has `auto` use one kernel, and changes the tuning, until the test ends."""

    def choose(kernel, **tuning):
        _core.force_kernel(kernel)
        _core.retune(**tuning)
        _core.kernels_run()

    yield choose
    _core.force_kernel("auto")
