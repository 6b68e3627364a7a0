"""From an open file, in any format, to batches of cells."""

from __future__ import annotations

from nightmare._formats import JUDGE_FORMATS
from nightmare._formats.decoding import plain_text
from nightmare._formats.detect import detect
from nightmare._formats.judge import read_judge
from nightmare._formats.movingai import opens_map, read_map
from nightmare._formats.source import GZIP_MAGIC, NPY_MAGIC, file_chunks, peek, unzipped
from nightmare._formats.text import LEGEND_HINT, Text
from nightmare._rules import InputError, placed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import IO, Any

    from nightmare._batch import Batch
    from nightmare._formats.legend import Legend

_PICTURE = "picture; docs/recipes.md has the few lines of Pillow that make it a grid"
_BINARY_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Office file; save the grid as CSV",
    b"\x89PNG": f"a PNG {_PICTURE}",
    b"\xff\xd8\xff": f"a JPEG {_PICTURE}",
    b"GIF8": f"a GIF {_PICTURE}",
    **{
        b"P%d%b" % (number, gap): f"a {['PBM', 'PGM', 'PPM'][(number - 1) % 3]} {_PICTURE}"
        for number in range(1, 7)
        for gap in (b"\n", b"\r", b" #", *(b" %d" % digit for digit in range(1, 10)))
    },
    b"%PDF": "a PDF file",
    b"BZh": "compressed with bzip2; only gzip is read",
    b"\xfd7zX": "compressed with xz; only gzip is read",
}
_ARRAY_MAGICS = {NPY_MAGIC[:4]: "npy", b"PK\x03\x04": "npz", b"PK\x05\x06": "npz"}


class Reading:
    """The batches of one file. Its errors and warnings begin with `name`."""

    def __init__(
        self, file: IO[Any], name: str, format: str, legend: Legend | None, warn: Callable[[str], None]
    ) -> None:
        self._file, self._name, self._format, self._legend = file, name, "ascii" if legend else format, legend
        self._warn: Callable[[str], None] = lambda message: warn(f"{name}: {message}")
        self._text: Text | None = None
        self._unchecked: list[Iterator[bytes]] = []  # begun, and with a checksum at their end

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
        self.finish()

    def finish(self) -> None:
        """Read on to any checksum, which comes after the data that it covers. Call this if you stop early."""
        try:
            for chunks in self._unchecked:
                for _ in chunks:
                    pass
        except InputError as error:
            raise placed(error, self._name) from None

    def _read(self) -> Iterator[Batch]:
        head, chunks = peek(file_chunks(self._file), 4)
        if head.startswith(GZIP_MAGIC):
            head, chunks = peek(unzipped(chunks), 4)
            self._unchecked.append(chunks)
        elif _unpacks(self._file):
            self._unchecked.append(chunks)
        if not head:
            raise InputError("the file is empty")
        arrays = _ARRAY_MAGICS.get(head[:4])
        format = arrays if self._format == "auto" else self._format
        if format in ("npy", "npz") and arrays in (None, format):
            from nightmare._formats.npy import read_npy, read_npz

            if format == "npy":
                return read_npy(chunks, self._warn)
            return read_npz(chunks, self._warn, self._unchecked)
        if arrays:
            raise InputError(f"this is binary: {'a .npy file' if arrays == 'npy' else 'a zip archive'}, not {format}")
        for magic, kind in _BINARY_KINDS.items():
            if head.startswith(magic):
                raise InputError(f"this is {kind}")
        self._text = Text(plain_text(chunks), self._warn)
        return _read_ascii(self._text, self._legend) if self._legend else _read_text(self._text, self._format)


def _unpacks(file: IO[Any]) -> bool:
    """Whether the caller has opened this through a decompressor of the standard library's."""
    layers = (file, getattr(file, "buffer", None), getattr(file, "raw", None))
    return any(type(layer).__module__ in ("gzip", "bz2", "lzma", "zipfile") for layer in layers)


def _read_ascii(text: Text, legend: Legend | None) -> Iterator[Batch]:
    from nightmare._formats.drawings import read_ascii

    return read_ascii(text, legend)


def _read_text(text: Text, format: str) -> Iterator[Batch]:
    if format in JUDGE_FORMATS and ord("0") <= text.scanner.skip_gaps() <= ord("9"):
        return read_judge(text, format, by_line=False)  # with no wait for a line end, which scanf would not need
    title = None
    while (first := text.next_line()) is not None and first.is_title() and not opens_map(first):
        text.skip(title := first, "title")
    if first is None:
        cause = f"has no grid in it{LEGEND_HINT}" if title else "is empty, or has only blanks and comments"
        raise InputError(f"the file {cause}")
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
    if format == "ascii":
        return _read_ascii(text, None)
    from nightmare._formats.matrix import read_matrix

    return read_matrix(text, title, is_forced)
