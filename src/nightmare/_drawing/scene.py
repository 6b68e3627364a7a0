"""What a picture shows: a grid with its route, or else with the cells that can be reached."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import nightmare
from nightmare._calls.routes import Route
from nightmare._intake.cells import find_starts
from nightmare._intake.ends import with_ends_marked
from nightmare._rules import EXIT, RESET, ROAD, START, WALL, counted, start_error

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
    starts: NDArray[np.intp]  # (count, 2)
    exits: NDArray[np.intp]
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
    ends: str | None = None,
) -> Scene:
    """Solve a puzzle for its picture: between the given ends, from edge to edge, or else between the grid's own."""
    maze = nightmare.Maze(cells, timer=timer)
    if ends is None:
        if start is None:
            if len(found := find_starts(cells)) != 1:
                raise start_error(found)
            start = found[0]
        starts, grid = np.array([start]), with_ends_marked(cells, start, exit)
        route = maze.route(start, _find(cells, EXIT) if exit is None else exit, start_timer=start_timer)
    else:
        route = nightmare.route(cells, timer=timer, start_timer=start_timer, ends=ends)
        starts, grid = _mark_crossing(cells, route)
    exits = _find(grid, EXIT)
    is_part_used = start_timer not in (None, timer) and bool((cells[tuple(starts.T)] != RESET).any())
    rule = "no timer" if timer is None else f"timer {timer}"
    if is_part_used:
        rule += f", starting with {start_timer}"

    if route is not None:
        if route.steps and route.timer_left is not None:
            route.timer_left[-1] = route.timer_left[-2] - 1  # an exit takes the place of a reset
        walk = _walk(grid, route.cells, route.timer_left)
        verdict = f"{counted(route.steps, 'step')} with {rule}"
        return Scene(grid, timer, starts, exits, verdict if route.steps else "0 steps; the start is the exit", walk)

    if not len(exits) and ends is None:
        remedy = "the grid has no exit"
    elif timer is None or (enough := nightmare.min_timer(grid if ends is None else cells, ends=ends)) is None:
        remedy = "walls are in the way, so no timer would do"
    elif is_part_used:
        remedy = f"the smallest timer that would do, starting full, is {enough}"
    else:
        remedy = f"the smallest timer that would do is {enough}"
    reached = maze.distances(starts, start_timer=start_timer) >= 0
    return Scene(grid, timer, starts, exits, f"no route with {rule}; {remedy}", reached=reached)


def _mark_crossing(cells: NDArray[np.uint8], route: Route | None) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """Give the starts, and a copy that marks the route's two ends; or with no route, both edges."""
    if route is not None:
        start, exit = map(tuple, route.cells[[0, -1]].tolist())
        return route.cells[:1], with_ends_marked(cells, start, exit)
    grid = np.where(np.isin(cells, (START, EXIT)), np.uint8(ROAD), cells)
    grid[cells[:, 0] != WALL, 0], grid[cells[:, -1] != WALL, -1] = START, EXIT
    return _find(grid, START), grid


def _find(grid: NDArray[np.uint8], code: int) -> NDArray[np.intp]:
    return np.column_stack(np.divmod(np.flatnonzero(grid == code), grid.shape[1]))


def _walk(grid: NDArray[np.uint8], cells: NDArray[np.int64], timer_left: NDArray[np.int64] | None) -> Walk:
    rows, cols = cells.T
    places = rows * grid.shape[1] + cols
    ordered = np.sort(places)
    repeated = np.zeros(grid.size, bool)
    repeated[ordered[1:][ordered[1:] == ordered[:-1]]] = True
    return Walk(rows, cols, timer_left, repeated[places], (grid[rows, cols] == RESET) & (timer_left is not None))
