"""A user's own characters for the cells."""

import re
from collections.abc import Iterable

from nightmare._formats.decoding import plain
from nightmare._formats.symbols import DIGITS, DRAWN, USUAL, Symbols
from nightmare._rules import InputError, check_choice, shown

KINDS = ("wall", "road", "start", "exit", "reset")  # by cell code
# What is seen as one character: a flag, or anything with its accents, skin tones, tags and joined parts.
ADDITIONS = "\u0300-\u036f\u20e3\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
CHARACTER = f"(?s)[\U0001f1e6-\U0001f1ff]{{2}}|.(?:\u200d.|[{ADDITIONS}])*"
STAND_INS = "\x11\x12\x13\x14\x15"  # by cell code
PUNCTUATION = ",;\"'/`~[]{"


class Legend:
    """The usual symbols, with each (kind, characters) added or put in their place.

    The readers take one byte for a symbol, and none that is punctuation. Any other symbol is swapped for a stand-in.
    """

    def __init__(self, entries: Iterable[tuple[object, object]]) -> None:
        named: dict[str, int] = {}
        for kind, characters in entries:
            code = KINDS.index(check_choice("each kind in a legend", kind, KINDS))
            if not isinstance(characters, str) or not plain(characters) or set(plain(characters)) & set("\r\n"):
                raise InputError(f"the legend needs one or more characters for {kind}, not {shown(characters)}")
            if _is_long_number(characters):
                cause = f"a symbol is one character, so {kind} cannot be {shown(characters)}"
                raise InputError(f"{cause}; to name several digits, list them in rising order")
            for symbol in filter(None, map(plain, re.findall(CHARACTER, characters))):
                if named.setdefault(symbol, code) != code:
                    raise InputError(f"the legend has {symbol!r} as both {KINDS[named[symbol]]} and {kind}")
        codes = {symbol: code for symbol, code in DRAWN.codes.items() if symbol in USUAL or symbol.upper() not in named}
        self.swaps, self.named = {}, {}
        for symbol, code in sorted(named.items(), key=lambda entry: -len(entry[0])):
            if not (symbol.isascii() and symbol.isprintable()) or symbol in PUNCTUATION:
                self.swaps[symbol] = STAND_INS[code]
            self.named[self.swaps.get(symbol, symbol)] = code
        codes |= self.named
        rule = f"a symbol is one character, and besides # . S E R the legend names only those of {''.join(named)!r}"
        self.symbols = Symbols(codes, rule)
        self.numbers = {symbol: code for symbol, code in codes.items() if symbol.isdigit()} or DIGITS.codes

    def swapped(self, line: str) -> str:
        for symbol, stand_in in self.swaps.items():
            line = line.replace(symbol, stand_in)
        if "/" in self.swaps:  # `//` still begins a comment, before a space and something that is no symbol
            symbols = re.escape("".join(self.symbols.codes))
            return re.sub(f"{2 * self.swaps['/']}(?= [^{symbols}\\s])", "//", line)
        return line


def _is_long_number(characters: str) -> bool:
    """Such as -1, 0.5 or 10, but not the three symbols 123."""
    if characters.isdigit():
        return list(characters) != sorted(set(characters))
    return re.fullmatch(r"[-+\u2212]?\d+(\.\d+)?", characters) is not None
