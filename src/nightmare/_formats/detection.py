"""Which reader a text file needs. docs/formats.md states the rules."""

from __future__ import annotations

from itertools import islice, takewhile

from nightmare._formats import JUDGE_FORMATS
from nightmare._formats.lines import Line, counts_up
from nightmare._formats.sized import SizedCases
from nightmare._formats.symbols import DIGITS, FOREIGN, LEGEND_HINT, Symbols
from nightmare._formats.text import Text
from nightmare._formats.titles import is_binary, is_title
from nightmare._rules import RESET, START, InputError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._intake.batch import Batch

MOST_AMBIGUOUS_NUMBERS = 24  # sizes that are cell codes too allow 4x4, with a count, a size and `0 0`


def read_text(text: Text, format: str) -> Iterator[Batch]:
    is_named = format in JUDGE_FORMATS
    if is_named and not text.legend:
        from nightmare._formats.words import BLANKS, Words

        if not text.stream.skip(BLANKS).isdigit():  # scanf would not wait for the end of the line
            _first_line(text)
        return SizedCases(text, format, Words(text), is_named).read()
    first = None if text.opens_with_bracket() else _first_line(text)
    if format == "auto" or (format == "ascii" and text.legend):  # a legend names the symbols, and not the layout
        format = _detect(text, first) if first else "lists"
    if format in (*JUDGE_FORMATS, "sized"):
        return SizedCases(text, format, None, is_named).read()
    if format == "movingai":
        from nightmare._formats.movingai import read_map

        return read_map(text)
    if format in ("json", "rows", "lists"):
        from nightmare._formats.lists import Lists

        return Lists(text, format).read()
    from nightmare._formats.blocks import read_blocks

    return read_blocks(text, format)


def _detect(text: Text, first: Line) -> str:
    """Give "hdu" or "movingai", or the family that the file belongs to: "sized", "lists" or "blocks"."""
    if first.opens_list():
        return "lists"
    if first.opens_map():
        return "movingai"
    numbers = first.numbers()
    if len(numbers) == 1 and _is_count(text, first):
        return "hdu"
    if len(numbers) == 2 and _is_size(text, first):
        return "sized"
    if len(numbers) > 2:
        _refuse_long_size(text, first)
    if numbers and not text.legend:
        _refuse_if_also_judge(text, first)
    return "blocks"


def _first_line(text: Text) -> Line:
    first = text.next_line()
    if first is None and (text.title or text.legend):
        raise InputError(f"the file has no grid in it; {LEGEND_HINT}")
    if first is None:
        raise InputError("the file is empty, or has only blanks and comments")
    if is_binary(first, text.drawn):
        raise InputError("this is binary: not text, .npy or gzip")
    if first.bare[0] in "[{" or "|" in first.bare:
        _refuse_look_alikes(text, first)
    return first


def _refuse_look_alikes(text: Text, first: Line) -> None:
    opening = first.bare
    if opening == "[" or "|" in opening:
        opening += "".join(line.bare for line in islice(text.filled_lines(first), 1))
    opening = opening.replace(" ", "").replace(":", "")
    if opening.startswith(("{", "[{")):
        raise InputError('this looks like a JSON object; save a list of rows, as to_json(orient="values") does')
    if opening.startswith("[,1]"):
        raise InputError("this looks like a matrix that R has printed; save it with write.csv")
    if "-|-" in opening and not text.legend:
        raise InputError("this looks like a Markdown table; save it as CSV, or name a drawing's walls with --legend")


def _is_count(text: Text, first: Line) -> bool:
    """A lone number is a count if a size comes next. Otherwise it is a packed row, or stands above a drawing."""
    number, second = first.words[0], next(text.filled_lines(first), None)
    while second is not None and is_title(second, text.drawn):
        second = next(text.filled_lines(second), None)
    if text.legend:
        return second is not None and len(second.numbers()) == 2 and _is_size(text, second)
    if second is not None:
        is_numbers = len(second.fields()) > 1 and text.symbols_of(second.words[:1]) is DIGITS
        return is_numbers and _line_up(first, second)
    if number.startswith("0") or number.strip("01234"):
        return number == "0" or bool(number.strip("01234"))
    cause = f"{number} may be a count with no cases, or a packed row; name --format hdu or --format matrix"
    raise text.error(first.number, cause)


