"""Nested lists: JSON, and also what Python and NumPy print. They are read as they arrive, and nothing recurses."""

import contextlib
import json
import re

from nightmare._formats.decoding import plain
from nightmare._formats.symbols import DIGITS, FOREIGN, Symbols
from nightmare._formats.text import CUT_SHORT, Text
from nightmare._rules import InputError, shown

SPACES = b" \t\v\f\x1a\r\n"
QUOTES = ('"', "'")
ELIDED = "NumPy left cells out here, as `...`; save the array itself, with numpy.save"
# A comment, a string, a number, or the commas round an item that is missing.
ITEM = re.compile(r"""//.*|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[^\s,]+|,\s*+,""")


class Lists:
    """How many brackets come before the first cell tells a grid from a list of grids."""

    def __init__(self, text: Text, format: str) -> None:
        self.text, self.stream, self.format = text, text.stream, format
        self.is_inside = False  # a list of grids
        self.calls = 0  # that are open round the list, such as `array(`
        numbers = text.legend.numbers if text.legend else DIGITS.codes
        rule = text.drawn.rule if text.legend else f"{DIGITS.rule}, or # . S E R"
        text.use(Symbols(numbers | text.drawn.codes, rule))
        text.scanner.use(Symbols(numbers, rule).scanner_table(), numbers == DIGITS.codes)

    def read(self) -> bool:
        is_inside = self.is_inside and self._has_more()
        calls = self.calls if is_inside else self._open_outermost()
        if calls is None:
            return False
        line, depth = self.stream.line, 1
        while depth < 3 and self._take("["):
            depth += 1
        first = self._ahead()
        if is_inside and (depth == 1 or (depth == 2 and first not in QUOTES)):
            raise self._unexpected("'['")
        may_be_rows = first in QUOTES and depth < 3
        items = self._read_items(may_be_rows)
        if may_be_rows and (is_inside or max(map(len, items)) > 1):
            cols, depth = len(items[0]), depth - 1
            for row in items:
                self._add_row(row, cols)
        elif depth == 1:
            cols, depth = self._read_printed_rows(b"".join(items), first, line), 0
        else:
            cols, depth = self._read_rows(b"".join(items)), depth - 2
        self.text.scanner.end_case(cols, line)
        self.is_inside, self.calls = depth == 1, calls
        return True

    def _open_outermost(self) -> int | None:
        """Move into the next list that is not empty, past `grid = array(` or the like. Give its calls, or None."""
        calls = self.calls
        while True:
            while calls:
                if (mark := self._ahead()) in ("", "["):
                    raise self._unexpected("')'")
                calls += (mark == "(") - (mark == ")")
                self.stream.step()
            self._take(";")
            if self._ahead() != "[" or self.stream.peek(1).isalpha():
                if (opened := self._skip_prefix()) is None:
                    if self.text.next_line() is None:
                        return None
                    opened = self._skip_prefix()
                calls = opened or 0
            if not self._take("["):
                raise self._unexpected("'['")
            if not self._take("]"):
                return calls

    def _skip_prefix(self) -> int | None:
        """Give the calls that it opens, or None if there is no prefix here."""
        place = self.stream.mark()
        prefix = self.stream.until(b"[{\r\n") if self._ahead() else ""
        has_prefix = self.stream.peek(0) == "[" and prefix.rstrip().endswith(("=", "("))
        if not has_prefix:
            self.stream.go_to(place)
        self.stream.release()
        return max(0, prefix.count("(") - prefix.count(")")) if has_prefix else None

    def _read_rows(self, first: bytes) -> int:
        """Read the rest of a list of lists, and give its width."""
        self.text.scanner.add_cells(first)
        while self._has_more():
            if not self._take("["):
                raise self._unexpected("'['")
            if not self.text.scanner.take_listed(len(first)):
                self._add_row(b"".join(self._read_items()), len(first))
        return len(first)

    def _read_printed_rows(self, first: bytes, opening: str, line: int) -> int:
        """Read flat lists on the lines that follow, as a loop prints the rows of a grid. JSON's may be columns."""
        self.text.scanner.add_cells(first)
        rows = 1
        while (opening != '"' or self.format == "rows") and self._has_printed_row():
            self._add_row(b"".join(self._read_items()), len(first))
            rows += 1
        if rows > 1 or self.format == "rows":
            return len(first)
        if opening in QUOTES and self.format == "json":
            return 1
        other = "a column, use --format json" if opening in QUOTES else "a whole grid, put each row in a list"
        raise self.text.error(line, f"a flat list is ambiguous; if it is a row, use --format rows; if {other}")

    def _has_printed_row(self) -> bool:
        """Move into a flat list if the very next line has one."""
        if self.stream.skip(b" \t,;") not in ("\r", "\n", "/"):
            return False
        below = next((line for line in self.text.lines() if line.number > self.stream.line), None)
        self.stream.release()
        return below is not None and re.match(r"\[\s*+(?!\[)", below.bare) is not None and self._take("[")

    def _add_row(self, cells: bytes, cols: int) -> None:
        if len(cells) != cols:
            raise self.text.wrong_width(self.stream.line, self.stream.column() - 1, len(cells), cols)
        self.text.scanner.add_cells(cells)

    def _read_items(self, may_be_rows: bool = False) -> list[bytes]:
        """Read to the end of a list that holds no lists. Give the cells of each string, or of each run of numbers."""
        runs: list[bytes] = []
        while not (runs and self._take("]")):
            if self._ahead() in ("", "[", "]") or (not runs and self._ahead() == ","):
                raise self._unexpected("a cell")
            line, column, written = self.stream.line, self.stream.column(), self.stream.until(b"[]\r\n")
            items = ITEM.findall(written)
            if items and items[-1].startswith("//"):
                items.pop()
                self.stream.read_line()
            if may_be_rows or '"' in written or "'" in written:
                found = [self._cells(item, may_be_rows) for item in items]
            else:
                found = [bytes(map(self.text.symbols.__getitem__, items))]
            if any(FOREIGN in run for run in found):
                item = next(item for item in items if FOREIGN in self._cells(item, may_be_rows))
                if item == "...":
                    raise self.text.error(line, ELIDED, column + written.find(item))
                raise self.text.foreign(line, column + written.find(item), item.strip("\"',"))
            runs += filter(None, found)
        return runs

    def _cells(self, item: str, may_be_row: bool) -> bytes:
        if not item.startswith(QUOTES) or not item[1:].endswith(item[0]):
            return bytes([self.text.symbols[item]])
        string = item[1:-1]
        if "\\" in string:
            with contextlib.suppress(ValueError):  # a backslash that escapes nothing stands for itself
                string = plain(json.loads(f'"{string}"'))
        string = self.text.legend.swapped(string) if self.text.legend else string
        cells = self.text.symbols.run(string)
        return cells if len(cells) == 1 or (cells and may_be_row) else bytes([FOREIGN])

    def _ahead(self) -> str:
        """Move past spaces and comments, and give the next character."""
        while (mark := self.stream.skip(SPACES)) == "/" and self.stream.peek(1) == "/":
            self.stream.read_line()
        return mark

    def _take(self, mark: str) -> bool:
        if self._ahead() != mark:
            return False
        self.stream.step()
        return True

    def _has_more(self) -> bool:
        """After an item: move to the next one, or past the end of the list."""
        self._take(",")
        return not self._take("]")

    def _unexpected(self, wanted: str) -> InputError:
        line, column = self.stream.line, self.stream.column()
        found = self.stream.until(b" ,]\r\n") or self.stream.peek(0)
        cause = f"expected {wanted} but found {shown(found)}; a grid is a list of rows, each a list of cells"
        return self.text.error(line, {"": CUT_SHORT, "...": ELIDED}.get(found, cause), column)
