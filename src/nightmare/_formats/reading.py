"""From an open file, in any format, to batches of cells."""

from __future__ import annotations

from nightmare._formats.decoding import as_utf8
from nightmare._formats.detection import read_text
from nightmare._formats.source import GZIP_MAGIC, Source, Unzipped
from nightmare._formats.text import Text
from nightmare._rules import InputError, placed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import IO, Any

    from nightmare._formats.legend import Legend
    from nightmare._intake.batch import Batch

_PICTURE = "picture; docs/recipes.md has the few lines of Pillow that make it a grid"
_BINARY_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Office file; save the grid as CSV",
    b"\x89PNG": f"a PNG {_PICTURE}",
    b"\xff\xd8\xff": f"a JPEG {_PICTURE}",
    b"GIF8": f"a GIF {_PICTURE}",
    **{
        b"P%d%b" % (number, gap): f"a {kind} {_PICTURE}"
        for number, kind in enumerate(["PBM", "PGM", "PPM"] * 2, start=1)
        for gap in b"\n,\r, #, 1, 2, 3, 4, 5, 6, 7, 8, 9".split(b",")
    },
    b"%PDF": "a PDF file",
    b"BZh": "compressed with bzip2; only gzip is read",
    b"\xfd7zX": "compressed with xz; only gzip is read",
}
_ARRAY_MAGICS = {b"\x93NUM": "npy", b"PK\x03\x04": "npz", b"PK\x05\x06": "npz"}


class Reading:
    """The batches of one file. Its errors and warnings begin with `name`."""

    def __init__(
        self,
        file: IO[Any],
        name: str,
        format: str,
        legend: Legend | None,
        array: str | None,
        warn: Callable[[str], None],
    ) -> None:
        self._file, self._name, self._format, self._legend, self._chosen = file, name, format, legend, array
        self._warn: Callable[[str], None] = lambda message: warn(f"{name}: {message}")
        self._text: Text | None = None
        self.array: str | None = None  # in an .npz, the name of the one that the latest batch came from
        self._unchecked: list[Source] = []  # begun, and with a checksum at their end

    @property
    def start_hint(self) -> str:
        """What to add to an error about a case's start, in case the file was not meant as it was read."""
        return self._text.start_hint if self._text else ""

    @property
    def marks_exits(self) -> bool:
        return self._text is None or self._text.marks_exits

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
            for source in self._unchecked:
                source.drain()
        except InputError as error:
            raise placed(error, self._name) from None

    def _read(self) -> Iterator[Batch]:
        source = Source(self._file)
        if source.peek(4).startswith(GZIP_MAGIC):
            source = Unzipped(source)
        if isinstance(source, Unzipped) or _unpacks(self._file):
            self._unchecked.append(source)
        if not (head := source.peek(4)):
            raise InputError("the file is empty")
        arrays = _ARRAY_MAGICS.get(head[:4])
        format = arrays if arrays and self._format == "auto" else self._format
        if self._chosen is not None and format != "npz":
            raise InputError("--array (array=) chooses among the arrays of an .npz file, and this is not read as one")
        if format in ("npy", "npz") and arrays in (None, format):
            return self._read_arrays(source, format)
        if arrays:
            raise InputError(f"this is binary: {'a .npy file' if arrays == 'npy' else 'a zip archive'}, not {format}")
        for magic, kind in _BINARY_KINDS.items():
            if head.startswith(magic):
                raise InputError(f"this is {kind}")
        self._text = Text(as_utf8(source), self._legend, self._warn)
        return read_text(self._text, format)

    def _read_arrays(self, source: Source, format: str) -> Iterator[Batch]:
        from nightmare._formats.npy import read_npy, read_npz

        if format == "npy":
            yield from read_npy(source, self._legend)
        else:
            for name, batch in read_npz(source, self._chosen, self._legend, self._warn, self._unchecked):
                self.array = name
                yield batch


def _unpacks(file: IO[Any]) -> bool:
    """Whether the caller has opened this through a decompressor of the standard library's."""
    layers = (file, getattr(file, "buffer", None), getattr(file, "raw", None))
    return any(type(layer).__module__ in ("gzip", "bz2", "lzma", "zipfile") for layer in layers)
