"""One method's CPU time on some grids, in Python or compiled.

Times are CPU times, which leave out whatever else had the core. Limits are by the wall clock, which a user waits for.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter, process_time
from typing import Literal

import numpy as np

import nightmare
from nightmare import reference
from nightmare._benchmark.alarm import TimeUp, time_limit
from nightmare._benchmark.workloads import Grid, Grids
from nightmare._rules import LimitError

SAMPLE_SECONDS = 0.5  # Python starts no new grid after this
REPEAT_SECONDS = 0.1  # a shorter run is repeated for this long, since a CPU clock may tick only every 16 ms
LEAST_CELLS = 1 << 20  # fewer are repeated for compiled code, or the call would be timed and not the search
LEAST_SLOWDOWN = 20  # on a long search, Python takes over so many times as long as its compiled twin

Outcome = Literal["finished", "time limit", "work budget", "given up"]


@dataclass(frozen=True)
class Run:
    """One side's attempt at the first `count` grids."""

    count: int
    seconds: float  # until it ended or was stopped
    answers: list[int]
    outcome: Outcome = "finished"
    copies: int = 1  # of each grid that were timed together; `seconds` is for one of each

    @property
    def seconds_per_grid(self) -> float | None:
        """A lower bound at the time limit. Nothing is learnt from how soon a run failed, or was given up."""
        if self.outcome in ("work budget", "given up"):
            return None
        return self.seconds / self.count


def scout(grids: Grids, timer: int | None, method: str, limit: float) -> Run:
    """Run compiled code for as long as Python's `limit` is worth. The twins do the same work, so this foretells it."""
    solve = partial(nightmare.solve, timer=timer, method=method)
    return _one_by_one(grids, solve, SAMPLE_SECONDS / LEAST_SLOWDOWN, limit / LEAST_SLOWDOWN)


def time_python(grids: Grids, timer: int | None, method: str, limit: float) -> Run:
    solve = partial(reference.solve, timer=timer, method=method)
    first = _one_by_one(grids, solve, SAMPLE_SECONDS, limit)
    if _is_final(first):
        return first
    taken = list(grids[: first.count])

    def solve_all() -> None:
        for grid in taken:
            solve(grid)

    return Run(first.count, _mean_seconds(solve_all), first.answers)


def time_compiled(grids: Grids, timer: int | None, method: str, limit: float) -> Run:
    first = all_at_once(grids, timer, method, limit)
    if _is_final(first):
        return first
    copies = LEAST_CELLS // sum(grid.size for grid in grids)
    if first.seconds:
        copies = min(copies, int(REPEAT_SECONDS / first.seconds))
    copies = max(1, copies)
    stacks = [grids] if copies == 1 else _copies_by_shape(grids, copies)

    def solve_all() -> None:
        for stack in stacks:
            nightmare.solve_many(stack, timer=timer, method=method, threads=1)

    return Run(first.count, _mean_seconds(solve_all) / copies, first.answers, copies=copies)


def all_at_once(grids: Grids, timer: int | None, method: str, limit: float) -> Run:
    solve_many = nightmare.solve_many  # loaded before the clock starts
    began = process_time()
    try:
        with time_limit(limit):
            began = process_time()  # setting the alarm is no part of the work
            answers = solve_many(grids, timer=timer, method=method, threads=1)
            seconds = process_time() - began
    except (TimeUp, LimitError) as stop:
        return Run(len(grids), process_time() - began, [], _outcome(stop))
    return Run(len(grids), seconds, answers.tolist())


def _one_by_one(grids: Grids, solve: Callable[[Grid], int], sample: float, limit: float) -> Run:
    """Start no new grid after `sample` seconds, and abandon the one in hand at the limit."""
    answers: list[int] = []
    began = process_time()
    try:
        with time_limit(limit):
            last_start = perf_counter() + min(sample, limit / 2)
            for grid in grids:
                answers.append(solve(grid))
                if perf_counter() > last_start:
                    break
    except (TimeUp, LimitError) as stop:
        return Run(min(len(answers) + 1, len(grids)), process_time() - began, answers, _outcome(stop))
    return Run(len(answers), process_time() - began, answers)


def _is_final(run: Run) -> bool:
    """Whether there is no use in repeating a run."""
    return run.outcome != "finished" or run.seconds > REPEAT_SECONDS


def _mean_seconds(work: Callable[[], None]) -> float:
    calls, spent, began = 0, 0.0, process_time()
    while spent <= REPEAT_SECONDS:
        batch = calls // 4 + 1  # the clock is read seldom, as that takes as long as a small search
        for _ in range(batch):
            work()
        calls, spent = calls + batch, process_time() - began
    return spent / calls


def _copies_by_shape(grids: Grids, copies: int) -> list[Grids]:
    by_shape = defaultdict(list)
    for grid in grids:
        by_shape[grid.shape].append(grid)
    return [np.tile(alike, (copies, 1, 1)) for alike in by_shape.values()]


def _outcome(stop: BaseException) -> Outcome:
    return "work budget" if isinstance(stop, LimitError) else "time limit"
