"""Grids with no size above them, parted by blank lines or titles: matrices, tables and drawings."""

from collections.abc import Iterator

from nightmare._formats.lines import GAPS, Line
from nightmare._formats.spaces import read_drawing
from nightmare._formats.symbols import DRAWN
from nightmare._formats.tables import skip_labels
from nightmare._formats.text import Shape, Text
from nightmare._formats.titles import ends_grid
from nightmare._intake.batch import Batch
from nightmare._rules import MAX_CELLS, InputError, shown


def read_blocks(text: Text, format: str) -> Iterator[Batch]:
    """A side and spaces are judged for each grid by itself."""
    has_labels = False  # if the first grid has none, no other is asked
    labels = 0  # that begin each row
    count = None  # a number that stood above the first grid, and was not its side
    text.start_hint = "; in this format a blank line separates grids"
    if format in ("ascii", "trimmed") and not text.legend:
        text.use(DRAWN)
    while first := text.next_line():
        is_first = not text.scanner.cases
        is_plain = not (is_first or has_labels or format == "trimmed" or " " in text.symbols.codes)
        if is_plain and text.scanner.take_blocks():
            yield text.end_batch()
            continue
        numbers, had_row_labels = [], labels > 0
        while _is_number(text, first):
            numbers.append(first)
            text.skip(first)
            if (first := text.next_line()) is None:
                raise _stray(text, numbers[0])
        if is_first or has_labels:
            first, labels, is_labelled = skip_labels(text, first, format == "matrix")
            has_labels |= is_labelled
        if had_row_labels and not labels:
            raise text.error(first.number, "the grid above has row labels, but this has none; a blank line parts them")
        shape = _read_grid(text, first, labels, format)
        for line in numbers:
            number = int(line.bare)
            if number not in shape:
                if not is_first or count or (number != 1 and not any(text.filled_lines())):
                    raise _stray(text, line)
                count = line
            text.note_skipped(line.number, f"{'side' if number in shape else 'count'} {shown(line.bare)}")
        text.scanner.end_case(shape[1], first.number)
        yield text.end_batch()
    if count and int(count.bare) != text.scanner.cases:
        raise _stray(text, count)


def _read_grid(text: Text, first: Line, labels: int, format: str) -> Shape:
    text.use(text.symbols_of(first.words[labels:]))
    if labels or text.symbols.is_numeric or (format == "matrix" and " " not in text.symbols.codes):
        return _read_rows(text, first, labels)
    return _read_packed(text, first) or read_drawing(text, first, format == "trimmed") or _read_rows(text, first, 0)


def _is_number(text: Text, line: Line) -> bool:
    """Whether this is a lone number above a drawing, and no packed row of it."""
    if not line.bare.isdigit() or not line.numbers() or text.symbols.is_numeric:
        return False
    below = next(text.filled_lines(line), None)
    if below is None or (symbols := text.symbols_of(below.words)).is_numeric:
        return False
    widths = below.widths(symbols)
    if symbols.codes.keys() >= set(line.bare):
        return not below.follows_blank and int(line.bare) in widths and len(line.bare) not in widths
    return symbols.codes.keys().isdisjoint(line.bare) or len(line.bare) not in widths


def _stray(text: Text, line: Line) -> InputError:
    cause = f"{line.bare} is neither the count of the grids nor a side; if it is the timer, move it to --timer"
    return text.error(line.number, cause)


def _read_packed(text: Text, first: Line) -> Shape | None:
    """A drawing with no space in it or round it needs no judging, unless the legend names one."""
    if " " in text.symbols.codes:
        return None
    place = text.stream.mark()
    rows = text.scanner.take_rows(len(first.text), 2 * MAX_CELLS, False)  # so that the limit is met here
    below = next(text.lines(), None)
    if rows and (below is None or (not below.is_spaces and ends_grid(below, first, text.symbols))):
        return rows, len(first.text)
    text.stream.go_to(place)
    text.scanner.drop_cells()
    return None


def _read_rows(text: Text, first: Line, labels: int) -> Shape:
    """Read rows in which no space is floor."""
    layout, cells = _layout(text, first), text.cells(first, labels)
    if not cells:
        raise text.foreign(first.number, len(first.text) + 1, "")
    text.scanner.add_cells(cells)
    text.skip(first)
    rows, cols = 1, len(cells)
    while True:
        if layout == (0, 1) and not labels:
            rows += text.scanner.take_rows(cols, MAX_CELLS, True)
        line = next(text.lines(), None)
        if line is None or ends_grid(line, first, text.symbols):
            break
        if _layout(text, line) != layout:
            raise text.foreign(line.number, 1, "")
        text.add_row(line, cols, labels)
        text.stream.release()
        rows += 1
    if line is not None and not line.words:
        text.skip(line)
    return rows, cols


def _layout(text: Text, line: Line) -> tuple[int, int]:
    """The empty columns before a row, and the tabs between its cells. Nothing else would show an empty cell."""
    if "\t" not in line.text or line.gap() != "\t":
        return line.lead(), 1
    body = line.text.strip(GAPS)
    parts = body.replace(" ", "").split("\t")
    filled = len(parts) - parts.count("")
    if filled != len(body.split()):  # spaces part cells too, so this is no spreadsheet
        return line.lead(), 1
    tabs = next(at for at in range(1, len(parts)) if parts[at])
    if len(parts) != (filled - 1) * tabs + 1 or "" in parts[::tabs]:
        raise text.foreign(line.number, line.text.find("\t\t") + 2, "")
    return line.lead(",;\t"), tabs
