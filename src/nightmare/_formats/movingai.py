"""The `.map` files of the Moving AI benchmarks."""

from collections.abc import Iterator

from nightmare._formats.sized import read_rows
from nightmare._formats.symbols import Symbols, whole
from nightmare._formats.text import Text
from nightmare._intake.batch import Batch
from nightmare._rules import EXIT, ROAD, WALL, check_size

TERRAIN = {**dict.fromkeys(".GSgs", ROAD), **dict.fromkeys("@OTWotw", WALL)}  # S is swamp, not a start
RULE = "in a map, . G and S are open, and @ O T and W are not; --legend names others"


def read_map(text: Text) -> Iterator[Batch]:
    kind, height, width, _ = (_read_heading(text, word) for word in ("type", "height", "width", "map"))
    rows, cols, line = whole(height), whole(width), text.stream.line
    if rows is None or cols is None:
        raise text.error(line - (3 if rows is None else 2), "the height and the width must be whole numbers")
    codes = TERRAIN | (text.legend.named if text.legend else {})
    text.use(Symbols(codes, RULE))
    text.marks_exits = EXIT in codes.values()
    text.start_hint = "; a Moving AI map marks no ends, so give --start and --exit"
    first = next(text.filled_lines(), None)
    rim = kind == "octile-corner" and first is not None and not set(first.bare) <= codes.keys()
    check_size(rows - rim, cols - rim, f"line {line - 3}, column 1, case 1: ")
    if rim:
        _read_corners(text, rows, cols)
    else:
        read_rows(text, [(rows, cols)])
    if rest := text.next_line():
        raise text.error(rest.number, f"the map has more than its {rows} rows")
    text.scanner.end_case(cols - rim, line)
    yield text.end_batch()


def _read_heading(text: Text, word: str) -> str:
    line = next(text.filled_lines(), None)
    if line is None or line.words[0] != word or len(line.words) != (1 if word == "map" else 2):
        raise text.error(line.number if line else text.stream.line, f"expected the `{word}` line of a Moving AI map")
    text.skip(line)
    return line.words[-1]


def _read_corners(text: Text, rows: int, cols: int) -> None:
    """Heights come first. They are of corners, so the last row and column are no cells."""
    text.note_skipped(text.stream.line, "heights; every slope can be walked")
    for row in range(-rows, rows):
        line = next(text.filled_lines(), None)
        if line is None or (row >= 0 and len(text.cells(line)) != cols):
            raise text.error(text.stream.line, f"the map is cut short, or this row has not its {cols} cells")
        if 0 <= row < rows - 1:
            text.scanner.add_cells(text.cells(line)[:-1])
        text.skip(line)
