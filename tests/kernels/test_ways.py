"""Each way of searching a large grid, on each kind of tile, near the threshold at which routes wind most."""

import functools

import hard_grids
import numpy as np
import oracle
import pytest
from support import random_grids

import nightmare
from nightmare._kernels import hooks

NEVER = 2**30
WAYS = {
    "both ends": {"beam_way": NEVER, "head_start": 1},
    "beam": {"beam_way": 1, "beam_cells": 1024, "beam_pace": 1, "beam_work": 8},
    "beam, then both ends": {"beam_way": 1, "beam_work": 8, "beam_pace": 95, "detour_share": NEVER},
}
TILES = ["bit-tiles", "byte-tiles", "short-tiles"]
THRESHOLDS = [(None, None, 0.38, 0), (2, None, 0.1, 0.62), (3, 2, 0.1, 0.35), (6, None, 0.2, 0.1), (6, 3, 0.2, 0.12)]
THRESHOLDS += [(13, 9, 0.2, 0.02)]


@functools.cache
def answered(timer, start_timer, walls, resets):
    stack = np.concatenate([random_grids(exits, 10, 53, 70, walls, resets, exits) for exits in (1, 2, 8)])
    steps = [oracle.solve(grid, timer, start_timer) for grid in stack]
    assert min(steps) == -1 and max(steps) > 40
    return stack, steps


@pytest.mark.parametrize(
    ("kernel", "threshold"),
    [(kernel, each) for kernel in TILES for each in THRESHOLDS if kernel != "bit-tiles" or each[0] in (None, 2)],
    ids=str,
)
@pytest.mark.parametrize("way", WAYS)
def test_answers_and_routes(force, kernel, way, threshold):
    (stack, steps), timers = answered(*threshold), {"timer": threshold[0], "start_timer": threshold[1]}
    force(kernel, **WAYS[way])
    assert nightmare.solve_many(stack, **timers).tolist() == steps
    assert hooks.ways_run() >= set(way.split(", then ")) and ("beam" in hooks.ways_run()) == ("beam" in way)
    routes = nightmare.route_many(stack, **timers)
    assert (routes.steps.tolist(), hooks.kernels_run()) == (steps, {kernel})
    for grid, route in zip(stack, routes, strict=True):
        if route is not None:
            oracle.replay(grid, route, **timers)


@pytest.mark.parametrize("kernel", [*TILES, "hops"])
@pytest.mark.parametrize("timer", [2, 3, 6, 9])
def test_a_touch_is_not_a_meeting(force, kernel, timer):
    """The fronts overlap in a stretch with no reset, wherever it lies. It can be crossed only if it is short enough."""
    force(kernel, head_start=1)
    for before in range(40):
        for gap, expected in [(timer - 2, 39 + timer), (timer - 1, -1)]:
            corridor = np.uint8([[2, *[4] * before, *[1] * gap, *[4] * (40 - before), 3]])
            assert nightmare.solve(corridor, timer=timer) == expected


@pytest.mark.parametrize(("width", "timer"), [(2, None), (3, 6), (3, 20)])
def test_wide_corridors_go_to_the_scalar_search(force, width, timer):
    grid = hard_grids.serpentine(151, 150).repeat(width, 0).repeat(width, 1)
    grid[(grid == 1) | (grid == 2) | (grid == 3)] = 4
    grid[0, 0], grid[-1, 0] = 2, 3
    expected = nightmare.solve(grid, timer=timer, method="best-timer")
    force("auto")
    assert (nightmare.solve(grid, timer=timer), hooks.kernels_run()) == (expected, {"best-timer"})


@pytest.mark.parametrize("timer", [100, 200, 300])
def test_open_ground_stays_on_tiles(force, timer):
    """At 200 only the low byte of a short ever changes, which must count for as much as both."""
    grids = nightmare.generate(40, (256, 256), seed=1, resets=0.001, ends="corners")
    force("auto", hop_timer=NEVER)
    nightmare.solve_many(grids, timer=timer)
    assert hooks.kernels_run() == {"byte-tiles" if timer == 100 else "short-tiles"}


@pytest.mark.parametrize("kernel", ["byte-tiles", "short-tiles", "hops", "detours"])
@pytest.mark.parametrize("on_road", [(0, 2), (2, 2), (4, 4)])
def test_a_meeting_on_the_first_leg_needs_the_start_that_lasts(force, kernel, on_road):
    """A start on a road gets to the meeting as soon as the one on a reset, or sooner, but cannot go on to the exit."""
    grid = np.ones((30, 30), np.uint8)
    grid[2, 0] = 4
    force(kernel)
    for starts in ([on_road, (2, 0)], [(2, 0), on_road]):
        route = nightmare.Maze(grid, timer=60).route(starts, (29, 29), start_timer=45)
        oracle.replay(grid, route, 60, (2, 0), (29, 29), 45)
