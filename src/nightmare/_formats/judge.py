"""The formats in which each case begins with its size: hdu, luogu, zoj and cases."""

from __future__ import annotations

from nightmare._formats.lines import filled_lines
from nightmare._formats.stream import Fault
from nightmare._rules import SYMBOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._batch import Batch
    from nightmare._formats.text import Text

FREE_LAYOUT_HINT = "; to ignore line breaks, as scanf does, name the judge with --format hdu, luogu or zoj"


def read_judge(text: Text, format: str, by_line: bool) -> Iterator[Batch]:
    """`format` may also be "sized": luogu, zoj or cases, whichever the file turns out to be."""
    scanner = text.scanner
    try:
        promised = scanner.read_count() if format == "hdu" else 1 if format == "luogu" else None
    except Fault as fault:
        raise text.explain(fault) from None
    order = None if format == "sized" else "width height" if format == "zoj" else "rows cols"
    scanner.may_use_symbols = {symbol: code for code, symbol in enumerate(SYMBOLS)}
    scanner.expect_headers(order, by_line, format in ("zoj", "sized"), promised)
    text.layout_hint = text.start_hint + FREE_LAYOUT_HINT if by_line else ""

    def is_luogu() -> bool:
        """Whether what follows a lone case is spare rows or a pasted answer, rather than a damaged header."""
        if format != "sized" or scanner.cases != 1 or scanner.header_order == "width height":
            return False
        rest = filled_lines(scanner)
        numbers = line.numbers() if (line := next(rest, None)) else None
        return numbers is not None and (len(numbers) > 2 or next(rest, None) is None)

    yield from text.batches(is_luogu)
    if promised is not None and scanner.cases < promised:
        raise text.error(f"the count promises {promised} cases, but the file ends after {scanner.cases}")
    if not text.warn_of_rest() and scanner.header_order == "width height" and not scanner.closed:
        text.warn("the sizes were read as zoj's `width height`, but no `0 0` ends the file; it may be cut short")