def _is_size(text: Text, header: Line) -> bool:
    """Two numbers are a size if they cannot be a row, or if what follows bears it out."""
    sides, first = header.numbers(), next(text.filled_lines(header), None)
    symbols = text.drawn if text.legend else DIGITS
    if first is not None and not _line_up(header, first):
        return False
    is_drawn = text.legend and set("".join(header.words)) <= symbols.codes.keys()
    if not is_drawn and any(symbols[str(side)] == FOREIGN for side in sides):
        return True
    if 0 in sides or (text.legend and (first is None or sides == [1, 1])):
        return sides == [0, 0] and first is None and not text.legend
    if first is None:
        cause = f"{shown(header.bare)} may be a size with no rows, or a row; name --format cases or matrix"
        raise text.error(header.number, cause)
    if text.title is not None and len(first.words) == 2 and text.title.gap() == header.gap() != " ":
        return False  # the title labels two columns
    if is_title(first, text.drawn):
        return False
    return text.symbols_of(first.words) is not symbols or _fits_better_as_size(text, header, symbols)


def _fits_better_as_size(text: Text, header: Line, symbols: Symbols) -> bool:
    """Try two numbers both ways: as a size, and as a row. A matrix fits unless it is ragged or has a second start."""
    sides, lines = header.numbers(), takewhile(lambda line: not is_title(line, text.drawn), text.filled_lines(header))
    seen = [header, next(lines)]
    cols = next((side for side in reversed(sides) if side in seen[1].widths(symbols)), 0)
    if not cols:
        return not text.legend and _starts([*seen, *islice(text.rest_of_block(seen[1]), 1)], symbols) is None
    rows = min(sides[0] * sides[1] // cols, RESET)
    seen += islice(lines, rows - 1)
    starts = _starts(seen, symbols)
    if starts is None or max(starts) > 1 or 0 in starts[:-1]:
        return True
    if len(seen) <= rows or any(cols not in line.widths(symbols) for line in seen[1:]):
        return False
    more = list(islice(lines, 2))
    if more and not more[0].follows_blank and [line.numbers() for line in more] != [[0, 0]]:
        starts = _starts([*seen, more[0]], symbols)
        return starts is None or max(starts) > 1
    if len(starts) > 1 and not starts[-1]:  # blank lines within a case, rather than grids with no start
        return True
    raise text.error(header.number, f"{shown(header.bare)} may be a size or a row; name --format cases, zoj or matrix")


def _line_up(header: Line, row: Line) -> bool:
    """In a spreadsheet a header begins in the same column as its rows. If not, it is a row with an empty cell."""
    gap = row.gap()
    return gap == " " or gap not in header.text or header.lead(gap) == row.lead(gap)


def _starts(lines: list[Line], symbols: Symbols) -> list[int] | None:
    """How many starts each grid has, if the lines are grids with no sizes. None if they are ragged."""
    starts, width = [0], len(lines[0].fields())
    for line in lines:
        if line.follows_blank and line is not lines[0]:
            starts, width = [*starts, 0], len(line.fields())
        if len(line.fields()) != width:
            return None
        starts[-1] += sum(symbols[field] == START for field in line.fields())
    return starts


def _refuse_long_size(text: Text, first: Line) -> None:
    """Some puzzles put a battery or a fuel tank after the size."""
    numbers, below = first.numbers(), next(text.rest_of_block(first), None)
    if below is None or len(numbers) > 4 or counts_up(first.words):
        return
    symbols = text.symbols_of(below.words)
    if below.widths(symbols) & set(numbers[:2]) and any(symbols[word] == FOREIGN for word in first.fields()):
        cause = f"{shown(first.bare)} is no row, and a size is two numbers; if one is the timer, move it to --timer"
        raise text.error(first.number, cause)


def _refuse_if_also_judge(text: Text, first: Line) -> None:
    """Refuse a matrix whose numbers, read across lines as scanf does, are a whole case for a judge."""
    numbers: list[int] = []
    for line in (first, *islice(text.rest_of_block(first), MOST_AMBIGUOUS_NUMBERS)):
        is_table = line.gap() in ",;" or (line.gap() == "\t" and line is not first)
        if is_table or not line.numbers():
            return
        numbers += line.numbers()
    for judge, before, after in [("luogu", [], []), ("hdu", [1], []), ("zoj", [], [0, 0])]:
        case = numbers[len(before) : len(numbers) - len(after)]
        is_case = 2 < len(case) == 2 + case[0] * case[1] and max(case) <= RESET and case[2:].count(START) == 1
        if is_case and numbers == before + case + after and not any(text.filled_lines(line)):
            cause = f"this reads as {judge} and as a matrix; name --format {judge} or --format matrix"
            raise text.error(first.number, cause)
