"""The three classic methods in pure Python, written to be read.

Each works on the grid laid flat inside a border of walls, so that a cell is one number, its
neighbours are `here - width`, `here + width`, `here - 1` and `here + 1`, and no step needs a bounds check.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from nightmare._intake.cells import checked_copy, grid_error
from nightmare._rules import (
    DEFAULT_TIMER,
    EXIT,
    QUEUE_BUDGET,
    RESET,
    ROAD,
    START,
    VISIT_BUDGET,
    WALL,
    budget_error,
    check_choice,
    check_timers,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["solve"]


def solve(
    grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER, start_timer: int | None = None, method: str = "best-timer"
) -> int:
    """Give the fewest steps from the start to an exit, or -1, as `nightmare.solve` does.

    `grid` has cells from 0 to 4 and exactly one start. `timer` is from 1 to 2^31 - 1, or None for no timer.
    `start_timer` is from 1 to `timer`, or None for full. Anything else raises InputError.
    All three methods are exact:

    - "best-timer" takes O(cells x timer) time at worst, and about O(cells) on random grids.
    - "reset-bfs" takes time and memory exponential in the timer.
    - "memo-dfs" may visit each cell again whenever it finds a shorter way there.

    The last two raise LimitError at their work budgets, which takes seconds to tens of seconds in Python.

    >>> from nightmare import reference
    >>> reference.solve([[2, 1, 1, 4, 1, 3]], timer=4, method="memo-dfs")
    5
    >>> reference.solve([[2, 1, 1, 4, 1, 3]], timer=3)
    -1
    """
    search = _SEARCHES[check_choice("method", method, _METHODS)]
    full, first = check_timers(timer, start_timer)
    puzzle = checked_copy(grid)
    flat, cols = puzzle.tobytes(), puzzle.nbytes // len(puzzle)
    if flat.count(START) != 1:
        raise grid_error(puzzle)

    # One column of walls serves both sides.
    cells = bytearray(1).join(
        [bytes(cols), *(flat[at : at + cols] for at in range(0, len(flat), cols)), bytes(cols + 1)]
    )
    start = cells.index(START)
    cells[start] = ROAD
    if full is None or first is None:  # a timer that every step refills never runs out
        cells, full, first = cells.replace(bytes([ROAD]), bytes([RESET])), 2, 2
    return search(cells, cols + 1, start, full, first)


def _best_timer(cells: bytearray, width: int, start: int, full: int, first: int) -> int:
    """Breadth-first over (cell, timer left), dropping an arrival with no more timer than an earlier one.

    The frontier holds cells alone. Like the squares of a chessboard, those of one step are never
    neighbours, so `best[here]` cannot change between reaching a cell and leaving it.
    """
    # No arrival beats a wall's full timer, and a dead one does not beat 0: one comparison makes all three tests.
    best = [0 if cell else full for cell in cells]
    best[start] = first
    frontier = [start]
    steps = 0
    while frontier:
        arrivals = []
        for here in frontier:
            cell = cells[here]
            if cell == RESET:
                best[here] = full
            elif cell == EXIT:
                return steps
            left = best[here] - 1
            # The four moves are spelled out, since a loop over them would cost as much as their work.
            if best[there := here - width] < left:
                best[there] = left
                arrivals.append(there)
            if best[there := here + width] < left:
                best[there] = left
                arrivals.append(there)
            if best[there := here - 1] < left:
                best[there] = left
                arrivals.append(there)
            if best[there := here + 1] < left:
                best[there] = left
                arrivals.append(there)
        frontier = arrivals
        steps += 1
    return -1


def _reset_bfs(cells: bytearray, width: int, start: int, full: int, first: int) -> int:
    """Breadth-first with no visited set. A full start, and each reset once reached, become walls.

    A second visit to either is later and no fuller. With the resets used up, every walk runs out of timer.
    """
    if first == full:
        cells[start] = WALL
    places, timers = array("I", [start]), array("I", [first])  # 8 bytes a state, where a tuple takes about 100
    allowance = QUEUE_BUDGET - 1
    steps = 0
    while places and first > 1:
        steps += 1
        frontier = zip(places, timers, strict=True)
        places, timers = array("I"), array("I")
        for here, left in frontier:
            for there in (here - width, here + width, here - 1, here + 1):
                cell = cells[there]
                if cell == ROAD:
                    if left > 2:  # with a timer of 1 there is nowhere to go next
                        places.append(there)
                        timers.append(left - 1)
                elif cell == RESET:
                    cells[there] = WALL
                    places.append(there)
                    timers.append(full)
                elif cell == EXIT:
                    return steps
            if len(places) > allowance:
                raise budget_error("reset-bfs")
        allowance -= len(places)
    return -1


def _memo_dfs(cells: bytearray, width: int, start: int, full: int, first: int) -> int:
    """Depth-first. Each cell keeps the (steps, timer) of its last accepted visit.

    A visit that is no earlier and no fuller can do nothing that the accepted one could not, so it is
    dropped; so is one that is no shorter than the best answer.
    """
    moves = (width, 1, -width, -1)  # the compiled order, so that both do the same work
    kept_steps, kept_timer = array("I", [0]) * len(cells), array("I", [0]) * len(cells)
    kept_timer[start] = first
    unsolved = answer = QUEUE_BUDGET + 2  # longer than any path within the budget
    path = array("I")  # in place of recursion: (cell, timer left, moves tried) for each visit still open
    here, left, tried, steps = start, first, 0, 0
    allowance = VISIT_BUDGET
    while True:
        while tried == 4 or left == 1 or steps + 1 >= answer:
            if not path:
                return -1 if answer == unsolved else answer
            tried, left, here = path.pop(), path.pop(), path.pop()
            steps -= 1
        there = here + moves[tried]
        tried += 1
        cell = cells[there]
        if cell == EXIT:
            answer = steps + 1
        elif cell != WALL:
            allowance -= 1
            if allowance < 0 or steps >= QUEUE_BUDGET:
                raise budget_error("memo-dfs")
            arrival = full if cell == RESET else left - 1
            if steps + 1 < kept_steps[there] or arrival > kept_timer[there]:
                path.extend((here, left, tried))
                here, left, tried, steps = there, arrival, 0, steps + 1
                kept_steps[here], kept_timer[here] = steps, left


_SEARCHES = {"best-timer": _best_timer, "reset-bfs": _reset_bfs, "memo-dfs": _memo_dfs}
_METHODS = tuple(_SEARCHES)
