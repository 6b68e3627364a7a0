"""The options and fixtures of the benchmarks, and the summary that ends a run."""

import pytest
import tables

import nightmare

pytest.register_assert_rewrite("contest")

MEASUREMENTS = []


def pytest_addoption(parser):
    parser.addoption("--small", action="store_true", help="shrink every workload, to check the answers in seconds")


@pytest.fixture(scope="session")
def small(request):
    return request.config.getoption("--small")


@pytest.fixture
def measure(benchmark, small):
    """Time `run`, file the result under a table, row and column of the summary, and give what `run` returned.

    Results with the same `job` are timings of the same work, so each table shows the best of them all.
    """

    def timed(run, *, table, row, column, rounds, grids=1, job=None):
        benchmark.group = f"{table}: {row}"
        benchmark.extra_info.update(table=table, row=row, column=column, grids=grids, job=job)
        return benchmark.pedantic(run, rounds=1 if small else rounds)

    yield timed
    if benchmark.stats is not None and benchmark.stats.stats.data:
        MEASUREMENTS.append({**benchmark.extra_info, "seconds": benchmark.stats.stats.min})


def pytest_benchmark_update_machine_info(machine_info):
    machine_info["isa"] = nightmare.isa()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    yield  # the summary comes last, below the list of skips
    if MEASUREMENTS:
        terminalreporter.section(f"best times ({nightmare.isa()}), and in brackets their ratio to the first column")
        terminalreporter.write_line(tables.as_text(MEASUREMENTS))
