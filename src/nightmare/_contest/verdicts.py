"""Judging one run of a program."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import nightmare
from nightmare._contest.grids import Cases, Grid
from nightmare._contest.judges import Judge
from nightmare._contest.running import Outcome, run_program


@dataclass(frozen=True)
class Trial:
    cases: Cases
    expected: list[int]
    outcome: Outcome

    @property
    def lines(self) -> list[str]:
        """The output, less the spaces at line ends and the blank lines at the end, which judges ignore."""
        return [line.rstrip().decode(errors="backslashreplace") for line in self.outcome.output.rstrip().splitlines()]

    @property
    def verdict(self) -> Literal["AC", "WA", "RE", "TLE"]:
        if self.outcome.is_flooded:
            return "WA"
        if self.outcome.status is None:
            return "TLE"
        if self.outcome.status != 0:
            return "RE"
        return "AC" if self.lines == [str(answer) for answer in self.expected] else "WA"


@dataclass
class Submission:
    """A program before a judge. Each input has one outcome, so a report never contradicts itself."""

    command: Sequence[str]
    judge: Judge
    time_limit: float
    _outcomes: dict[str, Outcome] = field(default_factory=dict, init=False)

    def passes(self, *cases: Grid) -> bool:
        return self.attempt(cases).verdict == "AC"

    def attempt_fairly(self, cases: Cases) -> Trial:
        """A run that times out gets a second chance, since a busy machine can stall a right program."""
        if self.attempt(cases).verdict == "TLE":
            del self._outcomes[self.judge.input_text(cases)]
        return self.attempt(cases)

    def attempt(self, cases: Cases) -> Trial:
        text = self.judge.input_text(cases)
        if text not in self._outcomes:
            self._outcomes[text] = run_program(self.command, text, self.time_limit)
        return Trial(cases, [nightmare.solve(grid) for grid in cases], self._outcomes[text])
