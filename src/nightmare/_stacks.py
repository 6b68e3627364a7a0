"""From a 3-D array or an iterable of grids to batches of bytes, a bounded part at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmare._batch import Batch
from nightmare._grid import BLOCK_CELLS, as_bytes, blocks, narrow
from nightmare._rules import RESET, InputError, check_size, placed

PART_CELLS = 1 << 22  # for each thread
PART_GRIDS = 1 << 15


class GridError(Exception):
    """The grid after the last batch is invalid; `error` says how."""

    def __init__(self, error: InputError) -> None:
        self.error = error


def as_stack(grids: object) -> NDArray[Any] | None:
    """`grids` as a 3-D array if it is an array of numbers, or None if it is to be iterated."""
    if not (hasattr(grids, "__array__") or isinstance(grids, memoryview)) or np.ma.is_masked(grids):
        if isinstance(grids, str | bytes) or not isinstance(grids, Iterable):
            raise InputError(f"expected a 3-D array or an iterable of grids, not {type(grids).__name__}")
        return None
    stack = np.asarray(grids)
    if stack.ndim == 1 and (stack.dtype == object or not stack.size):
        return None
    if stack.ndim != 3:
        hint = "; put a single grid in a list" if stack.ndim == 2 else ""
        raise InputError(f"an array of grids must have 3 dimensions, not shape {stack.shape}{hint}")
    if len(stack):
        try:
            check_size(*stack.shape[1:])
        except InputError as error:
            raise placed(error, "grid 0") from None
    return stack


def stack_batches(stack: NDArray[Any], threads: int) -> Iterator[Batch]:
    count, rows, cols = stack.shape
    if count and stack.dtype == np.uint8 and stack.flags.c_contiguous:
        yield Batch(stack, count, (rows, cols))
        return
    if not count or rows * cols > BLOCK_CELLS:
        yield from listed_batches(stack, threads)
        return
    block = BLOCK_CELLS // (rows * cols)
    part = block * threads * (PART_CELLS // BLOCK_CELLS)
    for first in range(0, count, part):
        cells = np.empty((min(part, count - first), rows, cols), np.uint8)
        for at in range(0, len(cells), block):
            cells[at : at + block] = narrow(stack[first + at : first + at + block])
        if cells.max() > RESET:  # the bytes no longer say what the bad value was
            yield from listed_batches(stack[first : first + part], threads)
        else:
            yield Batch(cells, len(cells), (rows, cols))


def listed_batches(grids: Iterable[object], threads: int) -> Iterator[Batch]:
    """Each grid is copied as it comes, since an iterator may hand out the same array again."""
    cells = bytearray()
    shapes: list[tuple[int, ...]] = []
    for grid in grids:
        try:
            array = grid if _is_plain(grid) else as_bytes(grid)
        except InputError as error:
            yield from _packed(cells, shapes)
            raise GridError(error) from None
        assert isinstance(array, np.ndarray)
        if array.size <= BLOCK_CELLS:
            cells += array.tobytes()
        else:
            for block in blocks(array.shape):
                cells += array[block].tobytes()
        shapes.append(array.shape)
        if len(shapes) >= PART_GRIDS or (len(cells) >= PART_CELLS * threads and len(shapes) >= threads):
            yield from _packed(cells, shapes)
            cells, shapes = bytearray(), []
    yield from _packed(cells, shapes)


def _is_plain(grid: object) -> bool:
    return type(grid) is np.ndarray and grid.dtype.char == "B" and grid.ndim == 2 and 0 < grid.size <= BLOCK_CELLS


def _packed(cells: bytearray, shapes: list[tuple[int, ...]]) -> Iterator[Batch]:
    if not shapes:
        return
    if len(set(shapes)) == 1:
        rows, cols = shapes[0]
        yield Batch(cells, len(shapes), (rows, cols))
        return
    table = np.zeros((len(shapes), 4), np.int64)
    table[:, 1:3] = shapes
    table[1:, 0] = np.cumsum(table[:-1, 1] * table[:-1, 2])
    yield Batch(cells, len(shapes), None, table)
