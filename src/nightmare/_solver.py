"""The public calls on grids that mark their own start and exits."""

from collections.abc import Iterable

import numpy as np
from numpy import ndarray
from numpy.typing import ArrayLike, NDArray

from nightmare import _core
from nightmare._batch import solve_batch
from nightmare._core import solve_if_plain
from nightmare._grid import as_bytes, refusal_error
from nightmare._route import Route, wrap_route
from nightmare._rules import DEFAULT_TIMER, METHODS, InputError, budget_error, check_choice, check_timer, placed
from nightmare._stacks import GridError, as_stack, listed_batches, stack_batches
from nightmare._threads import thread_count


def _error(refusal: _core.Refused, grid: object, method: str = "auto") -> InputError:
    return budget_error(method) if refusal.over_budget else refusal_error(grid)


def solve(grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER, method: str = "auto") -> int:
    """Give the fewest steps from the start to an exit, or -1 if none can be reached alive.

    Args:
        grid: Nested lists or a 2-D array of 0 wall, 1 road, 2 start, 3 exit and 4 reset, with exactly one
            start and at most 2^30 cells. It is never modified, and a uint8 array is not copied.
        timer: The full timer, from 1 to 2^31 - 1, or None for no timer. Each step takes 1, and arriving
            anywhere with 0 left is death.
        method: All four are exact. "auto" is the fastest, and "best-timer" a plain pruned search: both take
            O(cells x timer) time at worst and O(cells) memory. "reset-bfs" can take time exponential in the
            timer, and "memo-dfs" far more than linear in the cells; these two stop at a work budget.

    Raises:
        InputError: An argument is invalid.
        LimitError: The grid is too large, or the method reached its budget.

    >>> solve([[2, 1, 1, 1, 1, 1, 3]])
    -1
    >>> solve([[2, 1, 1, 4, 1, 1, 3]])
    6
    """
    if type(grid) is ndarray and method == "auto" and (answer := solve_if_plain(grid, timer)) is not None:
        return answer
    timer, method = check_timer(timer), check_choice("method", method, METHODS)
    cells = as_bytes(grid)
    try:
        return _core.Searcher().solve(cells, timer, method)
    except _core.Refused as refusal:
        raise _error(refusal, cells, method) from None


def solve_many(
    grids: ArrayLike | Iterable[ArrayLike],
    *,
    timer: int | None = DEFAULT_TIMER,
    method: str = "auto",
    threads: int | None = None,
) -> NDArray[np.int64]:
    """Give `solve`'s answer for each grid, many times faster than a loop would.

    Args:
        grids: A 3-D array, or any iterable of grids, of any shapes. A C-contiguous uint8 array is fastest;
            anything else is converted a few megabytes at a time.
        timer: As for `solve`.
        method: As for `solve`.
        threads: The most threads to use; by default, the cores that the process may use. The GIL is released.

    Raises:
        InputError: As for `solve`. The message names the first bad grid, counting from 0.

    >>> solve_many([[[2, 1, 3]], [[2, 0], [0, 3]]]).tolist()
    [2, -1]
    """
    timer, method, threads = check_timer(timer), check_choice("method", method, METHODS), thread_count(threads)
    stack = as_stack(grids)
    batches = listed_batches(grids, threads) if stack is None else stack_batches(stack, threads)  # type: ignore[arg-type]
    parts: list[NDArray[np.int64]] = []
    done = 0
    try:
        for batch in batches:
            parts.append(np.empty(batch.count, np.int64))
            solve_batch(batch, parts[-1], timer, method, threads)
            done += batch.count
    except _core.Refused as refusal:
        raise placed(_error(refusal, batch.grid(refusal.index), method), f"grid {done + refusal.index}") from None
    except GridError as invalid:
        raise placed(invalid.error, f"grid {done}") from None
    return parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, np.int64), *parts])


def route(grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER) -> Route | None:
    """Give a shortest route, or None if there is none. Which of several equally short ones is not promised.

    The arguments, errors and time are those of `solve`, with two to three times its memory.

    >>> found = route([[2, 4, 1, 3]], timer=3)
    >>> found.steps, found.cells.tolist(), found.timer_left.tolist()
    (3, [[0, 0], [0, 1], [0, 2], [0, 3]], [3, 3, 2, 1])
    """
    timer, cells = check_timer(timer), as_bytes(grid)
    try:
        return wrap_route(_core.Searcher().route(cells, timer))
    except _core.Refused:
        raise refusal_error(cells) from None


def distances(grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER) -> NDArray[np.int64]:
    """Give the fewest steps that reach each cell alive, or -1. Exits count as roads.

    The arguments and errors are those of `solve`. It takes O(cells x timer) time at worst.

    >>> distances([[2, 3, 1, 1]], timer=3).tolist()
    [[0, 1, 2, -1]]
    """
    timer, cells = check_timer(timer), as_bytes(grid)
    fewest = np.empty(cells.shape, np.int64)
    try:
        _core.Searcher().distances(cells, timer, fewest)
    except _core.Refused:
        raise refusal_error(cells) from None
    return fewest


def min_timer(grid: ArrayLike) -> int | None:
    """Give the smallest timer with which an exit can be reached, or None if walls rule out every timer.

    The grid is as for `solve`. It takes at most a dozen searches with timers up to 128, then one pass of
    close to O(cells) time and 4 to 10 bytes a cell.

    >>> min_timer([[2, 1, 4, 1, 1, 3]])
    4
    """
    cells = as_bytes(grid)
    try:
        timer = _core.Searcher().min_timer(cells)
    except _core.Refused:
        raise refusal_error(cells) from None
    return None if timer < 0 else timer


def isa() -> str:
    """Name the instruction set in use: "avx512", "avx2" or "portable".

    It is the widest that the CPU has, unless the environment variable NIGHTMARE_ISA names another.

    >>> isa() in ("avx512", "avx2", "portable")
    True
    """
    return _core.isa()
