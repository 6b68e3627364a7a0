"""From an open file to chunks of bytes, unzipped, as soon as they arrive."""

from __future__ import annotations

from itertools import chain

from nightmare._rules import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO, Any

CHUNK_BYTES = 1 << 17  # with its copy and its cells, this stays in the second-level cache
GZIP_MAGIC = b"\x1f\x8b"
GZIP_WINDOW = 16 + 15  # how zlib is told to expect a gzip header, and the largest window
NPY_MAGIC = b"\x93NUMPY"


def file_chunks(file: IO[Any]) -> Iterator[bytes]:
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


def unzipped(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Unlike the gzip module, zlib checks all of the header too, and never waits for more than it needs."""
    import zlib

    member = zlib.decompressobj(GZIP_WINDOW)
    for chunk in chunks:
        while True:
            if member.eof:
                chunk = chunk.lstrip(b"\0")  # padding
                if not chunk:
                    break
                member = zlib.decompressobj(GZIP_WINDOW)
            try:
                plain = member.decompress(chunk, CHUNK_BYTES)
            except zlib.error:
                raise InputError("the gzip data is damaged") from None
            if plain:
                yield plain
            chunk = member.unused_data if member.eof else member.unconsumed_tail
            if not chunk and not plain:
                break
    if not member.eof:
        raise InputError("the gzip data is cut short")
