"""Cases that begin with their size, and have a line for each row: hdu, luogu, zoj and cases."""

from nightmare._formats.lines import Line
from nightmare._formats.symbols import whole
from nightmare._formats.text import CUT_SHORT, Shape, Text
from nightmare._rules import MAX_CELLS, InputError, LimitError, counted, shown

SCANF_HINT = "; to ignore line breaks, as scanf does, name the judge with --format hdu, luogu or zoj"


class SizedCases:
    """`format` may also be "sized": luogu, zoj or cases, whichever the file turns out to be."""

    def __init__(self, text: Text, format: str) -> None:
        self.text, self.hint = text, "" if text.legend else SCANF_HINT
        self.may_close = format in ("zoj", "sized") or bool(text.legend)  # with `0 0`
        is_open = format == "sized" or (format == "hdu" and text.legend)  # until a case is not square
        self.width_first = None if is_open else format == "zoj"
        self.count = self.read_count() if format == "hdu" else {"luogu": 1}.get(format)

    def read(self) -> bool:
        text = self.text
        left = MAX_CELLS if self.count is None else self.count - text.scanner.cases
        if left and text.take(lambda: text.scanner.take_cases(min(left, MAX_CELLS), self.width_first)):
            return True
        size = self.read_size() if left else None
        if size is None or (size[1] == (0, 0) and self.may_close):
            self._finish(is_closed=size is not None)
            return False
        line, (first, second) = size
        if not first or not second:
            raise text.error(line, f"the header says {first} by {second}, but a grid needs a row and a column")
        if first * second > MAX_CELLS:
            raise text.error(line, f"the grid is past the limit of {MAX_CELLS} (2^30) cells", kind=LimitError)
        shapes = [(second, first) if self.width_first else (first, second)]
        if self.width_first is None and first != second:
            shapes.append((second, first))
        cols = self.read_cells(shapes)
        text.scanner.end_case(cols, line)
        if len(shapes) > 1:
            self.width_first = cols != second
        return True

    def _finish(self, is_closed: bool) -> None:
        text = self.text
        if self.count is not None and text.scanner.cases < self.count:
            cause = f"the count promises {counted(self.count, 'case')}, but the file ends after {text.scanner.cases}"
            raise text.error(text.stream.line, cause)
        if rest := text.next_line(has_sizes=True):
            self.meet_spare_data(rest)
        elif self.width_first and not is_closed and self.count is None:
            text.warn("the sizes were read as zoj's `width height`, but no `0 0` ends the file; it may be cut short")

    def meet_spare_data(self, line: Line) -> None:
        cause = "there is data after the last case; remove it, or name the judge with --judge to ignore it"
        raise self.text.error(line.number, cause)

    def read_count(self) -> int:
        line = self.text.next_line()
        if line is None or len(line.numbers()) != 1:
            found = shown(line.bare) if line else "nothing"
            raise self.text.error(self.text.stream.line, f"expected the number of cases but found {found}")
        self.text.skip(line)
        return line.numbers()[0]

    def read_size(self) -> tuple[int, Shape] | None:
        """Give its line too, or None at the end of the file."""
        text = self.text
        if (line := text.next_line(has_sizes=True)) is None:
            return None
        sides = line.numbers()
        if not sides:
            word = next((field for field in line.fields()[:2] if whole(field) is None), line.bare)
            cause = f"expected the size of a case but found {shown(word)}"
            raise text.error(line.number, cause, line.text.find(word) + 1)
        if len(sides) != 2:
            cause = f"a case must begin with two numbers, its size, but this line has {len(sides)}{self.hint}"
            raise text.error(line.number, cause)
        text.skip(line)
        return line.number, (sides[0], sides[1])

    def read_cells(self, shapes: list[Shape]) -> int:
        """Read the rows in whichever of `shapes` fits, and give their width. Spaces are floor if only that fits."""
        text = self.text
        if not text.has_symbols and (first := next(text.filled_lines(), None)):
            text.use(text.symbols_of(first.words))
        if text.symbols.is_numeric:
            return read_rows(text, shapes, self.hint)
        from nightmare._formats.spaces import read_sized_floor

        place = text.stream.mark()
        if " " in text.symbols.codes and (cols := read_sized_floor(text, shapes)):
            return cols
        try:
            return read_rows(text, shapes, self.hint, may_release=False)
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
