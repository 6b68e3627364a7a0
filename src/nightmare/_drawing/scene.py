"""What a picture shows: a grid with its route, or else with the cells that can be reached."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import nightmare
from nightmare._rules import EXIT, RESET, START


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
    grid: NDArray[np.uint8], timer: int | None, start_timer: int | None = None, *, starts_on_exit: bool = False
) -> Scene:
    """Solve a puzzle for its picture."""
    route = None if starts_on_exit else nightmare.route(grid, timer=timer, start_timer=start_timer)
    row, col = _find(grid, START)[0].tolist()
    start, exits = (row, col), _find(grid, EXIT)
    is_part_used = start_timer not in (None, timer)
    rule = "no timer" if timer is None else f"timer {timer}" + f", starting with {start_timer}" * is_part_used
    if starts_on_exit:
        walk = _walk(grid, np.array([start]), None if timer is None else np.array([start_timer or timer]))
        return Scene(grid, timer, start, exits, "0 steps; the start is the exit", walk)

    if route is not None:
        walk = _walk(grid, route.cells, route.timer_left)
        verdict = f"{route.steps} step{'s' * (route.steps != 1)} with {rule}"
        return Scene(grid, timer, start, exits, verdict, walk)

    if not len(exits):
        remedy = "the grid has no exit"
    elif timer is None or (enough := nightmare.min_timer(grid)) is None:
        remedy = "walls are in the way, so no timer would do"
    else:
        remedy = f"the smallest timer that would do{', starting full,' * is_part_used} is {enough}"
    reached = nightmare.distances(grid, timer=timer, start_timer=start_timer) >= 0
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
