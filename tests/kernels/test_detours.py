"""Detours at the borders of their strips, chunks and margins."""

import itertools

import hard_grids
import numpy as np
import oracle
import pytest
from support import random_grids

import nightmare
from nightmare._kernels import hooks

SYMMETRIES = [
    lambda grid, turns=turns, step=step: np.rot90(grid, turns)[::step] for turns in range(4) for step in (1, -1)
]


def check(grid, timer=6, start_timer=None, expected=None):
    timers = {"timer": timer, "start_timer": start_timer}
    if expected is None:
        expected = nightmare.solve(grid, **timers, method="best-timer")
    hooks.kernels_run()
    route = nightmare.route(grid[::-1], **timers)  # a view, which lanes do not take
    assert nightmare.solve(grid, **timers) == (-1 if route is None else route.steps) == expected
    assert hooks.kernels_run() == {"detours"}
    if route is not None:
        oracle.replay(grid[::-1], route, **timers)
    return expected


def ground(rows, cols, timer=6, seed=1):
    grid = random_grids(seed, 1, rows, cols, 0.2, min(0.75, 5.5 / (timer or 6) ** 2))[0]
    grid[(grid == 2) | (grid == 3)] = 1
    return grid


@pytest.mark.parametrize("symmetry", range(8))
@pytest.mark.parametrize("first_margin", [1, 100])
def test_ends_on_both_sides_of_every_border_in_every_direction(force, symmetry, first_margin):
    force("detours", first_margin=first_margin, glance_way=1)
    plain, answers = ground(150, 83), []
    for down in range(140):
        grid, top = plain.copy(), down % 9
        grid[top, 7], grid[top + down, 8 + down * 7 % 74] = 2, 3
        answers.append(check(np.ascontiguousarray(SYMMETRIES[symmetry](grid))))
    assert sum(answer > 0 for answer in answers) > 100


@pytest.mark.parametrize("timer", [None, *range(2, 11), 24, 64])
def test_every_count_of_waves(force, timer):
    force("detours")
    for seed, first in itertools.product(range(4), {None, timer and 1, timer and (timer + 1) // 2}):
        grid = ground(70, 90, timer, seed)
        grid[3 + 20 * seed, 5], grid[40, 80] = 2, 3
        check(grid, timer, first, oracle.solve(grid, timer, first))


@pytest.mark.parametrize("symmetry", range(8))
@pytest.mark.parametrize("behind", [True, False])
def test_a_route_far_outside_the_first_margin(force, symmetry, behind):
    """The only gap in a wall lies behind the start, or beyond the exit."""
    force("detours", glance_way=1)
    for depth in [*range(1, 20), 63, 64, 65, 130]:
        grid = np.full((2 * depth + 6, 21), 4, np.uint8)
        grid[:, 10] = 0
        grid[0 if behind else -1, 10], grid[depth, 8], grid[depth + 5, 12] = 4, 2, 3
        check(np.ascontiguousarray(SYMMETRIES[symmetry](grid)), expected=9 + 2 * depth)


def test_more_levels_than_the_grid_has_rows_and_columns(force):
    force("detours")
    assert check(hard_grids.serpentine(41, 90)) > 1500


def test_a_glance_that_dies_out_with_the_start_in_sight(force):
    force("detours", glance_way=1)
    check(np.uint8([[2, 1, 4, 1, 3]]), expected=4)


@pytest.mark.slow
@pytest.mark.parametrize("timer", [None, 6, 11])
def test_stages_of_several_passes(force, timer):
    force("detours", first_margin=300)
    for symmetry in SYMMETRIES[:3]:
        grid = ground(2500, 1900, timer)
        grid[:9, :9] = grid[-9:, 1000:1009] = 4
        grid[0, 0], grid[-1, 1004] = 2, 3
        assert check(np.ascontiguousarray(symmetry(grid)), timer) > 0


@pytest.mark.parametrize("timer", [None, 2, 6])
def test_cells_that_are_drawn_on_demand(force, timer):
    force("detours")
    shares = {"walls": 0.2, "resets": 0.7 if timer == 2 else 0.15}
    steps = nightmare.solve_many(nightmare.generate(150, (131, 97), seed=2, **shares), timer=timer, method="best-timer")
    hooks.kernels_run()
    (row,) = nightmare.survey(150, shapes=[(131, 97)], walls=[0.2], resets=[shares["resets"]], timers=[timer], seed=2)
    assert (row["solved"], row["mean_steps"]) == ((steps >= 0).sum(), pytest.approx(steps[steps >= 0].mean()))
    assert hooks.kernels_run() == {"detours"}


def test_a_long_wall_is_handed_on(force):
    force("auto")
    grid = ground(900, 900)
    grid[:9, :9] = grid[-9:, -9:] = 4
    grid[0, 0], grid[-1, -1], grid[450] = 2, 3, 0
    assert (nightmare.solve(grid), hooks.kernels_run()) == (-1, {"byte-tiles"})


def test_a_reset_is_struck_out_on_whichever_step_it_fires(force):
    """Or it would fire at every level, and the search would never die out."""
    force("detours")
    for length in range(1, 40):
        check(np.uint8([[2, *[4] * length, 1, 0, 3]]), expected=-1)
