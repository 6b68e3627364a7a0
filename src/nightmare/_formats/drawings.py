"""Grids drawn with a character for each cell. docs/formats.md says when a space is one.

Once a `.` or a separator shows that spaces are not floor, the scanner reads the rest of the file.
"""

import re
from collections.abc import Iterator
from struct import pack
from typing import Literal

from nightmare._batch import Batch
from nightmare._formats.legend import USUAL, Legend
from nightmare._formats.lines import Line
from nightmare._formats.text import BLANK_LINE_HINT, FLOOR_HINT, LEGEND_HINT, SYMBOL_RULE, Text, announces_answers
from nightmare._rules import MAX_CELLS, ROAD, START, InputError, check_size

SEPARATORS = frozenset("\t,;\"'")
WIDEST_GAP = 2  # spaces that are taken to separate the symbols of a lone row
FEWEST_SPACED = 6  # symbols; fewer may well leave every other column blank by chance

Rows = dict[int, str]  # by line
Spaces = Literal["cells", "floor", "gaps", "margin"]


def read_ascii(text: Text, legend: Legend | None) -> Iterator[Batch]:
    scanner, noted, last = text.scanner, set(), 0
    text.start_hint = BLANK_LINE_HINT
    while (size := _find_drawing(text, legend)) is not None:
        rows = _look_at_block(text, legend)
        spaces = _spaces_mean(list(rows.values()), legend)
        if not rows or (spaces == "margin" and legend is None and any(map(str.isspace, rows.values()))):
            scanner.use_symbols(USUAL)
            scanner.expect_blocks()
            yield from text.batches()
            break
        first, above = min(rows), text.space_rows
        if spaces in ("gaps", "margin"):
            rows = {line: row for line, row in rows.items() if row.strip()}
        elif above.start > last + bool(last) and (above.stop, text.space_width) == (first, len(rows[first])):
            rows = dict.fromkeys(above, " " * text.space_width) | rows
        first, last = min(rows), max(rows)
        cells, cols, short = _cells(text, rows, legend or USUAL, spaces)
        if size and sorted(size) != sorted((len(rows), cols)):
            raise text.error(f"this grid is {len(rows)} by {cols}, but the header says {size[0]} by {size[1]}")
        if spaces == "floor" and not size and _may_be_spaced(list(rows.values())):
            raise text.error(f"every other column is blank; for spaces as gaps, draw the floor as `.`; {FLOOR_HINT}")
        if spaces not in noted and (short or spaces == "gaps"):
            noted.add(spaces)
            gaps = f"line {first}: read the spaces as gaps between cells; {FLOOR_HINT}"
            text.warn(f"line {short}: this row is short, so the rest of it was read as spaces" if short else gaps)
        for _ in range(scanner.line, last + 1):
            scanner.skip_line()
        scanner.cases += 1
        yield Batch(cells, 1, (len(rows), cols), pack("4q", 0, len(rows), cols, first))
    if legend and not scanner.cases:
        raise InputError(f"the file has no grid in it{LEGEND_HINT}")
    text.warn_of_rest()


def _is_drawn(line: str, legend: Legend | None) -> bool:
    """Whether a legend accounts for all of a line that might otherwise pass for a blank, a title or a comment."""
    return legend is not None and bool(line.strip()) and legend.keys() >= set(line.replace(" ", "").strip())


def _is_size(line: Line) -> bool:
    return len(line.fields) == 2 and all(field.isdecimal() and len(field) < 20 for field in line.fields)


def _find_drawing(text: Text, legend: Legend | None) -> list[int] | None:
    """Move past blanks, titles and a judge's header. Give the size in that, if any, or None if no grid follows."""
    size: list[int] = []
    while (peeked := text.scanner.peek_line(0, 4 * MAX_CELLS))[0] is not None:
        line, word = Line(peeked[0]), peeked[0].decode(errors="replace").strip()
        is_known = legend is not None and 2 * sum(char in legend for char in word) > len(word)
        if _is_drawn(line.raw.decode(errors="replace"), legend):
            return size
        if not line.fields:
            text.skip_blank(line)
        elif legend and _is_size(line):
            size = [int(field) for field in line.fields]
            text.scanner.skip_line()
        elif legend and word.isdecimal() and not is_known and not text.scanner.cases:
            text.skip(line, "count")
        elif is_known or not line.is_title():
            return size
        elif text.scanner.cases and announces_answers(line):
            break
        else:
            text.skip(line, "title")
    return None


