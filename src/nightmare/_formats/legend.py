"""Which characters stand for which cells."""

import json
import re
from collections.abc import Iterable, Iterator

from nightmare._formats.decoding import plain
from nightmare._formats.dialect import USUAL
from nightmare._rules import MAX_CELLS, InputError, check_choice, shown

KINDS = ("wall", "road", "start", "exit", "reset")  # by cell code
# What is seen as one character: a flag, or anything with its accents, skin tones, tags and joined parts.
ADDITIONS = "\u0300-\u036f\u20e3\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
CHARACTER = f"(?s)[\U0001f1e6-\U0001f1ff]{{2}}|.(?:\u200d.|[{ADDITIONS}])*"
STAND_INS = "\x11\x12\x13\x14\x15"  # by cell code
PUNCTUATION = ",;\"'/`~[]{"
MARKUP = "<>&+='\"`"  # which some writers of JSON escape


class Legend:
    """The usual symbols, with each (kind, characters) added or put in their place.

    The readers take one byte for a symbol, and none that is punctuation. Any other symbol is swapped for a stand-in.
    """

    def __init__(self, entries: Iterable[tuple[object, object]], format: str) -> None:
        if format not in ("auto", "ascii", "matrix", "json"):
            raise InputError(f"a legend is for the ascii format, not {format}; matrix and json take one too")
        named: dict[str, int] = {}
        for kind, characters in entries:
            code = KINDS.index(check_choice("each kind in a legend", kind, KINDS))
            if not isinstance(characters, str) or not plain(characters) or set(plain(characters)) & set("\r\n"):
                raise InputError(f"the legend needs one or more characters for {kind}, not {shown(characters)}")
            for symbol in filter(None, map(plain, re.findall(CHARACTER, characters))):
                if named.setdefault(symbol, code) != code:
                    raise InputError(f"the legend has {symbol!r} as both {KINDS[named[symbol]]} and {kind}")
        self.named = "".join(named)
        self.symbols, self.swaps, self.escapes = dict(USUAL), {}, {}
        for symbol, code in sorted(named.items(), key=lambda entry: -len(entry[0])):
            if not (symbol.isascii() and symbol.isprintable()) or symbol in PUNCTUATION:
                self.swaps[symbol] = STAND_INS[code]
            scanned = self.swaps.get(symbol, symbol)
            self.symbols[scanned] = code
            self.escapes.update(dict.fromkeys(_json_escapes(symbol), scanned))

    def swapped(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        held = bytearray()
        for chunk in chunks:
            cut = max(map(chunk.rfind, b'\n\r"')) + 1  # so that no symbol is cut in two
            if cut or len(held) > MAX_CELLS:
                yield self._swap(bytes(held) + chunk[:cut])
                held.clear()
            held += chunk[cut:]
        yield self._swap(bytes(held))

    def _swap(self, text: bytes) -> bytes:
        for spelling, symbol in (self.escapes | self.swaps if b"\\" in text else self.swaps).items():
            text = text.replace(spelling.encode(errors="backslashreplace"), symbol.encode())
        if "/" in self.swaps:  # `//` still begins a comment, before a space and something that is no symbol
            symbols = re.escape("".join(self.symbols))
            return re.sub(f"{2 * self.swaps['/']}(?= [^{symbols}\\s])".encode(), b"//", text)
        return text


def _json_escapes(symbol: str) -> list[str]:
    """How JSON may spell a symbol in hexadecimal, in small letters or capitals."""
    if symbol.isascii():
        escapes = [f"\\u{ord(symbol):04x}"] if symbol in MARKUP else []
    else:
        escapes = [json.dumps(symbol + end)[1:-1] for end in ("\ufe0f", "")]
    return [spelling for escape in escapes for spelling in (escape, escape.upper().replace("\\U", "\\u"))]
