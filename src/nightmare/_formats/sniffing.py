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
        if not _is_printed_row(text, first):
            names_digits = any(map(str.isdigit, text.symbols))
            return Dialect(layout="lists", symbols=text.symbols if names_digits else DIGITS | text.symbols)
    elif may_detect and (judge := detect_judge(text, first)):
        return judge_dialect(text, judge, by_line=True)
    from nightmare._formats.tables import sniff_table

    return sniff_table(text, title, format)


def _first_line(text: Text) -> tuple[Line, Line | None]:
    """Give the first line that is no title, and the last title before it."""
    title = None
    while (first := text.next_line()) is not None:
        is_count = text.legend and first.text.strip().isdecimal() and not first.is_drawn()
        if first.is_title() and not first.opens_map():
            text.skip(title := first, "title")
        elif is_count and not has_size(text, skipped=1):
            text.skip(title := first, "count")
        elif first.is_binary():
            raise InputError("this is binary: not text, .npy or gzip")
        else:
            return first, title
    cause = f"has no grid in it{LEGEND_HINT}" if title or text.legend else "is empty, or has only blanks and comments"
    raise InputError(f"the file {cause}")


def _is_printed_row(text: Text, first: Line) -> bool:
    """Whether this is the first of several lists of cells, one to a line."""
    cells = first.text.strip(" \t,").removeprefix("[").removesuffix("]").replace(",", " ").split()
    is_quoted = all(len(cell) == 3 and cell[0] == cell[2] in "\"'" for cell in cells)
    if not first.text.strip(" \t,").endswith("]") or not cells or not (is_quoted or cells[0][0].isdigit()):
        return False
    if len(block := list(text.block(2))) < 2 or (is_quoted and not block[1].is_nested()):
        return False
    if '"' in first.text:
        text.note("read each list as a row; for a grid on each line, put each symbol in a list of its own")
    return True
