"""From bytes as they were saved to UTF-8, and from lookalikes of digits and spaces to ASCII."""

from __future__ import annotations

import codecs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._formats.source import Source

_SPACES = (0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000)
_PLAIN = {
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys((0x85, 0x2028, 0x2029), "\n"),
    **dict.fromkeys((0xAD, 0xFEFF, 0x2060, *range(0x200B, 0x2010), *range(0xFE00, 0xFE10)), ""),  # invisible
    **dict.fromkeys((0x2018, 0x2019, 0x201C, 0x201D), '"'),
    **{wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)},
}


def plain(text: str) -> str:
    return text.translate(_PLAIN)


def as_utf8(source: Source) -> Iterator[bytes]:
    head, chunks = source.peek(4)[:4], iter(source.read, b"")
    if 0 not in head and not head.startswith((codecs.BOM_LE, codecs.BOM_BE)):  # neither UTF-16 nor UTF-32
        return chunks
    import json

    decoder = codecs.getincrementaldecoder(json.detect_encoding(head))("replace")
    return (decoder.decode(chunk).encode() for chunk in chunks)
