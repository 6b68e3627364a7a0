"""How a text file is written. Sniffing decides this once, and the scanner obeys it."""

from nightmare._rules import SYMBOLS

USUAL = {symbol: code for code, symbol in enumerate(SYMBOLS)}
DIGITS = {str(code): code for code in range(len(SYMBOLS))}


class Dialect:
    """Frozen. It is no dataclass because importing those would slow the command's start."""

    layout = "blocks"  # parted by blank lines; or "sized" cases, or nested "lists"
    symbols = DIGITS  # the cell that each stands for
    numeric = True  # a number in any spelling stands for its digit
    separators = b",;"
    heading: bytes | None = None  # a line of column labels, which may stand above each block
    label_end = b""  # what follows the label that begins each row, if one does
    by_line = True  # otherwise any whitespace parts the cells, as with scanf
    width_first: bool | None = False  # in a size; None for whichever the first oblong case fits
    count: int | None = None  # of cases
    may_close = False  # with `0 0`
    size: tuple[int, int] | None = None  # of the only case, if it has been read already
    rim = False  # its last row and column are not cells
    rule = ""  # what the cells are, for messages, if they are not the usual ones

    def __init__(self, **facts: object) -> None:
        vars(self).update(facts)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a dialect cannot be changed")
