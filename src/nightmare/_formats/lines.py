"""One line of text, and its parts."""

from __future__ import annotations

from nightmare._formats.symbols import Symbols, whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from nightmare._formats.stream import _Place

GAPS = " \t\v\f,;"
MOST_WORDS, MOST_LABELS = 32, 7  # that are looked at


class Line:
    """`text` is the line less its comment and quotes, and `words` are the first of its parts between any gaps."""

    follows_blank = False  # known only among `Text.filled_lines`

    def __init__(self, raw: str, swapped: str, number: int, end: _Place) -> None:
        self.raw, self.number, self.end = raw, number, end
        text, comment, _ = swapped.rstrip("\x1a").partition("//")  # DOS ends a file with that byte
        self.bare = text.strip(GAPS)  # with its quotes
        self.quotes = text.count('"') + text.count("'") if '"' in text or "'" in text else 0
        if self.bare.startswith(("```", "~~~")) and (self.bare[3:].isalnum() or len(self.bare) == 3):
            text = ""  # the fence of a Markdown code block
        elif self.quotes:
            text = _unquoted(text.replace("'", '"'))
        self.text = text.rstrip() if comment else text
        self.words = text.replace(",", " ").replace(";", " ").split(None, MOST_WORDS)[:MOST_WORDS]
        self.is_comment = bool(comment) and not self.words
        self.is_spaces = not self.words and self.text.endswith(" ") and not self.text.strip()

    def gap(self) -> str:
        """What parts the cells."""
        body = self.text.strip(GAPS)
        if ";" in body:
            return ";"
        if "," in body:
            parts = body.split(None, 2)[:2]
            if len(parts) < 2 or not all("," in part.strip(",") and whole(part) is not None for part in parts):
                return ","  # and no decimal comma, as in `2,0 1,0`
        return "\t" if "\t" in body else " "

    def fields(self, gap: str = "") -> list[str]:
        """All of the parts between gaps. Empty columns at either side are left out."""
        body, gap = self.text.strip(GAPS), gap or self.gap().strip()
        return [field.strip() for field in body.split(gap)] if gap.strip(" ") else body.split()

    def lead(self, gaps: str = ",;") -> int:
        """How many empty columns come first."""
        margin = self.text[: len(self.text) - len(self.text.lstrip(GAPS))]
        return sum(map(margin.count, gaps)) if margin else 0

    def widths(self, symbols: Symbols) -> set[int]:
        """The numbers of cells that this may hold. There are more if its spaces may be floor."""
        cells = len(symbols.run(self.words[0])) if len(self.words) == 1 else len(self.fields())
        if symbols.has_decimals or self.gap() != " ":
            return {cells}
        return {cells, len(self.text.strip()), len(self.text)}

    def numbers(self) -> list[int]:
        """The parts as whole numbers, if they are few and all are."""
        values = [whole(field) for field in self.fields()] if len(self.words) < MOST_WORDS else []
        return [] if None in values else values  # type: ignore[return-value]

    def opens_map(self) -> bool:
        return len(self.words) == 2 and self.words[0] == "type" and self.words[1].startswith(("octile", "tile"))

    def opens_list(self) -> bool:
        """Whether this opens JSON, or assigns it to a name, unlike a title such as "[Sample Input]"."""
        before, bracket, after = self.bare.partition("[")
        if bracket and before.rstrip().endswith(("=", "(")) and after.lstrip()[:1] in "\"'[":
            return True
        has_cells = not after[:1].isalpha() or after.startswith(("np.", "array(", "tensor("))
        return (bool(bracket) and not before and has_cells) or "[[" in self.bare or before[:1] == "{"


def counts_up(labels: list[str]) -> bool:
    """From 0 or from 1."""
    numbers = [str(number) for number in range(min(len(labels), MOST_LABELS) + 1)]
    return labels[:MOST_LABELS] in (numbers[:-1], numbers[1:])


def _unquoted(text: str) -> str:
    """A whole row in quotes loses them. Quotes round a cell become spaces, and a comma in it a decimal point."""
    parts = text.split('"')
    if len(parts) == 3 and not (parts[0] + parts[2]).strip() and ("," not in parts[1] or whole(parts[1]) is None):
        return parts[1]
    parts[1::2] = [part.replace(",", ".").replace(";", ".") for part in parts[1::2]]
    return " ".join(parts)
