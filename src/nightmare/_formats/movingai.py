"""The `.map` files of the Moving AI benchmarks."""

from __future__ import annotations

from nightmare._rules import ROAD, WALL, check_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._batch import Batch
    from nightmare._formats.lines import Line
    from nightmare._formats.text import Text

TERRAIN = {**dict.fromkeys(".GS", ROAD), **dict.fromkeys("@OTW", WALL)}  # S is swamp, not a start


def opens_map(line: Line) -> bool:
    return len(line.fields) == 2 and line.fields[0] == "type" and line.fields[1].startswith(("octile", "tile"))


def _read_header_line(text: Text, word: str, values: int) -> list[str]:
    line = text.next_line()
    if line is None or line.fields[0] != word or len(line.fields) != 1 + values:
        raise text.error(f"expected the `{word}` line of a Moving AI map")
    return line.fields[1:]


def _read_side(text: Text, word: str) -> int:
    (side,) = _read_header_line(text, word, 1)
    if not (side.isascii() and side.isdigit() and len(side) < 20):
        raise text.error(f"the {word} must be a whole number")
    text.scanner.skip_line()
    return int(side)


def read_map(text: Text) -> Iterator[Batch]:
    scanner = text.scanner
    _read_header_line(text, "type", 1)
    scanner.skip_line()
    rows, cols = _read_side(text, "height"), _read_side(text, "width")
    check_size(rows, cols, f"line {scanner.line - 1}, column 1, case 1: ")
    _read_header_line(text, "map", 0)
    scanner.skip_line()

    text.cell_rule = "in a map, . G and S are open, and @ O T and W are not"
    text.start_hint = "; a Moving AI map marks no ends, so give --start and --exit"
    scanner.use_symbols(TERRAIN)
    scanner.expect_rows(rows, cols)
    yield from text.batches()
    text.warn_of_rest()
