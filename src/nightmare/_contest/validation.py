"""A strict check of an input file. It shares no code with the forgiving readers or with the test generators."""

import re
from itertools import count
from typing import BinaryIO

from nightmare._contest.judges import Judge
from nightmare._rules import CELL_RULE, RESET, counted, shown

MAX_LINE = 4096  # far more than any real line, so that memory stays bounded
NUMBER = re.compile(rb"0|[1-9][0-9]*")
ENDS = {2: "start", 3: "exit"}


class InvalidFileError(Exception):
    """The file breaks a judge's format or limits."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def validate(file: BinaryIO, judge: Judge) -> int:
    """Give the number of cases, or raise InvalidFileError for the first bad line."""
    lines = _Lines(file, judge)
    total = None if judge.has_end_mark else 1
    if judge.has_count:
        (total,) = lines.numbers(1, "the number of cases")
        if total == 0:
            raise lines.error("the number of cases must be at least 1")

    header = "`width height`" if judge.is_width_first else "`rows cols`"
    for case in count(1):
        sides = lines.numbers(2, f"{header} for case {case}" + (", or the final `0 0`" if judge.has_end_mark else ""))
        if judge.has_end_mark and sides == [0, 0]:
            if case == 1:
                raise lines.error("`0 0` ends the input before any case")
            lines.expect_end("the final `0 0`")
            return case - 1
        if not all(1 <= side <= judge.max_side for side in sides):
            raise lines.error(f"{judge.name} allows sides from 1 to {judge.max_side}, not {sides[0]} {sides[1]}")
        rows, cols = reversed(sides) if judge.is_width_first else sides
        _check_grid(lines, judge, case, rows, cols)
        if case == total:
            break
    lines.expect_end(f"case {case}, the last")
    return case


def _check_grid(lines: "_Lines", judge: Judge, case: int, rows: int, cols: int) -> None:
    header_line, resets = lines.number, 0
    end_lines: dict[int, int] = {}
    for _ in range(rows):
        for cell in lines.numbers(cols, f"a row of case {case}", may_pad=judge.pads_rows):
            if cell > RESET:
                raise lines.error(f"{shown(cell)} is not a cell; {CELL_RULE}")
            resets += cell == RESET
            if judge.max_resets and resets > judge.max_resets:
                raise lines.error(f"case {case} has too much food: {judge.name} allows {judge.max_resets} cells 4")
            if cell in end_lines:
                raise lines.error(f"case {case} has a second {ENDS[cell]}; the first is on line {end_lines[cell]}")
            if cell in ENDS:
                end_lines[cell] = lines.number
    for cell, name in ENDS.items():
        if cell not in end_lines:
            raise InvalidFileError(header_line, f"case {case} has no {name} (a cell {cell})")


class _Lines:
    """Reads lines of numbers with spaces between them, and counts the lines."""

    def __init__(self, file: BinaryIO, judge: Judge) -> None:
        self._file, self._gap = file, re.compile(b" +" if judge.pads_gaps else b" ")
        self.number = 0

    def error(self, cause: str) -> InvalidFileError:
        return InvalidFileError(self.number, cause)

    def numbers(self, size: int, what: str, *, may_pad: bool = False) -> list[int]:
        line = self._file.readline(MAX_LINE)
        self.number += 1
        if not line.strip():
            raise self.error(f"expected {what}, but {'the line is blank' if line else 'the file ends'}")
        if line.startswith(b"\xef\xbb\xbf"):
            raise self.error("a byte-order mark is not allowed")
        if b"\r" in line:
            raise self.error("a carriage return is not allowed; lines end with LF alone")
        if len(line) == MAX_LINE:
            raise self.error(f"expected {what}, but the line is far too long")
        words = self._gap.split(line.removesuffix(b"\n").removesuffix(b" " if may_pad else b""))
        for word in words:
            if not word:
                raise self.error("a stray space, where a number should be")
            if not NUMBER.fullmatch(word):
                text = shown(word.decode(errors="replace"))
                raise self.error(f"{text} is not a whole number in plain digits, with no sign or leading zero")
        if len(words) != size:
            raise self.error(f"expected {what}: {counted(size, 'number')}, not {len(words)}")
        if not line.endswith(b"\n"):
            raise self.error("the line does not end with a newline")
        return [int(word) for word in words]

    def expect_end(self, last: str) -> None:
        if self._file.read(1):
            raise InvalidFileError(self.number + 1, f"the file should end after {last}")
