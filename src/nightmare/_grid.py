"""From whatever the caller has to arrays of bytes, with errors that say where it went wrong."""

from collections.abc import Iterator, Mapping, Sequence, Set, Sized
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmare._rules import CELL_RULE, EXIT, RESET, ROAD, START, WALL, InputError, check_size, shown, start_error

Cells = NDArray[np.uint8]

_NOT_STARTS = bytes([WALL, ROAD, EXIT, RESET])
BLOCK_CELLS = 1 << 18  # NumPy works on this many at a time, which bounds its memory and lets Ctrl-C in


def as_array(grid: object) -> NDArray[Any]:
    """The grid as a 2-D array within the size limit, in its own dtype."""
    if isinstance(grid, list | tuple):
        array = _from_rows(grid)
    elif np.ma.is_masked(grid):
        raise InputError("the grid has masked cells; fill them first")
    else:
        try:
            array = np.asarray(grid)
        except (TypeError, ValueError) as error:
            raise InputError(f"the grid is not an array of numbers: {error}") from None
    if array.ndim != 2:
        found = f"shape {array.shape}" if array.ndim else type(grid).__name__
        hint = "; use solve_many for a stack of grids" if array.ndim == 3 else ""
        raise InputError(f"a grid must have 2 dimensions, rows and columns, not {found}{hint}")
    check_size(*array.shape)
    return array


def _from_rows(rows: Sequence[Any]) -> NDArray[Any]:
    for index, row in enumerate(rows):
        if isinstance(row, str | bytes | Set | Mapping) or not isinstance(row, Sized) or getattr(row, "ndim", 1) == 0:
            raise InputError(f"a grid must have 2 dimensions, but row {index} is {shown(row)}, not a list of cells")
        if type(row) is not list and np.ma.is_masked(row):
            raise InputError(f"row {index} has masked cells; fill them first")
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {index} has {len(row)} cells, but row 0 has {len(rows[0])}".replace(" 1 cells", " 1 cell")
            )
    shape = len(rows), len(rows[0]) if rows else 0
    check_size(*shape)
    if all(type(row) in (list, tuple) for row in rows):
        try:  # bytes() takes whole numbers up to 255 and nothing else, much faster than NumPy does
            return np.frombuffer(b"".join([bytes(row) for row in rows]), np.uint8).reshape(shape)
        except (TypeError, ValueError):
            pass
    try:
        array = np.array(rows)
        if array.dtype.kind in "biuf":
            return array
    except (TypeError, ValueError, OverflowError):
        pass
    array = np.empty(shape, object)  # keeps each cell as it was given, for the message
    for index, row in enumerate(rows):
        for col, cell in enumerate(row):
            array[index, col] = cell
    return array


def blocks(shape: tuple[int, ...]) -> Iterator[tuple[slice, slice]]:
    """Slices that cover a grid in reading order."""
    rows, cols = shape
    height = max(1, BLOCK_CELLS // cols)
    for top in range(0, rows, height):
        for left in range(0, cols, BLOCK_CELLS):
            yield slice(top, top + height), slice(left, left + BLOCK_CELLS)


def _is_code(value: object) -> bool:
    try:
        return isinstance(value, Number | np.bool_) and value in range(RESET + 1)
    except ArithmeticError:
        return False


def narrow(block: NDArray[Any]) -> Cells:
    """The same cells as bytes, with 255 wherever a value is not a cell code."""
    kind = block.dtype.kind
    if kind in "biu" and block.min() >= 0 and block.max() <= RESET:
        return block.astype(np.uint8, order="C")
    cells = np.full(block.shape, 255, np.uint8)
    if kind in "iuf":
        with np.errstate(invalid="ignore"):
            whole = block.astype(np.uint8)
        np.copyto(cells, whole, where=(whole == block) & (whole <= RESET))
    elif kind == "O":
        codes = [int(value.real) if _is_code(value) else 255 for value in block.flat]
        cells = np.array(codes, np.uint8).reshape(block.shape)
    return cells


def checked_copy(grid: object) -> Cells:
    """A contiguous copy of the grid, every cell a code from 0 to 4."""
    array = as_array(grid)
    cells = np.empty(array.shape, np.uint8)
    for block in blocks(array.shape):
        cells[block] = _checked_block(array, block)
    return cells


def _checked_block(array: NDArray[Any], block: tuple[slice, slice]) -> Cells:
    cells = narrow(array[block])
    if cells.max() > RESET:
        row, col = np.argwhere(cells > RESET)[0] + (block[0].start, block[1].start)
        raise InputError(f"cell ({row}, {col}) is {shown(array[row, col])}; {CELL_RULE}")
    return cells


def as_bytes(grid: object) -> Cells:
    """The grid as uint8. One that already is so is neither copied nor checked: the compiled side checks it."""
    array = as_array(grid)
    return array if array.dtype == np.uint8 else checked_copy(array)


def puzzle_error(grid: object) -> InputError | None:
    """What makes this no valid puzzle, if anything does."""
    starts: list[tuple[int, int]] = []
    try:
        array = as_array(grid)
        for block in blocks(array.shape):
            found = np.argwhere(_checked_block(array, block) == START)[: 5 - len(starts)]
            starts += [(int(row) + block[0].start, int(col) + block[1].start) for row, col in found]
    except InputError as error:
        return error
    return None if len(starts) == 1 else start_error(starts)


def refusal_error(grid: object) -> InputError:
    """Why the compiled side found this grid invalid."""
    return puzzle_error(grid) or InputError("the grid changed while it was being solved")


def checked_puzzle(grid: object) -> Cells:
    """The grid as uint8, with valid cells and exactly one start."""
    cells = as_bytes(grid)
    flat = cells.tobytes()  # for small grids, much quicker than NumPy's own reductions
    if flat.translate(None, _NOT_STARTS) != bytes([START]):
        raise refusal_error(cells)
    return cells
