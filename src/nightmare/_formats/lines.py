"""Looking at a single line, to decide what a file is."""

from nightmare._formats.stream import LONGEST_PEEK
from nightmare._rules import ROAD

_GAPS = str.maketrans(dict.fromkeys(",;\"'\t\v\f\x1a", " "))  # exactly what the stream's skip_gaps passes


class Line:
    """A line less its comment. `fields` are its parts between spaces, separators and quotes."""

    def __init__(self, raw: bytes, symbols: dict[str, int], number: int = 0, ended: bool = True) -> None:
        self.raw, self.symbols, self.number, self.ended = raw, symbols, number, ended
        self.is_cut = len(raw) >= LONGEST_PEEK  # only its beginning was seen
        self.text, comment, _ = raw.decode(errors="surrogateescape").partition("//")
        self.fields = [field for field in self.text.translate(_GAPS).split(" ") if field]
        self.is_fence = self.text.strip() in ("```", "~~~")  # round a Markdown code block
        self.is_blank = self.is_fence or not (self.fields or comment)

    def split(self, gap: str) -> list[str]:
        """The parts between one kind of separator, which may have spaces in them."""
        return [name for part in self.text.split(gap) if (name := part.strip(' "\t'))]

    def is_drawn(self, part: str = "") -> bool:
        """Whether the line, or that part of it, is mostly symbols."""
        text = part or "".join(self.fields)
        return 2 * sum(char in self.symbols for char in text) > len(text)

    def numbers(self, first: int = 0) -> list[int] | None:
        """The fields from `first` on as whole numbers, if they all are."""
        try:
            values = [float(field) for field in self.fields[first:]]
        except ValueError:
            return None
        return [int(value) for value in values] if all(value.is_integer() for value in values) else None

    def is_title(self) -> bool:
        """Whether this holds a word (two letters, or CJK in UTF-8 or GBK), and is no mistyped row or header."""
        letters = "".join("a" if char.isalpha() else " " for char in self.text)
        # GBK's ideographs are two bytes from 0xB0 up. Its full-width digits and spaces begin lower.
        is_gbk = any("\udcb0" <= char <= "\udcff" for char in self.text) and any(
            lead >= 0xB0 for lead in [byte for byte in self.raw if byte > 0x7F][::2]
        )
        has_word = "aa" in letters or is_gbk or any("\u3040" <= char <= "\ud7af" for char in self.text)
        if self.is_fence or self.is_binary() or self.is_nested():
            return self.is_fence
        if len(self.fields) > 1 and not self.fields[0].strip("#"):  # a remark, as numpy.savetxt and Markdown write
            return (has_word or bool(self.numbers(1))) and not self.is_drawn("".join(self.fields).strip("#"))
        parts = self.fields if len(self.fields) > 1 else list(self.fields[0])
        cells = sum(part[0] in "0123456789" or self.is_drawn(part) for part in parts)
        if 2 * cells == len(self.fields) and parts[0][0].isdigit():  # such as `3 rows`
            return False
        return has_word and not self.is_drawn() and 2 * cells <= len(parts)

    def has_decimals(self, first: int = 0) -> bool:
        """Whether the fields from `first` on are numbers like `1.0`, and so no drawing even if digits are symbols."""
        fields = self.fields[first:]
        is_spelled_out = any(field[1:2] in (".", "e") for field in fields)
        needs_no_dot = len(fields) > 1 or any(self.symbols.get(digit) == ROAD for digit in "0123456789")
        return needs_no_dot and is_spelled_out and self.numbers(first) is not None

    def opens_map(self) -> bool:
        return len(self.fields) == 2 and self.fields[0] == "type" and self.fields[1].startswith(("octile", "tile"))

    def is_nested(self) -> bool:
        """Whether this opens JSON, or assigns it to a name, unlike a title such as "[Sample Input]"."""
        before, bracket, after = self.text.strip().partition("[")
        if bracket and before.rstrip().endswith(("=", "(")) and after.lstrip()[:1] in "\"'":
            return True
        opens_list = bool(bracket) and not before and not after[:1].isalpha()
        return opens_list or "[[" in self.text or before.startswith("{")

    def is_binary(self) -> bool:
        return any(char not in "\t\v\f\x1a\x1b" and char not in self.symbols for char in self.text if char < " ")

    def announces_answers(self) -> bool:
        """A judge's page, pasted whole, has the sample's answers below the sample."""
        return any(
            self.raw.lower().rstrip(" \t:#[]】\uff1a0123456789".encode(saved_as)).endswith(word.encode(saved_as))
            for word in ("output", "输出", "输出样例")
            for saved_as in ("utf-8", "gbk")
        )
