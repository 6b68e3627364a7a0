"""From text as it was saved to UTF-8 in which every digit and space is ASCII."""

from __future__ import annotations

import codecs

from nightmare._formats.source import peek

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_SPACES = (0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000, 0xDCA0)  # the last is Latin-1's no-break
_PLAIN: dict[int, int | str | None] = {
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys((0x85, 0x2028, 0x2029), "\n"),
    **dict.fromkeys((0xAD, 0xFEFF, 0x2060, *range(0x200B, 0x2010)), None),  # invisible
    **dict.fromkeys((0x2018, 0x2019, 0x201C, 0x201D), '"'),
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
}
# Bytes that are not UTF-8 are carried as surrogates. These pairs are GBK's full-width space, comma and digits.
_GBK = {"\udca1\udca1": " ", **{"\udca3" + chr(0xDC80 + ord(plain)): plain for plain in ",0123456789"}}


def _encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    zeros = "".join("0" if byte == 0 else "x" for byte in head[:4])
    return {"x0x0": "utf-16-le", "0x0x": "utf-16-be"}.get(zeros, "utf-8")


def _from_wide(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    for chunk in chunks:
        yield decoder.decode(chunk).encode()
    if decoder.getstate()[0] != b"\x1a":  # a DOS end-of-file mark is one byte in any encoding
        yield decoder.decode(b"", True).encode()


def _plain(text: str) -> bytes:
    for pair, plain in _GBK.items():
        text = text.replace(pair, plain)
    return text.translate(_PLAIN).encode(errors="surrogateescape")


def plain_text(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head, chunks = peek(chunks, 4)
    if (encoding := _encoding(head)) != "utf-8":
        chunks = _from_wide(chunks, encoding)
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    held = ""  # what may be the first half of a GBK pair
    for chunk in chunks:
        if chunk.isascii() and not held and not decoder.getstate()[0]:
            yield chunk
            continue
        text = (held + decoder.decode(chunk)).replace("\udca1\udca1", " ")
        held = text[-1] if text.endswith(("\udca1", "\udca3")) else ""
        yield _plain(text.removesuffix(held))
    yield _plain(held + decoder.decode(b"", True))
