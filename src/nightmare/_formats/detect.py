"""Telling text formats apart from their first lines. docs/formats.md states the rules."""

from __future__ import annotations

from itertools import islice

from nightmare._formats.judge import FREE_LAYOUT_HINT
from nightmare._formats.lines import filled_lines, lines_ahead
from nightmare._rules import RESET, START, SYMBOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._formats.lines import Line
    from nightmare._formats.text import Text

_MOST_AMBIGUOUS_NUMBERS = 24  # sizes that are cell codes too allow 4x4, with a count, a size and `0 0`


def detect(text: Text, first: Line) -> str:
    """Give the format's name, or "sized" for luogu, zoj or cases, which the rows tell apart."""
    if first.is_nested():
        return "json"
    word = first.fields[0]
    if 2 * sum(char in SYMBOLS for char in word) > len(word) or word.startswith(("##", ".")):
        return "ascii"
    numbers = first.numbers() if len(first.fields) <= 2 else None
    if numbers is not None and len(first.fields[0]) < 20:
        lines = islice(filled_lines(text.scanner), 1, None)
        second = next(lines, None)
        for gap in ";\t,":  # a spreadsheet fills up a short line with empty cells
            if second is not None and first.text.count(gap) == second.text.count(gap) >= len(numbers):
                text.may_have_holes = True
                if len({line.text.partition(line.fields[0])[0].count(gap) for line in (first, second)}) > 1:
                    return "matrix"  # a header would begin in the same column as its rows
        if len(numbers) == 1:
            return _detect_counted(text, first, second) or "matrix"
        if judge := _detect_sized(text, first, numbers, second, lines):
            return judge
    _refuse_if_also_judge(text)
    text.layout_hint = FREE_LAYOUT_HINT if len(first.fields) == 2 else ""
    return "matrix"


def _detect_counted(text: Text, first: Line, second: Line | None) -> str | None:
    """A lone number is a count of cases, or a packed row."""
    number = first.fields[0]
    if second is not None:
        return "hdu" if len(second.fields) > 1 else None
    if number == "0" or number.strip("01234"):
        return "hdu"
    if number.startswith("0"):
        return None
    raise text.error(f"{number} may be a count with no cases, or a packed row; name --format hdu or --format matrix")


def _detect_sized(text: Text, first: Line, sides: list[int], second: Line | None, lines: Iterator[Line]) -> str | None:
    """Two numbers are the size of a case, or a row of a matrix with two columns."""
    if max(sides) > RESET:
        return "sized"
    if min(sides) <= 0:
        return "sized" if sides == [0, 0] and second is None else None
    size = " ".join(first.fields)
    if second is None:
        raise text.error(f"`{size}` may be a size with no rows, or a row; name --format luogu or --format matrix")
    if len(second.fields) != 2 or second.numbers() is None:
        return "sized"
    if 2 in sides:
        text.start_hint = f"; `{size}` was read as its size, so if that is a row, name --format matrix"
        return "sized"
    if not second.ended and max(sides) > 2:
        raise text.error(f"this may be a case of size `{size}` cut short, or two rows; name --format luogu or matrix")
    third = next(lines, None)
    return "sized" if third is not None and len(third.fields) in sides and len(third.fields) > 2 else None


def _refuse_if_also_judge(text: Text) -> None:
    """Refuse a matrix whose numbers, read with no regard to lines, are a whole case for a judge."""
    numbers: list[int] = []
    lines = lines_ahead(text.scanner)
    for line in lines:
        if line.is_blank:
            break
        if len(numbers) + len(line.fields) > _MOST_AMBIGUOUS_NUMBERS or (more := line.numbers()) is None:
            return
        numbers += more
    readings = {
        "luogu": numbers,
        "hdu": numbers[1:] * (numbers[0] == 1),
        "zoj": numbers[:-2] * (numbers[-2:] == [0, 0]),
    }
    for judge, case in readings.items():
        if len(case) > 2 and len(case) == 2 + case[0] * case[1] and case[2:].count(START) == 1:
            if any(line.fields for line in lines):  # more grids follow, as in no judge's file that opens so
                return
            raise text.error(f"this reads as {judge} and as a matrix; name --format {judge} or --format matrix")
