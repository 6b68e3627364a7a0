"""An open file as bytes, as soon as they arrive."""

from __future__ import annotations

import io
import os

from nightmare._rules import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CHUNK_BYTES = 1 << 18  # with its copy and its cells, this stays in the second-level cache
GZIP_MAGIC = b"\x1f\x8b"


class Source:
    def __init__(self, file: Any) -> None:
        self._file = file
        self._read = file.read1 if isinstance(file, io.BufferedIOBase) else file.read  # which waits for a full chunk
        self._ahead, self._has_ended = b"", False

    def peek(self, size: int) -> bytes:
        """Give the next `size` bytes or more, if there are that many, and leave them unread."""
        while len(self._ahead) < size and not self._has_ended:
            chunk = self._fetch()
            self._ahead, self._has_ended = self._ahead + chunk, not chunk
        return self._ahead

    def read(self, size: int = CHUNK_BYTES) -> bytes:
        """Give up to `size` bytes, and none only at the end."""
        ahead = self.peek(size if size == len(GZIP_MAGIC) else 1)  # the gzip module counts on getting that whole
        self._ahead = ahead[size:]
        return ahead[:size]

    def read_into(self, room: memoryview) -> int:
        """As `read`, with no copy on the way where the file allows."""
        if (file := self.plain_file()) and not self._ahead:
            return file.readinto(room) or 0
        piece = self.read(len(room))
        room[: len(piece)] = piece
        return len(piece)

    def plain_file(self) -> io.FileIO | io.BufferedReader | None:
        """The file itself, if it is one on disk that nothing has to unpack."""
        is_plain = type(getattr(self._file, "raw", self._file)) is io.FileIO and self._file.seekable()
        return self._file if is_plain else None

    def drain(self) -> None:
        while self.read():
            pass

    def _fetch(self) -> bytes:
        chunk = self._read(CHUNK_BYTES)
        may_be_early = not chunk and _hides_waiting(self._file)
        while chunk is None or may_be_early:
            import select

            select.select([self._file], [], [])
            chunk, may_be_early = self._read(CHUNK_BYTES), False
        return chunk.encode(errors="backslashreplace") if isinstance(chunk, str) else bytes(chunk)


def _hides_waiting(file: Any) -> bool:
    """Whether this is a buffer over a non-blocking pipe. It says the same when nothing has come yet as at its end."""
    try:
        return isinstance(file, io.BufferedIOBase | io.TextIOBase) and not os.get_blocking(file.fileno())
    except (OSError, AttributeError):  # it has no descriptor
        return False


class Unzipped(Source):
    def __init__(self, packed: Any) -> None:
        import gzip

        super().__init__(gzip.GzipFile(fileobj=packed, mode="rb"))

    def _fetch(self) -> bytes:
        import gzip
        import zlib

        try:
            return super()._fetch()
        except EOFError:
            raise InputError("the gzip data is cut short") from None
        except (gzip.BadGzipFile, zlib.error):
            raise InputError("the gzip data is damaged") from None
