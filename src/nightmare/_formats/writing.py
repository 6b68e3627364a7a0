"""`write`: grids to a file, a bounded part at a time."""

import codecs
import contextlib
import errno
import gzip
import io
import itertools
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import ArrayLike

from nightmare._files import whole_file
from nightmare._formats import JUDGE_FORMATS, WRITE_FORMATS
from nightmare._formats.extensions import grid_format_of
from nightmare._intake.cells import checked_copy, is_numbers, refuse_lone_row
from nightmare._intake.stacks import CACHED_CELLS, Cells, as_stack, checked_parts
from nightmare._rules import SYMBOLS, InputError, check_choice, placed

Sink = Callable[[bytes], object]

GZIP_LEVEL = 1  # on random cells, the usual 6 takes nine times as long for a file a fifth smaller
BINARY_FORMATS = ("npy", "npz")
GAPS = {"csv": b",", "tsv": b"\t"}  # between cells; each is otherwise a matrix


def write(
    grids: ArrayLike | Iterable[ArrayLike], target: str | os.PathLike[str] | IO[Any], *, format: str | None = None
) -> None:
    """Write grids so that `read` gives them back. No start is required. It takes linear time.

    A small matrix can look like a judge's file or a table with labels, so name its format to read it.

    Args:
        grids: A 3-D array, or any iterable of grids.
        target: A path, or a file open in binary or text mode. A path is replaced only once the whole file is
            written, and is gzipped if it ends in ".gz".
        format: One of hdu, luogu (exactly one grid), zoj, cases, matrix, ascii, json and npy (grids of one shape).
            By default a file named .csv, .tsv, .json, .npy or .npz gets that format, and any other gets hdu.

    Raises:
        InputError: A grid is invalid, the format cannot hold these grids, or no format is given for a name that
            promises another kind of file, such as .png or .xlsx.

    >>> import sys
    >>> write([[[2, 1, 0], [4, 1, 3]]], sys.stdout, format="ascii")
    S.#
    R.E
    """
    if format is None:
        format = grid_format_of(target if isinstance(target, str | os.PathLike) else getattr(target, "name", ""))
    else:
        check_choice("format", format, WRITE_FORMATS)
    stacks, count = _checked_stacks(grids, format)
    if isinstance(target, str | os.PathLike):
        with open_target(target) as file:
            write_stacks(stacks, count, file.write, format)
    elif not hasattr(target, "write"):
        raise InputError(f"target must be a path or an open file, not {type(target).__name__}")
    elif not (isinstance(target, io.TextIOBase | codecs.StreamWriter) or hasattr(target, "encoding")):
        write_stacks(stacks, count, partial(_write_all, target), format)
    elif format in BINARY_FORMATS:
        raise InputError(f"{format} is binary, so the file must be open in binary mode")
    else:
        write_stacks(stacks, count, lambda data: target.write(data.decode()), format)


def _write_all(file: IO[bytes], data: bytes) -> None:
    """An unbuffered file may take only a part. Any other may give no count at all."""
    while data:
        taken = file.write(data)
        if taken == 0 or (taken is None and isinstance(file, io.RawIOBase)):
            raise BlockingIOError(errno.EAGAIN, "the file takes no more without blocking")
        data = data[taken:] if type(taken) is int and isinstance(file, io.IOBase) else b""


@contextlib.contextmanager
def open_target(path: str | os.PathLike[str]) -> Iterator[IO[bytes] | gzip.GzipFile]:
    with whole_file(path) as file:
        if os.fsdecode(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) as zipped:  # no name or time, so it is repeatable
                yield zipped
        else:
            yield file


def _checked_stacks(grids: Any, format: str) -> tuple[Iterable[Cells], int | None]:
    """The grids as stacks of valid cells, and their count. That is None if the format needs none.

    The shapes in an npz may differ, so it is given a count only if they are known not to.
    """
    stack = as_stack(grids)
    if stack is not None and is_numbers(stack):
        return checked_parts(stack, "grid", 0), len(stack)
    grids = grids if stack is None else stack
    singles = (_checked(grid, index) for index, grid in enumerate(grids))
    if format not in ("hdu", "luogu", "npy"):
        return singles, None
    if hasattr(grids, "__len__"):
        return singles, len(grids)
    held = list(singles)
    return held, len(held)


def _checked(grid: object, index: int) -> Cells:
    try:
        cells = checked_copy(grid)
        refuse_lone_row(grid)
    except InputError as error:
        raise placed(error, f"grid {index}") from None
    return np.asarray(cells)[None]


