"""The cases of a judge that was named. As with scanf, any gap or line break parts two numbers."""

from nightmare._formats.lines import Line
from nightmare._formats.sized import SizedCases
from nightmare._formats.symbols import FOREIGN, whole
from nightmare._formats.text import CUT_SHORT, Shape
from nightmare._rules import InputError, shown

GAPS = b" \t\v\f\x1a,;\"'\r\n"


class ScannedCases(SizedCases):
    def meet_spare_data(self, line: Line) -> None:
        self.text.warn(f"line {line.number}: ignored the data after the last case ({self.text.scanner.cases} read)")

    def read_count(self) -> int:
        return self._read_number("the number of cases")

    def read_size(self) -> tuple[int, Shape] | None:
        if not self._find_number():
            return None
        line = self.text.stream.line
        return line, (self._read_number("the size of a case"), self._read_number("the size of a case"))

    def read_cells(self, shapes: list[Shape]) -> int:
        text, stream = self.text, self.text.stream
        place = stream.mark()
        if not text.has_symbols:
            text.use(text.symbols_of([self._skip_gaps() or " "]))
        if not text.symbols.is_numeric:  # only lines can tell where a space is floor
            try:
                stream.go_to(place)
                if stream.skip(b" \t") in "\r\n":
                    return super().read_cells(shapes)
            except InputError:
                text.scanner.drop_cells()
                stream.go_to(place)
        stream.release()
        rows, cols = shapes[0]
        left = rows * cols
        while left := left - text.scanner.take_words(left):
            column, word = self._read_word()
            cells = bytes([text.symbols[word]]) if text.symbols.is_numeric else text.symbols.run(word)
            if FOREIGN in cells:
                raise text.foreign(stream.line, column, word)
            if len(cells) > left:
                raise text.error(stream.line, f"the case has more than its {rows} by {cols} cells", column + left)
            text.scanner.add_cells(cells)
            left -= len(cells)
        return cols

    def _skip_gaps(self) -> str:
        stream = self.text.stream
        while (ahead := stream.skip(GAPS)) == "/" and stream.peek(1) == "/":
            stream.read_line()
        return ahead

    def _find_number(self) -> bool:
        """Move past any titles; False at the end of the file."""
        return self._skip_gaps().isdigit() or self.text.next_line(has_sizes=True) is not None

    def _read_word(self) -> tuple[int, str]:
        stream = self.text.stream
        if not self._skip_gaps():
            raise self.text.error(stream.line, CUT_SHORT)
        return stream.column(), stream.until(GAPS + b"/") or "/"

    def _read_number(self, what: str) -> int:
        column, word = self._read_word()
        if (number := whole(word)) is None:
            raise self.text.error(self.text.stream.line, f"expected {what} but found {shown(word)}", column)
        return number
