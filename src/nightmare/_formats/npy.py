"""NumPy's `.npy` files, each a grid or a stack, and `.npz` archives of them. Nothing is ever unpickled."""

import contextlib
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib import format as npy_format

from nightmare._formats.source import Source
from nightmare._intake.batch import Batch
from nightmare._intake.cells import is_numbers
from nightmare._intake.stacks import checked_parts
from nightmare._rules import InputError, check_size, placed, shown

PART_BYTES = 1 << 22


class _NoGridsError(InputError):
    """An array is sound, but of the wrong kind."""


class _Member(Source):
    def _fetch(self) -> bytes:
        with _damage_reported():
            return super()._fetch()


def _read_header(source: Any) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        version = npy_format.read_magic(source)
        if version not in ((1, 0), (2, 0), (3, 0)):
            raise InputError(f"this .npy file has version {version[0]}.{version[1]}, and only 1.0 to 3.0 are known")
        read = npy_format.read_array_header_1_0 if version == (1, 0) else npy_format.read_array_header_2_0
        shape, is_fortran, dtype = read(source)
    except (InputError, OSError):
        raise
    except Exception:  # NumPy evaluates the header as a literal, which can fail in many ways
        raise InputError("this is not a .npy file, or its header is damaged") from None
    if dtype.kind not in "biuf" or not is_numbers(np.empty(1, dtype)):
        raise _NoGridsError(f"the array holds {dtype}, not numbers")
    if len(shape) not in (2, 3) or min(shape) < 0:
        raise _NoGridsError(f"the array must have 2 dimensions, or 3 for many grids, not shape {shape}")
    return tuple(map(int, shape)), is_fortran, dtype


def read_npy(source: Source, warn: Callable[[str], None], place: str = "") -> Iterator[Batch]:
    """The file is read and not mapped: a mapped file that someone cuts short kills the process."""
    shape, is_fortran, dtype = _read_header(source)
    count, rows, cols = (1, *shape)[-3:]
    if count:
        check_size(rows, cols)
    grid_bytes, done = rows * cols * dtype.itemsize, 0
    while done < count:
        # In Fortran order every grid is spread over the whole file, so there are no parts.
        wanted = count if is_fortran else min(count - done, max(1, PART_BYTES // grid_bytes))
        data = bytearray()  # which grows as they arrive, since a header may claim any size
        while len(data) < wanted * grid_bytes and (piece := source.read(wanted * grid_bytes - len(data))):
            data += piece
        whole = 0 if is_fortran and len(data) < wanted * grid_bytes else len(data) // grid_bytes
        order: Any = "F" if is_fortran else "C"
        stack = np.ndarray((whole, rows, cols), dtype, data, order=order)
        for part in checked_parts(stack, "case", done + 1, PART_BYTES):
            yield Batch(part, len(part), (rows, cols))
        done += whole
        if whole < wanted:
            raise InputError(f"case {done + 1}: the file is cut short; its header promises shape {shape}")
    if source.read():
        warn(f"{place}ignored the data after the last case ({count} read)")


def read_npz(source: Source, warn: Callable[[str], None], unchecked: list[Source]) -> Iterator[Batch]:
    """Each array is added to `unchecked`, so that a caller who stops early can reach its checksum."""
    with tempfile.SpooledTemporaryFile(PART_BYTES) as copy:  # an archive's index is at its end, and a pipe cannot seek
        shutil.copyfileobj(source, copy)
        with _damage_reported():
            archive = zipfile.ZipFile(copy)
        names = archive.namelist()
        if not all(name.endswith(".npy") for name in names):
            kind = "an Excel workbook" if "xl/workbook.xml" in names else "a zip archive that is not .npz"
            raise InputError(f"this is {kind}; save the grid as CSV or .npy, or see docs/recipes.md")
        skipped = []
        for member in archive.infolist():
            place = f"array {shown(member.filename.removesuffix('.npy'))}"
            try:
                with _damage_reported():
                    unchecked.append(_Member(archive.open(member)))
                yield from read_npy(unchecked[-1], warn, f"{place}: ")
                unchecked.pop().drain()
            except _NoGridsError as error:
                skipped.append(f"{place}: {error}")
                warn(f"skipped {skipped[-1]}")
                unchecked.pop().drain()
            except InputError as error:
                raise placed(error, place) from None
        if skipped and len(skipped) == len(names):
            raise InputError(skipped[0])


@contextlib.contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception:  # zipfile and the decompressors behind it have a dozen errors for this
        raise InputError("this is not a whole .npz file, or it is damaged") from None
