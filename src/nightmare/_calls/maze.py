"""One map, many questions."""

import threading
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from nightmare._calls.index import build_index
from nightmare._calls.pair_answers import PairAnswers
from nightmare._calls.pairs import table_shape
from nightmare._calls.pickling import fields_of, plain_state
from nightmare._calls.routes import Route, int64_array
from nightmare._calls.single import map_type
from nightmare._core import Searcher, ask_between
from nightmare._intake.cells import checked_copy
from nightmare._intake.ends import MOST_AXES, end_array, timer_array, without_repeats
from nightmare._kernels.index.storage import Index
from nightmare._rules import DEFAULT_TIMER, InputError, check_timer
from nightmare._threads import thread_count

Map = NDArray[np.signedinteger[Any]]


class Maze:
    """A checked copy of a map, for questions between any two cells.

    Cells 2 and 3 count as roads, and neither is required. Making one takes O(cells). After that a query costs
    only what it explores, and any number of threads may ask at once; each one's workspace is kept for reuse.
    An end is a (row, col) pair, and several have shape (k, 2). One on a wall or outside the map is an InputError.
    `start_timer` is the timer on the start, from 1 to `timer` or None for full; a reset there fills it at once.

    >>> maze = Maze([[1, 1, 4, 1, 1], [1, 0, 0, 0, 1]], timer=4)
    >>> maze.solve((1, 0), (1, 4))
    6
    >>> maze.solve((1, 0), [(1, 4), (0, 3)])
    4
    >>> maze.solve_many((0, 0), [(0, 0), (0, 3)]).tolist()
    [0, 3]
    >>> maze.steps_to((1, 4), start_timer=2).tolist()
    [[-1, 4, 3, 4, 1], [-1, -1, -1, -1, 0]]
    """

    __module__ = "nightmare"

    def __init__(self, grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER) -> None:
        self._timer = check_timer(timer)
        self._cells = np.asarray(checked_copy(grid))
        self._idle: list[Searcher] = []
        self._index: Index | None = None
        self._preparing = threading.Lock()

    def __repr__(self) -> str:
        rows, cols = self._cells.shape
        return f"<Maze {rows}x{cols}, timer={self._timer}>"

    def __getstate__(self) -> dict[str, object]:
        # Plain data alone, so that a pickle outlives changes to the private parts.
        return plain_state({"grid": self._cells, "timer": self._timer})

    def __setstate__(self, state: dict[str, Any]) -> None:
        fields = fields_of(state)
        Maze.__init__(self, fields["grid"], timer=fields["timer"])

    def prepare(self, *, threads: int | None = None) -> None:
        """Build an index of the resets, after which `solve` and `solve_many` are lookups. No answer changes.

        It takes 4 bytes for each cell, each pair of resets, and each reset within a full timer of a cell. A second
        call does nothing, other threads may ask meanwhile, and a pickle holds no index.

        Raises:
            InputError: The maze has no timer.
            LimitError: The index would pass 1 GiB. The maze is then as it was, as after Ctrl-C.

        >>> maze = Maze([[1, 1, 4, 1, 1]], timer=4)
        >>> maze.prepare()
        >>> maze.solve_many((0, 0), (0, 4), start_timer=[2, 3]).tolist()
        [-1, 4]
        """
        threads = thread_count(threads)
        if self._timer is None:
            raise InputError("prepare needs a timer: with none, resets make no difference")
        with self._preparing:
            if self._index is None:
                self._index = build_index(self._cells, self._timer, threads)

    def solve(self, start: ArrayLike, exit: ArrayLike, *, start_timer: int | None = None) -> int:
        """Give the fewest steps from `start` to `exit`, or -1. It is 0 if they are the same cell.

        Either may be several cells, of which the nearest pair counts.
        """
        steps: int = ask_between(
            "steps", self._cells, self._timer, start_timer, start, exit, None, self._idle, None, self._index
        )
        return steps

    def route(self, start: ArrayLike, exit: ArrayLike, *, start_timer: int | None = None) -> Route | None:
        """Give a shortest route from `start` to `exit`, or between the nearest pair of several; or None."""
        found = ask_between("route", self._cells, self._timer, start_timer, start, exit, int64_array, self._idle)
        return None if found is None else Route(*found)

    def distances(self, start: ArrayLike, *, start_timer: int | None = None, dtype: DTypeLike = np.int64) -> Map:
        """Give the fewest steps to each cell from `start`, or from any of several; or -1.

        A map takes O(cells) at least. `dtype` is as for `nightmare.distances`.
        """
        return self._map("distances", start, start_timer, dtype)

    def steps_to(self, exit: ArrayLike, *, start_timer: int | None = None, dtype: DTypeLike = np.int64) -> Map:
        """Give `solve(cell, exit, start_timer=start_timer)` for every cell, with -1 on walls.

        `exit` may be several cells. It costs about as much as `distances`.
        """
        return self._map("steps-to-exit", exit, start_timer, dtype)

    def solve_many(
        self, starts: ArrayLike, exits: ArrayLike, *, start_timer: ArrayLike | None = None, threads: int | None = None
    ) -> NDArray[np.int64]:
        """Give `solve` for each pair of a start and an exit, over threads.

        The shapes (..., 2) broadcast, and the answers have that shape less the 2, or (1,) for two single cells.
        So `solve_many(cells[:, None], cells[None])` is the table of all pairs. Queries with a start or an exit in
        common, in any order, share one map wherever that is seen to be quicker. `start_timer` may be an array, which
        broadcasts with the pairs.
        """
        answers = PairAnswers(self._cells, self._timer, self._index, self._idle)
        left = timer_array(start_timer, self._timer)
        threads = thread_count(threads)
        origins = end_array("starts", starts, self._cells, MOST_AXES)
        goals = end_array("exits", exits, self._cells, MOST_AXES)
        shape = table_shape(origins, goals, left)
        table = answers.table(without_repeats(origins), without_repeats(goals), left, threads)
        return table if table.shape == shape else np.broadcast_to(table, shape).copy()

    def _map(self, question: str, ends: ArrayLike, start_timer: int | None, dtype: DTypeLike) -> Map:
        allocate = partial(np.empty, dtype=map_type(dtype))
        fewest: Map = ask_between(question, self._cells, self._timer, start_timer, ends, ends, allocate, self._idle)
        return fewest
