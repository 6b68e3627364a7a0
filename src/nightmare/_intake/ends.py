"""The ends of a question on a Maze, in any spelling, as an array of open cells."""

import contextlib
from collections.abc import Collection, Iterable, Mapping, Set, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nightmare._rules import EXIT, MAX_CELLS, ROAD, START, WALL, InputError, check_end, check_timers, whole_number

MOST_AXES = 16  # of a table of ends


def end_array(name: str, ends: Any, cells: NDArray[np.uint8], axes: int = 1) -> NDArray[np.intp]:
    """Give shape (2,) for one end, and for several up to `axes` more axes in front. Errors name the first bad end."""
    if isinstance(ends, Iterable) and not isinstance(ends, Sized):
        ends = list(ends)
    if np.ma.is_masked(ends):
        raise InputError(f"{name} has masked values; leave them out first")
    if hasattr(ends, "columns"):  # iterating a table would give its labels
        ends = np.asarray(ends)
    if getattr(ends, "dtype", None) == np.bool_ and np.shape(ends) == cells.shape:
        raise InputError(f"{name} must be a (row, col) pair or several, not a mask; pass numpy.argwhere(mask)")
    if _looks_like_nonzero(ends):
        raise InputError(
            f"{name} is a tuple of two arrays, which may be the rows and the columns that numpy.nonzero gives; "
            "for those use numpy.argwhere, and for two cells use a list"
        )
    if (given := _whole_numbers(ends)) is not None and given.ndim <= axes + 1:
        points = without_repeats(given)
        rows, cols = points[..., 0], points[..., 1]
        is_inside = (rows >= 0) & (rows < cells.shape[0]) & (cols >= 0) & (cols < cells.shape[1])
        is_good = is_inside & (cells[np.where(is_inside, rows, 0), np.where(is_inside, cols, 0)] != WALL)
        if not is_good.all():
            place = np.unravel_index(is_good.argmin(), is_good.shape)
            check_end(name + "".join(f"[{at}]" for at in place), tuple(points[place].tolist()), cells.data)
        return np.broadcast_to(np.ascontiguousarray(points, np.intp), given.shape)
    if not axes or not _are_several(ends):
        return np.array(check_end(name, ends, cells.data), np.intp)
    parts = [end_array(f"{name}[{index}]", part, cells, axes - 1) for index, part in enumerate(ends)]
    for index, part in enumerate(parts):
        if part.shape != parts[0].shape:
            raise InputError(f"{name}[{index}] has shape {part.shape}, but {name}[0] has {parts[0].shape}")
    return np.array(parts, np.intp) if parts else np.empty((0, 2), np.intp)


def timer_array(start_timer: Any, timer: int | None) -> NDArray[np.int64]:
    """The timers left, of any shape, with 0 if there is no timer. Errors name the first bad one."""
    is_several = isinstance(start_timer, Iterable) and not isinstance(start_timer, str | bytes | Set | Mapping)
    if timer is None or not is_several or getattr(start_timer, "ndim", 1) == 0:
        return np.array(check_timers(timer, start_timer)[1] or 0, np.int64)
    if np.ma.is_masked(start_timer):
        raise InputError("start_timer has masked values; fill them first")
    try:
        left = np.asarray(start_timer := start_timer if isinstance(start_timer, Sized) else list(start_timer))
    except (TypeError, ValueError):
        raise InputError("start_timer must be a whole number, or an array of them with rows of one length") from None
    if left.ndim > MOST_AXES:
        raise InputError(f"start_timer has {left.ndim} dimensions, and the limit is {MOST_AXES}")
    if left.dtype.kind in "iuf":
        with np.errstate(invalid="ignore"):
            wholes = left.astype(np.int64)
        doubtful: Iterable[Any] = np.argwhere((wholes != left) | (wholes < 1) | (wholes > timer))
    else:
        left, doubtful = np.array(start_timer, object), np.ndindex(left.shape)
    for place in doubtful:
        whole_number("start_timer" + "".join(f"[{at}]" for at in place), left[tuple(place)], 1, timer)
    return left.astype(np.int64, copy=False)


def without_repeats(points: NDArray[Any]) -> NDArray[Any]:
    """Undo any broadcasting of an array of shape (..., 2), which leaves those axes with a length of 1."""
    return points[tuple(slice(None if stride else 1) for stride in points.strides[:-1])]


def _looks_like_nonzero(ends: object) -> bool:
    return isinstance(ends, tuple) and len(ends) == 2 and all(getattr(part, "ndim", 0) == 1 for part in ends)


def _whole_numbers(ends: Any) -> NDArray[Any] | None:
    """Several ends as an array of integers, if they are that. It spares a Python object for each."""
    with contextlib.suppress(TypeError, ValueError):
        points = np.asarray(ends)
        if points.ndim < 2 or points.shape[-1] != 2:
            return None
        if points.dtype.kind in "iu":
            return points
        reals = without_repeats(points)
        if points.dtype.kind == "f" and (np.abs(reals) < np.float64(MAX_CELLS)).all() and not (reals % 1).any():
            return np.broadcast_to(reals.astype(np.intp), points.shape)
    return None


def _are_several(ends: Any) -> bool:
    """Whether these are meant as a list of cells, and not as a row and a column."""
    if isinstance(ends, str | bytes) or not isinstance(ends, Collection) or getattr(ends, "ndim", 1) == 0:
        return False
    return len(ends) == 0 or any(
        isinstance(end, Sized) and getattr(end, "ndim", 1) and not isinstance(end, str) for end in ends
    )


def with_ends_marked(cells: ArrayLike, start: tuple[int, int], exit: tuple[int, int] | None) -> NDArray[np.uint8]:
    """A copy that shows these ends in place of its own, for pictures and for the solvers in pure Python."""
    marked = np.array(cells, np.uint8)
    marked[marked == START] = ROAD
    if exit is not None:
        marked[marked == EXIT] = ROAD
        marked[exit] = EXIT
    marked[start] = START
    return marked
