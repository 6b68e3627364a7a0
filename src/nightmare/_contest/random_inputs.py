"""Seeded random inputs that are legal for a judge, and harder than uniform ones."""

import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import nightmare
from nightmare._contest.grids import Cases, Grid
from nightmare._contest.judges import Judge
from nightmare._rules import EXIT, RESET, ROAD, START, WALL

CASES_PER_INPUT = 20


def random_inputs(judge: Judge, seed: int) -> Iterator[Cases]:
    """An endless stream. It draws on `Random.random` alone, the one method that Python keeps the same for ever."""
    dice = random.Random(seed)
    while True:
        yield tuple(_grid(dice, judge) for _ in range(CASES_PER_INPUT if judge.has_many_cases else 1))


def _below(dice: random.Random, limit: int) -> int:
    return int(dice.random() * limit)


def _grid(dice: random.Random, judge: Judge) -> Grid:
    rows = cols = 1
    while rows * cols < 2:
        rows, cols = (1 + max(_below(dice, judge.max_side), _below(dice, judge.max_side)) for _ in range(2))
    walls, resets = 0.4 * dice.random(), 0.25 * dice.random()
    draws = np.array([dice.random() for _ in range(rows * cols)])
    cells = np.full(rows * cols, ROAD, np.uint8)
    cells[draws < walls], cells[draws > 1 - resets] = WALL, RESET
    while np.count_nonzero(cells == RESET) > (judge.max_resets or cells.size):
        cells[(food := np.flatnonzero(cells == RESET))[_below(dice, len(food))]] = ROAD
    start = _below(dice, cells.size)
    cells[start], cells[(start + 1 + _below(dice, cells.size - 1)) % cells.size] = START, EXIT
    grid = cells.reshape(rows, cols)

    # In most uniform grids the timer never matters. So keep the changes that make the route no shorter, then make
    # one more change blindly, which often leaves a grid that only just cannot be solved.
    steps = nightmare.solve(grid)
    for _ in range((0, 30, 100)[_below(dice, 3)]):
        changed = _changed(dice, grid, judge)
        if (changed_steps := nightmare.solve(changed)) >= steps:
            grid, steps = changed, changed_steps
    return tuple(map(tuple, _changed(dice, grid, judge).tolist()))


def _changed(dice: random.Random, grid: NDArray[np.uint8], judge: Judge) -> NDArray[np.uint8]:
    """Repaint a random cell, or move the start or the exit if it is one."""
    cells = grid.flatten()
    at = _below(dice, cells.size)
    if int(cells[at]) in (START, EXIT):
        other = _below(dice, cells.size)
        cells[at], cells[other] = cells[other], cells[at]
    else:
        cells[at] = (WALL, WALL, ROAD, ROAD, ROAD, RESET)[_below(dice, 6)]
    return grid if np.count_nonzero(cells == RESET) > (judge.max_resets or cells.size) else cells.reshape(grid.shape)
