"""The matrix format, bare or as a spreadsheet or pandas saves it."""

from __future__ import annotations

from nightmare._formats.lines import Line, first_block
from nightmare._formats.text import BLANK_LINE_HINT
from nightmare._rules import START

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._batch import Batch
    from nightmare._formats.text import Text

SAMPLE_LINES = 4096
INDEX_NAMES = ("id", "idx", "index", "row")  # as the last word of a column's name
UNNAMED = "Unnamed: 0"  # what pandas calls a saved index when it reads it back


def read_matrix(text: Text, title: Line | None, is_forced: bool) -> Iterator[Batch]:
    """`title` is the one just skipped, which may have been the names of the columns."""
    scanner = text.scanner
    (first,) = first_block(scanner, 1)
    gap = next((mark for mark in ";\t," if mark in first.text.strip(" \t").rstrip(";")), " ")
    scanner.decimal_comma = gap == ";" or _has_decimal_commas(first)
    heading, scanner.indexed = _find_labels(text, title, gap, is_forced)
    if heading is not None and heading is not title:
        text.skip(heading, "column labels")
    if scanner.indexed:
        text.warn(f"line {scanner.line}: skipped the first column, which labels the rows")
    text.start_hint = text.start_hint or BLANK_LINE_HINT
    scanner.expect_blocks(heading.raw if heading else None, gap)
    yield from text.batches()
    text.warn_of_rest()


def _has_decimal_commas(line: Line) -> bool:
    """Whether the cells look like `1,0 2,0`: a comma within each, and whitespace between them."""
    cells = [cell.split(",") for cell in line.text.replace('"', " ").split()]
    return len(cells) > 1 and all(len(parts) == 2 and parts[0] and parts[1].startswith("0") for parts in cells)


def _find_labels(text: Text, title: Line | None, gap: str, is_forced: bool) -> tuple[Line | None, bool]:
    """Give the line that labels the columns, if any, and whether the first column labels the rows.

    The labels 0, 1, 2 ... are cell codes too. They are taken as labels only when they cannot be cells:
    they run past 4, their 2 would be a second start, or the corner above the row labels holds no cell.
    """
    block = first_block(text.scanner, 7)
    first = block[0]
    if any(UNNAMED in line.text.partition(gap)[2] for line in (first, title or first)) and gap != " ":
        raise text.error("this table has two columns of row labels; save it with index=False")
    if _labels_both(first, block[1:], gap):
        return first, True
    if title is not None and _labels_both(title, block, gap):
        return title, True

    def cannot_be_cells(labels: list[str], skipped_rows: int, skipped_cols: int) -> bool:
        if not _counts_up(labels[:7]) or len(labels) <= START or len(first.fields) < 2:
            return False
        if len(labels) > 5 or gap == " ":
            return len(labels) > 5
        rest = first_block(text.scanner, SAMPLE_LINES)[skipped_rows:]
        if any(field in ("2", "2.0") for line in rest for field in line.fields[skipped_cols:]):
            return True
        if is_forced:
            return False
        which = "column" if skipped_cols else "row"
        raise text.error(
            f"the first {which}, 0 1 2, may be labels or cells; remove it, or name --format matrix for cells"
        )

    is_named = gap != " " and all(field[0].isalpha() and field.lower() not in ("na", "nan") for field in first.fields)
    is_heading = (len(block) > 1 or first.is_cut) and (is_named or cannot_be_cells(first.fields, 1, 0))
    is_indexed = cannot_be_cells([line.fields[0] for line in block[is_heading:]], is_heading, 1)
    return first if is_heading else None, is_indexed


def _labels_both(heading: Line, rows: list[Line], gap: str) -> bool:
    """Whether `heading` labels every column of `rows` but the first, as in a table with an index."""
    labels = heading.fields[:7]
    has_empty_corner = gap != " " and heading.text.lstrip(' "').startswith(gap)
    if heading.is_cut:
        return has_empty_corner and (_counts_up(labels) or labels[0][0].isalpha())
    if not rows or len({row.fields[0] for row in rows}) < len(rows):
        return False
    if gap == " ":
        return _counts_up(labels) and rows[0].fields[0] == "0" and len(rows[0].fields) == len(heading.fields) + 1 > 2
    names, cells = _parts(heading, gap), _parts(rows[0], gap)
    if names and not has_empty_corner and not names[0][0].isdigit() and len(names) == len(cells) > 1:
        is_index = names[0].lower().replace("_", " ").split(" ")[-1] in INDEX_NAMES or names[0].startswith(UNNAMED)
        firsts = [row.fields[0] for row in rows]
        are_numbered = _counts_up(firsts) or _counts_up(firsts, 1) or not set(firsts) <= set("01234")
        return (is_index and are_numbered) or (len(names) > 2 and _counts_up(names[1:7]))
    are_words = len(names) > 1 and not any(name[0].isdigit() for name in names)
    are_labels = are_words or _counts_up(labels) or _counts_up(labels, 1)
    return are_labels and has_empty_corner and len(cells) == len(names) + 1


def _parts(line: Line, gap: str) -> list[str]:
    return [name for part in line.text.split(gap) if (name := part.strip(' "\t'))]


def _counts_up(fields: list[str], first: int = 0) -> bool:
    return fields == [str(number) for number in range(first, first + len(fields))]
