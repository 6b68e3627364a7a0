"""From an open file, in any format, to batches of cells."""

from __future__ import annotations

from nightmare._formats import JUDGE_FORMATS
from nightmare._formats.decoding import plain_text
from nightmare._formats.detect import detect
from nightmare._formats.judge import read_judge
from nightmare._formats.movingai import opens_map, read_map
from nightmare._formats.source import GZIP_MAGIC, NPY_MAGIC, file_chunks, peek, unzipped
from nightmare._formats.text import Text
from nightmare._rules import InputError, placed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import IO, Any

    from nightmare._batch import Batch

_BINARY_KINDS = {
    b"PK\x03\x04": "a zip archive, such as .xlsx or .npz; save the grid as CSV or .npy",
    b"\xd0\xcf\x11\xe0": "an old Office file; save the grid as CSV",
    b"\x89PNG": "a picture",
    b"%PDF": "a PDF file",
    b"BZh": "compressed with bzip2; only gzip is read",
    b"\xfd7zX": "compressed with xz; only gzip is read",
}


class Reading:
    """The batches of one file. Its errors and warnings begin with `name`."""

    def __init__(self, file: IO[Any], name: str, format: str, warn: Callable[[str], None]) -> None:
        self._file, self._name, self._format = file, name, format
        self._warn: Callable[[str], None] = lambda message: warn(f"{name}: {message}")
        self._text: Text | None = None

    @property
    def start_hint(self) -> str:
        """What to add to an error about a case's start, in case the file was not meant as it was read."""
        return self._text.start_hint if self._text else ""

    def __iter__(self) -> Iterator[Batch]:
        try:
            yield from self._read()
        except InputError as error:
            raise placed(error, self._name) from None
        except OSError as error:
            raise OSError(error.errno, error.strerror, self._name) if error.errno else error from None

    def _read(self) -> Iterator[Batch]:
        head, chunks = peek(file_chunks(self._file), 4)
        if head.startswith(GZIP_MAGIC):
            head, chunks = peek(unzipped(chunks), 4)
        if not head:
            raise InputError("the file is empty")
        is_npy = head.startswith(NPY_MAGIC[:4])
        if self._format == "npy" or (self._format == "auto" and is_npy):
            from nightmare._formats.npy import read_npy

            return read_npy(chunks, self._warn)
        for magic, kind in {**_BINARY_KINDS, NPY_MAGIC[:4]: f"a .npy file, not {self._format}"}.items():
            if head.startswith(magic):
                raise InputError(f"this is binary: {kind}")
        self._text = Text(plain_text(chunks), self._warn)
        return _read_text(self._text, self._format)


def _read_text(text: Text, format: str) -> Iterator[Batch]:
    if format in JUDGE_FORMATS and ord("0") <= text.scanner.skip_gaps() <= ord("9"):
        return read_judge(text, format, by_line=False)  # with no wait for a line end, which scanf would not need
    title = None
    while (first := text.next_line()) is not None and first.is_title() and not opens_map(first):
        text.skip(title := first, "title")
    if first is None:
        raise InputError(
            "the file has no grid in it" if title else "the file is empty, or has only blanks and comments"
        )
    if first.is_binary():
        raise InputError("this is binary: not text, .npy or gzip")

    if format in JUDGE_FORMATS:
        return read_judge(text, format, by_line=False)
    is_forced = format != "auto"
    if not is_forced:
        format = "movingai" if opens_map(first) else detect(text, first)
    if format in ("hdu", "sized"):
        return read_judge(text, format, by_line=True)
    if format == "movingai":
        return read_map(text)
    if format == "json":
        text.scanner.expect_lists()
        return text.batches()
    from nightmare._formats.matrix import read_ascii, read_matrix

    return read_ascii(text) if format == "ascii" else read_matrix(text, title, is_forced)
