"""One map, many questions."""

import contextlib
from collections.abc import Collection, Iterable, Sized
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from nightmare._core import Question, Searcher, Shelf, ask_between
from nightmare._intake import checked_copy
from nightmare._route import Route, int64_array
from nightmare._rules import DEFAULT_TIMER, WALL, InputError, LimitError, check_end, check_timer
from nightmare._solver import map_type
from nightmare._threads import share_out, thread_count

SEARCH_WIDTH = 100  # a search costs about as much as a map of so many cells for each step between its ends


def _are_several(ends: Any) -> bool:
    """Whether these are meant as a list of cells, and not as a row and a column."""
    if isinstance(ends, str | bytes) or not isinstance(ends, Collection) or getattr(ends, "ndim", 1) == 0:
        return False
    return len(ends) == 0 or any(
        isinstance(end, Sized) and getattr(end, "ndim", 1) and not isinstance(end, str) for end in ends
    )


class Maze:
    """A checked copy of a map, for questions between any two cells.

    Cells 2 and 3 count as roads, and neither is required. Preparing takes O(cells). After that a query costs
    only what it explores, and any number of threads may ask at once; each one's workspace is kept for reuse.
    Every end is a (row, col) pair: one on a wall, negative or outside the map is an InputError.
    `start_timer` is the timer on the start, from 1 to `timer` or None for full; a reset there fills it at once.

    >>> maze = Maze([[1, 1, 4, 1, 1], [1, 0, 0, 0, 1]], timer=4)
    >>> maze.solve((1, 0), (1, 4))
    6
    >>> maze.solve((1, 0), [(1, 4), (0, 3)])
    4
    >>> maze.solve_many((0, 0), [(0, 0), (0, 3)]).tolist()
    [0, 3]
    """

    __module__ = "nightmare"

    def __init__(self, grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER) -> None:
        self._timer = check_timer(timer)
        self._cells = np.asarray(checked_copy(grid))
        self._idle = Shelf()

    def __repr__(self) -> str:
        rows, cols = self._cells.shape
        return f"<Maze {rows}x{cols}, timer={self._timer}>"

    def __getstate__(self) -> dict[str, object]:
        # Plain data alone, so that a pickle outlives changes to the private parts.
        return {"grid": self._cells, "timer": self._timer}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Maze.__init__(self, state["grid"], timer=state["timer"])

    def solve(self, start: ArrayLike, exit: ArrayLike, *, start_timer: int | None = None) -> int:
        """Give the fewest steps from `start` to `exit`, or -1. It is 0 if they are the same cell.

        `exit` may be several cells, shape (k, 2), of which the nearest counts.
        """
        steps: int = self._ask("steps", start, exit, start_timer, None)
        return steps

    def route(self, start: ArrayLike, exit: ArrayLike, *, start_timer: int | None = None) -> Route | None:
        """Give a shortest route from `start` to `exit`, or to the nearest of several; or None."""
        found = self._ask("route", start, exit, start_timer, int64_array)
        return None if found is None else Route(*found)

    def distances(
        self, start: ArrayLike, *, start_timer: int | None = None, dtype: DTypeLike = np.int64
    ) -> NDArray[np.signedinteger[Any]]:
        """Give the fewest steps to each cell from `start`, or from any of several; or -1.

        This one does take O(cells) at least. `dtype` is as for `nightmare.distances`.
        """
        fewest: NDArray[Any] = self._ask("distances", start, [], start_timer, partial(np.empty, dtype=map_type(dtype)))
        return fewest

    def solve_many(
        self, starts: ArrayLike, exits: ArrayLike, *, start_timer: int | None = None, threads: int | None = None
    ) -> NDArray[np.int64]:
        """Give `solve(starts[i], exits[i])` for each i, over threads.

        Each argument has shape (n, 2), or is one cell for every i. Many queries from one start share one search.
        """
        question, threads = Question("steps", self._timer, start_timer), thread_count(threads)
        origins, goals = self._ends("starts", starts), self._ends("exits", exits)
        if origins.ndim == goals.ndim == 2 and len(origins) != len(goals):
            raise InputError(f"there are {len(origins)} starts but {len(goals)} exits")
        origins, goals = np.broadcast_arrays(np.atleast_2d(origins), np.atleast_2d(goals))
        if len(goals) > 2 and SEARCH_WIDTH * np.abs(origins - goals).sum() > self._cells.size:
            is_reversible = start_timer in (None, self._timer)  # a route reversed is a route, given a full timer
            for shared, others in [(origins, goals)] + [(goals, origins)] * is_reversible:
                if (shared == shared[0]).all():
                    with contextlib.suppress(LimitError):
                        fewest = self.distances(shared[0], start_timer=start_timer, dtype=np.int32)
                        return fewest[others[:, 0], others[:, 1]].astype(np.int64)
        pairs, answers = np.ascontiguousarray(np.hstack([origins, goals])), int64_array(len(goals))

        def answer(fresh: Searcher, first: int, last: int) -> None:
            searcher = self._idle.take(fresh.flag)
            searcher.answer_pairs(question, self._cells, pairs, first, last, answers)
            self._idle.put(searcher)

        share_out(answer, len(pairs), 1 + len(pairs) // (16 * threads), threads)
        return answers

    def _ask(self, question: str, start: Any, exit: Any, start_timer: int | None, allocate: Any) -> Any:
        found = ask_between(question, self._cells, self._timer, start_timer, start, exit, allocate, self._idle)
        if found is not NotImplemented:  # which means that the ends are invalid, or are not plain ints
            return found
        start = self._ends("start", start).tolist() if question == "distances" else self._end("start", start)
        exit = self._ends("exit", exit).tolist()
        return ask_between(question, self._cells, self._timer, start_timer, start, exit, allocate, self._idle)

    def _end(self, name: str, end: object) -> tuple[int, int]:
        return check_end(name, end, self._cells.data)

    def _ends(self, name: str, ends: Any) -> NDArray[np.int64]:
        """Give one open cell with shape (2,), or several with shape (k, 2)."""
        with contextlib.suppress(TypeError, ValueError):
            cells = np.asarray(ends)
            if cells.dtype.kind in "iu" and cells.shape[1:] == (2,):
                inside = ((cells >= 0) & (cells < self._cells.shape)).all()
                if inside and (self._cells[cells[:, 0], cells[:, 1]] != WALL).all():
                    return cells.astype(np.int64)
        if isinstance(ends, Iterable) and not isinstance(ends, Sized):
            ends = list(ends)
        if not _are_several(ends):
            return np.array(self._end(name, ends), np.int64)
        return np.array([self._end(f"{name}[{index}]", end) for index, end in enumerate(ends)], np.int64).reshape(-1, 2)
