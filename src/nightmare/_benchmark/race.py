"""Pure Python against compiled code, on the same grids and one thread, within a fixed time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Literal

import numpy as np

import nightmare
from nightmare import reference
from nightmare._benchmark.alarm import TimeUp, time_limit
from nightmare._benchmark.workloads import Grids, Workload
from nightmare._rules import METHODS, LimitError

TOTAL_SECONDS = 13.0  # if every run took all the time that it is allowed
REPEAT_SECONDS = 0.1  # a shorter run is repeated for this long, and the best time kept
LEAST_CELLS = 1 << 20  # fewer are repeated for compiled code, or the call would be timed and not the search

CLASSIC_METHODS = tuple(method for method in METHODS if method != "auto")
RUNS_PER_WORKLOAD = 2 * len(CLASSIC_METHODS) + 2

Outcome = Literal["finished", "time limit", "work budget"]


@dataclass(frozen=True)
class Run:
    """One side's attempt at the first `count` grids. If it was stopped, `seconds` is a lower bound."""

    count: int
    seconds: float
    answers: list[int]
    outcome: Outcome = "finished"
    copies: int = 1  # of each grid that were timed together; `seconds` is for one of each


@dataclass(frozen=True)
class Row:
    method: str
    python: Run
    compiled: Run

    @property
    def ratio(self) -> float | None:
        """Python's time over the compiled time; a lower bound if Python reached its time limit."""
        if self.compiled.outcome != "finished" or self.python.outcome == "work budget":
            return None
        return self.python.seconds / self.compiled.seconds


@dataclass(frozen=True)
class Result:
    workload: Workload
    rows: list[Row]
    solvable_share: float | None
    compared: int  # grids that at least two different searches answered
    disagreement: str | None


def race(workloads: list[Workload], timer: int | None) -> Iterator[Result]:
    """Time each method on each workload. Python takes the grids it has time for, and compiled code the same ones."""
    allowances = _allowances(RUNS_PER_WORKLOAD * len(workloads))
    for workload in workloads:
        grids = workload.grids
        whole = _run_compiled(grids, timer, "auto", next(allowances))
        rows = []
        for method in CLASSIC_METHODS:
            python = _run_python(grids, timer, method, next(allowances))
            rows.append(Row(method, python, _run_compiled(grids[: python.count], timer, method, next(allowances))))
        pruned = rows[CLASSIC_METHODS.index("best-timer")].python
        rows.append(Row("auto", pruned, _run_compiled(grids[: pruned.count], timer, "auto", next(allowances))))

        # The auto row only repeats a part of `whole`, and agreeing with itself would prove nothing.
        answers = {"compiled auto": whole.answers or rows[-1].compiled.answers}
        for row in rows[:-1]:
            answers |= {f"compiled {row.method}": row.compiled.answers, f"Python {row.method}": row.python.answers}
        share = sum(answer >= 0 for answer in whole.answers) / len(grids) if whole.answers else None
        yield Result(workload, rows, share, sorted(map(len, answers.values()))[-2], _disagreement(answers))


def _allowances(runs: int) -> Iterator[float]:
    """An equal share of the time that is left, so that what one run saves goes to the later ones."""
    deadline = perf_counter() + TOTAL_SECONDS
    for runs_left in range(runs, 0, -1):
        yield max((deadline - perf_counter()) / runs_left, TOTAL_SECONDS / runs / 2)


def _run_python(grids: Grids, timer: int | None, method: str, allowance: float) -> Run:
    """Start no new grid after half the allowance, and abandon the one in hand at the end of it."""
    answers: list[int] = []
    began = perf_counter()
    try:
        with time_limit(allowance):
            for grid in grids:
                answers.append(reference.solve(grid, timer=timer, method=method))
                if perf_counter() - began > allowance / 2:
                    break
            seconds = perf_counter() - began
    except (TimeUp, LimitError) as stop:
        return Run(min(len(answers) + 1, len(grids)), perf_counter() - began, answers, _outcome(stop))

    while (again := perf_counter()) + seconds - began < REPEAT_SECONDS:
        for grid in grids[: len(answers)]:
            reference.solve(grid, timer=timer, method=method)
        seconds = min(seconds, perf_counter() - again)
    return Run(len(answers), seconds, answers)


def _run_compiled(grids: Grids, timer: int | None, method: str, allowance: float) -> Run:
    solve_many = nightmare.solve_many  # loaded before the clock starts
    began = perf_counter()
    try:
        with time_limit(allowance):
            first = perf_counter()
            answers = solve_many(grids, timer=timer, method=method, threads=1)
            seconds = perf_counter() - first
    except (TimeUp, LimitError) as stop:
        return Run(len(grids), perf_counter() - began, [], _outcome(stop))

    copies = max(1, min(LEAST_CELLS // sum(grid.size for grid in grids), int(REPEAT_SECONDS / seconds)))
    stacks, timed = [grids] if copies == 1 else _copies_by_shape(grids, copies), copies == 1
    while not timed or perf_counter() + copies * seconds - began < REPEAT_SECONDS:
        again, timed = perf_counter(), True
        for stack in stacks:
            solve_many(stack, timer=timer, method=method, threads=1)
        seconds = min(seconds, (perf_counter() - again) / copies)
    return Run(len(grids), seconds, answers.tolist(), copies=copies)


def _copies_by_shape(grids: Grids, copies: int) -> list[Grids]:
    by_shape = defaultdict(list)
    for grid in grids:
        by_shape[grid.shape].append(grid)
    return [np.tile(alike, (copies, 1, 1)) for alike in by_shape.values()]


def _outcome(stop: BaseException) -> Outcome:
    return "work budget" if isinstance(stop, LimitError) else "time limit"


def _disagreement(answers: dict[str, list[int]]) -> str | None:
    """Each list answers the first so many grids; compare them all with the longest."""
    longest = max(answers, key=lambda name: len(answers[name]))
    for name, theirs in answers.items():
        for number, (expected, given) in enumerate(zip(answers[longest], theirs, strict=False), 1):
            if given != expected:
                return f"grid {number}: {longest} gives {expected}, but {name} gives {given}"
    return None
