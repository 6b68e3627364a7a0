"""From a 3-D array or an iterable of grids to batches, a bounded part at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmare._intake.batch import AnyBatch, ArrayBatch, Batch
from nightmare._intake.casting import cast_numbers, is_castable
from nightmare._intake.cells import checked_stack, grid_error, has_compiled_loop, pack, refuse_file
from nightmare._rules import InputError, check_size, placed

Cells = NDArray[np.uint8]

CACHED_CELLS = 1 << 18  # a part this size stays in the cache
SHARED_CELLS = 1 << 21  # for each thread, when there are several
LINE = 64  # bytes
MOST_TURNED_CELLS = 1 << 26


def as_stack(grids: object) -> NDArray[Any] | None:
    """`grids` as a 3-D array if it is an array, or None if it is to be iterated."""
    if not (hasattr(grids, "__array__") or isinstance(grids, memoryview)) or np.ma.is_masked(grids):
        refuse_file(grids)
        if isinstance(grids, str | bytes) or not isinstance(grids, Iterable):
            raise InputError(f"expected a 3-D array or an iterable of grids, not {type(grids).__name__}")
        return None
    try:
        stack = np.asarray(grids)
    except (BufferError, TypeError, ValueError) as error:
        raise InputError(f"the grids are not an array of numbers: {error}") from None
    if stack.ndim == 1 and (stack.dtype == object or not stack.size):
        return None
    if stack.ndim == 2 and _holds_rows_of_symbols(stack):
        return None
    if stack.ndim != 3:
        hint = "; put a single grid in a list" if stack.ndim == 2 else ""
        raise InputError(f"an array of grids must have 3 dimensions, not shape {stack.shape}{hint}")
    if len(stack):
        check_size(stack.shape[1], stack.shape[2], "grid 0: ")
    return stack


def _holds_rows_of_symbols(array: NDArray[Any]) -> bool:
    """Whether each row of this 2-D array is a grid. Strings of one symbol are the cells of a single grid instead."""
    if array.dtype.kind not in "UT":
        return False
    return not len(array) or any(len(str(first_row)) > 1 for first_row in array[:, :1].flat)


def _is_turned(stack: NDArray[Any]) -> bool:
    """Whether the grids or the rows lie closer in memory than the columns do, as in Fortran's order."""
    strides = [abs(stride) if length > 1 else 0 for stride, length in zip(stack.strides, stack.shape, strict=True)]
    return stack.dtype.kind in "iuf" and any(0 < stride < strides[2] for stride in strides)


def batches(grids: Any, stack: NDArray[Any] | None, threads: int) -> Iterator[AnyBatch]:
    """`stack` is what `as_stack` gave. The solver has still to check the starts, and the cells of an array."""
    if stack is not None and len(stack) and has_compiled_loop(stack) and not _is_turned(stack):
        yield ArrayBatch(stack)
        return
    enough_cells = CACHED_CELLS if threads == 1 else SHARED_CELLS * threads
    if stack is not None and is_castable(stack):
        yield from map(ArrayBatch, checked_parts(stack, "grid", 0, enough_cells))
        return
    rest, done = iter(grids if stack is None else stack), 0
    if hasattr(rest, "_next_batch"):  # `read` gave it
        yield from iter(rest._next_batch, None)
    while True:
        (cells, count, shape, table), error = pack(rest, enough_cells, threads)
        if count:
            yield Batch(cells, count, shape, table)
        done += count
        if error:
            raise placed(error, f"grid {done}")
        if not count:
            return


def checked_parts(stack: NDArray[Any], noun: str, number: int, part_cells: int = CACHED_CELLS) -> Iterator[Cells]:
    """Contiguous stacks of valid cells, up to the first bad grid. Errors call the first grid `noun number`."""
    size, is_turned = max(1, stack.shape[1] * stack.shape[2]), _is_turned(stack)
    if is_turned and abs(stack.strides[0]) == stack.itemsize:  # a line of memory has a cell of each of several grids
        part_cells = max(part_cells, min(LINE * size, MOST_TURNED_CELLS))
    step = max(1, part_cells // size)
    for first in range(0, len(stack), step):
        part = stack[first : first + step]
        cells, good = checked_stack(cast_numbers(part) if is_turned and part.itemsize > 1 else part)
        if good:
            yield np.frombuffer(cells, np.uint8).reshape(part.shape)[:good]
        if good < len(part):
            raise placed(grid_error(part[good]), f"{noun} {number + first + good}")
