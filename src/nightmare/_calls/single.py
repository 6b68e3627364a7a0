"""The public calls on one grid."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from nightmare._calls.routes import Route, int64_array
from nightmare._core import ask
from nightmare._kernels import cpu
from nightmare._rules import DEFAULT_TIMER, InputError, shown


def map_type(dtype: DTypeLike) -> np.dtype[Any]:
    try:
        checked = np.dtype(dtype)
        if checked.kind == "i" and checked.isnative:
            return checked
    except (TypeError, ValueError):
        pass
    name = getattr(dtype, "__name__", dtype)
    raise InputError(f"dtype must be int8, int16, int32 or int64, in this machine's byte order, not {shown(name)}")


def solve(
    grid: ArrayLike,
    *,
    timer: int | None = DEFAULT_TIMER,
    start_timer: int | None = None,
    method: str = "auto",
    ends: str | None = None,
) -> int:
    """Give the fewest steps from the start to an exit, or -1 if none can be reached alive.

    Args:
        grid: Nested lists or a 2-D array of 0 wall, 1 road, 2 start, 3 exit and 4 reset, with exactly one
            start and at most 2^30 cells. It is never modified, and a uint8 array is not copied. Its rows may
            also be of the symbols # . S E R, as in `["S.#", "R.E"]`.
        timer: The full timer, from 1 to 2^31 - 1, or None for no timer. Each step takes 1, and arriving
            anywhere with 0 left is death.
        start_timer: The timer on the start, from 1 to `timer`, or None for full.
        method: All four are exact. "auto" is the fastest, and "best-timer" a plain pruned search: both take
            O(cells x timer) time at worst and O(cells) memory. "reset-bfs" can take time exponential in the
            timer, and "memo-dfs" far more than linear in the cells; these two stop at a work budget.
        ends: "edges" for a crossing, from any open cell of the first column to any of the last. The grid's own
            start and exits are then roads, and it need have none.

    Raises:
        InputError: An argument is invalid.
        LimitError: The grid is too large, or the method reached its budget.

    >>> solve([[2, 1, 1, 1, 1, 1, 3]])
    -1
    >>> solve([[2, 1, 1, 4, 1, 1, 3]])
    6
    >>> solve([[4, 2, 1, 1, 1, 3]], start_timer=3)
    6
    >>> solve(["#..", "..#"], ends="edges")
    3
    """
    return ask("steps", grid, timer, start_timer, method, ends, None)


def route(
    grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER, start_timer: int | None = None, ends: str | None = None
) -> Route | None:
    """Give a shortest route, or None if there is none. Which of several equally short ones is not promised.

    The arguments, errors and time are those of `solve`, with a byte or two more for each cell searched.

    >>> found = route([[2, 4, 1, 3]], timer=3)
    >>> found.steps, found.cells.tolist(), found.timer_left.tolist()
    (3, [[0, 0], [0, 1], [0, 2], [0, 3]], [3, 3, 2, 1])
    """
    found = ask("route", grid, timer, start_timer, "auto", ends, int64_array)
    return None if found is None else Route(*found)


def distances(
    grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER, start_timer: int | None = None, dtype: DTypeLike = np.int64
) -> NDArray[np.signedinteger[Any]]:
    """Give the fewest steps that reach each cell alive, or -1. Exits count as roads.

    The arguments and errors are those of `solve`. `dtype` is any signed integer type, and a distance that does
    not fit in it is a LimitError. It takes O(cells x timer) time at worst.

    >>> distances([[2, 3, 1, 1]], timer=3).tolist()
    [[0, 1, 2, -1]]
    """
    return ask("distances", grid, timer, start_timer, "auto", None, partial(np.empty, dtype=map_type(dtype)))


def steps_to_exit(
    grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER, start_timer: int | None = None, dtype: DTypeLike = np.int64
) -> NDArray[np.signedinteger[Any]]:
    """Give the fewest steps to an exit from each cell, for a walker who stands there with `start_timer`; or -1.

    A reset fills the timer at once. The grid needs no start, and any that it has count as roads. Otherwise the
    arguments, errors and time are those of `distances`.

    >>> steps_to_exit([[4, 2, 1, 1, 3]], start_timer=3).tolist()
    [[4, 5, 2, 1, 0]]
    """
    return ask("steps-to-exit", grid, timer, start_timer, "auto", None, partial(np.empty, dtype=map_type(dtype)))


def min_timer(grid: ArrayLike, *, ends: str | None = None) -> int | None:
    """Give the smallest timer with which an exit can be reached, or None if walls rule out every timer.

    The grid and `ends` are as for `solve`. It takes at most twenty searches, and for a large timer one pass of
    close to O(cells) time and 4 to 10 bytes a cell.

    >>> min_timer([[2, 1, 4, 1, 1, 3]])
    4
    """
    timer = ask("min-timer", grid, None, None, "auto", ends, None)
    return None if timer < 0 else timer


def isa() -> str:
    """Name the instruction set in use: "avx512", "avx2" or "portable".

    It is the widest that the CPU has, unless the environment variable NIGHTMARE_ISA names another.

    >>> isa() in ("avx512", "avx2", "portable")
    True
    """
    return cpu.isa()
