"""Drawings in which a space may be floor, a gap between cells, or a margin. docs/formats.md states the rules."""

from itertools import chain, islice, takewhile

from nightmare._formats.lines import Line
from nightmare._formats.symbols import FOREIGN
from nightmare._formats.text import FLOOR_HINT, Shape, Text
from nightmare._formats.titles import ends_grid
from nightmare._rules import MAX_CELLS, ROAD, START, WALL, LimitError

MOST_ROWS = 1 << 20
MOST_FILLING = 100  # cells for each character that was drawn
FEWEST_STRIPED = 6  # symbols; fewer may well leave every other column blank by chance
GAPS_HINT = "for spaces as gaps, use --format matrix"
INK = bytes(byte != ord(" ") for byte in range(256))


def read_drawing(text: Text, first: Line, is_trimmed: bool) -> Shape | None:
    """Read a grid that has no size, and give its shape. None, with nothing read, if no space is floor."""
    lines, last = _gather(text, first, is_trimmed)
    rows = _rows(text, lines)
    is_ragged = len(set(map(len, rows))) > 1
    if " " in text.symbols.codes:
        rows = [row.rstrip(" ") for row in rows] if is_ragged else rows
    elif any(" " in row for row in rows):
        rows, edge = _trimmed(rows, is_ragged)
        if not is_trimmed:
            _refuse_gaps(text, first, rows, is_ragged)
            if any(text.symbols.codes.get(symbol) != WALL for symbol in edge):
                cause = "the spaces round this grid may be floor or a margin; for a margin, use --format trimmed"
                raise text.error(first.number, f"{cause}; {FLOOR_HINT}")
        if is_ragged and all(line.words for line in lines) and not any(" " in row.rstrip() for row in rows):
            return None  # with no floor in sight, a short row is a mistake
    else:
        return None
    if not any(START in _codes(text, row) for row in rows):
        _refuse_empty_rows(text, first, last)
    cols = max(map(len, rows))
    _add_floored(text, rows, cols, first.number)
    text.skip(last)
    return len(rows), cols


def read_sized_floor(text: Text, shapes: list[Shape]) -> int:
    """Read the rows under a size, if spaces as floor give them one of `shapes`. Give their width, or else 0."""
    is_named = " " in text.symbols.codes
    widths = [cols for _, cols in shapes] + [len(line.text) for line in islice(text.filled_lines(), 1)]
    lines: list[Line] = []
    for line in text.lines():
        if not is_named and _has_gaps(text, line):
            break
        if line.words or (line.is_spaces and len(line.text) in widths):
            if len(lines) >= min(shapes)[0] and FOREIGN in _codes(text, line.text.strip()):
                break  # the next size, or a title
            lines.append(line)
        if len(lines) == max(shapes)[0]:
            break
    for count, cols in sorted(shapes, key=lambda shape: all(len(line.text) < shape[1] for line in lines)):
        if len(lines) < count or any(line.words for line in lines[count:]):
            continue
        rows = _rows(text, lines[:count])
        left, right = _span(rows)
        indent = left if right - left == cols and not is_named else 0
        longest = max(map(len, rows)) - indent
        is_drawn_whole = longest == cols or (longest > cols and left == indent)
        has_floor = any(" " in row[indent : indent + cols] for row in rows)
        if right - indent <= cols and (is_named or (is_drawn_whole and has_floor)):
            _add_floored(text, [row[indent : indent + cols] for row in rows], cols, lines[0].number)
            text.skip(lines[count - 1])
            return cols
    return 0


def _gather(text: Text, first: Line, is_trimmed: bool) -> tuple[list[Line], Line]:
    """The lines of a drawing, or none if its spaces can only be gaps, and the last line that goes with it.

    A line of spaces as wide as the row beside it is a row too, unless another grid begins below.
    """
    above = list(takewhile(lambda line: not line.words, text.lines()))
    lines = list(takewhile(lambda line: len(line.text) == len(first.text), reversed(above)))
    may_have_gaps = not is_trimmed and " " not in text.symbols.codes
    seams: list[int] = []  # the lines of spaces among the rows
    start_at = None
    for line in chain([first], text.lines(first)):
        if not line.words and not (line.is_spaces and len(line.text) == len(lines[-1].text)):
            break
        if line.words and line is not first and ends_grid(line, first, text.symbols):
            break
        has_gaps, has_start = may_have_gaps and _has_gaps(text, line), START in _codes(text, line.text)
        if seams and (has_gaps or (has_start and start_at is not None and start_at < seams[-1])):
            if len(seams) > 1:
                raise text.error(lines[seams[0]].number, "these spaces may be floor or part two grids; remove them")
            return lines[: seams[0]], lines[seams[0]]
        if has_gaps:
            return [], first
        if has_start:
            start_at = len(lines)
        if not line.words:
            seams.append(len(lines))
        lines.append(line)
        if len(lines) > MOST_ROWS or len(lines) * len(line.text) > 2 * MAX_CELLS:
            cause = f"a drawing with spaces is limited to {MOST_ROWS} (2^20) rows and {MAX_CELLS} (2^30) cells"
            raise text.error(line.number, cause, kind=LimitError)
    return lines, lines[-1]


