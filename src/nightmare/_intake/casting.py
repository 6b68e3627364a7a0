"""Arrays that have no compiled loop, such as those of half floats, swapped bytes or symbols. NumPy converts them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmare._rules import RESET, SYMBOLS

CHUNK_BYTES = 1 << 17  # which bounds the memory, and the wait for Ctrl-C
NOT_A_CELL = 255

CODE_OF_CHARACTER = np.full(128, NOT_A_CELL, np.uint8)
CODE_OF_CHARACTER[list(SYMBOLS.encode())] = range(len(SYMBOLS))


def is_castable(array: object) -> bool:
    return isinstance(array, np.ndarray) and array.dtype.kind in "iufU"


def cast_to_bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    """A contiguous copy. It is good up to the first value that is not a cell, which becomes a byte above 4."""
    cells, done = np.zeros(array.size, np.uint8), 0
    cast = _cast_symbols if array.dtype.kind == "U" else cast_numbers
    most = 1 + CHUNK_BYTES // max(1, array.itemsize)
    chunks: Any = np.nditer(array, ["external_loop", "buffered", "zerosize_ok"], order="C", buffersize=most)
    for chunk in chunks:
        cells[done : done + len(chunk)] = codes = cast(chunk)
        done += len(chunk)
        if codes.max() > RESET:
            break
    return cells.reshape(array.shape)


def cast_numbers(numbers: NDArray[Any]) -> NDArray[np.uint8]:
    """In the order in which they lie in memory."""
    with np.errstate(invalid="ignore"):
        if numbers.dtype.char == "e":  # NumPy compares halves slowly
            numbers = numbers.astype(np.float32)
        codes = numbers.astype(np.uint8)
        codes[codes != numbers] = NOT_A_CELL
    return codes


def _cast_symbols(strings: NDArray[Any]) -> NDArray[np.uint8]:
    initials = strings.astype("U1")
    codes = CODE_OF_CHARACTER.take(initials.view(np.uint32), mode="clip")
    if strings.itemsize > initials.itemsize:
        codes[initials != strings] = NOT_A_CELL
    return codes
