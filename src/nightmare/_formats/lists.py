"""Nested lists: JSON, and also what Python and NumPy print. Nothing recurses."""

import contextlib
import json
import re
from collections.abc import Iterator

from nightmare._formats.decoding import plain
from nightmare._formats.symbols import DIGITS, FOREIGN, Symbols
from nightmare._formats.text import CUT_SHORT, Text
from nightmare._intake.batch import Batch
from nightmare._rules import InputError, shown

LOOK_AHEAD = 2048  # bytes in which to seek the end of another grid
QUOTES = ('"', "'")
ELIDED = "NumPy left cells out here, as `...`; save the array itself, with numpy.save"
WRAPPER = r"(?:np\.)?(?:array|tensor|u?int\d++|float\d++|str_)\("  # of an item, as NumPy prints it in a list
IGNORED = r"//.*|dtype=[^][()\s,]++|shape=\([\d, ]*+\)"
# A bracket, a string, the comma after an item that is missing, or a word. A `]` ends any string.
TOKEN = r"""[][()]|"(?:\\[^]]|[^]"\\])*+"|'(?:\\[^]]|[^]'\\])*+'|(?<=[\[,])\s*+,|[^][()\s,\x1a]+"""


class Lists:
    line: int  # of the text that was read last
    column: int  # where that began
    tokens: Iterator[re.Match[str]]  # the rest of it
    match: re.Match[str]  # the last token

    def __init__(self, text: Text, format: str) -> None:
        self.text, self.format = text, format
        numbers = text.legend.numbers if text.legend else DIGITS.codes
        rule = text.drawn.rule if text.legend else f"{DIGITS.rule}, or # . S E R"
        text.use(Symbols(numbers | text.drawn.codes, rule))
        digit = f"[{''.join(numbers)}]"
        clean_row = rf"(?<=\[){digit}(?:[, ] ?{digit})*+\]"  # is one token with its `]`, for speed
        self.pattern = re.compile(f"{clean_row}|(?P<wrapper>{WRAPPER})|(?P<ignored>{IGNORED})|{TOKEN}")
        self.wrappers = 0  # that are open

    def read(self) -> Iterator[Batch]:
        while (calls := self._find_list()) is not None:
            try:
                yield from self._read_outermost()
            except InputError:
                if self.text.scanner.count:
                    yield self.text.end_batch()
                raise
            if self.text.scanner.count:
                yield self.text.end_batch()
            self._finish_line(calls)

    def _find_list(self) -> int | None:
        """Move past any titles, and a prefix such as `grid = array(`. Give the calls it opens, or None at the end."""
        if self.text.opens_with_bracket():
            self.tokens = iter(())
            return 0
        if (line := self.text.next_line()) is None:
            return None
        prefix = line.raw.partition("[")[0]
        if "{" in prefix or not prefix.rstrip().endswith(("=", "(")):
            prefix = ""
        self.text.skip(line)
        self.line, self.column, self.tokens = line.number, 1, self.pattern.finditer(line.raw, len(prefix))
        return prefix.count("(") - prefix.count(")")

    def _read_outermost(self) -> Iterator[Batch]:
        if self._next() != "[":
            raise self._unexpected("'['")
        if self._next() == "]" or not self._read_grid(is_inside=False):
            return
        while True:
            if self._is_at_cursor():
                self.text.scanner.take_listed_grids()
            has_another = self.match.string.find("]]", self.match.end(), self.match.end() + LOOK_AHEAD) >= 0
            if not has_another and b"]]" not in self.text.stream.peek(0, LOOK_AHEAD):
                yield self.text.end_batch()  # since the next grid may have to be waited for
            if self._next() == "]":
                return
            self._read_grid(is_inside=True)

    def _read_grid(self, is_inside: bool) -> bool:
        """Begin at a token in the outermost list. Tell whether that is a list of grids, by how deep its cells lie."""
        line, depth, first = self.line, 1, self.match[0]
        while first == "[" and depth < 3:
            depth, first = depth + 1, self._next()
        may_be_rows = first.startswith(QUOTES) and depth < 3
        if is_inside and (depth == 1 or (depth == 2 and not may_be_rows)):
            raise self._unexpected("'['")
        items = self._read_items(first, may_be_rows)
        if may_be_rows and (is_inside or max(map(len, items)) > 1):
            cols, is_inside = len(items[0]), depth == 2
            for row in items:
                self._add_row(row, cols)
        elif depth == 1:
            cols = self._read_printed_rows(b"".join(items), first, line)
        else:
            cols, is_inside = self._read_rows(b"".join(items)), depth == 3
        self.text.scanner.end_case(cols, line)
        return is_inside

    def _read_rows(self, first: bytes) -> int:
        """Read the rest of a list of lists, and give its width."""
        self.text.scanner.add_cells(first)
        while True:
            if self._is_at_cursor():
                self.text.scanner.take_listed_rows(len(first))
            if (token := self._next()) != "[":
                break
            self._add_row(b"".join(self._read_items(self._next())), len(first))
        if token != "]":
            raise self._unexpected("'['")
        return len(first)

    def _read_printed_rows(self, first: bytes, opening: str, line: int) -> int:
        """Read flat lists on the lines that follow, as a loop prints the rows of a grid. JSON's may be columns."""
        self.text.scanner.add_cells(first)
        self._complete_line()
        rows, may_go_on = 1, not opening.startswith('"') or self.format == "rows"
        while may_go_on and (below := next(self.text.lines(), None)) and re.match(r"\s*\[\s*+(?!\[)", below.raw):
            self.text.stream.release()
            self._finish_line()
            self._next()
            self._add_row(b"".join(self._read_items(self._next())), len(first))
            self._complete_line()
            rows += 1
        if rows > 1 or self.format == "rows":
            return len(first)
        if opening.startswith(QUOTES) and self.format == "json":
            return 1
        other = "a column, use --format json" if opening.startswith(QUOTES) else "a whole grid, put each row in a list"
        raise self.text.error(line, f"a flat list is ambiguous; if it is a row, use --format rows; if {other}")

    def _add_row(self, cells: bytes, cols: int) -> None:
        if len(cells) != cols:
            raise self.text.wrong_width(self.line, self.column + self.match.end() - 1, len(cells), cols)
        self.text.scanner.add_cells(cells)

    def _read_items(self, token: str, may_be_rows: bool = False) -> list[bytes]:
        """Read from `token` to the end of a flat list, and give the cells of each item."""
        if token[-1] == "]" and token != "]":
            return [token.encode().translate(self.text.symbols.table, b", ]")]
        items: list[bytes] = []
        while token != "]" or not items:
            if token in ("[", "]", "..."):
                raise self._unexpected("a cell")
            items.append(self._cells(token, may_be_rows))
            if FOREIGN in items[-1]:
                raise self.text.foreign(self.line, self.column + self.match.start(), token.strip().strip("\"',"))
            token = self._next()
        return items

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

    def _is_at_cursor(self) -> bool:
        """Whether no text has been read beyond the last token, so that the scanner can go on from it."""
        return self.match.end() == len(self.match.string) and not self.wrappers

    def _next(self) -> str:
        while True:
            if (match := next(self.tokens, None)) is None:
                self._read_on()
            elif match.lastgroup == "wrapper":
                self.wrappers += 1
            elif self.wrappers and match[0] == ")":
                self.wrappers -= 1
            elif match.lastgroup != "ignored":
                self.match = match
                return match[0]

    def _read_on(self) -> None:
        stream = self.text.stream
        stream.skip(b"\r\n")
        self.line, self.column = stream.line, stream.column()
        if (raw := stream.read_brackets()) is None:
            raise self.text.error(self.line, CUT_SHORT)
        self.tokens = self.pattern.finditer(plain(raw))

    def _complete_line(self) -> None:
        if self.text.stream.line == self.line:
            rest = self.text.read_line() or ""
            self.tokens = self.pattern.finditer(self.match.string + rest, self.match.end())

    def _finish_line(self, calls: int = 0) -> None:
        """Close the calls round a list, such as `array(`. Only a semicolon or a comment may follow."""
        while calls > 0:
            if (token := self._next()) == "[":
                raise self._unexpected("')'")
            calls += (token == "(") - (token == ")")
        self._complete_line()
        for match in self.tokens:
            if not match[0].removeprefix(";").startswith("//") and match[0] != ";":
                self.match = match
                raise self._unexpected("the end of the line")

    def _unexpected(self, wanted: str) -> InputError:
        cause = f"expected {wanted} but found {shown(self.match[0])}; a grid is a list of rows, each a list of cells"
        return self.text.error(self.line, ELIDED if self.match[0] == "..." else cause, self.column + self.match.start())
