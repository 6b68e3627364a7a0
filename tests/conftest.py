import pytest
from hypothesis import HealthCheck, settings

from nightmare import _core

pytest.register_assert_rewrite("oracle")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(params=_core.available_isas())
def isa(request):
    """Run a test once for each instruction set that this CPU has."""
    before = _core.isa()
    _core.use_isa(request.param)
    yield request.param
    _core.use_isa(before)
