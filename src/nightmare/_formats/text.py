"""A text file: looking ahead in it, and reading its cases once its Dialect is known."""

from __future__ import annotations

from itertools import dropwhile, islice, takewhile

from nightmare._formats.dialect import USUAL, Dialect
from nightmare._formats.faults import DOUBTS, explain, quoted
from nightmare._formats.lines import Line
from nightmare._formats.scanner import Scanner
from nightmare._formats.stream import Fault, Stream
from nightmare._intake.batch import Batch
from nightmare._rules import CELL_RULE, InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from nightmare._formats.legend import Legend

MOST_SKIP_NOTES = 3


class Text:
    """A text file being read. Errors and warnings name the line; the caller adds the file."""

    def __init__(self, chunks: Iterator[bytes], legend: Legend | None, warn: Callable[[str], None]) -> None:
        self.stream = Stream(legend.swapped(chunks) if legend and (legend.swaps or legend.escapes) else chunks)
        self.legend, self.symbols, self.warn = legend, legend.symbols if legend else USUAL, warn
        self.cases = self.skipped = self.looked_at = 0
        self.may_have_holes = False  # what passed for a header may be a spreadsheet's row, with empty cells
        self.layout_hint = ""  # for faults that another --format may cure
        self.start_hint = ""  # likewise for a missing or doubled start

    def note(self, remark: str) -> None:
        self.warn(f"line {max(self.stream.line, self.looked_at)}: {remark}")

    def error(self, cause: str) -> InputError:
        return InputError(f"line {max(self.stream.line, self.looked_at)}, column 1, case {self.cases + 1}: {cause}")

    def lines(self) -> Iterator[Line]:
        """The lines from the next that holds anything, with none consumed."""
        lines = (Line(raw, self.symbols, number, ended) for raw, number, ended in self.stream.peek_lines())
        return dropwhile(lambda line: not line.fields, lines)

    def filled_lines(self) -> Iterator[Line]:
        return (line for line in self.lines() if line.fields and not line.is_fence)

    def block(self, most: int) -> Iterator[Line]:
        """Up to `most` lines, as far as the first blank one."""
        return islice((line for line in takewhile(lambda line: not line.is_blank, self.lines()) if line.fields), most)

    def next_line(self) -> Line | None:
        """Look at the next line that holds anything. Lines of spaces above it may be floor, so they stay unread."""
        if (line := next(self.lines(), None)) is None and self.stream.skip_gaps() >= 0:  # it is too far ahead
            line = next(self.lines(), None)
        self.looked_at = line.number if line else 0
        return line

    def skip(self, line: Line, what: str = "") -> None:
        """Move past `line`. If it is named, say so."""
        if what and self.skipped < MOST_SKIP_NOTES and not line.raw.lstrip().startswith((b"```", b"~~~")):
            self.skipped += 1
            more = "; any more such lines are skipped with no note" if self.skipped == MOST_SKIP_NOTES else ""
            self.note(f"skipped the {what} {quoted(line.raw, self.legend)}{more}")
        for _ in range(self.stream.line, line.number + 1):
            self.stream.skip_line()

    def read_count(self) -> int:
        try:
            return self.stream.read_count()
        except Fault as fault:
            raise explain(fault, 1, Dialect(), self.legend, "") from None

    def batches(self, dialect: Dialect) -> Iterator[Batch]:
        """The cases, less any titles between them."""
        scanner, noted = Scanner(self.stream, dialect), 0
        while (batch := self._read_batch(scanner, dialect)) is not None:
            for doubt, line in list(scanner.doubts.items())[noted:]:
                self.warn(f"line {line}: {DOUBTS[doubt]}")
            self.cases, noted = scanner.cases, len(scanner.doubts)
            yield batch
        if dialect.count is not None and self.cases < dialect.count:
            raise self.error(f"the count promises {dialect.count} cases, but the file ends after {self.cases}")
        if self.stream.skip_gaps() >= 0 and any(self.filled_lines()):
            if self.may_have_holes and (rest := self.next_line()) and not rest.is_title():
                raise self.error(f"the first line does not fit as a header, and as a row a cell is empty; {CELL_RULE}")
            self.note(f"ignored the data after the last case ({self.cases} read)")
        elif scanner.is_width_first and not scanner.closed:
            self.warn("the sizes were read as zoj's `width height`, but no `0 0` ends the file; it may be cut short")

    def _read_batch(self, scanner: Scanner, dialect: Dialect) -> Batch | None:
        while True:
            try:
                return Batch(*found) if (found := scanner.read_batch()) else None
            except Fault as fault:
                begins_case = scanner.opening and fault.args[1] == self.stream.line and self.stream.rewind_line()
                line = self.next_line() if begins_case else None
                if line and line.is_title() and not line.announces_answers():
                    self.skip(line, "title")
                    continue
                is_lone = self.cases == 1 and dialect.width_first is None and not scanner.is_width_first
                if line and self.cases and (line.is_title() or (is_lone and self._is_spare(line))):
                    return None
                raise explain(fault, self.cases + 1, dialect, self.legend, self.layout_hint) from None

    def _is_spare(self, line: Line) -> bool:
        """Whether what follows a lone case is spare rows or a pasted answer, rather than a damaged header."""
        return bool(line.numbers()) and (len(line.fields) > 2 or not any(islice(self.filled_lines(), 1, None)))
