"""Lines of words, which cannot be cells."""

from nightmare._formats.lines import Line
from nightmare._formats.symbols import DRAWN, FOREIGN, Symbols

LONGEST_WORD = 200  # that is looked at
MISSING = ("na", "nan", "none", "null")  # as R, NumPy, Python and SQL write an empty cell
STATED_TIMER = r"(?i)(?<![a-z])(timer?|fuel|battery|charge|energy|health|hp)[\s:=,;]+(is )?(\d++(?![:.]\d)|none)"


def is_title(line: Line, symbols: Symbols) -> bool:
    """Whether this is a remark after `# `, or has a word and is not mostly cells."""
    words = line.words
    if is_remark(line):
        rest = "".join(words).strip("#")[:LONGEST_WORD]
        return bool(rest) and 2 * sum(char in symbols.codes for char in rest) <= len(rest)
    if not any(map(_is_word, words)) or line.opens_list() or is_binary(line, symbols):
        return False
    if len(words) == 1:
        return _share_of_cells(words[0], symbols) < 0.5
    are_cells = [word[0].isdigit() or word.lower() in MISSING or _share_of_cells(word, symbols) > 0.5 for word in words]
    return 2 * sum(are_cells) + are_cells[0] <= len(words)  # `Case 2` is a title, but `2 ll` is a mistyped row


def resembles(title: Line, row: Line, symbols: Symbols) -> bool:
    """Whether words above a row may be another row, with unknown symbols."""
    words = title.words
    is_drawn = len(row.words) == 1 or not (symbols.has_decimals or row.gap() != " " or "." in row.bare)
    if is_remark(title) or row.opens_list() or (":" in title.bare and title.bare[0] not in "#."):
        return False
    if len(words) == 2 and title.gap() == " " and words[0].istitle() and words[1].lstrip("#").isdigit():
        return False  # as in `Case 1`
    has_walls = any(word[0] in symbols.codes and not word.isalnum() for word in words)
    if is_drawn and len(title.bare) == len(row.bare) and (len(words) == 1 or has_walls):
        return True
    are_no_names = len(set(words)) < len(words) or any(symbols[word] != FOREIGN for word in words)
    return len(words) == len(row.words) > 1 and title.gap() == row.gap() and are_no_names


def states_timer(title: Line) -> bool:
    import re

    return re.search(STATED_TIMER, title.text[:LONGEST_WORD]) is not None


def ends_grid(line: Line, row: Line, symbols: Symbols) -> bool:
    """Whether a line below a grid is blank or a title. One that is as wide as a `row` is more likely a mistyped row."""
    if not line.words:
        return True
    if symbols.is_numeric:
        is_as_wide = len(line.words) == len(row.words) and not is_remark(line)
    else:
        is_as_wide = len(line.bare) == len(row.bare) or len(line.words) == len(row.words) > 1
    has_walls = len(line.words) == 1 and "#" in line.bare
    if (is_as_wide or has_walls) and not line.bare.endswith(":"):
        return False
    return "\ufffd" not in line.text and is_title(line, DRAWN if symbols.is_numeric else symbols)


def is_remark(line: Line) -> bool:
    return len(line.words) > 1 and not line.words[0].strip("#") and line.bare.lstrip("#")[:1] == " "


def is_binary(line: Line, symbols: Symbols) -> bool:
    head = line.text[:LONGEST_WORD]
    return not head.isprintable() and any(char < " " and char not in (*"\t\v\f\x1b", *symbols.codes) for char in head)


def announces_answers(line: Line) -> bool:
    """A judge's page, pasted whole, has the sample's answers below the sample."""
    return line.raw.lower().rstrip(" \t:#[]】0123456789").endswith(("output", "输出", "输出样例"))


def _is_word(word: str) -> bool:
    """Two different letters together, or an ideograph, or bytes of some other encoding."""
    if word.isdigit():
        return False
    for char, after in zip(word[:LONGEST_WORD], word[1:LONGEST_WORD] + " ", strict=True):
        if (char.isalpha() and after.isalpha() and char != after) or char == after == "\ufffd":
            return True
        if "\u3040" <= char <= "\ud7af":
            return True
    return False


def _share_of_cells(word: str, symbols: Symbols) -> float:
    """Among other letters, small ones do not count, or `Exercise` would be a row."""
    spelled = word[:LONGEST_WORD].encode()
    others = spelled.translate(symbols.table, b"0123456789").count(FOREIGN)
    if others and word.rstrip(".:=0123456789").isalpha():
        others += len(spelled) - len(spelled.translate(None, b"ser"))
    return 1 - others / len(spelled)
