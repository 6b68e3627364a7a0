"""The search for an input that breaks a program."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, takewhile

import nightmare
from nightmare._contest.aimed_grids import aimed_grids, long_routes
from nightmare._contest.diagnosis import hints, likely_mistakes
from nightmare._contest.grids import Cases, area, drawn
from nightmare._contest.judges import Judge
from nightmare._contest.mistakes import LEFTOVER_STATE, STEP_BOUND, WITNESSES, Mistake
from nightmare._contest.random_inputs import random_inputs
from nightmare._contest.shrinking import SHRINK_SECONDS, shrink
from nightmare._contest.verdicts import Submission, Trial

SMALL = 24  # cells
CLEARLY_SLOW = 3  # times the limit; a case that only just times out may pass when it is run again
PADDED_INPUTS = ((drawn("SE"),), (drawn("S..#E/##.#./##R.."),))


@dataclass(frozen=True)
class Finding:
    trial: Trial
    is_minimal: bool
    mistakes: tuple[Mistake, ...] = ()
    hints: tuple[str, ...] = ()


def stress_inputs(judge: Judge, seed: int, random_count: int) -> Iterator[Cases]:
    """Aimed inputs, smallest first so that a failure needs little shrinking, and then random ones."""
    grids = tuple(sorted(dict.fromkeys((*WITNESSES, *aimed_grids(judge).values(), *long_routes(judge))), key=area))
    yield from ((grid,) for grid in grids if area(grid) <= SMALL)
    if judge.has_many_cases:
        yield LEFTOVER_STATE.witnesses
    yield from ((grid,) for grid in grids if area(grid) > SMALL)
    if judge.has_many_cases:
        yield from (grids, grids[::-1])
    yield from (cases for _, cases in zip(range(random_count), random_inputs(judge, seed), strict=False))


def investigate(submission: Submission, failure: Trial, later_inputs: Iterator[Cases]) -> Finding:
    """Shrink a failure, keeping its verdict, and look for its cause."""
    if failure.verdict == "TLE":
        submission = replace(submission, time_limit=CLEARLY_SLOW * submission.time_limit)
        deadline = time.monotonic() + SHRINK_SECONDS
        inputs = chain([failure.cases], takewhile(lambda _: time.monotonic() < deadline, later_inputs))
        if not (slow := next((trial for trial in map(submission.attempt, inputs) if trial.verdict == "TLE"), None)):
            hint = f"no input took {CLEARLY_SLOW} times the limit, so this one was not shrunk"
            return Finding(failure, True, hints=(f"{hint}, and may pass on another run",))
        failure = slow
    # Only a step bound needs a big grid to fail on. Most changes to such a grid leave no route, and a bound cannot
    # be wrong about that, so those runs are saved.
    needs_route = len(failure.cases) == 1 and likely_mistakes(submission, failure) == (STEP_BOUND,)

    def fails(cases: Cases) -> bool:
        if needs_route and nightmare.solve(cases[0]) < 0:
            return False
        return submission.attempt(cases).verdict == failure.verdict

    cases, is_minimal = shrink(failure.cases, fails, substitutes=(*WITNESSES, *LEFTOVER_STATE.witnesses))
    trial = submission.attempt(cases)
    if submission.judge.is_padded:
        where = "at the end of a row" if submission.judge.pads_rows else "between numbers"
        hint = f"the program fails on an extra space {where}, which this judge's inputs may have"
        return Finding(trial, is_minimal, hints=(f'{hint}; in Python, use split() and not split(" ")',))
    return Finding(trial, is_minimal, likely_mistakes(submission, trial), hints(submission, trial))
