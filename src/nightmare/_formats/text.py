"""What the text formats share: titles, batches, and faults put into words."""

from __future__ import annotations

from nightmare._batch import Batch
from nightmare._formats.lines import Line, lines_ahead
from nightmare._formats.scanner import Scanner
from nightmare._formats.stream import Fault
from nightmare._rules import CELL_RULE, MAX_CELLS, InputError, LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

MOST_SKIP_NOTES = 3
BLANK_LINE_HINT = "; in this format a blank line separates grids"
LEGEND_HINT = "; for a maze drawn with other characters, name them with --legend, as in --legend start=A or 'road= '"
FLOOR_HINT = "for spaces as floor, use --legend 'road= '"
SYMBOL_RULE = f"cells are # wall, . road, S start, E exit, R reset{LEGEND_HINT}"

_CAUSES = {
    "bracket": "expected '[' but found {0}; a grid is a list of rows, each a list of cells",
    "cell": "{0} is not a cell; {rule}",
    "count": "expected the number of cases but found {0}",
    "cut short": "the file is cut short, in the middle of this case",
    "elided": "NumPy left cells out here, as `...`; save the array itself, with numpy.save",
    "empty cell": "a cell is empty; {rule}",
    "floor": f"this grid has wide spaces and no `.`, unlike the first; {FLOOR_HINT}",
    "gap in a run": "there is a gap in a row of packed cells; {rule}",
    "labels": "the first grid has row labels, but this one lacks its line of column labels; give it a file of its own",
    "long header": "a case must begin with two numbers, its size, but this line has more{hint}",
    "long number": "the number that begins {0} is too long",
    "mixed gaps": "the cells of this row are separated in two different ways; put each row on a line of its own",
    "neither side": "this row has {0} cells, but the header says {1} by {2}{hint}",
    "no cells": "the header says {0} by {1}, but a grid needs a row and a column",
    "parenthesis": "expected ')' but found {0}",
    "row length": "this row has {0} cells, but {1} were expected{hint}",
    "short header": "a case must begin with two numbers, its size, but this line has one{hint}",
    "size": "expected the size of a case but found {0}",
    "too deep": "the lists are nested too deeply; expected a grid, or a list of grids",
    "too large": f"the grid is past the limit of {MAX_CELLS} (2^30) cells",
}


def quoted(raw: bytes) -> str:
    text = raw.strip().decode(errors="replace")
    return repr(text if len(text) <= 40 else text[:37] + "...")


class Text:
    """A text file being read. Errors and warnings name the line; the caller adds the file."""

    def __init__(self, chunks: Iterator[bytes], warn: Callable[[str], None]) -> None:
        self.scanner = Scanner(chunks)
        self.warn = warn
        self.cell_rule = ""  # if it is not the usual one
        self.skipped = 0
        self.space_rows, self.space_width = range(0), 0  # the last blank lines skipped, which may prove to be floor
        self.may_have_holes = False  # what passed for a header may be a spreadsheet's row, with empty cells
        self.layout_hint = ""  # for faults that another --format may cure
        self.start_hint = ""  # likewise for a missing or doubled start

    def error(self, cause: str, column: int = 1) -> InputError:
        return InputError(f"line {self.scanner.line}, column {column}, case {self.scanner.cases + 1}: {cause}")

    def explain(self, fault: Fault) -> InputError:
        details = [quoted(detail) if isinstance(detail, bytes) else detail for detail in fault.details]
        rule = self.cell_rule or (CELL_RULE if self.scanner.numeric else SYMBOL_RULE)
        if rule == CELL_RULE and fault.kind == "cell" and not fault.details[0].lstrip(b"+-")[:1].isdigit():
            rule += LEGEND_HINT
        cause = _CAUSES[fault.kind].format(*details, rule=rule, hint=self.layout_hint)
        if fault.kind in ("cut short", "row length") and not (self.scanner.numeric or self.scanner.has_dots):
            cause += f"; {FLOOR_HINT}"
        if "\ufffd" in cause:
            cause += "; if the text looks right, save the file as UTF-8"
        place = f"line {fault.line}, column {fault.column}, case {self.scanner.cases + 1}"
        kind = LimitError if fault.kind == "too large" else InputError
        return kind(f"{place}: {cause}".replace(" 1 cells", " 1 cell").replace(" 1 were", " 1 was"))

    def next_line(self) -> Line | None:
        """Move to the next line that holds anything, and look at it."""
        while (line := next(lines_ahead(self.scanner), None)) is not None and not line.fields:
            if not line.ended and line.is_blank:  # too long to see whole, or the last
                self.scanner.skip_gaps()
            else:
                self.skip_blank(line)
        return line

    def skip_blank(self, line: Line) -> None:
        at, width = self.scanner.line, 0 if line.raw.strip(b" ") else len(line.raw)
        first = self.space_rows.start if (at, width) == (self.space_rows.stop, self.space_width) else at
        self.space_rows, self.space_width = range(first, at + 1), width
        self.scanner.skip_line()

    def skip(self, line: Line, what: str) -> None:
        if self.skipped < MOST_SKIP_NOTES and not line.raw.lstrip().startswith((b"```", b"~~~")):
            self.skipped += 1
            more = "; any more such lines are skipped with no note" * (self.skipped == MOST_SKIP_NOTES)
            self.warn(f"line {self.scanner.line}: skipped the {what} {quoted(line.raw)}{more}")
        self.scanner.skip_line()

    def batches(self, is_over: Callable[[], bool] = lambda: False) -> Iterator[Batch]:
        """The cases, less any titles between them. `is_over` may accept a line that begins no case as the end."""
        while True:
            try:
                found = self.scanner.read_batch()
            except Fault as fault:
                begins_case = self.scanner.opening and fault.line == self.scanner.line and self.scanner.rewind_line()
                line = self.next_line() if begins_case else None
                is_title = line is not None and line.is_title()
                if line is not None and is_title and not announces_answers(line):
                    self.skip(line, "title")
                    continue
                if self.scanner.cases and (is_title or (begins_case and is_over())):
                    return
                raise self.explain(fault) from None
            if found is None:
                return
            yield Batch(*found)

    def warn_of_rest(self) -> bool:
        """Warn if anything follows the last case; give whether it does."""
        if self.scanner.skip_gaps() < 0:
            return False
        if self.may_have_holes:
            raise self.error(f"the first line does not fit as a header, and as a row a cell is empty; {CELL_RULE}")
        self.warn(f"line {self.scanner.line}: ignored the data after the last case ({self.scanner.cases} read)")
        return True


def announces_answers(title: Line) -> bool:
    """A judge's page, pasted whole, has the sample's answers below the sample."""
    return any(
        title.raw.lower().rstrip(" \t:#[]】\uff1a0123456789".encode(saved_as)).endswith(word.encode(saved_as))
        for word in ("output", "输出", "输出样例")
        for saved_as in ("utf-8", "gbk")
    )
