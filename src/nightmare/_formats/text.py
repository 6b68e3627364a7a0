"""A text file being read: its lines, its titles, and rows of cells. Each layout has a reader that builds on this."""

from __future__ import annotations

from itertools import islice, takewhile

from nightmare._formats.decoding import plain
from nightmare._formats.lines import GAPS, Line
from nightmare._formats.scanner import Scanner
from nightmare._formats.stream import Stream
from nightmare._formats.symbols import DIGITS, DRAWN, FOREIGN, LEGEND_HINT, Symbols
from nightmare._formats.titles import announces_answers, ends_grid, is_title, resembles, states_timer
from nightmare._intake.batch import Batch
from nightmare._rules import InputError, counted, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from nightmare._formats.legend import Legend

Shape = tuple[int, int]

MOST_SKIP_NOTES = 3
CUT_SHORT = "the file is cut short, in the middle of this case"
FLOOR_HINT = "for spaces as floor, use --legend 'road= '"


class Text:
    """Errors and notes name the line; the caller adds the file."""

    def __init__(self, chunks: Iterator[bytes], legend: Legend | None, warn: Callable[[str], None]) -> None:
        self.stream = Stream(chunks)
        self.scanner = Scanner(self.stream)
        self.legend, self.warn = legend, warn
        self.drawn = legend.symbols if legend else DRAWN
        self.symbols, self.has_symbols = self.drawn, False  # the first row settles them for the whole file
        self.title: Line | None = None  # the last one skipped since the last case
        self.start_hint = ""  # for an error about a case's start, in case the file was not meant as it was read
        self.marks_exits = True  # or the format has no symbol for one
        self._skip_notes = 0

    def end_batch(self) -> Batch:
        """A reader gives its finished cases before it reads on, since that may wait for input or fail."""
        self.title = None
        self.stream.release()
        return Batch(*self.scanner.end_batch())

    def error(self, line: int, cause: str, column: int = 1, kind: type[InputError] = InputError) -> InputError:
        if "\ufffd" in cause:
            cause += "; if the text looks right, save the file as UTF-8"
        return kind(f"line {line}, column {column}, case {self.scanner.cases + 1}: {cause}")

    def note_skipped(self, line: int, what: str) -> None:
        self._skip_notes += 1
        if self._skip_notes <= MOST_SKIP_NOTES:
            more = "; any more such lines are skipped with no note" if self._skip_notes == MOST_SKIP_NOTES else ""
            self.warn(f"line {line}: skipped the {what}{more}")

    def read_line(self) -> str | None:
        number, raw = self.stream.line, self.stream.read_line()
        if raw and "\n" in (raw := plain(raw)):
            raise self.error(number, "this is a Unicode line separator; end lines with LF or CRLF", raw.find("\n") + 1)
        return raw

    def opens_with_bracket(self) -> bool:
        """A list may be one line of any length, so this does not wait for its end."""
        if self.stream.skip(b"\r\n") != "[" or (self.legend and "[" in self.legend.swaps):
            return False
        return self.stream.peek(2, 2) in (b"[[", b'["')

    def lines(self, after: Line | None = None) -> Iterator[Line]:
        """Look at the lines from here on, or from `after` on, but for those that hold only a comment."""
        stream = self.stream
        place = after.end if after else stream.mark()
        while True:
            here = stream.mark()
            stream.go_to(place)
            number, raw = stream.line, self.read_line()
            place = stream.mark()
            stream.go_to(here)
            if raw is None:
                return
            line = Line(raw, self.legend.swapped(raw) if self.legend else raw, number, place)
            if not line.is_comment:
                yield line

    def filled_lines(self, after: Line | None = None) -> Iterator[Line]:
        follows_blank = False
        for line in self.lines(after):
            if line.words:
                line.follows_blank = follows_blank
                yield line
            follows_blank = not line.words

    def rest_of_block(self, after: Line) -> Iterator[Line]:
        """Look at the lines below, as far as a blank one or a title."""
        symbols = self.symbols_of(after.words)
        return takewhile(lambda line: not ends_grid(line, after, symbols), self.lines(after))

    def skip(self, line: Line, what: str = "") -> None:
        """Move past `line`. If it is named, say so."""
        if what:
            self.note_skipped(line.number, f"{what} {shown(line.raw.strip())}")
        self.stream.go_to(line.end)
        self.stream.release()

    def next_line(self, has_sizes: bool = False) -> Line | None:
        """Skip blank lines, titles and pasted answers, and look at what follows. Spaces above it may be floor."""
        for line in self.lines():
            if not line.words:
                if not line.is_spaces:
                    self.skip(line)
            elif self._is_title(line):
                self.skip(line, "title")
                self.title = line
            elif line.bare.removeprefix("-").isdigit() and self._is_below_answers(has_sizes):
                self.skip(line, "answer")
            else:
                return line
        return None

    def _is_below_answers(self, has_sizes: bool) -> bool:
        return self.title is not None and self.scanner.cases > 0 and (has_sizes or announces_answers(self.title))

    def _is_title(self, line: Line) -> bool:
        if not is_title(line, self.drawn) or line.opens_map():
            return False
        if states_timer(line):
            raise self.error(line.number, f"{shown(line.bare)} sets no timer; remove it, and give that with --timer")
        below = list(islice(self.rest_of_block(line), 2))  # the first may be a size
        return not below or not resembles(line, below[-1], self.symbols_of(below[-1].words))

    def symbols_of(self, words: list[str]) -> Symbols:
        """The symbols of the file, if these were the cells of its first row."""
        if self.has_symbols or self.legend:
            return self.symbols
        return DRAWN if 2 * sum(word[0] in DRAWN.codes for word in words) > len(words) else DIGITS

    def use(self, symbols: Symbols) -> None:
        if not self.has_symbols:
            self.symbols, self.has_symbols = symbols, True
            is_digits = not self.legend and "0" in symbols.codes
            self.scanner.use(symbols.scanner_table(self.legend.swaps if self.legend else ()), is_digits)

    def cells(self, line: Line, labels: int = 0) -> bytes:
        """The cells of a row in which no space is floor, less so many labels."""
        body, symbols = line.text.strip(GAPS), self.symbols
        rest = body.partition(line.gap())[2] if labels else body
        if len(rest) > 1 and rest[1] in (line.gap() if labels else GAPS) and rest[1::2] == rest[1] * (len(rest) // 2):
            cells = rest[::2].encode().translate(symbols.table)  # a long row is not worth a string for each cell
            if FOREIGN not in cells and " " not in rest[::2]:
                return cells
        fields = line.fields()
        is_packed = len(fields) == 1 and not labels
        cells = symbols.run(fields[0]) if is_packed else bytes(map(symbols.__getitem__, fields))
        if (bad := cells.find(FOREIGN, labels)) < 0:
            return cells[labels:]
        if is_packed and len(cells) > 1:
            raise self.foreign(line.number, line.text.find(fields[0]) + bad + 1, fields[0][bad])
        at = line.text.find(body)
        for field in fields[:bad]:
            at = line.text.find(field, at) + len(field)
        raise self.foreign(line.number, line.text.find(fields[bad], at) + 1 + (not fields[bad]), fields[bad])

    def add_row(self, line: Line, cols: int, labels: int = 0, hint: str = "") -> None:
        cells = self.cells(line, labels)
        if len(cells) != cols:
            raise self.wrong_width(line.number, len(line.text.rstrip()) + 1, len(cells), cols, hint)
        self.scanner.add_cells(cells)
        self.stream.go_to(line.end)

    def wrong_width(self, line: int, column: int, found: int, cols: int, hint: str = "") -> InputError:
        expected = f"{cols} {'was' if cols == 1 else 'were'} expected"
        return self.error(line, f"this row has {counted(found, 'cell')}, but {expected}{hint}", column)

    def foreign(self, line: int, column: int, field: str) -> InputError:
        """The error for a field that is no cell."""
        rule = self.symbols.rule
        if not field:
            return self.error(line, f"a cell is empty; {rule}", column)
        if set(field) <= {" ", *self.symbols.codes} and not field.lstrip("-").isdigit():
            rule = f"part all the cells of a row in one way, or none; {FLOOR_HINT}"
        elif self.symbols is DIGITS and not any(map(str.isdigit, field)):
            rule += f"; {LEGEND_HINT}"
        for symbol, stand_in in self.legend.swaps.items() if self.legend else ():
            field = field.replace(stand_in, symbol)
        return self.error(line, f"{shown(field)} is not a cell; {rule}", column)
