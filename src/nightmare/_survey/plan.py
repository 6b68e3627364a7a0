"""Cutting what is left of a study into tasks, each when it is about to be run."""

from collections.abc import Callable, Iterator

from nightmare._survey.ledger import Ledger
from nightmare._survey.pace import Pace
from nightmare._survey.tasks import Task

TASKS_PER_THREAD = 8  # at least, of the work that is left, so that threads finish together
SHORTEST_SHARE = 32  # the shortest task is the longest over this


def cut_tasks(ledger: Ledger, pace: Pace, *, longest: float, threads: Callable[[], int]) -> Iterator[Task]:
    """Tasks of up to `longest` seconds, or of one grid if that is more.

    Each point first gets a short one, so that all have been timed before most of the work is cut up.
    """
    study, shortest = ledger.study, longest / SHORTEST_SHARE

    def cut(point: int, first: int, last: int, seconds: float) -> Task:
        last = min(last, first + pace.grids_in(point, seconds))
        return Task(point, study.points[point], study.question, study.timers, first, last)

    rests, begun = [], set()
    for point, first, last in ledger.gaps():
        if point not in begun:
            begun.add(point)
            task = cut(point, first, last, shortest)
            yield task
            first = task.last
        rests.append((point, first, last))
    for point, first, last in rests:
        while first < last:
            fair_share = pace.seconds_left / (TASKS_PER_THREAD * threads())
            task = cut(point, first, last, min(longest, max(shortest, fair_share)))
            yield task
            first = task.last
