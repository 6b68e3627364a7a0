"""The formats with no header: matrix and ascii, bare or as a spreadsheet or pandas saves them."""

from __future__ import annotations

from nightmare._formats.lines import Line, first_block
from nightmare._rules import START, SYMBOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._batch import Batch
    from nightmare._formats.text import Text

SAMPLE_LINES = 4096


def read_ascii(text: Text) -> Iterator[Batch]:
    text.cell_rule = "cells are # wall, . road, S start, E exit, R reset"
    text.scanner.use_symbols({symbol: code for code, symbol in enumerate(SYMBOLS)})
    text.scanner.expect_blocks()
    yield from text.batches()
    text.warn_of_rest()


def read_matrix(text: Text, skipped: Line | None) -> Iterator[Batch]:
    """`skipped` is the title just above, which may have been the names of the columns."""
    scanner = text.scanner
    (first,) = first_block(scanner, 1)
    gap = next((mark for mark in ";\t," if mark in first.text.strip(" \t")), " ")
    scanner.decimal_comma = _has_decimal_commas(first)
    heading = None
    if not scanner.decimal_comma:
        heading, scanner.indexed = _find_labels(text, first, skipped, gap)
    if heading is first:
        text.skip(first, "column labels")
    if scanner.indexed:
        text.warn(f"line {scanner.line}: skipped the first column, which labels the rows")
    scanner.expect_blocks(heading.raw if heading else None, gap)
    yield from text.batches()
    text.warn_of_rest()


def _has_decimal_commas(line: Line) -> bool:
    """Whether the cells look like `1,0;2,0`: a comma within each, and something else between them."""
    cells = line.text.replace('"', " ").replace(";", " ").split()
    parts = [cell.split(",") for cell in cells]
    return len(cells) > 1 and all(len(part) == 2 and part[0] and part[1].startswith("0") for part in parts)


def _has_start(rows: list[list[str]]) -> bool:
    return any(field in ("2", "2.0") for row in rows for field in row)


def _counts_up(fields: list[str], first: int = 0) -> bool:
    return fields == [str(number) for number in range(first, first + len(fields))]


def _find_labels(text: Text, first: Line, skipped: Line | None, gap: str) -> tuple[Line | None, bool]:
    """Give the line that labels the columns, if any, and whether the first column labels the rows.

    The labels 0, 1, 2 ... are cell codes too. They are taken as labels only when they cannot be cells:
    they run past 4, their 2 would be a second start, or the corner above the row labels is empty.
    """
    if len(first.fields) < 2 and not _has_empty_corner(first, gap):
        return None, False
    block = first_block(text.scanner, 7)
    if _has_empty_corner(first, gap) and block[1:] and not _has_empty_corner(block[1], gap):
        labels = first.fields if first.ended else first.fields[:-1]
        if _counts_up(labels) or first.numbers() is None or _counts_up(labels, 1):
            return first, True
    if skipped is not None and len(skipped.fields) + 1 == len(first.fields) and _has_empty_corner(skipped, gap):
        return skipped, True

    def cannot_be_cells(labels: list[str], skip_rows: int, skip_cols: int) -> bool:
        if len(labels) > 5 or gap == " " or len(labels) <= START:
            return len(labels) > 5
        return _has_start([line.fields[skip_cols:] for line in first_block(text.scanner, SAMPLE_LINES)[skip_rows:]])

    has_letters = all(field.isalpha() for field in first.fields) and gap != " "
    is_heading = len(block) > 1 and (
        has_letters or (_counts_up(first.fields[:7]) and cannot_be_cells(first.fields, 1, 0))
    )
    column = [line.fields[0] for line in block[is_heading:]]
    is_indexed = _counts_up(column) and cannot_be_cells(column, is_heading, 1)
    return first if is_heading else None, is_indexed


def _has_empty_corner(line: Line, gap: str) -> bool:
    return gap != " " and line.text.lstrip(' "').startswith(gap)
