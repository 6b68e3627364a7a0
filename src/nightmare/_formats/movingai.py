"""The `.map` files of the Moving AI benchmarks."""

from nightmare._formats.dialect import Dialect
from nightmare._formats.text import Text
from nightmare._rules import ROAD, WALL, check_size

TERRAIN = {**dict.fromkeys(".GSgs", ROAD), **dict.fromkeys("@OTWotw", WALL)}  # S is swamp, not a start
RULE = "in a map, . G and S are open, and @ O T and W are not"


def sniff_map(text: Text) -> Dialect:
    header = {}
    for word, length in [("type", 2), ("height", 2), ("width", 2), ("map", 1)]:
        line = text.next_line()
        if line is None or line.fields[0] != word or len(line.fields) != length:
            raise text.error(f"expected the `{word}` line of a Moving AI map")
        header[word] = value = line.fields[-1]
        if word in ("height", "width") and not (value.isascii() and value.isdigit() and len(value) < 20):
            raise text.error(f"the {word} must be a whole number")
        text.skip(line)
    rows, cols = int(header["height"]), int(header["width"])
    first = text.next_line() if header["type"] == "octile-corner" else None
    has_heights = first is not None and not set(first.text.strip()) <= TERRAIN.keys()
    rim = 1 if has_heights else 0  # heights are of corners, so the last row and column are no cells
    check_size(rows - rim, cols - rim, f"line {text.stream.line - 2}, column 1, case 1: ")
    if has_heights:
        text.note("ignored the heights; every slope can be walked")
        for _ in range(rows):
            if (line := text.next_line()) is None:
                raise text.error("the file is cut short, in the middle of its heights")
            text.skip(line)
    text.start_hint = "; a Moving AI map marks no ends, so give --start and --exit"
    return Dialect(
        layout="sized", symbols=TERRAIN, numeric=False, count=1, size=(rows, cols), rim=has_heights, rule=RULE
    )
