"""Grids with no size above them, parted by blank lines or titles: matrices, tables and drawings."""

from nightmare._formats.lines import GAPS, Line
from nightmare._formats.spaces import read_drawing
from nightmare._formats.symbols import DRAWN
from nightmare._formats.tables import skip_labels
from nightmare._formats.text import Shape, Text
from nightmare._formats.titles import ends_grid
from nightmare._rules import MAX_CELLS, InputError, shown


class Blocks:
    """Labels, a side and spaces are judged for each grid by itself."""

    def __init__(self, text: Text, format: str) -> None:
        self.text, self.format = text, format
        self.is_named = format == "matrix"
        self.has_labels = False  # if the first grid has none, no other is asked
        self.count: Line | None = None  # a number that stood above the first grid, and was not its side
        text.start_hint = "; in this format a blank line separates grids"
        if format in ("ascii", "trimmed") and not text.legend:
            text.use(DRAWN)

    def read(self) -> bool:
        text, is_first = self.text, not self.text.scanner.cases
        is_plain = not self.has_labels and self.format != "trimmed"
        if is_plain and not is_first and text.take(text.scanner.take_blocks):
            return True
        numbers, labels, has_labels = [], 0, self.has_labels
        while (first := text.next_line()) is not None and self._is_number(first):
            numbers.append(first)
            text.skip(first)
        if first is None:
            if self.count is not None and self.count.numbers() != [text.scanner.cases]:
                raise self._stray(self.count)
            return False
        if is_first or has_labels:
            first, labels, has_labels = skip_labels(text, first, self.is_named)
        text.use(text.symbols_of(first.words[labels:]))
        shape = None
        if not labels and not text.symbols.is_numeric and (not self.is_named or " " in text.symbols.codes):
            shape = self._read_packed(first) or read_drawing(text, first, self.format == "trimmed")
        shape = shape or self._read_rows(first, labels)
        for number in numbers:
            self._skip_number(number, shape)
        text.scanner.end_case(shape[1], first.number)
        self.has_labels |= has_labels
        return True

    def _is_number(self, line: Line) -> bool:
        """Whether this is a lone number above a drawing, and no packed row of it."""
        text = self.text
        if not line.bare.isdigit() or not line.numbers() or text.symbols.is_numeric:
            return False
        below = next(text.filled_lines(line), None)
        if below is None or (symbols := text.symbols_of(below.words)).is_numeric:
            return False
        widths = below.widths(symbols)
        if symbols.codes.keys() >= set(line.bare):
            return not below.follows_blank and int(line.bare) in widths and len(line.bare) not in widths
        return symbols.codes.keys().isdisjoint(line.bare) or len(line.bare) not in widths

    def _skip_number(self, line: Line, shape: Shape) -> None:
        text, number = self.text, int(line.bare)
        if number not in shape:
            if text.scanner.cases or self.count or (number != 1 and not any(text.filled_lines())):
                raise self._stray(line)
            self.count = line
        text.note_skipped(line.number, f"{'side' if number in shape else 'count'} {shown(line.bare)}")

    def _stray(self, line: Line) -> InputError:
        cause = f"{line.bare} is neither the count of the grids nor a side; if it is the timer, move it to --timer"
        return self.text.error(line.number, cause)

    def _read_packed(self, first: Line) -> Shape | None:
        """A drawing with no space in it or round it needs no judging."""
        text, place = self.text, self.text.stream.mark()
        rows = text.scanner.take_rows(len(first.text), 2 * MAX_CELLS, False)  # so that the limit is met here
        below = next(text.lines(), None)
        if rows and (below is None or (not below.is_spaces and ends_grid(below, first, text.symbols))):
            return rows, len(first.text)
        text.stream.go_to(place)
        text.scanner.drop_cells()
        return None

    def _read_rows(self, first: Line, labels: int) -> Shape:
        """Read rows in which no space is floor."""
        text, layout, cells = self.text, self._layout(first), self.text.cells(first, labels)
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
            if self._layout(line) != layout:
                raise text.foreign(line.number, 1, "")
            text.add_row(line, cols, labels)
            text.stream.release()
            rows += 1
        if line is not None and not line.words:
            text.skip(line)
        return rows, cols

    def _layout(self, line: Line) -> tuple[int, int]:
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
            raise self.text.foreign(line.number, line.text.find("\t\t") + 2, "")
        return line.lead(",;\t"), tabs