def _has_gaps(text: Text, line: Line) -> bool:
    """A drawing that has a symbol for road, or separators, has no use for spaces as floor."""
    has_separators = "," in line.text or ";" in line.text or "\t" in line.text.strip()
    return has_separators or line.quotes > 2 or ROAD in _codes(text, line.bare)


def _codes(text: Text, row: str) -> bytes:
    return row.replace(" ", "").encode().translate(text.symbols.table)


def _rows(text: Text, lines: list[Line]) -> list[str]:
    """The text of each line, less the tabs that indent them all. Every character of it is a symbol or a space."""
    margin = lines[0].text.removesuffix(lines[0].text.lstrip()) if lines else ""
    rows = [line.text.removeprefix(margin[: margin.rfind("\t") + 1]).rstrip("\t") for line in lines]
    for line, row in zip(lines, rows, strict=True):
        if line.quotes > 2:
            raise text.error(line.number, "where spaces are cells, the cells cannot each have quotes")
        if FOREIGN in _codes(text, row):
            unknown = row.lstrip("".join(text.symbols.codes) + " ")
            raise text.foreign(line.number, len(line.text.rstrip("\t")) - len(unknown) + 1, unknown[0])
    return rows


def _span(rows: list[str]) -> tuple[int, int]:
    """The first column that has a symbol, and the one after the last."""
    left = min((len(row) - len(row.lstrip()) for row in rows if row.strip()), default=0)
    return left, max(len(row.rstrip()) for row in rows)


def _trimmed(rows: list[str], is_ragged: bool) -> tuple[list[str], str]:
    """The rows less their margin, and the cells that touch it. Spaces above or below a row with floor are floor."""
    (left, right), length = _span(rows), len(rows[0])
    rows = [row[left:right] for row in rows]
    drawn = [at for at, row in enumerate(rows) if row.strip()]
    top, bottom, edge = drawn[0], drawn[-1], ""
    if bottom < len(rows) - 1 and " " not in rows[bottom]:
        rows, edge = rows[: bottom + 1], rows[bottom]
    if top and " " not in rows[top]:
        rows, edge = rows[top:], edge + rows[top]
    if left:
        edge += "".join(row[:1] or " " for row in rows)
    if length > right and not is_ragged:
        edge += "".join(row[-1] for row in rows)
    return rows, edge


def _refuse_gaps(text: Text, first: Line, rows: list[str], is_ragged: bool) -> None:
    """Refuse a drawing whose spaces might as well be gaps between its cells."""
    inks = [row.rstrip().encode().translate(INK) for row in rows]
    columns = b"".join(ink[1::2] for ink in inks)
    count = sum(ink.count(1) for ink in inks)
    if len(rows) > 1 and count >= FEWEST_STRIPED and 1 not in columns and any(b"\1\0\1" in ink for ink in inks):
        cause = "every other column is blank; for spaces as gaps, draw any floor as `.` and use --format matrix"
        raise text.error(first.number, f"{cause}; {FLOOR_HINT}")
    if len({ink.count(1) for ink in inks}) > 1 or not any(0 in ink for ink in inks):
        return
    gaps = [ink.strip(b"\0") for ink in inks if 0 in ink.strip(b"\0")]
    if any(b"\1\1" in ink for ink in gaps):
        return
    is_aligned = len(inks) > 1 and len(set(inks)) == 1
    is_wide_open = not gaps or any(b"\0\0\0" in ink for ink in gaps)
    if is_aligned or is_ragged or first.quotes or not is_wide_open:
        raise text.error(first.number, f"the spaces may be floor or gaps between cells; {FLOOR_HINT}; {GAPS_HINT}")


def _refuse_empty_rows(text: Text, first: Line, last: Line) -> None:
    """An editor trims a row of floor to an empty line. Only a start or a title shows that one parts two grids."""
    below = next(text.filled_lines(last), None)
    follows_grid = text.scanner.cases > 0 and text.title is None
    if follows_grid or (below is not None and not ends_grid(below, first, text.symbols)):
        cause = "this empty line may be a row of floor, or part two grids; draw the row, or put a title such as `Next:`"
        raise text.error(first.number - 1 if follows_grid else last.number + 1, cause)


def _add_floored(text: Text, rows: list[str], cols: int, line: int) -> None:
    """Add rows in which a space is floor, as is whatever a short row lacks."""
    if len(rows) * cols > MOST_FILLING * sum(len(row) + 1 for row in rows):
        cause = f"the short rows would need over {MOST_FILLING} cells of floor for each one drawn; draw them in full"
        raise text.error(line, cause, kind=LimitError)
    table = bytearray(text.symbols.table)
    table[ord(" ")] = text.symbols.codes.get(" ", ROAD)
    for row in rows:
        text.scanner.add_cells(row.ljust(cols).encode().translate(table))
