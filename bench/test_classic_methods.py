"""When does memo-dfs beat reset-bfs? Both compiled, on one thread, beside best-timer."""

import families
import pytest
from contest import Workload
from families import RESET, ROAD

import nightmare


def random(side, **shares):
    return lambda count: families.scattered(count, side, side, **shares)


def room(side, floor):
    return lambda count: families.open_room(side, floor)[None].repeat(count, axis=0)


# The builder, the number of grids, and the timer.
WORKLOADS = {
    "random 8x8": (random(8), 50_000, 6),
    "random 8x8, 40% walls": (random(8, walls=0.4), 50_000, 6),
    "random 8x8, no resets": (random(8, resets=0), 50_000, 6),
    "random 8x8, 50% resets": (random(8, resets=0.5), 50_000, 6),
    "random 8x8, timer 10": (random(8), 5_000, 10),
    "random 16x16": (random(16), 5_000, 6),
    "random 64x64": (random(64), 50, 6),
    "open 8x8, exit sealed": (room(8, ROAD), 5_000, 6),
    "open 8x8, exit sealed, timer 10": (room(8, ROAD), 100, 10),
    "open 8x8, exit sealed, timer 16": (room(8, ROAD), 100, 16),
    "all resets 32x32, exit sealed": (room(32, RESET), 20, 6),
    "all resets 256x256, exit sealed": (room(256, RESET), 1, 6),
}


@pytest.fixture(scope="module", params=WORKLOADS)
def workload(request, small):
    build, count, timer = WORKLOADS[request.param]
    return Workload(request.param, build(max(1, count // 100) if small else count), timer)


@pytest.mark.parametrize("method", ["reset-bfs", "memo-dfs", "best-timer"])
def test_method(workload, method, measure, benchmark):
    def run():
        try:
            return nightmare.solve_many(workload.grids, timer=workload.timer, method=method, threads=1)
        except nightmare.LimitError:
            return None

    count = len(workload.grids)
    answers = measure(run, table="Classic methods, per grid", row=workload.name, column=method, rounds=3, grids=count)
    if answers is None:
        benchmark.extra_info["outcome"] = "work budget"
        assert method != "best-timer"
    else:  # against auto, because the workload's own answers are best-timer's
        assert answers.tolist() == nightmare.solve_many(workload.grids, timer=workload.timer).tolist()
