"""NumPy's `.npy` files: one grid or a stack. Nothing is ever unpickled."""

import mmap
import warnings
from collections.abc import Callable, Iterator
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from nightmare._batch import Batch
from nightmare._grid import BLOCK_CELLS, checked_copy, narrow, refusal_error
from nightmare._rules import RESET, InputError, check_size, placed

PART_CELLS = 1 << 24


class _Bytes:
    """Chunks as a file. A read never takes more memory than the data that is really there."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest, self.position = chunks, b"", 0

    def take(self, size: int) -> bytearray:
        data = bytearray(self._rest)
        while len(data) < size and (chunk := next(self._chunks, None)) is not None:
            data += chunk
        self._rest = bytes(data[size:])
        del data[size:]
        self.position += len(data)
        return data

    def read(self, size: int) -> bytes:
        return bytes(self.take(min(size, 1 << 16)))


def _read_header(stream: Any) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        version = npy_format.read_magic(stream)
        read = npy_format.read_array_header_1_0 if version == (1, 0) else npy_format.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):
            shape, is_fortran, dtype = read(stream)
    except InputError:
        raise
    except Exception:  # NumPy evaluates the header as a literal, which can fail in many ways
        raise InputError("this is not a .npy file, or its header is damaged") from None
    if dtype.kind not in "biuf":
        raise InputError(f"the array holds {dtype}, not numbers")
    if len(shape) not in (2, 3) or min(shape) < 0:
        raise InputError(f"the array must have 2 dimensions, or 3 for many grids, not shape {shape}")
    return tuple(map(int, shape)), is_fortran, dtype


def _mapped(file: IO[Any] | None, offset: int) -> memoryview | None:
    try:
        return None if file is None else memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[offset:]
    except (AttributeError, OSError, ValueError):
        return None


def _checked(stack: NDArray[Any], first: int) -> Iterator[Batch]:
    """The grids as a batch; those before a bad cell come out before its error does."""
    count, rows, cols = stack.shape
    step = max(1, BLOCK_CELLS // (rows * cols))
    is_plain = stack.dtype == np.uint8 and stack.flags.c_contiguous
    cells = stack if is_plain else np.empty(stack.shape, np.uint8)
    for at in range(0, count, step):
        if not is_plain and step > 1:
            cells[at : at + step] = narrow(stack[at : at + step])
        elif not is_plain:
            try:
                cells[at] = checked_copy(stack[at])
            except InputError:
                cells[at, 0, 0] = 255
        if cells[at : at + step].max() > RESET:
            good = at + int(np.argmax(cells[at : at + step].max(axis=(1, 2)) > RESET))
            if good:
                yield Batch(cells[:good], good, (rows, cols))
            raise placed(refusal_error(stack[good]), f"case {first + good + 1}")
    yield Batch(cells, count, (rows, cols))


def read_npy(chunks: Iterator[bytes], plain_file: IO[Any] | None, warn: Callable[[str], None]) -> Iterator[Batch]:
    """`plain_file` is the file itself, if the chunks are its bytes from the very start."""
    stream = _Bytes(chunks)
    shape, is_fortran, dtype = _read_header(stream)
    count, rows, cols = (1, *shape)[-3:]
    if count:
        check_size(rows, cols)
    mapped = _mapped(plain_file, stream.position)
    grid_bytes = rows * cols * dtype.itemsize
    # In Fortran order every grid is spread over the whole file, so there are no parts.
    part = count if is_fortran else PART_CELLS // max(grid_bytes, 1)
    for first in range(0, count, part := max(part, 1)):
        wanted = min(part, count - first)
        data = stream.take(wanted * grid_bytes) if mapped is None else mapped[first * grid_bytes :]
        whole = min(wanted, len(data) // grid_bytes)
        if whole == wanted or (whole and not is_fortran):
            flat = np.frombuffer(data, dtype, whole * rows * cols)
            yield from _checked(flat.reshape((whole, rows, cols), order="F" if is_fortran else "C"), first)
        if whole < wanted:
            case = first + 1 + whole * (not is_fortran)
            raise InputError(f"case {case}: the file is cut short; its header promises shape {shape}")
    if stream.take(1) if mapped is None else len(mapped) > count * grid_bytes:
        warn(f"ignored the data after the last case ({count} read)")
