"""The public calls on many grids. They differ only in the question, and in where its results go."""

from collections.abc import Iterable
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from nightmare._calls.answers import Answers, MapAnswers, RouteAnswers
from nightmare._calls.routes import Routes
from nightmare._calls.single import map_type
from nightmare._core import Refused, Searcher
from nightmare._intake.cells import grid_error
from nightmare._intake.questions import Question
from nightmare._intake.stacks import as_stack, batches
from nightmare._rules import DEFAULT_TIMER, placed
from nightmare._threads import answer_batch, thread_count

Grids = ArrayLike | Iterable[ArrayLike]


def _answer_all(answers: Answers, grids: Grids, threads: int) -> NDArray[np.int64]:
    """Put the question of `answers` to every grid, and give each one's outcome."""
    stack, searcher = as_stack(grids), Searcher()
    answers.outcomes.expected = length_hint(grids if stack is None else stack)
    try:
        for batch in batches(grids, stack, threads):
            answer_batch(answers.question, batch, answers.room_for(batch), threads=threads, searcher=searcher)
            answers.done += batch.count
    except Refused as refusal:
        error = refusal.error or grid_error(batch.grid(refusal.index))
        raise placed(error, f"grid {answers.done + refusal.index}") from None
    return answers.outcomes.whole()


def solve_many(
    grids: Grids,
    *,
    timer: int | None = DEFAULT_TIMER,
    start_timer: int | None = None,
    method: str = "auto",
    ends: str | None = None,
    threads: int | None = None,
) -> NDArray[np.int64]:
    """Give `solve`'s answer for each grid, many times faster than a loop would.

    Args:
        grids: A 3-D array, or any iterable of grids, of any shapes. A C-contiguous uint8 array is fastest;
            anything else is converted a part at a time.
        timer, start_timer, method, ends: As for `solve`.
        threads: The most threads to use; by default, the cores that the process may use. The GIL is released.

    Raises:
        InputError: As for `solve`. The message names the first bad grid, counting from 0.

    >>> solve_many([[[2, 1, 3]], [[2, 0], [0, 3]]]).tolist()
    [2, -1]
    """
    question = Question("steps", timer, start_timer=start_timer, method=method, ends=ends)
    return _answer_all(Answers(question), grids, thread_count(threads))


def route_many(
    grids: Grids,
    *,
    timer: int | None = DEFAULT_TIMER,
    start_timer: int | None = None,
    ends: str | None = None,
    threads: int | None = None,
) -> Routes:
    """Give a shortest route for each grid. The arguments and errors are those of `solve_many`.

    >>> routes = route_many([[[2, 1, 3]], [[2, 0, 3]], [[3], [2]]])
    >>> routes.steps.tolist(), routes.offsets.tolist(), routes[2].cells.tolist()
    ([2, -1, 1], [0, 3, 3, 5], [[1, 0], [0, 0]])
    """
    answers = RouteAnswers(Question("route", timer, start_timer=start_timer, ends=ends))
    threads = thread_count(threads)
    steps = _answer_all(answers, grids, threads)
    return answers.routes(steps, is_timed=timer is not None, threads=threads)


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
    return _map_all(Question("distances", timer, start_timer=start_timer), grids, dtype, thread_count(threads))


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
    return _map_all(Question("steps-to-exit", timer, start_timer=start_timer), grids, dtype, thread_count(threads))


def _map_all(question: Question, grids: Grids, dtype: DTypeLike, threads: int) -> NDArray[np.signedinteger[Any]]:
    answers = MapAnswers(question, map_type(dtype))
    _answer_all(answers, grids, threads)
    shape = getattr(grids, "shape", ())
    return answers.maps.whole(empty_shape=shape[1:] if len(shape) == 3 else (0, 0))


def min_timer_many(grids: Grids, *, ends: str | None = None, threads: int | None = None) -> NDArray[np.int64]:
    """Give `min_timer` for each grid, with -1 in place of None. The arguments and errors are those of `solve_many`.

    >>> min_timer_many([[[2, 1, 4, 1, 1, 3]], [[2, 0, 3]]]).tolist()
    [4, -1]
    """
    return _answer_all(Answers(Question("min-timer", ends=ends)), grids, thread_count(threads))
