"""NumPy's `.npy` files, each a grid or a stack, and `.npz` archives of them. Nothing is ever unpickled."""

import contextlib
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from nightmare._formats.legend import Legend
from nightmare._formats.source import Source
from nightmare._formats.symbols import DIGITS, FOREIGN
from nightmare._intake.batch import Batch
from nightmare._intake.stacks import checked_parts
from nightmare._rules import SYMBOLS, InputError, check_size, placed, shown

PART_BYTES = 1 << 22
MOST_NAMES = 20  # in a message
GROWTH = 16  # memory that is not yet written to costs nothing
ARRAY_HINT = "; to read just one array, name it with --array (array=)"


class _NoGridsError(InputError):
    """An array has too few dimensions to hold a grid, as a list of answers has."""


class _Member(Source):
    def _fetch(self) -> bytes:
        with _damage_reported():
            return super()._fetch()


def read_npy(source: Source, legend: Legend | None) -> Iterator[Batch]:
    """Every array that was saved to the file. It is read and not mapped: a mapped file cut short kills the process."""
    done = 0
    while True:
        for stack in _stacks(source, done, legend):
            for part in _checked(stack, legend, done + 1):
                yield Batch(part, len(part), part.shape[1:])
            done += len(stack)
        if not source.peek(1):
            return
        if not source.peek(6).startswith(npy_format.MAGIC_PREFIX):
            raise InputError(f"after case {done} there is data that is no array; the file may be damaged")


def read_npz(
    source: Source, chosen: str | None, legend: Legend | None, warn: Callable[[str], None], unchecked: list[Source]
) -> Iterator[tuple[str, Batch]]:
    """Each batch with its array's name. The array is put in `unchecked`, so that its checksum can be reached early."""
    with tempfile.SpooledTemporaryFile(PART_BYTES) as copy:  # an archive's index is at its end, and a pipe cannot seek
        if not (file := source.plain_file()):
            shutil.copyfileobj(source, copy)
        with _damage_reported():
            archive = zipfile.ZipFile(file or copy)
        names = archive.namelist()
        if not all(name.endswith(".npy") for name in names):
            kind = "an Excel workbook" if "xl/workbook.xml" in names else "a zip archive that is not .npz"
            raise InputError(f"this is {kind}; save the grid as CSV or .npy, or see docs/recipes.md")
        members = [member for member in archive.infolist() if chosen is None or member.filename == f"{chosen}.npy"]
        if chosen is not None and not members:
            known = ", ".join(shown(name.removesuffix(".npy")) for name in names[:MOST_NAMES]) or "none"
            raise InputError(
                f"there is no array {shown(chosen)}; it has {known}{' and more' * (len(names) > MOST_NAMES)}"
            )
        skipped = []
        for member in members:
            name = member.filename.removesuffix(".npy")
            try:
                with _damage_reported():
                    unchecked.append(_Member(archive.open(member)))
                for batch in read_npy(unchecked[-1], legend):
                    yield name, batch
            except _NoGridsError as error:
                skipped.append(f"array {shown(name)}: {error}")
                if len(members) > 1:
                    warn(f"skipped {skipped[-1]}")
            except InputError as error:
                raise placed(error, f"array {shown(name)}", ARRAY_HINT if len(members) > 1 else "") from None
            unchecked.pop().drain()
        if skipped and len(skipped) == len(members):
            raise InputError(skipped[0])


def _holds_symbols(source: Source, legend: Legend | None) -> bool:
    """Whether the strings that come next are mostly cells, unlike names."""
    text = source.peek(1)[:1024].replace(b"\0", b"").decode("latin-1")
    symbols = {*SYMBOLS, *(legend.named if legend else ())}
    return 2 * sum(char in symbols for char in text) > len(text) or (len(text) > 1 and not text.strip("01234 "))


def _read_header(source: Any, legend: Legend | None) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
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
    if dtype.hasobject or (len(shape) > 1 and dtype.kind not in "biuf"):
        raise InputError(f"the array holds {dtype}, not numbers")
    if dtype.kind in "SU" and _holds_symbols(source, legend):
        raise InputError("the array holds rows of symbols, not numbers; save it with nightmare.write")
    if len(shape) not in (2, 3) or min(shape) < 0:
        kind = _NoGridsError if len(shape) < 2 else InputError
        raise kind(f"the array must have 2 dimensions, or 3 for many grids, not shape {shape}")
    return tuple(map(int, shape)), is_fortran, dtype


def _stacks(source: Source, before: int, legend: Legend | None) -> Iterator[NDArray[Any]]:
    """The next array, a part at a time."""
    shape, is_fortran, dtype = _read_header(source, legend)
    count, rows, cols = (1, *shape)[-3:]
    if count:
        check_size(rows, cols)
    grid_bytes, done = rows * cols * dtype.itemsize, 0
    while done < count:
        # In Fortran order every grid is spread over the whole file, so there are no parts.
        wanted = count if is_fortran else min(count - done, max(1, PART_BYTES // grid_bytes))
        data = _read_bytes(source, wanted * grid_bytes)
        whole = 0 if is_fortran and len(data) < wanted * grid_bytes else len(data) // grid_bytes
        yield np.ndarray((whole, rows, cols), dtype, data, order="F" if is_fortran else "C")
        done += whole
        if whole < wanted:
            raise InputError(f"case {before + done + 1}: the file is cut short; its header promises shape {shape}")


def _read_bytes(source: Source, size: int) -> NDArray[np.uint8]:
    """So many, unless the file ends. The array grows as they arrive, since a header may claim any size."""
    data, done = np.empty(min(size, PART_BYTES), np.uint8), 0
    while done < size and (count := source.read_into(data[done:].data)):
        done += count
        if done == len(data) < size:
            data, full = np.empty(min(size, GROWTH * done), np.uint8), data
            data[:done] = full
    return data[:done]


def _checked(stack: NDArray[Any], legend: Legend | None, first_case: int) -> Iterator[NDArray[Any]]:
    """Cells, up to the first bad grid. A legend that names digits says what each value is."""
    if legend is None or legend.numbers == DIGITS.codes:
        yield from checked_parts(stack, "case", first_case, PART_BYTES)
        return
    cells = np.full(stack.shape, FOREIGN, np.uint8)
    for digit, code in legend.numbers.items():
        cells[stack == int(digit)] = code
    if not (cells == FOREIGN).any():
        yield from checked_parts(cells, "case", first_case, PART_BYTES)
        return
    grid, row, col = map(int, np.unravel_index(cells.argmax(), cells.shape))
    yield from checked_parts(cells[:grid], "case", first_case, PART_BYTES)
    value, named = shown(stack[grid, row, col]), ", ".join(sorted(legend.numbers))
    raise InputError(f"case {first_case + grid}: cell ({row}, {col}) is {value}, but the legend names only {named}")


@contextlib.contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception:  # zipfile and the decompressors behind it have a dozen errors for this
        raise InputError("this is not a whole .npz file, or it is damaged") from None
