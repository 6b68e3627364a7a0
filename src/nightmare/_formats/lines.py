"""Looking at single lines, to decide what a file is."""

from __future__ import annotations

from itertools import islice, takewhile

from nightmare._formats.stream import LONGEST_PEEK
from nightmare._rules import SYMBOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._formats.scanner import Scanner

_GAPS = str.maketrans(dict.fromkeys(",;\"'\t\v\f\x1a", " "))  # exactly what the scanner's skip_gaps passes
_LOOKAHEAD_BYTES = 1 << 20


class Line:
    """A line less its comment. `fields` are its parts between spaces, separators and quotes."""

    def __init__(self, raw: bytes, ended: bool = True) -> None:
        self.raw = raw
        self.ended = ended
        self.is_cut = len(raw) >= LONGEST_PEEK  # only its beginning was seen
        self.text, comment, _ = raw.decode(errors="surrogateescape").partition("//")
        self.fields = [field for field in self.text.translate(_GAPS).split(" ") if field]
        self.is_fence = self.text.strip() in ("```", "~~~")  # round a Markdown code block
        self.is_blank = self.is_fence or not (self.fields or comment)

    def numbers(self) -> list[int] | None:
        """The fields as whole numbers, if they all are."""
        try:
            values = [float(field) for field in self.fields]
        except ValueError:
            return None
        return [int(value) for value in values] if all(value.is_integer() for value in values) else None

    def resembles_row(self) -> bool:
        """Whether this is more likely a mistyped row or header than prose."""
        if len(self.fields) == 1:
            return 2 * sum(char in "01234" + SYMBOLS for char in self.fields[0]) > len(self.fields[0])
        cells = [field[0] in "0123456789" or not field.strip(SYMBOLS) for field in self.fields]
        return 2 * sum(cells) + (self.fields[0][0] in "0123456789") > len(cells)

    def is_title(self) -> bool:
        """Whether this holds a word (two letters, or CJK in UTF-8 or GBK) and does not resemble a row."""
        letters = "".join("a" if char.isalpha() else " " for char in self.text)
        # GBK's ideographs are two bytes from 0xB0 up. Its full-width digits and spaces begin lower.
        is_gbk = any("\udcb0" <= char <= "\udcff" for char in self.text) and any(
            lead >= 0xB0 for lead in [byte for byte in self.raw if byte > 0x7F][::2]
        )
        has_word = "aa" in letters or is_gbk or any("\u3040" <= char <= "\ud7af" for char in self.text)
        if self.is_fence:
            return True
        if not has_word or self.is_binary() or self.is_nested():
            return False
        is_heading = self.text.lstrip().startswith("#") and len(self.fields) > 1  # as numpy.savetxt and Markdown write
        return not (Line(self.raw.replace(b"#", b" ")) if is_heading else self).resembles_row()

    def is_nested(self) -> bool:
        """Whether this opens JSON, unlike a title such as "[Sample Input]"."""
        text = self.text.strip()
        return "[[" in text or text.startswith("{") or (text.startswith("[") and not text[1:2].isalpha())

    def is_binary(self) -> bool:
        return any(byte < 9 or (13 < byte < 32 and byte not in b"\x1a\x1b") for byte in self.raw)


def lines_ahead(scanner: Scanner) -> Iterator[Line]:
    """The lines from here on, with none consumed, and none waited for until it is asked for."""
    raw, end = scanner.peek_line()
    while raw is not None:
        yield Line(raw, end is not None)
        if end is None or end > _LOOKAHEAD_BYTES:
            return
        raw, end = scanner.peek_line(scanner.past_break(end))


def filled_lines(scanner: Scanner) -> Iterator[Line]:
    return (line for line in lines_ahead(scanner) if line.fields and not line.is_fence)


def first_block(scanner: Scanner, most: int) -> list[Line]:
    """Up to `most` lines, as far as the first blank one."""
    block = takewhile(lambda line: not line.is_blank, lines_ahead(scanner))
    return list(islice((line for line in block if line.fields), most))
