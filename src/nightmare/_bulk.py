"""The public calls on many grids. They differ only in the question, and in where its results go."""

from collections.abc import Callable, Iterable
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from nightmare._batch import Batch
from nightmare._core import Question, Refused, Searcher
from nightmare._intake import grid_error
from nightmare._route import Routes, int64_array
from nightmare._rules import DEFAULT_TIMER, InputError, placed
from nightmare._solver import map_type
from nightmare._stacks import as_stack, batches
from nightmare._threads import THREAD_CELLS, answer_batch, share_out, thread_count

Grids = ArrayLike | Iterable[ArrayLike]


class _Results:
    """An array with an entry for each grid, when their number may not be known until the last has come."""

    def __init__(self, expected: int, dtype: DTypeLike) -> None:
        self._expected, self._dtype = expected, dtype
        self._blocks: list[NDArray[Any]] = []
        self._used = 0  # of the last block

    def room(self, count: int, shape: tuple[int, ...] = ()) -> NDArray[Any]:
        """The next `count` entries, each of this shape."""
        if not self._blocks or self._used + count > len(self._blocks[-1]):
            self._trim()
            self._blocks.append(np.empty((max(count, self._expected), *shape), self._dtype))
            self._used = 0
        self._used, self._expected = self._used + count, self._expected - count
        return self._blocks[-1][self._used - count : self._used]

    def whole(self, empty_shape: tuple[int, ...] = ()) -> NDArray[Any]:
        self._trim()
        if len(self._blocks) == 1:
            return self._blocks[0]
        end = sum(map(len, self._blocks))
        whole = np.empty((end, *(self._blocks[0].shape[1:] if self._blocks else empty_shape)), self._dtype)
        while self._blocks:  # each is freed as it is moved, so that the results are never held twice
            block = self._blocks.pop()
            whole[end - len(block) : end] = block
            end -= len(block)
        return whole

    def _trim(self) -> None:
        if self._blocks and self._used < len(self._blocks[-1]):
            self._blocks[-1] = self._blocks[-1][: self._used]


def _answer_all(
    question: Question, grids: Grids, threads: int, extra: Callable[[Batch, int], Any] = lambda *_: None
) -> NDArray[np.int64]:
    """Give each grid's outcome. `extra(batch, grids before it)` is where its other results go."""
    stack, searcher, done = as_stack(grids), Searcher(), 0
    answers = _Results(length_hint(grids if stack is None else stack), np.int64)
    try:
        for batch in batches(grids, stack, threads):
            answer_batch(question, batch, answers.room(batch.count), extra(batch, done), threads, searcher)
            done += batch.count
    except Refused as refusal:
        raise placed(refusal.error or grid_error(batch.grid(refusal.index)), f"grid {done + refusal.index}") from None
    return answers.whole()


def solve_many(
    grids: Grids,
    *,
    timer: int | None = DEFAULT_TIMER,
    start_timer: int | None = None,
    method: str = "auto",
    threads: int | None = None,
) -> NDArray[np.int64]:
    """Give `solve`'s answer for each grid, many times faster than a loop would.

    Args:
        grids: A 3-D array, or any iterable of grids, of any shapes. A C-contiguous uint8 array is fastest;
            anything else is converted a part at a time.
        timer, start_timer, method: As for `solve`.
        threads: The most threads to use; by default, the cores that the process may use. The GIL is released.

    Raises:
        InputError: As for `solve`. The message names the first bad grid, counting from 0.

    >>> solve_many([[[2, 1, 3]], [[2, 0], [0, 3]]]).tolist()
    [2, -1]
    """
    return _answer_all(Question("steps", timer, start_timer, method), grids, thread_count(threads))


