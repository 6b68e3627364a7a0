"""From bytes as they were saved to UTF-8 in which every digit and space is ASCII."""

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
_UNUSUAL = f"[{''.join(map(chr, _PLAIN))}]"


def plain(text: str) -> str:
    if text.isascii():
        return text
    import re

    unusual, at = re.compile(_UNUSUAL), 0
    while found := unusual.search(text, at):  # several times faster than `translate`, which looks up each character
        text, at = text.replace(found[0], _PLAIN[ord(found[0])]), found.start()
    return text


def plain_text(source: Source) -> Iterator[bytes]:
    """What cannot be decoded becomes U+FFFD, which may stand in a title but is no cell."""
    head, encoding = source.peek(4)[:4], "utf-8"
    if not head.isascii() or 0 in head:  # importing json would slow the command's start
        import json

        encoding = json.detect_encoding(head)
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    while chunk := source.read():
        is_plain = encoding == "utf-8" and chunk.isascii() and not decoder.getstate()[0]  # as a judge's file is
        yield chunk if is_plain else plain(decoder.decode(chunk)).encode()
