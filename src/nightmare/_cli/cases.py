"""The cases of a file named on the command line."""

from __future__ import annotations

import sys

from nightmare._cli.console import note
from nightmare._formats.reading import Reading
from nightmare._intake.batch import Batch
from nightmare._intake.cells import find_starts
from nightmare._rules import InputError, check_end, placed, shown, start_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from nightmare._formats.legend import Legend

    Point = tuple[int, int]


class Part:
    """A batch, and where in its file it came from."""

    def __init__(self, batch: Batch, name: str, before: int, reading: Reading) -> None:
        self.batch, self.name, self.before, self.reading = batch, name, before, reading
        self.array = reading.array


def file_name(path: str) -> str:
    """What messages call this file."""
    return "<stdin>" if path == "-" else path


def read_parts(path: str, format: str, legend: Legend | None, array: str | None, *, has_exit: bool) -> Iterator[Part]:
    """`has_exit` says that the command has an exit of its own, or needs none."""
    name, before = file_name(path), 0
    if path == "-" and sys.stdin is None:
        raise InputError(f"{name}: standard input is closed")
    with open(0 if path == "-" else path, "rb", buffering=0, closefd=path != "-") as file:
        reading = Reading(file, name, format, legend, array, note)
        for batch in reading:
            if not (has_exit or reading.marks_exits):
                raise InputError(f"{name}: there is no exit{reading.start_hint}")
            yield Part(batch, name, before, reading)
            before += batch.count


class Case:
    """One case, and the ends to use. Making one checks them; `exit` is None for the grid's own exits."""

    def __init__(
        self, part: Part, index: int, start: Point | None = None, exit: Point | None = None, ends: str | None = None
    ) -> None:
        self.reading, self.cells = part.reading, part.batch.grid(index)
        self.number = part.before + index + 1
        line = part.batch.line(index)
        within = "" if line is None else f"line {line}, "
        if part.array is not None:
            within = f"array {shown(part.array)}, "
        self.place = f"{part.name}: {within}case {self.number}"
        try:
            self.exit = exit and check_end("--exit", exit, self.cells)
            self.starts = [check_end("--start", start, self.cells)] if start else find_starts(self.cells)
            if len(self.starts) != 1 and ends is None:
                raise InputError(f"{start_error(self.starts)}{part.reading.start_hint}")
        except InputError as error:
            raise placed(error, self.place) from None

    @property
    def start(self) -> Point:
        return self.starts[0]


def read_cases(
    path: str, format: str, legend: Legend | None, array: str | None, start: Point | None, exit: Point | None
) -> Iterator[Case]:
    for part in read_parts(path, format, legend, array, has_exit=exit is not None):
        for index in range(part.batch.count):
            yield Case(part, index, start, exit)