def write_stacks(stacks: Iterable[Cells], count: int | None, sink: Sink, format: str) -> None:
    """Send grids, given as 3-D arrays of valid cells, to `sink`. `count` is as `_checked_stacks` gives it."""
    if format == "luogu" and count != 1:
        raise InputError(f"luogu holds exactly one grid, not {count}; use the format cases or hdu")
    if format == "npz":
        return _write_npz(_runs_of_one_shape(stacks) if count is None else [(stacks, count)], sink)
    if format == "npy":
        return _write_npy(iter(stacks), count or 0, sink)
    sink({"hdu": b"%d\n" % (count or 0), "json": b"["}.get(format, b""))
    between = b"" if format in JUDGE_FORMATS else {"json": b",\n "}.get(format, b"\n")
    skipped = len(between)  # from the front of the first grid
    for stack in stacks:
        for text in _stack_text(stack, between, format):
            sink(text[skipped:])
            skipped = 0
    sink({"zoj": b"0 0\n", "json": b"]\n"}.get(format, b""))


def _stack_text(stack: Cells, between: bytes, format: str) -> Iterator[bytes]:
    count, rows, cols = stack.shape
    size = b"%d %d\n" % ((cols, rows) if format == "zoj" else (rows, cols))
    header = np.frombuffer(size if format in JUDGE_FORMATS else between, np.uint8)
    height = max(1, CACHED_CELLS // cols)
    step = max(1, height // rows)
    corners = itertools.product(range(0, count, step), range(0, rows, height), range(0, cols, CACHED_CELLS))
    for first, top, left in corners:
        ends_row = left + CACHED_CELLS >= cols
        part = stack[first : first + step, top : top + height, left : left + CACHED_CELLS]
        body = _rows_text(part, format, left == 0, ends_row)
        if format == "json" and top == left == 0:  # each row came as ",[...]"
            body[:, 0] = ord("[")
        if format == "json" and top + height >= rows and ends_row:
            body = np.hstack([body, np.full((len(body), 1), ord("]"), np.uint8)])
        yield (body if top or left else np.hstack([np.broadcast_to(header, (len(body), len(header))), body])).tobytes()


def _rows_text(stack: Cells, format: str, begins_row: bool, ends_row: bool) -> Cells:
    """The text of each grid's rows, or of a part of one, as one row of bytes a grid."""
    count, rows, cols = stack.shape
    if format == "ascii":
        text = np.full((count, rows, cols + ends_row), ord("\n"), np.uint8)
        text[:, :, :cols] = np.frombuffer(SYMBOLS.encode(), np.uint8)[stack]
        return text.reshape(count, -1)
    opening, gap, closing = (b",[", b",", b"]") if format == "json" else (b"", GAPS.get(format, b" "), b"\n")
    opening, closing = opening * begins_row, closing if ends_row else gap
    text = np.empty((count, rows, len(opening) + 2 * cols), np.uint8)
    text[:] = np.frombuffer(opening + (b"0" + gap) * (cols - 1) + b"0" + closing, np.uint8)
    text[:, :, len(opening) :: 2] += stack
    return text.reshape(count, -1)


def _write_npy(stacks: Iterator[Cells], count: int, sink: Sink) -> None:
    first = next(stacks, np.empty((0, 0, 0), np.uint8))
    header, written = io.BytesIO(), 0
    layout = {"descr": "|u1", "fortran_order": False, "shape": (count, *first.shape[1:])}
    npy_format.write_array_header_1_0(header, layout)
    sink(header.getvalue())
    for stack in itertools.chain([first], stacks):
        if stack.shape[1:] != first.shape[1:]:
            raise InputError(f"grid {written}: npy needs one shape, {first.shape[1:]}, but this is {stack.shape[1:]}")
        for at in range(0, stack.size, CACHED_CELLS):
            sink(stack.reshape(-1)[at : at + CACHED_CELLS].tobytes())
        written += len(stack)


def _runs_of_one_shape(stacks: Iterable[Cells]) -> Iterator[tuple[Iterable[Cells], int]]:
    """No grids make one empty run, since an archive with no array is no npz."""
    run: list[Cells] = []
    for stack in stacks:
        if run and stack.shape[1:] != run[0].shape[1:]:
            yield run, sum(map(len, run))
            run = []
        run.append(stack)
    yield run, sum(map(len, run))


def _write_npz(runs: Iterable[tuple[Iterable[Cells], int]], sink: Sink) -> None:
    """An array for each run of grids, named as numpy.savez names them."""

    def write_counted(data: bytes) -> int:
        sink(data)
        return len(data)

    stream: Any = SimpleNamespace(write=write_counted, flush=lambda: None)
    with zipfile.ZipFile(stream, "w") as archive:
        for number, (stacks, count) in enumerate(runs):
            entry = zipfile.ZipInfo(f"arr_{number}.npy")  # with a fixed time, so the bytes are repeatable
            with archive.open(entry, "w", force_zip64=True) as member:
                _write_npy(iter(stacks), count, member.write)
