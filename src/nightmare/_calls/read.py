"""`read`: the grids of a file, as arrays."""

import contextlib
import os
import sys
import threading
import warnings
from collections.abc import Generator, Iterator, Mapping
from types import FrameType
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from nightmare._formats import READ_FORMATS
from nightmare._formats.legend import Legend
from nightmare._formats.reading import Reading
from nightmare._intake.batch import Batch
from nightmare._intake.cells import pack
from nightmare._rules import InputError, check_choice, shown


def read(
    source: str | os.PathLike[str] | IO[Any],
    *,
    format: str = "auto",
    legend: Mapping[str, str] | None = None,
    array: str | None = None,
) -> Iterator[NDArray[np.uint8]]:
    r"""Give the grids of a file one by one, each an array of its own. No start is required.

    It takes linear time, and memory for one grid at a time. Whatever is skipped, such as a title,
    is reported with `warnings.warn`. A bulk call such as `solve_many` takes the grids with no array for each.

    Args:
        source: A path, or a file open in binary or text mode. It may be gzipped.
        format: "auto" to detect it, or one of hdu, luogu, zoj, cases, matrix, ascii, json, npy, npz, movingai,
            trimmed and rows.
        legend: The characters for any of wall, road, start, exit and reset, as in `{"road": " ", "start": "A"}`.
            They add to or override the usual symbols, and digits among them rename an array's values too.
        array: The name of the only array to read, in an .npz file that holds other things beside its grids.

    Raises:
        InputError: The content is invalid or ambiguous. The grids before the fault come first.
        OSError: The file cannot be opened or read.

    >>> import io
    >>> [grid.tolist() for grid in read(io.StringIO("S.#\nR.E\n"))]
    [[[2, 1, 0], [4, 1, 3]]]
    """
    check_choice("format", format, READ_FORMATS)
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise InputError(f"source must be a path or an open file, not {type(source).__name__}")
    if legend is not None and not isinstance(legend, Mapping):
        raise InputError(f'legend must be a dict such as {{"start": "A"}}, not {shown(legend)}')
    if not isinstance(array, str | None):
        raise InputError(f"array must be the name of an array, not {shown(array)}")
    return _Grids(_batches(source, format, None if legend is None else Legend(legend.items()), array))


class _Grids(Generator[NDArray[np.uint8], None, None]):
    """Grids one by one, unless a bulk call takes the rest of them whole. Threads may share it."""

    def __init__(self, batches: Generator[Batch, None, None]) -> None:
        self._batches = batches
        self._in_hand: Iterator[NDArray[np.uint8]] = iter(())
        self._lock = threading.RLock()

    def send(self, value: None) -> NDArray[np.uint8]:
        with self._lock:
            while (grid := next(self._in_hand, None)) is None:
                self._in_hand = _apart(next(self._batches))
            return grid

    def throw(self, *error: Any) -> Any:
        with self._lock:
            self._in_hand = iter(())
            return self._batches.throw(*error)

    def _next_batch(self) -> Batch | None:
        with self._lock:
            begun = list(self._in_hand)
            return Batch(*pack(iter(begun), 0, len(begun))[0]) if begun else next(self._batches, None)


def _apart(batch: Batch) -> Iterator[NDArray[np.uint8]]:
    for index in range(batch.count):
        grid = np.asarray(batch.grid(index))
        # A grid that has its batch to itself is handed over, so that a large one is not held twice.
        yield grid if batch.count == 1 and grid.flags.writeable else grid.copy()


def _batches(
    source: str | os.PathLike[str] | IO[Any], format: str, legend: Legend | None, array: str | None
) -> Generator[Batch, None, None]:
    with open(source, "rb") if isinstance(source, str | os.PathLike) else contextlib.nullcontext(source) as file:
        name = getattr(file, "name", None)
        name = os.fsdecode(name) if name and isinstance(name, str | bytes | os.PathLike) else "<input>"
        try:
            yield from Reading(file, name, format, legend, array, _warn_caller)
        except UnicodeDecodeError as error:
            raise InputError(f"{name}: this is not {error.encoding} text; open the file in binary mode") from None


def _warn_caller(message: str) -> None:
    """Point at the first line outside the package, however deep in it the reading is."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith(("nightmare.", "collections.abc")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
