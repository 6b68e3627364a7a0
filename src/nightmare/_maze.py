"""One map, many questions."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nightmare import _core
from nightmare._grid import checked_copy
from nightmare._route import Route, wrap_route
from nightmare._rules import DEFAULT_TIMER, WALL, InputError, check_end, check_timer, shown
from nightmare._threads import share_out, thread_count

Point = Sequence[int] | NDArray[np.integer[Any]]


class Maze:
    """A checked copy of a map, for questions between any two cells.

    Cells 2 and 3 count as roads, and neither is required. Preparing takes O(cells). After that a query costs
    only what it explores, and any number of threads may ask at once; each one's workspace is kept for reuse.
    Every end is a (row, col) pair: one on a wall, negative or outside the map is an InputError.

    >>> maze = Maze([[1, 1, 4, 1, 1], [1, 0, 0, 0, 1]], timer=4)
    >>> maze.solve((1, 0), (1, 4))
    6
    >>> maze.solve_many([(0, 0), (0, 0)], [(0, 0), (0, 3)]).tolist()
    [0, 3]
    """

    __module__ = "nightmare"

    def __init__(self, grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER) -> None:
        self._timer = check_timer(timer)
        self._cells = checked_copy(grid)
        self._idle: list[_core.Searcher] = []

    def __repr__(self) -> str:
        rows, cols = self._cells.shape
        return f"<Maze {rows}x{cols}, timer={self._timer}>"

    def __getstate__(self) -> dict[str, object]:
        # Plain data alone, so that a pickle outlives changes to the private parts.
        return {"grid": self._cells, "timer": self._timer}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Maze.__init__(self, state["grid"], timer=state["timer"])

    def solve(self, start: Point, exit: Point) -> int:
        """Give the fewest steps from `start` to `exit`, or -1. It is 0 if they are the same cell."""
        ends = check_end("start", start, self._cells.data), check_end("exit", exit, self._cells.data)
        with self._searcher() as searcher:
            return searcher.solve_between(self._cells, self._timer, *ends)

    def route(self, start: Point, exit: Point) -> Route | None:
        """Give a shortest route from `start` to `exit`, or None."""
        ends = check_end("start", start, self._cells.data), check_end("exit", exit, self._cells.data)
        with self._searcher() as searcher:
            return wrap_route(searcher.route(self._cells, self._timer, *ends))

    def distances(self, start: Point) -> NDArray[np.int64]:
        """Give the fewest steps from `start` to each cell, or -1. This one does take O(cells) at least."""
        origin = check_end("start", start, self._cells.data)
        fewest = np.empty(self._cells.shape, np.int64)
        with self._searcher() as searcher:
            searcher.distances(self._cells, self._timer, fewest, origin)
        return fewest

    def solve_many(self, starts: ArrayLike, exits: ArrayLike, *, threads: int | None = None) -> NDArray[np.int64]:
        """Give `solve(starts[i], exits[i])` for each i, over threads. Both arguments have shape (n, 2)."""
        threads = thread_count(threads)
        origins, goals = self._ends("starts", starts), self._ends("exits", exits)
        if len(origins) != len(goals):
            raise InputError(f"there are {len(origins)} starts but {len(goals)} exits")
        pairs, answers = np.ascontiguousarray(np.hstack([origins, goals])), np.empty(len(goals), np.int64)

        def answer(fresh: _core.Searcher, first: int, last: int) -> None:
            with self._searcher(fresh.flag) as searcher:
                searcher.solve_pairs(self._cells, self._timer, pairs, answers, first, last)

        share_out(answer, len(pairs), 1 + len(pairs) // (16 * threads), threads)
        return answers

    @contextlib.contextmanager
    def _searcher(self, flag: _core.Flag | None = None) -> Iterator[_core.Searcher]:
        """Lend a workspace. One whose search failed is dropped, which frees its memory."""
        try:
            searcher = self._idle.pop()
        except IndexError:
            searcher = _core.Searcher()
        searcher.flag = flag
        yield searcher
        searcher.tidy()
        self._idle.append(searcher)

    def _ends(self, name: str, points: Any) -> NDArray[np.int64]:
        with contextlib.suppress(TypeError, ValueError):
            ends = np.asarray(points)
            if ends.dtype.kind in "iu" and ends.shape[1:] == (2,):
                inside = ((ends >= 0) & (ends < self._cells.shape)).all()
                if inside and (self._cells[ends[:, 0], ends[:, 1]] != WALL).all():
                    return ends.astype(np.int64)
        try:
            listed = list(points)
        except TypeError:
            raise InputError(f"{name} must be a list of (row, col) pairs, not {shown(points)}") from None
        checked = [check_end(f"{name}[{index}]", point, self._cells.data) for index, point in enumerate(listed)]
        return np.array(checked, np.int64).reshape(-1, 2)
