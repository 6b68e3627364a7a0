"""The numbers of a named judge's file. As with scanf, any gap or line break parts two, and no line is waited for."""

from nightmare._formats.decoding import plain
from nightmare._formats.symbols import FOREIGN, whole
from nightmare._formats.text import CUT_SHORT, Text
from nightmare._rules import shown

BLANKS = b" \t\r\n"
SEPARATORS = str.maketrans(",;\"'\x1a", "     ")


class Words:
    def __init__(self, text: Text) -> None:
        self.text, self.stream = text, text.stream
        self.left: list[str] = []  # of those between the last two blanks, in reverse
        self.column = 0  # where those began

    def is_number_next(self) -> bool:
        return bool(self.left) or self.stream.skip(BLANKS).isdigit()

    def read_number(self, what: str) -> int:
        word = self._read_word()
        if (number := whole(word)) is None:
            raise self.text.error(self.stream.line, f"expected {what} but found {shown(word)}", self.column)
        return number

    def read_cells(self, count: int) -> None:
        text = self.text
        self.stream.release()
        while count:
            if not self.left and (taken := text.scanner.take_words(count)):
                count -= taken
                continue
            word = self._read_word()
            if text.symbols[word] == FOREIGN:
                raise text.foreign(self.stream.line, self.column, word)
            text.scanner.add_cells(bytes([text.symbols[word]]))
            count -= 1

    def _read_word(self) -> str:
        while not self.left:
            if not self.stream.skip(BLANKS):
                raise self.text.error(self.stream.line, CUT_SHORT)
            self.column = self.stream.column()
            written, comment, _ = plain(self.stream.until(BLANKS)).partition("//")
            if comment:
                self.stream.until(b"\r\n")
            self.left = written.translate(SEPARATORS).split()[::-1]
        return self.left.pop()
