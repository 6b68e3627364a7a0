"""The formats in which each case begins with its size: hdu, luogu, zoj and cases."""

from itertools import dropwhile, islice

from nightmare._formats.dialect import DIGITS, Dialect
from nightmare._formats.lines import Line
from nightmare._formats.stream import LONGEST_PEEK
from nightmare._formats.text import Text
from nightmare._rules import RESET, START

FREE_LAYOUT_HINT = "; to ignore line breaks, as scanf does, name the judge with --format hdu, luogu or zoj"
_MOST_AMBIGUOUS_NUMBERS = 24  # sizes that are cell codes too allow 4x4, with a count, a size and `0 0`


def judge_dialect(text: Text, format: str, by_line: bool) -> Dialect:
    """Move past any count. `format` may also be "sized": luogu, zoj or cases, whichever the file turns out to be."""
    count = text.read_count() if format == "hdu" else {"luogu": 1}.get(format)
    if text.legend:
        numeric = any(row.has_decimals() for row in islice(text.block(2), 1, None))
    else:
        numeric = not _has_symbols(text)
    is_open = format == "sized" or text.legend  # to either order
    text.layout_hint = text.start_hint + FREE_LAYOUT_HINT if by_line and not text.legend else ""
    return Dialect(
        layout="sized",
        symbols=DIGITS if numeric and not text.legend else text.symbols,
        numeric=numeric,
        by_line=by_line,
        width_first=None if is_open else format == "zoj",
        count=count,
        may_close=is_open or format == "zoj",
    )


def _has_symbols(text: Text) -> bool:
    """Whether the first cell, after its size, is a symbol. This waits for no more input than it must."""
    head = b""
    while len(more := text.stream.peek_bytes(len(head) + 1)) > len(head):
        head = more
        lines = (Line(raw, text.symbols) for raw in head.rstrip(b"/.").splitlines())  # which may begin `//` or `.5`
        sized = dropwhile(lambda line: not any(map(str.isdigit, line.text)) or line.is_title(), lines)
        fields = (field for line in sized for field in line.fields)
        if cell := next(islice(fields, 2, None), None):
            return cell[0] in text.symbols and not cell.removeprefix(".")[:1].isdigit()
    return len(head) == LONGEST_PEEK or head.endswith(b".")


def has_size(text: Text, skipped: int) -> bool:
    """With a legend: whether a size comes after so many lines. If it is symbols too, the row below must bear it out."""
    lines = islice((line for line in text.filled_lines() if not line.is_title()), skipped, None)
    line = next(lines, None)
    if line is None or len(line.fields) != 2 or not all(field.isdecimal() and len(field) < 20 for field in line.fields):
        return False
    if not text.symbols.keys() >= set("".join(line.fields)):
        return True
    below, sides = next(lines, line), set(map(int, line.fields))
    if 0 in sides or "  " in line.text.strip() or not sides & {len(below.fields), len(below.text.strip())} - {1}:
        return False
    is_row = not skipped and (len(below.text) == len(line.text) or len(below.fields) == 2)
    if is_row:
        text.note(f"read `{line.text.strip()}` as a row; if it is a size, remove it")
    return not is_row


def detect_judge(text: Text, first: Line) -> str | None:
    """Give "hdu" or "sized", or None if the first line is a row of cells."""
    if text.legend:
        if first.text.strip().isdecimal() and has_size(text, skipped=1):
            return "hdu"
        return "sized" if has_size(text, skipped=0) else None
    numbers = first.numbers() if len(first.fields) <= 2 and len(first.fields[0]) < 20 else None
    if numbers and not first.is_drawn():
        second, is_padded = next(islice(text.filled_lines(), 1, None), None), False
        for gap in ";\t,":  # a spreadsheet fills up a short line with empty cells
            if second is not None and first.text.count(gap) == second.text.count(gap) >= len(numbers):
                is_padded = True
                if len({line.text.partition(line.fields[0])[0].count(gap) for line in (first, second)}) > 1:
                    return None  # a header would begin in the same column as its rows
        is_header = _is_count(text, first, second) if len(numbers) == 1 else _is_size(text, numbers, second)
        if is_header:
            text.may_have_holes = is_padded
            return "hdu" if len(numbers) == 1 else "sized"
        text.layout_hint = FREE_LAYOUT_HINT if len(numbers) == 2 else ""
    _refuse_if_also_judge(text)
    return None


def _is_count(text: Text, first: Line, second: Line | None) -> bool:
    """A lone number is a count of cases, or a packed row."""
    number = first.fields[0]
    if second is not None:
        return len(second.fields) > 1
    if number.startswith("0") or number.strip("01234"):
        return number == "0" or bool(number.strip("01234"))
    raise text.error(f"{number} may be a count with no cases, or a packed row; name --format hdu or --format matrix")


def _is_size(text: Text, sides: list[int], second: Line | None) -> bool:
    """Two numbers are the size of a case, or a row of a matrix with two columns."""
    if max(sides) > RESET or min(sides) <= 0:
        return max(sides) > RESET or (sides == [0, 0] and second is None)
    size = f"`{sides[0]} {sides[1]}`"
    if second is None:
        raise text.error(f"{size} may be a size with no rows, or a row; name --format luogu or --format matrix")
    if len(second.fields) != 2 or second.numbers() is None:
        return True
    if 2 in sides:
        text.start_hint = f"; {size} was read as its size, so if that is a row, name --format matrix"
        return True
    if not second.ended and max(sides) > 2:
        raise text.error(f"this may be a case of size {size} cut short, or two rows; name --format luogu or matrix")
    third = next(islice(text.filled_lines(), 2, None), None)
    return third is not None and len(third.fields) in sides and len(third.fields) > 2 and not third.is_title()


def _refuse_if_also_judge(text: Text) -> None:
    """Refuse a matrix whose numbers, read with no regard to lines, are a whole case for a judge."""
    numbers: list[int] = []
    for line in text.block(_MOST_AMBIGUOUS_NUMBERS + 1):
        if len(numbers) + len(line.fields) > _MOST_AMBIGUOUS_NUMBERS or (more := line.numbers()) is None:
            return
        numbers += more
    for judge, before, after in [("luogu", [], []), ("hdu", [1], []), ("zoj", [], [0, 0])]:
        case = numbers[len(before) : len(numbers) - len(after)]
        is_case = len(case) > 2 and len(case) == 2 + case[0] * case[1] and case[2:].count(START) == 1
        if is_case and numbers == before + case + after:
            rest = next((other for other in text.lines() if other.fields and other.number > line.number), None)
            if rest is None:
                raise text.error(f"this reads as {judge} and as a matrix; name --format {judge} or --format matrix")
            if rest.is_fence:
                text.note(f"read this as a matrix; if it is a case for {judge}, name --format {judge}")
