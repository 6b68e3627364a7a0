"""From an open file to chunks of bytes, unzipped, as soon as they arrive."""

from __future__ import annotations

import io
from itertools import chain

from nightmare._rules import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO, Any

CHUNK_BYTES = 1 << 17  # with its copy and its cells, this stays in the second-level cache
GZIP_MAGIC = b"\x1f\x8b"
NPY_MAGIC = b"\x93NUMPY"


def file_chunks(file: IO[Any] | io.BufferedIOBase) -> Iterator[bytes]:
    read = getattr(file, "read1", file.read)  # `read` on a buffered pipe would wait for a full chunk
    bytes(16 * CHUNK_BYTES)  # once glibc has freed a block this large, it stops returning its heap after each chunk
    while (chunk := read(CHUNK_BYTES)) != b"" and chunk != "":
        if chunk is None:  # whoever started us left the pipe non-blocking
            import select

            select.select([file], [], [])
        else:
            yield chunk.encode(errors="backslashreplace") if isinstance(chunk, str) else bytes(chunk)


def peek(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """Give the first `size` bytes or more, if there are that many, and all the chunks again."""
    head = b""
    while len(head) < size and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head, chain([head] if head else [], chunks)


class ChunkFile(io.RawIOBase):
    """Chunks as a file, for the libraries that want one."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, target: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(target), len(self._rest))
        target[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def unzipped(chunks: Iterator[bytes]) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        yield from file_chunks(gzip.GzipFile(fileobj=io.BufferedReader(ChunkFile(chunks))))
    except EOFError:
        raise InputError("the gzip data is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise InputError("the gzip data is damaged") from None
