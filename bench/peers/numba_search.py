"""The search of best_timer.c in Numba. Indices are unsigned, which spares a test for negative ones."""

import numba
import numpy as np
from numba import uint64

WALL, ROAD, START, EXIT, RESET = range(5)
REFILLS, ENDS, KIND, BLOCKED = 1, 2, 3, 0xFFFF


@numba.njit(nogil=True, inline="always")
def _search(grid, timer, marks, frontier, arrivals):
    rows, cols = grid.shape
    width, full = cols + 1, timer << 2
    for row in range(rows):
        first, starts = (row + 1) * width, 0
        for col in range(cols):
            cell = grid[uint64(row), uint64(col)]
            marks[uint64(first + col)] = (cell == WALL) * BLOCKED | (cell == RESET) * REFILLS | (cell == EXIT) * ENDS
            starts |= cell == START
        if starts:
            for col in range(cols):
                if grid[row, col] == START:
                    frontier[0], marks[first + col] = first + col, full

    count, steps = 1, 1
    while count:
        arrived = 0
        for i in range(count):
            here = frontier[uint64(i)]
            left = (marks[here] & ~KIND) - 4
            for move in (-width, width, -1, 1):
                there = uint64(here + move)
                mark = marks[there]
                if mark < left:
                    if mark & ENDS:
                        return steps
                    marks[there] = full | REFILLS if mark & REFILLS else left
                    arrivals[uint64(arrived)] = there
                    arrived += 1
        frontier, arrivals, count = arrivals, frontier, arrived
        steps += 1
    return -1


@numba.njit(nogil=True)
def _solve_many(grids, timer):
    count, rows, cols = grids.shape
    size = (rows + 2) * (cols + 1)
    marks = np.empty(size, np.uint16)
    marks[: cols + 1] = marks[size - cols - 1 :] = marks[cols :: cols + 1] = BLOCKED
    frontier, arrivals = np.empty(2 * size, np.uint32), np.empty(2 * size, np.uint32)
    answers = np.empty(count, np.int64)
    for i in range(count):
        answers[i] = _search(grids[i], timer, marks, frontier, arrivals)
    return answers


def prepare(grids, timer):
    return lambda: _solve_many(grids, timer)
