"""Grids drawn with a character for each cell. docs/formats.md says when a space is one.

Once a `.` or a separator shows that spaces are not floor, the scanner reads the rest of the file.
"""

from collections.abc import Iterator
from struct import pack
from typing import NamedTuple

from nightmare._batch import Batch
from nightmare._formats.legend import USUAL, Legend
from nightmare._formats.lines import Line
from nightmare._formats.text import BLANK_LINE_HINT, LEGEND_HINT, SYMBOL_RULE, Text, announces_answers
from nightmare._rules import MAX_CELLS, ROAD, InputError, check_size, placed

SEPARATORS = frozenset("\t,;\"'")
WIDEST_GAP = 2  # spaces between every two symbols that are taken to separate them


class Row(NamedTuple):
    line: int
    text: str


def read_ascii(text: Text, legend: Legend | None) -> Iterator[Batch]:
    scanner, warned = text.scanner, False
    text.start_hint = BLANK_LINE_HINT
    while _find_drawing(text, legend):
        rows = _look_at_block(text, legend)
        if rows is None or (legend is None and _are_spaced(rows)):
            if rows is not None:
                text.warn(
                    f"line {scanner.line}: read the spaces as gaps between cells; for floor, use --legend 'road= '"
                )
            scanner.use_symbols(USUAL)
            scanner.expect_blocks()
            yield from text.batches()
            break
        symbols = legend or USUAL
        has_floor = " " in symbols or ("." not in "".join(row.text for row in rows) and _show_floor(rows))
        cells, cols, padded = _cells(text, rows, symbols, has_floor)
        if padded and not warned:
            text.warn(f"line {padded}: this row is short, so the rest of it was read as spaces")
            warned = True
        while scanner.line <= rows[-1].line and scanner.peek_line()[0] is not None:
            scanner.skip_line()
        scanner.cases += 1
        yield Batch(cells, 1, (len(rows), cols), pack("4q", 0, len(rows), cols, rows[0].line))
    if legend and not scanner.cases:
        raise InputError(f"the file has no grid in it{LEGEND_HINT}")
    text.warn_of_rest()


def _is_drawn(line: str, legend: Legend | None) -> bool:
    """Whether a legend accounts for all of a line that might otherwise pass for a blank, a title or a comment."""
    return legend is not None and bool(line.strip()) and legend.keys() >= set(line.replace(" ", "").strip())


def _is_size(line: Line) -> bool:
    return 0 < len(line.fields) <= 2 and all(field.isdecimal() for field in line.fields)


def _find_drawing(text: Text, legend: Legend | None) -> bool:
    """Move past blanks and titles; False if no grid follows."""
    while (raw := text.scanner.peek_line()[0]) is not None:
        line = Line(raw)
        if _is_drawn(raw.decode(errors="replace"), legend):
            return True
        if not line.fields and not line.is_cut:
            text.scanner.skip_line()
        elif not line.fields:
            text.scanner.skip_gaps()
        elif legend and _is_size(line):
            text.skip(line, "size")
        elif not line.is_title() or (
            legend and 2 * sum(char in legend for char in line.text.strip().replace(" ", "")) > len(line.text.strip())
        ):
            return True
        elif text.scanner.cases and announces_answers(line):
            return False
        else:
            text.skip(line, "title")
    return False


def _look_at_block(text: Text, legend: Legend | None) -> list[Row] | None:
    """The lines up to a blank one, with none consumed; or None as soon as they are seen to be the scanner's job."""
    rows: list[Row] = []
    number, (raw, end) = text.scanner.line, text.scanner.peek_line(0, 4 * MAX_CELLS)
    while raw is not None:
        drawn, comment = raw.decode(errors="replace").rstrip("\x1a"), ""
        if not _is_drawn(drawn, legend):
            drawn, comment, _ = drawn.partition("//")
            drawn = drawn.rstrip() if comment else drawn
            is_floor = (
                bool(rows) and drawn == " " * len(rows[-1].text) and (" " in rows[-1].text or " " in (legend or ""))
            )
            line = Line(raw[:80])
            if rows and not is_floor and (line.is_blank or (legend and _is_size(line))):
                break
        if legend is None and ("." in drawn or not SEPARATORS.isdisjoint(drawn.strip())):
            return None
        if drawn:
            rows.append(Row(number, drawn))
            if len(rows) * len(rows[0].text.strip()) > 2 * MAX_CELLS:
                break
        if end is None:
            break
        number, (raw, end) = number + 1, text.scanner.peek_line(text.scanner.past_break(end), 4 * MAX_CELLS)
    while len(rows) > 1 and rows[-1].text.isspace() and " " not in (legend or ""):
        rows.pop()
    return rows


def _are_spaced(rows: list[Row]) -> bool:
    """Whether every row is as many symbols, with the same few spaces between each two."""
    lines = [row.text.strip() for row in rows]
    return (
        " " in lines[0]
        and len(set(map(len, lines))) == 1
        and any(
            all((" " * gap).join(line.replace(" ", "")) == line for line in lines) for gap in range(1, WIDEST_GAP + 1)
        )
    )


def _show_floor(rows: list[Row]) -> bool:
    """Whether there are spaces inside a row, or rows of one length that begin in different places."""
    starts, lengths = {len(row.text.lstrip()) for row in rows}, {len(row.text) for row in rows}
    return any(" " in row.text.strip() for row in rows) or (len(lengths) == 1 and len(starts) > 1)


def _cells(text: Text, rows: list[Row], symbols: Legend, has_floor: bool) -> tuple[bytearray, int, int]:
    """Give the cells, the columns, and the line of a row that had to be filled up with floor, or 0."""
    lines = [row.text for row in rows]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    if " " in symbols:
        indents = [0] * len(lines)
    elif has_floor:
        indents = [min(indents)] * len(lines)
    lines = [line[indent:] for line, indent in zip(lines, indents, strict=True)]
    is_square = " " in symbols and len(set(map(len, lines))) == 1
    cols = len(lines[0]) if is_square else max(len(line.rstrip()) for line in lines[: None if has_floor else 1])
    case = f"case {text.scanner.cases + 1}"
    try:
        check_size(len(lines), cols)
    except InputError as error:
        raise placed(error, f"line {rows[0].line}, column 1, {case}") from None
    symbols = {" ": ROAD, **symbols} if has_floor else symbols
    codes, cells, padded = {ord(character): code for character, code in symbols.items()}, bytearray(), 0
    for row, line, indent in zip(rows, lines, indents, strict=True):
        padded = padded or row.line * (len(line) < cols)
        line = line[:cols].ljust(cols) if has_floor else line.rstrip()
        if unknown := set(line) - symbols.keys():
            at = min(map(line.index, unknown))
            cause = f"{line[at]!r} is not a cell; {SYMBOL_RULE}"
        elif len(line) != cols:
            at, cause = (
                min(len(line), cols),
                f"this row has {len(line)} cell{'s' * (len(line) != 1)}, but {cols} were expected",
            )
        else:
            cells += line.translate(codes).encode()
            continue
        raise InputError(f"line {row.line}, column {indent + at + 1}, {case}: {cause}")
    return cells, cols, padded
