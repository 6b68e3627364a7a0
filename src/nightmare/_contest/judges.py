"""The judges: their limits, and the text that they give and expect."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from nightmare._contest.grids import Cases, Grid, places, shape
from nightmare._rules import RESET


@dataclass(frozen=True)
class Judge:
    name: str
    title: str
    max_side: int
    max_resets: int | None = None
    has_count: bool = False  # the first line is the number of cases
    has_end_mark: bool = False  # the last line is `0 0`
    is_width_first: bool = False
    pads_rows: bool = False  # its own data ends some rows with a space
    pads_gaps: bool = False  # it allows more than one space between numbers
    takes_python: bool = True
    is_padded: bool = False  # `input_text` has all the spaces that those two allow

    @property
    def has_many_cases(self) -> bool:
        return self.has_count or self.has_end_mark

    def padded(self) -> "Judge":
        return replace(self, is_padded=True)

    def allows(self, grid: Grid) -> bool:
        return max(shape(grid)) <= self.max_side and len(places(grid, RESET)) <= (self.max_resets or self.max_side**2)

    def input_text(self, cases: Cases) -> str:
        lines = [str(len(cases))] if self.has_count else []
        gap = "  " if self.is_padded and self.pads_gaps else " "
        end = " " if self.is_padded and self.pads_rows else ""
        for grid in cases:
            rows, cols = shape(grid)
            lines.append(f"{cols} {rows}" if self.is_width_first else f"{rows} {cols}")
            lines += (gap.join(map(str, row)) + end for row in grid)
        if self.has_end_mark:
            lines.append("0 0")
        return "\n".join(lines) + "\n"


JUDGES = {
    judge.name: judge
    for judge in (
        Judge("hdu", 'HDU 1072 "Nightmare"', 8, has_count=True, pads_rows=True, takes_python=False),
        Judge("luogu", "Luogu P2802", 9, pads_rows=True),
        Judge("zoj", 'ZOJ "Walking Ant"', 8, max_resets=5, has_end_mark=True, is_width_first=True, pads_gaps=True),
    )
}


def output_text(answers: Iterable[int]) -> str:
    return "".join(f"{answer}\n" for answer in answers)
