"""Which characters and numbers stand for which cells."""

from __future__ import annotations

from nightmare._rules import CELL_RULE, ROAD, SYMBOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

GAP, FOREIGN = 254, 255  # in place of a cell code
LONGEST_NUMBER = 64
LEGEND_HINT = "for a maze drawn with other characters, name them with --legend, as in --legend start=A or 'road= '"
DRAWN_RULE = "cells are # wall, . road, S start, E exit, R reset"


def whole(word: str) -> int | None:
    """The exact value of a number such as 3, +3, 3.0, 3,0 or 3e0, if it is whole and not negative."""
    if len(word) > LONGEST_NUMBER or not word or word.strip("0123456789+-.,eE"):
        return None
    if word.isdigit():
        return int(word)
    from decimal import Decimal

    try:
        number = Decimal(word.replace(",", "."))
        return int(number) if 0 <= number < 10**LONGEST_NUMBER and number == int(number) else None
    except ArithmeticError:
        return None


class Symbols(dict[str, int]):
    """Indexing gives the code of one cell however it is spelled, or FOREIGN. `rule` says what the cells are."""

    def __init__(self, codes: dict[str, int], rule: str) -> None:
        super().__init__(codes)
        self.codes, self.rule = codes, rule
        self.is_numeric = "".join(codes).isdigit()
        self.has_decimals = any(symbol.isdigit() and code == ROAD for symbol, code in codes.items())
        table = bytearray([FOREIGN]) * 256
        for symbol, code in codes.items():
            table[ord(symbol)] = code
        self.table = bytes(table)

    def __missing__(self, word: str) -> int:
        code = self.codes.get(str(whole(word)), FOREIGN)
        if code != FOREIGN and len(self) < 1000:
            self[word] = code
        return code

    def run(self, word: str) -> bytes:
        """The cells of a word that has a row to itself: one for each character, unless it is a number like `1.0`."""
        if self.has_decimals and (word[1:3] == ".0" or (self.is_numeric and any(mark in word for mark in ".,+-eE"))):
            return bytes([self[word]])
        return word.encode(errors="surrogatepass").translate(self.table)

    def scanner_table(self, swapped: Container[str] = ()) -> bytes:
        """The bytes that the compiled loops may take as cells and gaps. They know nothing of floor or of `1.0`."""
        table = bytearray(self.table)
        for gap in " \t,;":
            table[ord(gap)] = FOREIGN if " " in self.codes or gap in swapped else GAP
        if self.has_decimals:
            table[ord(".")] = FOREIGN
        return bytes(table)


USUAL = {symbol: code for code, symbol in enumerate(SYMBOLS)}
DIGITS = Symbols({str(code): code for code in range(len(SYMBOLS))}, CELL_RULE)
DRAWN = Symbols(USUAL | {symbol.lower(): code for symbol, code in USUAL.items()}, f"{DRAWN_RULE}; {LEGEND_HINT}")
