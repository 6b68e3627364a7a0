"""The hop kernel, at timers on both sides of each width of window, and when `auto` chooses it."""

import functools

import numpy as np
import oracle
import pytest
from support import random_grids

import nightmare
from nightmare._kernels import hooks

NO_DETOURS = {"cheap_timer": 1, "detour_timer": 1}

TIMERS = [2, 3, 6, 7, 8, 9, 16, 17, 32, 33, 34, 64, 65]


@functools.cache
def answered(timer, start_timer):
    """About at the threshold, on grids a few windows across."""
    side, resets = 20 + 2 * timer, min(0.65, 4 / timer**2)
    stack = np.concatenate([random_grids(timer + exits, 12, side, side + 9, 0.2, resets, exits) for exits in (1, 3)])
    steps = nightmare.solve_many(stack, timer=timer, start_timer=start_timer, method="best-timer").tolist()
    assert steps[:2] == [oracle.solve(grid, timer, start_timer) for grid in stack[:2]]
    assert min(steps) == -1 and max(steps) > timer
    return stack, steps


@pytest.mark.parametrize("is_part_used", [False, True])
@pytest.mark.parametrize("timer", TIMERS)
def test_answers_and_routes(force, timer, is_part_used):
    timers = {"timer": timer, "start_timer": max(2, timer * 2 // 3) if is_part_used else None}
    stack, steps = answered(*timers.values())
    force("hops")
    assert nightmare.solve_many(stack, **timers).tolist() == steps
    routes = nightmare.route_many(stack, **timers)
    assert (routes.steps.tolist(), hooks.kernels_run()) == (steps, {"hops"})
    for grid, route in zip(stack, routes, strict=True):
        if route is not None:
            oracle.replay(grid, route, **timers)


@pytest.mark.parametrize("timer", [*TIMERS, 1024])
def test_a_flood_reaches_exactly_as_far_as_the_timer(force, timer):
    """To every corner and side of its window, wherever that lies in the blocks."""
    reach = timer - 1
    grid = np.ones((2 * timer + 40, 2 * timer + 40), np.uint8)
    maze = nightmare.Maze(grid, timer=timer)
    force("hops")
    for shift in range(0, 36, 7 if timer < 100 else 35):
        row, col = timer + shift, timer + 35 - shift // 2
        for down in {-reach, -(reach // 2), 0, 1, reach}:
            for way in (-1, 1):
                across = way * (reach - abs(down))
                assert maze.solve((row, col), (row + down, col + across)) == reach
                assert maze.solve((row, col), (row + down, col + across + way)) == -1
    assert hooks.kernels_run() == {"hops"}


@pytest.mark.parametrize("timer", [5, 12, 40])
def test_several_ends_of_both_colours(force, timer):
    rng = np.random.default_rng(timer)
    grid = random_grids(timer, 1, 70, 90, 0.2, 4 / timer**2)[0]
    maze, cells = nightmare.Maze(grid, timer=timer), np.argwhere(grid)
    queries = [(rng.choice(cells, 3), rng.choice(cells, 4)) for _ in range(25)]
    queries += [(np.argwhere(grid == 4)[:5], cells[-3:]), (cells[:3], cells[2:5])]  # on resets, and on an exit
    force("best-timer")
    expected = [maze.solve(starts, exits, start_timer=3) for starts, exits in queries]
    force("hops")
    routes = [maze.route(starts, exits, start_timer=3) for starts, exits in queries]
    assert ([route.steps if route else -1 for route in routes], hooks.kernels_run()) == (expected, {"hops"})
    for route in filter(None, routes):
        oracle.replay(grid, route, timer, tuple(route.cells[0]), tuple(route.cells[-1]), 3)


@pytest.mark.parametrize("timer", [6, 20, 34])
def test_the_queues_grow_when_every_cell_is_a_reset(force, timer):
    """Each reset queues all that it reaches, which `auto` never allows. A larger grid would not fit in 32 bits."""
    grid = np.full((30, 40), 4, np.uint8)
    grid[3, 4], grid[25, 31] = 2, 3
    force("hops")
    assert (nightmare.solve(grid, timer=timer), hooks.kernels_run()) == (22 + 27, {"hops"})


@pytest.mark.parametrize("timer", [6, 20, 50])
def test_a_grid_in_any_layout(force, timer):
    stack = random_grids(1, 6, 100, 130, 0.2, 5 / timer**2)
    expected = nightmare.solve_many(stack, timer=timer, method="best-timer").tolist()
    force("hops")
    for view in (np.asfortranarray, np.flipud, np.fliplr, lambda grid: grid.repeat(2, 1)[:, ::2]):
        routes = [nightmare.route(view(grid), timer=timer) for grid in stack]
        assert [route.steps if route else -1 for route in routes] == expected


def test_the_smallest_timer_past_that_of_byte_tiles(force):
    grid = np.ones((300, 700), np.uint8)
    grid[0, 0], grid[0, 200], grid[299, 200], grid[299, 450], grid[299, 699] = 2, 4, 4, 4, 3
    force("auto")
    assert nightmare.min_timer(grid) == 300
    assert "hops" in hooks.kernels_run()


def corner_to_corner(timer, density, side=400):
    grid = nightmare.generate(1, (side, side), seed=timer, walls=0.1, resets=min(0.9, density / timer**2), ends="none")[
        0
    ]
    grid[:2, :2] = grid[-2:, -2:] = 1
    grid[0, 0], grid[-1, -1] = 2, 3
    return grid


@pytest.mark.parametrize("timer", [6, 10, 30, 100])
def test_auto_hops_only_where_resets_are_sparse(force, timer):
    force("auto", **NO_DETOURS)
    for density, is_sparse in [(3, True), (30, False)]:
        nightmare.solve(corner_to_corner(timer, density), timer=timer)
        assert (hooks.kernels_run() == {"hops"}) == is_sparse


@pytest.mark.parametrize("timer", [10, 30])
def test_hops_hand_on_at_a_dense_region(force, timer):
    grid = corner_to_corner(timer, 1)
    grid[150:250], grid[2, 2], grid[-3, -3] = 4, 4, 4
    grid[(np.indices(grid.shape) % (timer // 2 + 2) == 0).all(axis=0) & (grid == 1)] = 4
    expected = nightmare.solve(grid, timer=timer, method="best-timer")
    force("auto", **NO_DETOURS)
    assert nightmare.solve(grid, timer=timer) == expected > 0
    assert hooks.kernels_run() == {"byte-tiles"}


@pytest.mark.parametrize("timer", [6, 20, 40])
def test_hops_hand_on_in_a_corridor(force, timer):
    """One that winds so loosely that its resets are sparse."""
    grid = np.zeros((1001, 1000), np.uint8)
    grid[::50] = np.where(np.arange(1000) % (timer - 1), 1, 4)
    for turn, top in enumerate(range(0, 1000, 50)):
        grid[top : top + 51, 0 if turn % 2 else -1] = np.where(np.arange(51) % 5, 1, 4)
    grid[0, 0], grid[-1, -1] = 2, 3
    force("auto")
    assert (nightmare.solve(grid, timer=timer), hooks.kernels_run()) == (21 * 999 + 1000, {"best-timer"})


def test_hops_hand_on_in_a_clump_that_would_swell_their_queue(force):
    """It has too few resets to make the grid dense, but each is within reach of all the others."""
    grid = np.ones((2000, 2000), np.uint8)
    grid[::160, ::160] = grid[1800:1808, 1800:1808] = 4
    grid[0, 0], grid[-1, -1] = 2, 3
    force("auto", wide_density=10**5)
    assert (nightmare.solve(grid, timer=400), hooks.kernels_run()) == (3998, {"hops"})
    grid[1800:1830, 1800:1830] = 4
    assert (nightmare.solve(grid, timer=400), hooks.kernels_run()) == (3998, {"short-tiles"})


def test_a_straight_way_over_regular_resets_goes_to_a_beam(force):
    grid = np.ones((1000, 1000), np.uint8)
    grid[::3, ::3] = 4
    grid[0, 0], grid[-1, -1] = 2, 3
    force("auto", **NO_DETOURS)
    assert (nightmare.solve(grid), hooks.ways_run(), hooks.kernels_run()) == (1998, {"beam"}, {"byte-tiles"})


def test_a_crossing_no_wider_than_the_timer_is_not_for_hops(force):
    grid = nightmare.generate(1, (300, 200), seed=1, resets=1e-4, ends="none")[0]
    force("auto")
    for timer, hops in [(199, True), (200, False)]:
        assert nightmare.solve(grid, timer=timer, ends="edges") > timer
        assert ("hops" in hooks.kernels_run()) == hops
