"""An open file as bytes, unzipped, as soon as they arrive."""

from __future__ import annotations

from nightmare._rules import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

CHUNK_BYTES = 1 << 17  # with its copy and its cells, this stays in the second-level cache
GZIP_MAGIC = b"\x1f\x8b"
GZIP_WINDOW = 16 + 15  # how zlib is told to expect a gzip header, and the largest window


class Source:
    def __init__(self, file: IO[Any] | Source) -> None:
        self._file: Any = file
        self._read = getattr(file, "read1", file.read)  # `read` on a buffered pipe would wait for a full chunk
        self._ahead, self._has_ended = b"", False

    def peek(self, size: int) -> bytes:
        """Give the next `size` bytes or more, if there are that many, and leave them unread."""
        while len(self._ahead) < size and not self._has_ended:
            chunk = self._fetch()
            self._ahead, self._has_ended = self._ahead + chunk, not chunk
        return self._ahead

    def read(self, size: int = 4 * CHUNK_BYTES) -> bytes:
        """Give up to `size` bytes, and none only at the end."""
        ahead = self.peek(1)
        self._ahead = ahead[size:]
        return ahead[:size]

    def drain(self) -> None:
        while self.read():
            pass

    def _fetch(self) -> bytes:
        while (chunk := self._read(CHUNK_BYTES)) is None:  # whoever started us left the pipe non-blocking
            import select

            select.select([self._file], [], [])
        return chunk.encode(errors="backslashreplace") if isinstance(chunk, str) else bytes(chunk)


class Unzipped(Source):
    """Unlike the gzip module, zlib checks all of the header too, and never waits for more than it needs."""

    def __init__(self, file: Source) -> None:
        import zlib

        super().__init__(file)
        self._member = zlib.decompressobj(GZIP_WINDOW)

    def _fetch(self) -> bytes:
        import zlib

        packed = self._member.unconsumed_tail
        while True:
            if self._member.eof:
                packed = self._member.unused_data
                while not (packed := packed.lstrip(b"\0")):  # padding
                    if not (packed := self._read()):
                        return b""
                self._member = zlib.decompressobj(GZIP_WINDOW)
            try:
                if plain := self._member.decompress(packed, CHUNK_BYTES):
                    return plain
            except zlib.error:
                raise InputError("the gzip data is damaged") from None
            if not self._member.eof and not (packed := self._read()):
                raise InputError("the gzip data is cut short")
