"""Cases that begin with their size: hdu, luogu, zoj and cases."""

from __future__ import annotations

from nightmare._formats.lines import GAPS
from nightmare._formats.symbols import DIGITS, whole
from nightmare._formats.text import CUT_SHORT, Shape, Text
from nightmare._rules import MAX_CELLS, InputError, LimitError, counted, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._formats.words import Words
    from nightmare._intake.batch import Batch

SCANF_HINT = "; to ignore line breaks, as scanf does, name the judge with --format hdu, luogu or zoj"


class SizedCases:
    """`format` may also be "sized": luogu, zoj or cases, whichever the file turns out to be.

    Each size and each row has a line to itself, unless `words` is given to read the numbers as scanf would.
    """

    def __init__(self, text: Text, format: str, words: Words | None, is_named: bool) -> None:
        self.text, self.words, self.is_named = text, words, is_named
        self.hint = "" if text.legend else SCANF_HINT
        self.may_close = format in ("zoj", "sized") or bool(text.legend)  # with `0 0`
        is_open = format == "sized" or (format == "hdu" and text.legend)  # until a case is not square
        self.width_first = None if is_open else format == "zoj"
        self.count = self._read_count() if format == "hdu" else {"luogu": 1}.get(format)

    def read(self) -> Iterator[Batch]:
        text, is_closed = self.text, False
        while text.scanner.cases != self.count and (line := self._find_data()):
            most = MAX_CELLS if self.count is None else min(self.count - text.scanner.cases, MAX_CELLS)
            if (self.words and self.words.left) or not text.scanner.take_cases(most, self.width_first):
                size = self._read_size()
                if is_closed := size == (0, 0) and self.may_close:
                    break
                self._read_case(line, *size)
            yield text.end_batch()
        self._finish(is_closed)

    def _find_data(self) -> int | None:
        """Move past any titles, and give the line of what follows."""
        if self.words and self.words.is_number_next():
            return self.text.stream.line
        line = self.text.next_line(has_sizes=not self.words)  # to scanf, a lone number may begin a size
        return line.number if line else None

    def _finish(self, is_closed: bool) -> None:
        text, cases = self.text, self.text.scanner.cases
        if self.count is not None and cases < self.count:
            cause = f"the count promises {counted(self.count, 'case')}, but the file ends after {cases}"
            raise text.error(text.stream.line, cause)
        rest = self._find_data()
        if rest and self.is_named:
            text.warn(f"line {rest}: ignored the data after the last case ({cases} read)")
        elif rest and self.count == 0:
            raise text.error(rest, "there is data below a count of 0; if 0 labels a column, remove the labels")
        elif rest:
            cause = "there is data after the last case; remove it, or name the judge with --judge to ignore it"
            raise text.error(rest, cause)
        elif self.width_first and not is_closed and self.count is None:
            text.warn("the sizes were read as zoj's `width height`, but no `0 0` ends the file; it may be cut short")

    def _read_count(self) -> int:
        if self.words:
            return self.words.read_number("the number of cases")
        line = next(self.text.filled_lines())
        if len(line.numbers()) != 1:
            raise self.text.error(line.number, f"expected the number of cases but found {shown(line.bare)}")
        self.text.skip(line)
        return line.numbers()[0]

    def _read_size(self) -> Shape:
        if self.words:
            return self.words.read_number("the size of a case"), self.words.read_number("the size of a case")
        text, line = self.text, next(self.text.filled_lines())
        sides = line.numbers()
        if not sides:
            word = next((field for field in line.fields()[:2] if whole(field) is None), line.bare)
            cause = f"expected the size of a case but found {shown(word)}"
            raise text.error(line.number, cause, line.text.find(word) + 1)
        if len(sides) != 2:
            cause = f"a case must begin with two numbers, its size, but this line has {len(sides)}{self.hint}"
            raise text.error(line.number, cause)
        text.skip(line)
        return sides[0], sides[1]

    def _read_case(self, line: int, first: int, second: int) -> None:
        text = self.text
        if not first or not second:
            raise text.error(line, f"the header says {first} by {second}, but a grid needs a row and a column")
        if first * second > MAX_CELLS:
            raise text.error(line, f"the grid is past the limit of {MAX_CELLS} (2^30) cells", kind=LimitError)
        shapes = [(second, first) if self.width_first else (first, second)]
        if self.width_first is None and first != second:
            shapes.append((second, first))
        cols = self._read_cells(line, shapes)
        text.scanner.end_case(cols, line)
        if len(shapes) > 1:
            self.width_first = cols != second

    def _read_cells(self, line: int, shapes: list[Shape]) -> int:
        """Read the rows in whichever of `shapes` fits, and give their width. Spaces are floor if only that fits."""
        text, words = self.text, self.words
        if words and not text.has_symbols:
            place = text.stream.mark()
            if words.is_number_next():
                text.use(DIGITS)
            text.stream.go_to(place)
        if not text.has_symbols and (first := next(text.filled_lines(), None)):
            text.use(text.symbols_of(first.words))
        if words and text.symbols.is_numeric:
            words.read_cells(shapes[0][0] * shapes[0][1])
            return shapes[0][1]
        if text.symbols.is_numeric:
            return read_rows(text, shapes, self.hint)
        if words and (words.left or (text.read_line() or "").partition("//")[0].strip(f"{GAPS}\"'")):
            raise text.error(line, "a drawing must begin below its size, with a line for each row")
        from nightmare._formats.spaces import read_sized_floor

        place = text.stream.mark()
        if " " in text.symbols.codes and (cols := read_sized_floor(text, shapes)):
            return cols
        try:
            return read_rows(text, shapes, may_release=False)
        except InputError:
            text.stream.go_to(place)
            text.scanner.drop_cells()
            if cols := read_sized_floor(text, shapes):
                return cols
            raise


def read_rows(text: Text, shapes: list[Shape], hint: str = "", may_release: bool = True) -> int:
    """Read a line for each row, in the shape that the first of them fits, and give their width."""
    rows, cols = shapes[0]
    if len(shapes) > 1 and (first := next(text.filled_lines(), None)) and len(text.cells(first)) == rows:
        rows, cols = cols, rows
    lead = None  # empty columns, which must be the same in every row
    while rows:
        if may_release:
            text.stream.release()
        if not lead and (taken := text.scanner.take_rows(cols, rows, " " not in text.symbols.codes)):
            rows, lead = rows - taken, 0
        elif line := next(text.filled_lines(), None):
            if lead not in (None, line.lead()):
                raise text.foreign(line.number, 1, "")
            text.add_row(line, cols, hint=hint)
            rows, lead = rows - 1, line.lead()
        else:
            raise text.error(text.stream.line, CUT_SHORT)
    return cols
