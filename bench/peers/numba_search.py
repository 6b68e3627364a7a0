"""The search of best_timer.c in Numba. Indices are unsigned, which spares a test for negative ones."""

from functools import partial

import numba
import numpy as np
from numba import uint64

from peers.forms import faster_form, state_type

WALL, ROAD, START, EXIT, RESET = range(5)
TARGET, FRESH_RESET, NO_USE = range(3)


@numba.njit(nogil=True, inline="always")
def _code_cells(cells, states, wall):
    for at in range(len(cells)):
        cell = cells[at]
        states[at] = wall if cell == WALL else TARGET if cell == EXIT else FRESH_RESET if cell == RESET else NO_USE


@numba.njit(nogil=True, inline="always")
def _find_start(cells):
    """By blocks, since a loop that may stop at any cell is not vectorised."""
    first = 0
    while first + 256 < len(cells):
        block, found = cells[first : first + 256], np.uint8(0)
        for at in range(256):
            found = np.uint8(found | np.uint8(block[at] == START))
        if found:
            break
        first += 256
    while cells[uint64(first)] != START:
        first += 1
    return first


def _compile(branching):
    @numba.njit(nogil=True)
    def search(plane, queue, start, width, full):
        queue[0], plane[start] = start, full
        now, end, half, steps = uint64(0), uint64(1), uint64(len(queue) // 2), 1
        while now != end:
            arrived = half - now
            for each in range(now, end):
                here = np.int64(queue[uint64(each)])
                left = np.int64(plane[uint64(here)]) - 1
                for move in (1, -1, width, -width):
                    there = uint64(here + move)
                    held = np.int64(plane[there])
                    if not branching or held < left:
                        if held == TARGET:
                            return steps
                        plane[there] = max(held, full if held == FRESH_RESET else left)
                        queue[arrived] = there
                        arrived += uint64(held < left)
            now, end, steps = half - now, arrived, steps + 1
        return -1

    @numba.njit(nogil=True)
    def solve_many(grids, timer, wall):
        count, rows, cols = grids.shape
        width = cols + 1 if cols < 1024 else ((cols + 64) | 127) - 63  # see width_for in best_timer.c
        flat = grids.reshape(count, rows * cols)
        plane, unbordered = np.empty((rows + 2) * width, type(wall)), np.empty(rows * cols, type(wall))
        plane[:width] = plane[-width:] = plane[cols::width] = plane[width - 1 :: width] = wall
        queue, answers = np.empty(4 * len(plane), np.uint32), np.empty(count, np.int64)
        for index in range(count):
            if cols < 64:
                _code_cells(flat[index], unbordered, wall)
            for row in range(rows):
                if cols < 64:
                    for col in range(cols):
                        plane[uint64((row + 1) * width + col)] = unbordered[uint64(row * cols + col)]
                else:
                    _code_cells(grids[index, row], plane[(row + 1) * width :], wall)
            start = _find_start(flat[index])
            answers[index] = search(plane, queue, (start // cols + 1) * width + start % cols, width, NO_USE + timer - 1)
        return answers

    return solve_many


_COMPILED = [_compile(False), _compile(True)]


def forms(timer):
    wall = np.invert(np.dtype(state_type(timer)).type(0))
    return [partial(form, wall=wall) for form in _COMPILED]


def prepare(grids, timer):
    return faster_form(forms(timer), grids, timer)
