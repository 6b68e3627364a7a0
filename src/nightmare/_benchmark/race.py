"""Pure Python against compiled code, on the same grids and one thread, within a fixed time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from time import perf_counter

from nightmare._benchmark.timing import LEAST_SLOWDOWN, Run, all_at_once, scout, time_compiled, time_python
from nightmare._benchmark.workloads import Grids, Workload
from nightmare._rules import METHODS

TOTAL_SECONDS = 13.0
LONG_SECONDS = 60.0  # for sizes that were asked for
LEAST_LIMIT = 0.4  # seconds that a run may take, however late it starts
USUAL_SHARE = 1 / 4  # of the remaining time that a run may take
BASELINE_SHARE = 2 / 3  # for Python's best-timer, which is nearly always auto's rival
SETUP_SECONDS = 20e-9  # ample, for each cell, for Python's other methods to begin their search

BASELINE = "best-timer"
OTHER_METHODS = tuple(method for method in METHODS if method not in (BASELINE, "auto"))


@dataclass(frozen=True)
class Row:
    method: str
    python_method: str  # the same, except that auto has no twin
    python: Run
    compiled: Run

    @property
    def ratio(self) -> float | None:
        """Python's time over the compiled time; a lower bound if Python reached its time limit."""
        python, compiled = self.python.seconds_per_grid, self.compiled.seconds_per_grid
        if python is None or not compiled or self.compiled.outcome != "finished":
            return None
        return python / compiled


@dataclass(frozen=True)
class Result:
    workload: Workload
    rows: list[Row]  # auto is the last
    solvable_share: float | None
    compared: int  # grids that at least two different searches answered
    disagreement: str | None


def race(workloads: list[Workload], timer: int | None, *, is_long: bool) -> Iterator[Result]:
    """Each may take its share of the time that is left."""
    deadline = perf_counter() + (LONG_SECONDS if is_long else TOTAL_SECONDS)
    for at, workload in enumerate(workloads):
        yield _race_on(workload, timer, perf_counter() + (deadline - perf_counter()) / (len(workloads) - at))


def _race_on(workload: Workload, timer: int | None, deadline: float) -> Result:
    def limit(share: float = USUAL_SHARE) -> float:
        return max(LEAST_LIMIT, share * (deadline - perf_counter()))

    grids = workload.grids
    whole = all_at_once(grids, timer, "auto", limit())
    baseline = _row(grids, timer, BASELINE, limit(BASELINE_SHARE))
    classic = [baseline, *(_row(grids, timer, method, limit()) for method in OTHER_METHODS)]
    finished = (row for row in classic if row.python.outcome == "finished")
    rival = min(finished, key=lambda row: row.python.seconds / row.python.count, default=baseline)
    auto = Row("auto", rival.method, rival.python, time_compiled(grids[: rival.python.count], timer, "auto", limit()))

    # The auto row only repeats a part of `whole`, and agreeing with itself would prove nothing.
    answers = {"compiled auto": whole.answers or auto.compiled.answers}
    for row in classic:
        answers |= {f"compiled {row.method}": row.compiled.answers, f"Python {row.method}": row.python.answers}
    if 0 < len(baseline.compiled.answers) < len(grids):  # so that the grids which were not timed are checked too
        answers[f"compiled {BASELINE} in bulk"] = all_at_once(grids, timer, BASELINE, limit()).answers
    share = sum(answer >= 0 for answer in whole.answers) / len(grids) if whole.answers else None
    return Result(workload, [*classic, auto], share, sorted(map(len, answers.values()))[-2], _disagreement(answers))


def _row(grids: Grids, timer: int | None, method: str, limit: float) -> Row:
    """Python takes the grids that it has time for, and compiled code the same ones."""
    ahead = scout(grids, timer, method, limit)
    if ahead.outcome == "work budget":  # which the twins share
        return Row(method, method, Run(ahead.count, 0.0, [], "work budget"), ahead)
    if ahead.outcome == "finished" or method == BASELINE:  # whose time limit at least gives auto a lower bound
        python = time_python(grids[: ahead.count], timer, method, limit)
    else:  # Python still gets a brief try, since it can win on a large grid that is hardly searched
        setting_up = SETUP_SECONDS * sum(grid.size for grid in grids[: ahead.count])
        python = time_python(grids[: ahead.count], timer, method, min(limit, setting_up + limit / LEAST_SLOWDOWN))
        if len(python.answers) < ahead.count:
            python = replace(python, count=ahead.count, outcome="given up")
    if python.outcome == "given up":
        return Row(method, method, python, ahead)
    return Row(method, method, python, time_compiled(grids[: python.count], timer, method, limit))


def _disagreement(answers: dict[str, list[int]]) -> str | None:
    """Each list answers the first so many grids; compare them all with the longest."""
    longest = max(answers, key=lambda name: len(answers[name]))
    for name, theirs in answers.items():
        for number, (expected, given) in enumerate(zip(answers[longest], theirs, strict=False), 1):
            if given != expected:
                return f"grid {number}: {longest} gives {expected}, but {name} gives {given}"
    return None
