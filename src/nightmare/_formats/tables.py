"""The labels of a table's columns and rows, as a spreadsheet, pandas or R saves them."""

from itertools import chain, islice

from nightmare._formats.lines import MOST_LABELS, Line, counts_up
from nightmare._formats.symbols import FOREIGN, Symbols, whole
from nightmare._formats.text import Text
from nightmare._formats.titles import MISSING
from nightmare._rules import START, counted

SECOND_START, NO_SUCH_CELL = 1, 2  # proofs that numbers are labels, the weaker first
INDEX_NAMES = ("id", "idx", "index", "row")  # as the last word of a column's name
UNNAMED = "Unnamed: 0"  # what pandas calls a saved index when it reads it back


def skip_labels(text: Text, first: Line, is_named: bool) -> tuple[Line, int, bool]:
    """Move past any labels of the columns. Give the first row, how many labels begin each, and whether any were found.

    A title that has just been skipped may have been the labels. With a named format, what can be cells is.
    """
    if len(first.words) == 1 and first.gap() == " " and not first.lead():
        return first, 0, False
    below = list(islice(text.rest_of_block(first), MOST_LABELS))
    if not below and first.lead(",;\t") == 1 and counts_up(first.words):  # the labels, and then a blank line
        below = [line for line in islice(text.filled_lines(first), 1) if not line.lead(",;\t")]
    heading, rows = text.title, [first, *below]
    symbols = text.symbols_of(rows[-1].words[1:])
    is_indexed = heading is not None and _labels_both(text, heading, rows, symbols)
    if below and not is_indexed:
        is_indexed = _labels_both(text, first, below, symbols)
        are_names = (first.gap() != " " or symbols.has_decimals or first.quotes) and _are_names(text, first.words)
        if is_indexed or are_names or _numbers_columns(text, rows, symbols, is_named):
            heading, rows = first, below
            text.skip(first, "column labels")
    if not is_indexed:
        has_names = heading is not None and _labels_columns(text, heading, rows[0], is_title=heading is not first)
        is_indexed = bool(_proof(text, _first_column(rows), rows[0], symbols, is_named))
        if not (is_indexed or has_names or is_named):
            _refuse_default_labels(text, rows)
    if is_indexed:
        text.note_skipped(rows[0].number, "first column, which labels the rows")
    return rows[0], is_indexed, is_indexed or heading is first


def _first_column(rows: list[Line]) -> list[str]:
    return [row.words[0] for row in rows]


def _numbers_columns(text: Text, rows: list[Line], symbols: Symbols, is_named: bool) -> bool:
    across = _proof(text, rows[0].words, rows[0], symbols, is_named)
    down = across and _proof(text, _first_column(rows), rows[0], symbols, is_named)
    if across == down == SECOND_START:
        raise text.error(rows[0].number, "the first row or the first column may be labels; remove whichever is")
    return bool(across) and across >= down


def _refuse_default_labels(text: Text, rows: list[Line]) -> None:
    """On a small map with no start, the labels that pandas gives by default are valid cells too."""
    if len(rows) < 2:
        return
    for part, labels in [("row", rows[0].words), ("column", _first_column(rows))]:
        if labels[:3] == ["0", "1", "2"] and counts_up(labels):
            cause = f"the first {part} may be labels or cells; remove it, or name --format matrix for cells"
            raise text.error(rows[0].number, cause)


def _labels_columns(text: Text, heading: Line, row: Line, is_title: bool) -> bool:
    """False for a mere title. Labels must be as many as the cells."""
    gap = row.gap()
    is_prose = gap == " " or heading.gap() != gap or f"{gap} " in heading.text
    if is_title and (is_prose or not _are_names(text, heading.fields(gap))):
        return False
    names, cells = len(heading.fields(gap)), len(row.fields())
    if names != cells:
        cause = f"this line has {counted(names, 'label')}, but the row below has {counted(cells, 'cell')}"
        raise text.error(heading.number, cause)
    return True


def _labels_both(text: Text, heading: Line, rows: list[Line], symbols: Symbols) -> bool:
    """Whether `heading` labels every column of `rows` but the first, which labels the rows."""
    if heading.words[0][0].isdigit() and not counts_up(heading.words):
        return False
    gap, firsts = rows[0].gap(), _first_column(rows)
    names, width = heading.fields(gap), len(rows[0].fields())
    if gap != " " and UNNAMED in heading.text.partition(gap)[2]:
        raise text.error(heading.number, "this table has two columns of row labels; save it with index=False")
    are_distinct = len(set(firsts)) == len(firsts)
    is_index = counts_up([str(whole(label)) for label in firsts]) or (
        are_distinct and any(symbols[label] == FOREIGN for label in firsts)
    )
    if len(names) == width > 1 and gap != " " and symbols[names[0]] == FOREIGN and not names[0][0].isdigit():
        is_index_name = names[0].lower().replace("_", " ").split(" ")[-1] in INDEX_NAMES or names[0].startswith(UNNAMED)
        return (is_index_name and is_index) or (width > 2 and names[1] == "0" and counts_up(names[1:]))
    if len(names) != width - 1 or not (counts_up(names) or _are_names(text, names)):
        return False
    if gap != " " and heading.lead(gap) > rows[0].lead(gap):  # the corner is empty
        return is_index or (are_distinct and len(names) > 1)
    if counts_up(names) and len(names) > 2:
        return counts_up(firsts)
    if gap != " ":
        return is_index and len(names) > 1 and not counts_up(names)
    return counts_up(firsts) and (heading.quotes > 0 or (heading.lead(" ") > rows[0].lead(" ") and firsts[0] == "0"))


def _are_names(text: Text, labels: list[str]) -> bool:
    are_words = all(label[:1].isalpha() and label.lower() not in MISSING for label in labels)
    cells = sum(text.drawn.codes.keys() >= set(label) for label in labels)
    return are_words and len(set(labels)) == len(labels) and 2 * cells <= len(labels)


def _proof(text: Text, labels: list[str], first: Line, symbols: Symbols, is_named: bool) -> int:
    """Why a first row or column that counts up cannot be cells, or 0 if it can."""
    if len(labels) < 2 or len(first.words) < 2 or not counts_up(labels):
        return 0
    codes = [symbols[label] for label in labels[:MOST_LABELS]]
    if FOREIGN in codes:
        return NO_SUCH_CELL
    if is_named or len(labels) < 3 or START not in codes:
        return 0
    fields = (field for line in chain([first], text.rest_of_block(first)) for field in line.fields())
    starts = (field for field in fields if symbols[field] == START)
    return SECOND_START if any(islice(starts, 1, None)) else 0
