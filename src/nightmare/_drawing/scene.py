"""What a picture shows: a grid with its route, or else with the cells that can be reached."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import nightmare
from nightmare._intake.cells import find_starts
from nightmare._intake.ends import with_ends_marked
from nightmare._rules import EXIT, RESET, counted, start_error

Point = tuple[int, int]


@dataclass(frozen=True)
class Walk:
    """A route, with an entry in each array for every visit, the start included."""

    rows: NDArray[np.int64]
    cols: NDArray[np.int64]
    timer_left: NDArray[np.int64] | None
    is_revisit: NDArray[np.bool_]  # true of every visit to a cell that has several
    is_refill: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.rows)

    def visits_by_cell(self) -> dict[tuple[int, int], list[int]]:
        """The step numbers at each cell of the route."""
        visits: dict[tuple[int, int], list[int]] = {}
        for step, cell in enumerate(zip(self.rows.tolist(), self.cols.tolist(), strict=True)):
            visits.setdefault(cell, []).append(step)
        return visits


@dataclass(frozen=True)
class Scene:
    """Exactly one of `walk` and `reached` is set."""

    grid: NDArray[np.uint8]
    timer: int | None
    start: tuple[int, int]
    exits: NDArray[np.intp]  # (count, 2)
    verdict: str
    walk: Walk | None = None
    reached: NDArray[np.bool_] | None = None


def compose(
    cells: NDArray[np.uint8],
    timer: int | None,
    start_timer: int | None = None,
    *,
    start: Point | None = None,
    exit: Point | None = None,
) -> Scene:
    """Solve a puzzle for its picture, between the given ends or else the grid's own."""
    if start is None:
        if len(starts := find_starts(cells)) != 1:
            raise start_error(starts)
        start = starts[0]
    exits = _find(cells, EXIT) if exit is None else np.array([exit])
    maze = nightmare.Maze(cells, timer=timer)
    route = maze.route(start, exits, start_timer=start_timer)
    is_part_used = start_timer not in (None, timer) and bool(cells[start] != RESET)
    rule = "no timer" if timer is None else f"timer {timer}"
    if is_part_used:
        rule += f", starting with {start_timer}"
    grid = with_ends_marked(cells, start, exit)
    exits = _find(grid, EXIT)

    if route is not None:
        if route.steps and route.timer_left is not None:
            route.timer_left[-1] = route.timer_left[-2] - 1  # an --exit takes the place of a reset
        walk = _walk(grid, route.cells, route.timer_left)
        verdict = f"{counted(route.steps, 'step')} with {rule}"
        return Scene(grid, timer, start, exits, verdict if route.steps else "0 steps; the start is the exit", walk)

    if not len(exits):
        remedy = "the grid has no exit"
    elif timer is None or (enough := nightmare.min_timer(grid)) is None:
        remedy = "walls are in the way, so no timer would do"
    elif is_part_used:
        remedy = f"the smallest timer that would do, starting full, is {enough}"
    else:
        remedy = f"the smallest timer that would do is {enough}"
    reached = maze.distances(start, start_timer=start_timer) >= 0
    return Scene(grid, timer, start, exits, f"no route with {rule}; {remedy}", reached=reached)


def _find(grid: NDArray[np.uint8], code: int) -> NDArray[np.intp]:
    return np.column_stack(np.divmod(np.flatnonzero(grid == code), grid.shape[1]))


def _walk(grid: NDArray[np.uint8], cells: NDArray[np.int64], timer_left: NDArray[np.int64] | None) -> Walk:
    rows, cols = cells.T
    places = rows * grid.shape[1] + cols
    ordered = np.sort(places)
    repeated = np.zeros(grid.size, bool)
    repeated[ordered[1:][ordered[1:] == ordered[:-1]]] = True
    return Walk(rows, cols, timer_left, repeated[places], (grid[rows, cols] == RESET) & (timer_left is not None))