def _look_at_block(text: Text, legend: Legend | None) -> Rows:
    """The lines of one grid, with none consumed; or none as soon as they are seen to be the scanner's job."""
    rows: Rows = {}
    starts = {symbol for symbol, code in (legend or USUAL).items() if code == START}
    number, (raw, end) = text.scanner.line, text.scanner.peek_line(0, 4 * MAX_CELLS)
    last, has_start, seam, cells = "", False, 0, 0  # `seam` is a row of spaces, which may part two grids instead
    while raw is not None and cells <= 4 * MAX_CELLS:
        drawn = raw.decode(errors="replace").rstrip("\x1a")
        if drawn and drawn == " " * len(last) and (" " in last or " " in (legend or ())):
            seam = number
        elif not _is_drawn(drawn, legend):
            if (line := Line(raw.strip()[:80])).is_blank or (legend and _is_size(line)):
                break
            drawn = drawn.partition("//")[0].rstrip() if "//" in drawn else drawn
        is_scanners = legend is None and ("." in drawn or not SEPARATORS.isdisjoint(drawn.strip()))
        is_start = not starts.isdisjoint(drawn)
        if seam and (is_scanners or (has_start and is_start)):
            return {at: row for at, row in rows.items() if at < seam}
        if is_scanners:
            return {}
        if drawn:
            rows[number] = last = drawn
            has_start, cells = has_start or is_start, cells + len(drawn)
        if end is None:
            break
        number, (raw, end) = number + 1, text.scanner.peek_line(text.scanner.past_break(end), 4 * MAX_CELLS)
    return rows


def _spaces_mean(rows: list[str], legend: Legend | None) -> Spaces:
    if legend and " " in legend:
        return "cells"
    if any("." in row for row in rows):
        return "margin"
    if any(" " in row.strip() for row in rows):
        return "gaps" if legend is None and _are_spaced(rows) else "floor"
    indents = {len(row) - len(row.lstrip()) for row in rows if row.strip()}
    return "floor" if len(indents) > 1 and len(set(map(len, rows))) == 1 else "margin"


def _are_spaced(rows: list[str]) -> bool:
    """Whether the symbols alone make a rectangle, and are set out as one."""
    lines = [row.strip() for row in "\n".join(rows).rstrip().split("\n")]
    symbols = [line.replace(" ", "") for line in lines]
    if len(lines) == 1:
        return any((" " * gap).join(symbols[0]) == lines[0] for gap in range(1, WIDEST_GAP + 1))
    if len(set(map(len, symbols))) > 1 or any(" " in line and max(map(len, line.split())) > 1 for line in lines):
        return False
    is_aligned = len({tuple(map(str.isspace, row.rstrip())) for row in rows if row.strip()}) == 1
    return is_aligned or len(set(map(len, rows))) > 1


def _may_be_spaced(rows: list[str]) -> bool:
    """Whether this may be symbols that stand apart with blanks for floor, which would double every step across."""
    if all(any(row[parity::2].strip() for row in rows) for parity in (0, 1)):
        return False
    symbols = sum(len(row.split()) for row in rows)
    return len(rows) > 1 and symbols >= FEWEST_SPACED and any(re.search(r"\S \S", row) for row in rows)


def _cells(text: Text, rows: Rows, symbols: Legend, spaces: Spaces) -> tuple[bytearray, int, int]:
    """Give the cells, the columns, and the line of a row that had to be filled up with floor, or 0."""
    has_floor, case = spaces in ("cells", "floor"), f"case {text.scanner.cases + 1}"
    indent = min(len(row) - len(row.lstrip()) for row in rows.values()) if spaces == "floor" else 0
    lines = [row[indent:] if has_floor else row.strip() for row in rows.values()]
    if spaces == "gaps":
        lines = [line.replace(" ", "") for line in lines]
    cols = len(lines[0])
    if spaces == "floor" or (spaces == "cells" and len(set(map(len, lines))) > 1):
        cols = max(len(line.rstrip()) for line in lines)
    check_size(len(lines), cols, f"line {min(rows)}, column 1, {case}: ")
    symbols = {" ": ROAD, **symbols} if has_floor else symbols
    codes, cells, short = {ord(character): code for character, code in symbols.items()}, bytearray(), 0
    for (number, row), line in zip(rows.items(), lines, strict=True):
        if has_floor:
            short, line = short or (number if len(line) < cols else 0), line[:cols].ljust(cols)
        margin = len(row) - len(row.lstrip(" "))
        if unknown := set(line) - symbols.keys():
            at = min(row.index(character, margin) for character in unknown)
            cause = f"{row[at]!r} is not a cell; {SYMBOL_RULE}"
        elif len(line) != cols:
            at = margin + min(len(line), cols)
            cause = f"this row has {len(line)} cell{'s' * (len(line) != 1)}, but {cols} were expected"
        else:
            cells += line.translate(codes).encode()
            continue
        raise InputError(f"line {number}, column {at + 1}, {case}: {cause}".replace(" 1 were", " 1 was"))
    return cells, cols, short