def route_many(
    grids: Grids, *, timer: int | None = DEFAULT_TIMER, start_timer: int | None = None, threads: int | None = None
) -> Routes:
    """Give a shortest route for each grid. The arguments and errors are those of `solve_many`.

    >>> routes = route_many([[[2, 1, 3]], [[2, 0, 3]], [[3], [2]]])
    >>> routes.steps.tolist(), routes.offsets.tolist(), routes[2].cells.tolist()
    ([2, -1, 1], [0, 3, 3, 5], [[1, 0], [0, 0]])
    """
    question, threads = Question("route", timer, start_timer), thread_count(threads)
    by_batch: dict[int, list[tuple[int, bytes]]] = {}
    steps = _answer_all(question, grids, threads, lambda batch, done: by_batch.setdefault(done, []))
    offsets = np.zeros(len(steps) + 1, np.int64)
    np.cumsum(np.add(steps, 1, out=offsets[1:]), out=offsets[1:])
    routes = Routes(steps, offsets, int64_array((offsets[-1], 2)), None if timer is None else int64_array(offsets[-1]))
    trails = [(done + first, trail) for done, parts in by_batch.items() for first, trail in parts]

    def unfold(searcher: Searcher, index: int, _: int) -> None:
        first, trail = trails[index]
        searcher.unfold(question, trail, offsets[first:], routes.cells, routes.timer_left)

    share_out(unfold, len(trails), 1, min(threads, routes.cells.size // THREAD_CELLS))
    return routes


def distances_many(
    grids: Grids,
    *,
    timer: int | None = DEFAULT_TIMER,
    start_timer: int | None = None,
    dtype: DTypeLike = np.int64,
    threads: int | None = None,
) -> NDArray[np.signedinteger[Any]]:
    """Give the map of `distances` for each grid, with shape (n, rows, cols). The grids must all have one shape.

    `dtype` is as for `distances`, and the other arguments and errors are those of `solve_many`.

    >>> distances_many([[[2, 1, 1]], [[1, 0, 2]]], dtype="int8").tolist()
    [[[0, 1, 2]], [[-1, -1, 0]]]
    """
    return _map_all(Question("distances", timer, start_timer), grids, dtype, thread_count(threads))


def steps_to_exit_many(
    grids: Grids,
    *,
    timer: int | None = DEFAULT_TIMER,
    start_timer: int | None = None,
    dtype: DTypeLike = np.int64,
    threads: int | None = None,
) -> NDArray[np.signedinteger[Any]]:
    """Give the map of `steps_to_exit` for each grid. The arguments and errors are those of `distances_many`.

    >>> steps_to_exit_many([[[2, 1, 3]], [[3, 0, 2]]]).tolist()
    [[[2, 1, 0]], [[0, -1, -1]]]
    """
    return _map_all(Question("steps-to-exit", timer, start_timer), grids, dtype, thread_count(threads))


def _map_all(question: Question, grids: Grids, dtype: DTypeLike, threads: int) -> NDArray[np.signedinteger[Any]]:
    maps, stack_shape = _Results(0, map_type(dtype)), getattr(grids, "shape", ())
    shape = stack_shape[1:] if len(stack_shape) == 3 else (0, 0)

    def room_for(batch: Batch, done: int) -> NDArray[Any]:
        nonlocal shape
        if not done:
            shape = np.shape(batch.grid(0))
        if batch.shape != shape:
            raise _shape_error(batch, done, shape)
        return maps.room(batch.count, shape)

    _answer_all(question, grids, threads, room_for)
    return maps.whole(empty_shape=shape)


def _shape_error(batch: Batch, done: int, shape: tuple[int, ...]) -> Exception:
    odd = next(index for index in range(batch.count) if batch.grid(index).shape != shape)
    Searcher().answer(Question("steps", 1), batch, 0, odd, int64_array(odd))  # an earlier grid may be invalid
    return InputError(f"grid {done + odd}: the maps need one shape, {shape}, but this is {batch.grid(odd).shape}")


def min_timer_many(grids: Grids, *, threads: int | None = None) -> NDArray[np.int64]:
    """Give `min_timer` for each grid, with -1 in place of None. The arguments and errors are those of `solve_many`.

    >>> min_timer_many([[[2, 1, 4, 1, 1, 3]], [[2, 0, 3]]]).tolist()
    [4, -1]
    """
    return _answer_all(Question("min-timer"), grids, thread_count(threads))
