"""From an open file to chunks of bytes, unzipped, as soon as they arrive."""

from __future__ import annotations

from nightmare._rules import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import IO, Any

CHUNK_BYTES = 1 << 17  # with its copy and its cells, this stays in the second-level cache
GZIP_MAGIC = b"\x1f\x8b"
NPY_MAGIC = b"\x93NUMPY"


def file_chunks(file: IO[Any]) -> Iterator[bytes]:
    read = getattr(file, "read1", file.read)  # `read` on a buffered pipe would wait for a full chunk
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

    def again() -> Iterator[bytes]:
        if head:
            yield head
        yield from chunks

    return head, again()


def unzipped(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Inflate gzip members one after another. Unlike `gzip`, this never waits for more than it needs."""
    import zlib

    member = None
    for data in chunks:
        while data := data if member else data.lstrip(b"\0"):
            member = member or zlib.decompressobj(16 + zlib.MAX_WBITS)
            try:
                while (plain := member.decompress(data, CHUNK_BYTES)) and not member.eof:
                    yield plain
                    data = member.unconsumed_tail
            except zlib.error:
                raise InputError("the gzip data is damaged") from None
            if plain:
                yield plain
            data, member = (member.unused_data, None) if member.eof else (b"", member)
    if member:
        raise InputError("the gzip data is cut short")
