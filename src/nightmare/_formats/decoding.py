"""From text as it was saved to UTF-8 in which every digit and space is ASCII."""

from __future__ import annotations

import codecs

from nightmare._formats.source import peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SPACES = (0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000)
PLAIN: dict[int, int | str | None] = {
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys((0x85, 0x2028, 0x2029), "\n"),
    **dict.fromkeys((0xAD, 0xFEFF, 0x2060, *range(0x200B, 0x2010)), None),  # invisible
    **dict.fromkeys((0x2018, 0x2019, 0x201C, 0x201D), '"'),
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
}


def plain_text(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Give plain UTF-8. Bytes that are not UTF-8 pass through, since a title may hold them."""
    head, chunks = peek(chunks, 4)
    encoding = "utf-8"
    if not head[:4].isascii() or 0 in head[:4]:
        import json

        encoding = json.detect_encoding(head).removesuffix("-sig")  # PLAIN drops the mark
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape" if encoding == "utf-8" else "replace")
    for chunk in chunks:
        is_plain = encoding == "utf-8" and chunk.isascii() and not decoder.getstate()[0]
        yield chunk if is_plain else decoder.decode(chunk).translate(PLAIN).encode(errors="surrogateescape")
    if decoder.getstate()[0] != b"\x1a":  # a DOS end-of-file mark is one byte in any encoding
        yield decoder.decode(b"", True).encode(errors="surrogateescape")
