"""The cases of a file named on the command line, with --start and --exit applied."""

from __future__ import annotations

from nightmare._batch import Batch, find_cells
from nightmare._cli.console import note
from nightmare._formats.reading import Reading
from nightmare._rules import EXIT, ROAD, START, InputError, check_end, placed, start_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    import numpy as np
    from numpy.typing import NDArray

    Point = tuple[int, int]


class Part:
    """A batch, and where in its file it came from."""

    def __init__(self, batch: Batch, name: str, before: int, start_hint: str) -> None:
        self.batch, self.name, self.before, self.start_hint = batch, name, before, start_hint

    def place(self, index: int) -> str:
        line = self.batch.line(index)
        return f"{self.name}: {'' if line is None else f'line {line}, '}case {self.before + index + 1}"


def read_parts(path: str, format: str) -> Iterator[Part]:
    name, before = "<stdin>" if path == "-" else path, 0
    with open(0 if path == "-" else path, "rb", buffering=0, closefd=path != "-") as file:
        reading = Reading(file, name, format, note)
        for batch in reading:
            yield Part(batch, name, before, reading.start_hint)
            before += batch.count


class Case:
    def __init__(self, part: Part, index: int, start: Point | None = None, exit: Point | None = None) -> None:
        self._part, self._index, self._start, self._exit = part, index, start, exit
        self.number = part.before + index + 1
        self.place = part.place(index)

    @property
    def start(self) -> Point:
        return self._ends(self._part.batch.grid(self._index))[0]

    @property
    def is_trivial(self) -> bool:
        """Whether the start is itself an exit, which a grid cannot show."""
        if not (self._start or self._exit):
            return False
        cells = self._part.batch.grid(self._index)
        start, exit = self._ends(cells)
        return start == exit if exit else cells[start] == EXIT

    def cells(self) -> memoryview:
        """The grid in two dimensions, with exactly one start."""
        cells = self._part.batch.grid(self._index)
        start, exit = self._ends(cells)
        if not (self._start or self._exit):
            return cells
        replaced = bytes([START, EXIT] if exit else [START])
        moved = bytearray(cells).translate(bytes.maketrans(replaced, bytes([ROAD] * len(replaced))))
        cells = memoryview(moved).cast("B", cells.shape or ())
        if exit:
            cells[exit] = EXIT
        cells[start] = START
        return cells

    def grid(self) -> NDArray[np.uint8]:
        import numpy as np

        return np.asarray(self.cells())

    def _ends(self, cells: memoryview) -> tuple[Point, Point | None]:
        try:
            exit = self._exit and check_end("--exit", self._exit, cells)
            if self._start:
                return check_end("--start", self._start, cells), exit
            starts = find_cells(cells, START, 5)
            if len(starts) != 1:
                raise InputError(f"{start_error(starts)}{self._part.start_hint}")
        except InputError as error:
            raise placed(error, self.place) from None
        return starts[0], exit


def read_cases(path: str, format: str, start: Point | None = None, exit: Point | None = None) -> Iterator[Case]:
    for part in read_parts(path, format):
        for index in range(part.batch.count):
            yield Case(part, index, start, exit)
