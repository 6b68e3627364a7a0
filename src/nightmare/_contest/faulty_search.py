"""A search that can be told to make contestants' mistakes, so as to predict a wrong program's answers."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from nightmare._contest.grids import Grid, area, places, shape
from nightmare._rules import DEFAULT_TIMER, EXIT, RESET, START, WALL

MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1))
PATH_BUDGET = 5_000  # an open grid has far too many paths to try them all

Place = tuple[int, int]


@dataclass(frozen=True)
class Faults:
    """How a program departs from the rules. The defaults are no departure."""

    # What is not entered twice. Breadth-first:
    #   state    a (cell, timer), which is right
    #   cell     a cell
    #   tried    a cell, even if the first arrival was dead
    #   layer    a cell, except on the step that first reached it
    # Depth-first:
    #   marked   a cell, with no unmarking on the way back
    #   sooner   a cell, except in fewer steps than before
    #   path     a cell on the present path
    memory: Literal["state", "cell", "tried", "layer", "marked", "sooner", "path"] = "state"
    moves: tuple[Place, ...] = MOVES
    survives_zero_on_reset: bool = False
    survives_zero_on_exit: bool = False
    start_with: int = DEFAULT_TIMER
    refill_to: int = DEFAULT_TIMER
    refill_by: int | None = None  # added to the timer on arrival, up to `refill_to`
    step_bound: tuple[int, int, float] | None = None  # (a, b, c) gives up past a + b (rows + cols) + c rows cols
    swaps_bounds: bool = False  # checks a row against the width, and a column against the height


def faulty_answer(grid: Grid, faults: Faults) -> int | None:
    """What a program with these faults prints, or None if that takes too long to find."""
    search = _depth_first if faults.memory in ("marked", "sooner", "path") else _breadth_first
    steps = search(grid, faults)
    if steps is None or faults.step_bound is None:
        return steps
    constant, per_side, per_cell = faults.step_bound
    return steps if steps <= constant + per_side * sum(shape(grid)) + per_cell * area(grid) else -1


def _arrivals(grid: Grid, faults: Faults, place: Place, timer: int) -> Iterator[tuple[Place, int, bool]]:
    """Yield (place, timer, is an exit) for each step from `place`. A timer of 0 is death."""
    rows, cols = shape(grid)
    if faults.swaps_bounds:
        rows = cols = min(rows, cols)
    for down, right in faults.moves:
        row, col = place[0] + down, place[1] + right
        if not (0 <= row < rows and 0 <= col < cols) or grid[row][col] == WALL:
            continue
        cell, left = grid[row][col], timer - 1
        if cell == RESET and (left or faults.survives_zero_on_reset):
            left = faults.refill_to if faults.refill_by is None else min(faults.refill_to, left + faults.refill_by)
        yield (row, col), left, cell == EXIT and (left > 0 or faults.survives_zero_on_exit)


def _breadth_first(grid: Grid, faults: Faults) -> int:
    (start,) = places(grid, START)
    first_step = {start: 0}
    states = set()
    queue = deque([(start, faults.start_with, 1)])
    while queue:
        source, timer, step = queue.popleft()
        for place, left, is_exit in _arrivals(grid, faults, source, timer):
            is_same_layer = faults.memory == "layer" and first_step.get(place) == step
            if (place, left) in states or (faults.memory != "state" and place in first_step and not is_same_layer):
                continue
            if is_exit:
                return step
            if left or faults.memory == "tried":
                first_step[place] = step
            if left:
                states.add((place, left))
                queue.append((place, left, step + 1))
    return -1


def _depth_first(grid: Grid, faults: Faults) -> int | None:
    (start,) = places(grid, START)
    marked: dict[Place, int] = {}
    best, visits = -1, 0

    def visit(source: Place, timer: int, step: int) -> None:
        nonlocal best, visits
        visits += 1
        marked[source] = step - 1
        for place, left, is_exit in _arrivals(grid, faults, source, timer):
            is_free = place not in marked or (faults.memory == "sooner" and step < marked[place])
            if is_exit:
                best = step if best < 0 else min(best, step)
            elif left and is_free and visits <= PATH_BUDGET:
                visit(place, left, step + 1)
        if faults.memory == "path":
            del marked[source]

    visit(start, faults.start_with, 1)
    return best if visits <= PATH_BUDGET else None
