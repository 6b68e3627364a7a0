"""NumPy's `.npy` files: one grid or a stack. Nothing is ever unpickled."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib import format as npy_format

from nightmare._batch import Batch
from nightmare._intake import is_numbers
from nightmare._rules import InputError, check_size, placed
from nightmare._stacks import GridError, checked_parts

PART_BYTES = 1 << 22


class _Bytes:
    """Chunks as a file. A read never takes more memory than the data that is really there."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, b""

    def take(self, size: int) -> bytearray:
        data = bytearray(self._rest)
        while len(data) < size and (chunk := next(self._chunks, None)) is not None:
            data += chunk
        self._rest = bytes(data[size:])
        del data[size:]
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
    if dtype.kind not in "biuf" or not is_numbers(np.empty(1, dtype)):
        raise InputError(f"the array holds {dtype}, not numbers")
    if len(shape) not in (2, 3) or min(shape) < 0:
        raise InputError(f"the array must have 2 dimensions, or 3 for many grids, not shape {shape}")
    return tuple(map(int, shape)), is_fortran, dtype


def read_npy(chunks: Iterator[bytes], warn: Callable[[str], None]) -> Iterator[Batch]:
    """The file is read and not mapped: a mapped file that someone cuts short kills the process."""
    stream = _Bytes(chunks)
    shape, is_fortran, dtype = _read_header(stream)
    count, rows, cols = (1, *shape)[-3:]
    if count:
        check_size(rows, cols)
    grid_bytes, done = rows * cols * dtype.itemsize, 0
    while done < count:
        # In Fortran order every grid is spread over the whole file, so there are no parts.
        wanted = count if is_fortran else min(count - done, max(1, PART_BYTES // grid_bytes))
        data = stream.take(wanted * grid_bytes)
        whole = len(data) // grid_bytes * (len(data) == wanted * grid_bytes or not is_fortran)
        stack = np.frombuffer(data, dtype, whole * rows * cols).reshape((whole, rows, cols), order="F" if is_fortran else "C")
        try:
            for part in checked_parts(stack, PART_BYTES):
                yield Batch(part, len(part), (rows, cols))
                done += len(part)
        except GridError as invalid:
            raise placed(invalid.error, f"case {done + 1}") from None
        if whole < wanted:
            raise InputError(f"case {done + 1}: the file is cut short; its header promises shape {shape}")
    if stream.take(1):
        warn(f"ignored the data after the last case ({count} read)")
