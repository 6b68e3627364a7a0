"""Grids with no size above them: bare, or as a spreadsheet or pandas saves them."""

from itertools import islice

from nightmare._formats.dialect import DIGITS, Dialect
from nightmare._formats.lines import Line
from nightmare._formats.text import Text
from nightmare._rules import START

SAMPLE_LINES = 4096
MOST_LABELS = 7  # that are looked at
INDEX_NAMES = ("id", "idx", "index", "row")  # as the last word of a column's name
UNNAMED = "Unnamed: 0"  # what pandas calls a saved index when it reads it back


def sniff_table(text: Text, title: Line | None, format: str) -> Dialect:
    """`title` is the one just skipped, which may have been the names of the columns."""
    (first,) = text.block(1)
    gap = next((mark for mark in ";\t," if mark in first.text.strip(" \t").rstrip(";")), " ")
    heading, indexed = None, False
    if len(first.fields) > 1 or gap != " ":
        heading, indexed = _find_labels(text, title, gap, is_forced=format == "matrix")
    if heading is not None and heading is not title:
        text.skip(heading, "column labels")
    if indexed:
        text.note("skipped the first column, which labels the rows")
    text.start_hint = text.start_hint or "; in this format a blank line separates grids"
    row = next(text.block(1), first)
    word = next(iter(row.fields[indexed:]), row.text)
    if "-" in text.symbols and row.numbers() and _has_negatives(text):
        raise text.error("each character of a legend is a symbol, so -1 would be two cells; replace it with one digit")
    is_drawn = format == "ascii" or (format != "matrix" and (row.is_drawn(word) or word.startswith(("##", "."))))
    numeric = row.has_decimals(indexed) if text.legend else not is_drawn
    return Dialect(
        symbols=DIGITS if numeric and not text.legend else text.symbols,
        numeric=numeric,
        separators=b";" if numeric and (gap == ";" or _has_decimal_commas(first)) else b",;",
        heading=heading.raw if heading else None,
        label_end=gap.encode() if indexed else b"",
    )


def _has_negatives(text: Text) -> bool:
    """Whether the grid is rows of equally many numbers, some of them below 0."""
    rows = [line.numbers() or [] for line in text.block(SAMPLE_LINES)]
    return all(len(row) == len(rows[0]) > 1 for row in rows) and any(min(row) < 0 for row in rows)


def _has_decimal_commas(line: Line) -> bool:
    """Whether the cells look like `1,0 2,0`: a comma within each, and whitespace between them."""
    cells = [cell.split(",") for cell in line.text.replace('"', " ").split()]
    return len(cells) > 1 and all(len(parts) == 2 and parts[0] and parts[1].startswith("0") for parts in cells)


def _find_labels(text: Text, title: Line | None, gap: str, is_forced: bool) -> tuple[Line | None, bool]:
    """Give the line that labels the columns, if any, and whether the first column labels the rows."""
    first, *rest = block = list(text.block(MOST_LABELS))
    has_empty_corner = gap != " " and first.text.startswith(gap)
    if has_empty_corner and not (rest or title or first.is_cut):  # the labels, and then a blank line
        first, *rest = islice(text.filled_lines(), MOST_LABELS)
        return (first, True) if _labels_both(first, rest, gap) else (None, False)
    for heading, rows in [(first, rest), (title or first, block if title else rest)]:
        if UNNAMED in heading.text.partition(gap)[2] and gap != " ":
            raise text.error("this table has two columns of row labels; save it with index=False")
        if _labels_both(heading, rows, gap):
            return heading, True
    is_named = gap != " " and all(field[0].isalpha() and field.lower() not in ("na", "nan") for field in first.fields)
    is_named = is_named and (is_forced or not first.is_drawn())
    is_heading = (bool(rest) or first.is_cut) and (is_named or _are_labels(text, first.fields, (1, 0), gap, is_forced))
    firsts = [line.fields[0] for line in block[is_heading:]]
    is_indexed = len(first.fields) > 1 and _are_labels(text, firsts, (is_heading, 1), gap, is_forced)
    return first if is_heading else None, is_indexed


def _are_labels(text: Text, labels: list[str], corner: tuple[int, int], gap: str, is_forced: bool) -> bool:
    """Whether a first row or column that counts up labels the cells that begin at `corner`.

    It does only if it cannot be cells: one of its numbers is none, or its 2 would be a second start.
    """
    if not _counts_up(labels) or len(labels) < 2:
        return False
    cells = {field for line in list(text.block(SAMPLE_LINES))[corner[0] :] for field in line.fields[corner[1] :]}
    symbols = text.symbols if text.legend or (cells and cells <= text.symbols.keys()) else DIGITS
    if not symbols.keys() >= set(labels[:MOST_LABELS]):
        return True
    starts = {spelling for symbol, code in symbols.items() if code == START for spelling in (symbol, f"{symbol}.0")}
    if gap == " " or starts.isdisjoint(labels):
        return False
    doubt = f"the first {'column' if corner[1] else 'row'}, {' '.join(labels[:3])}, may be labels or cells"
    if labels[0] == "1" and (len(labels) < 3 or is_forced or not starts & cells):  # as many a grid begins
        if starts & cells and not is_forced:
            text.note(f"{doubt}, and was read as cells; remove it if it is not")
        return False
    if not (starts & cells or is_forced):
        raise text.error(f"{doubt}; remove it, or name --format matrix for cells")
    return bool(starts & cells)


def _labels_both(heading: Line, rows: list[Line], gap: str) -> bool:
    """Whether `heading` labels every column of `rows` but the first, as in a table with an index."""
    has_empty_corner = gap != " " and heading.text.lstrip(' "').startswith(gap)
    if heading.is_cut:
        return has_empty_corner and (_counts_up(heading.fields) or heading.fields[0][0].isalpha())
    firsts = [row.fields[0] for row in rows]
    if not rows or len(set(firsts)) < len(rows):
        return False
    names, cells = heading.split(gap), rows[0].split(gap)
    if gap == " ":
        is_numbered = _counts_up(names) and firsts[0] == names[0]
        is_named = heading.text.startswith("  ") and heading.is_title() and firsts[:2] == ["0", "1"]
        return len(cells) == len(names) + 1 > 2 and (is_numbered or is_named)
    if has_empty_corner:
        are_words = len(names) > 1 and not any(name[0].isdigit() for name in names)
        return len(cells) == len(names) + 1 and (are_words or _counts_up(names))
    if not len(names) == len(cells) > 1 or names[0][0].isdigit() or heading.is_drawn(names[0]):
        return False
    is_index = names[0].lower().replace("_", " ").split(" ")[-1] in INDEX_NAMES or names[0].startswith(UNNAMED)
    are_numbered = _counts_up(firsts) or not set(firsts) <= set("01234")
    return (is_index and are_numbered) or (len(names) > 2 and names[1] == "0" and _counts_up(names[1:]))


def _counts_up(fields: list[str]) -> bool:
    """From 0 or from 1."""
    numbers = [str(number) for number in range(min(len(fields), MOST_LABELS) + 1)]
    return fields[:MOST_LABELS] in (numbers[:-1], numbers[1:])
