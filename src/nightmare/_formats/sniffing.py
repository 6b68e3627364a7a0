"""From the first lines of a text file to its Dialect. docs/formats.md states the rules."""

from nightmare._formats import JUDGE_FORMATS
from nightmare._formats.dialect import DIGITS, Dialect
from nightmare._formats.faults import LEGEND_HINT
from nightmare._formats.judges import detect_judge, has_size, judge_dialect
from nightmare._formats.lines import Line
from nightmare._formats.text import Text
from nightmare._rules import InputError


def sniff(text: Text, format: str) -> Dialect:
    """Move past titles and a count, to the first case."""
    if format in JUDGE_FORMATS and ord("0") <= text.stream.skip_gaps() <= ord("9"):
        return judge_dialect(text, format, by_line=False)  # with no wait for a line end, which scanf would not need
    first, title = _first_line(text)
    if format in JUDGE_FORMATS:
        return judge_dialect(text, format, by_line=False)
    if format == "movingai" or (format == "auto" and first.opens_map()):
        from nightmare._formats.movingai import sniff_map

        return sniff_map(text)
    may_detect = format == "auto" or (format == "ascii" and text.legend)
    if format == "json" or (may_detect and first.is_nested()):
        names_digits = any(map(str.isdigit, text.symbols))
        return Dialect(layout="lists", symbols=text.symbols if names_digits else DIGITS | text.symbols)
    if may_detect and (judge := detect_judge(text, first)):
        return judge_dialect(text, judge, by_line=True)
    from nightmare._formats.tables import sniff_table

    return sniff_table(text, title, format)


def _first_line(text: Text) -> tuple[Line, Line | None]:
    """Give the first line that is no title, and the last title before it."""
    title = None
    while (first := text.next_line()) is not None:
        if first.is_title() and not first.opens_map():
            text.skip(title := first, "title")
        elif text.legend and _is_number(text, first) and not has_size(text, skipped=1):
            text.skip(title := first, "count")
        elif first.is_binary():
            raise InputError("this is binary: not text, .npy or gzip")
        else:
            return first, title
    cause = f"has no grid in it{LEGEND_HINT}" if title or text.legend else "is empty, or has only blanks and comments"
    raise InputError(f"the file {cause}")


def _is_number(text: Text, first: Line) -> bool:
    """Whether this is a lone number that is no row: its digits are no symbols, or it is the width of the next line."""
    number = first.text.strip()
    if not number.isdecimal():
        return False
    if not first.is_drawn():
        return True
    widths = {len(part) for line in text.block(2) for part in (line.fields, line.text.strip())}
    return number in {str(width) for width in widths - {len(number)}}
