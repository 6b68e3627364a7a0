"""Which grids of a study are finished, what they came to, and which are left."""

from typing import NamedTuple

from nightmare._survey.study import Study
from nightmare._survey.tally import Tally
from nightmare._survey.tasks import Task

Span = tuple[int, int]  # grids from the first number up to, but without, the second


class Entry(NamedTuple):
    """One point's finished grids, as sorted spans that do not touch, and their tally for each timer."""

    spans: list[Span]
    tallies: list[Tally]


class Ledger:
    """Spans join up as tasks finish, so the size of this depends on the tasks under way and not on the count."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.entries = [Entry([], [Tally()] * len(study.timers)) for _ in study.points]

    def add(self, task: Task, tallies: list[Tally]) -> None:
        before = self.entries[task.point]
        spans: list[Span] = []
        for first, last in sorted([*before.spans, (task.first, task.last)]):
            spans.append((spans.pop()[0] if spans and spans[-1][1] == first else first, last))
        # One assignment, so that Ctrl-C cannot come between the spans and their tallies.
        self.entries[task.point] = Entry(spans, list(map(Tally.plus, before.tallies, tallies)))

    def gaps(self) -> list[tuple[int, int, int]]:
        """The unfinished grids, as (point, first, last)."""
        gaps = []
        for point, entry in enumerate(self.entries):
            edges = [0, *(edge for span in entry.spans for edge in span), self.study.count]
            gaps += [(point, first, last) for first, last in zip(edges[::2], edges[1::2], strict=True) if first < last]
        return gaps

    def work_in_all(self) -> int:
        return sum(self.study.work(point, self.study.count) for point in range(len(self.entries)))

    def work_left(self) -> int:
        return sum(self.study.work(point, last - first) for point, first, last in self.gaps())

    def work_done(self) -> int:
        return self.work_in_all() - self.work_left()
