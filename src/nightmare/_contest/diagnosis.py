"""Naming the likely mistake: the only one that accounts for the program's answer on every probe, right or wrong."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, combinations, islice, product
from typing import Any

import numpy as np

import nightmare
from nightmare._contest import mistakes as known
from nightmare._contest.aimed_grids import aimed_grids, far_edges, long_routes
from nightmare._contest.faulty_search import Faults, faulty_answer
from nightmare._contest.grids import Cases, Grid, area, drawn, painted, places, shape, squared, turned
from nightmare._contest.judges import JUDGES, Judge
from nightmare._contest.mistakes import Mistake
from nightmare._contest.random_inputs import random_inputs
from nightmare._contest.verdicts import Submission, Trial
from nightmare._rules import EXIT, ROAD, START

RINGS = ("S.R/.#./R.R/E##", "S.RE/.#.#/R.R#")  # a depth-first search goes the long way round one of them
EASY = tuple(map(drawn, ("SE", "S#./#E.", "E/./S")))
RANDOM_PROBES = 40
SMALL_SIDE = 7  # less than any judge's limit
MOST_TIMEOUTS = 4  # probes that may show nothing, because the program is too slow for them
UNSTARTED = re.compile(rb"SyntaxError|IndentationError|: can't open file '.*': \[Errno ")  # as Python words them

Fits = Callable[[Grid, int], bool]  # whether the program may be said to give this answer on this grid


@cache
def probes_for(judge: Judge) -> Cases:
    """Smallest first, so that a wrong theory is dropped after a few quick runs."""
    random = islice(chain.from_iterable(random_inputs(replace(judge, max_side=SMALL_SIDE), 0)), RANDOM_PROBES)
    aimed = (*map(drawn, RINGS), *aimed_grids(judge).values(), *long_routes(judge))
    return tuple(sorted(dict.fromkeys((*EASY, *aimed, *random)), key=area))


def likely_mistakes(submission: Submission, failure: Trial) -> tuple[Mistake, ...]:
    """The mistakes that together explain a failure; none if nothing known does."""
    if failure.verdict == "TLE" or failure.outcome.is_flooded:
        return ()
    if len(failure.cases) > 1:
        has_every_answer = failure.verdict == "WA" and len(failure.lines) == len(failure.cases)
        return (known.LEFTOVER_STATE,) if has_every_answer and all(map(submission.passes, failure.cases)) else ()

    judge = submission.judge
    probes = (*failure.cases, *probes_for(judge))
    mistakes = explain(probes, _fits(submission))
    if mistakes == (known.STEP_BOUND,):
        mistakes = explain((*probes, *_either_side_of_bound(submission)), _fits(submission))
    if mistakes:
        return mistakes
    # A program that misreads the header shows the rest of itself once the header is turned round.
    turned_round = replace(judge, is_width_first=not judge.is_width_first)
    mistakes = explain(probes, _fits(replace(submission, judge=turned_round)))
    if mistakes is not None:
        return (known.SWAPPED, *(mistake for mistake in mistakes if mistake not in (known.SWAPPED, known.STEP_BOUND)))
    return tuple(islice(_shown_by_cure(submission, probes), 1))


def _shown_by_cure(submission: Submission, probes: Cases) -> Iterator[Mistake]:
    """These may crash a program or make it read junk, which no model predicts. Each has a sign, and a way round it."""

    def passes_all(grids: Iterable[Grid]) -> bool:
        return all(map(submission.passes, filter(submission.judge.allows, grids)))

    def wraps(grid: Grid) -> bool:
        return submission.attempt((grid,)).lines == ["1"] and submission.attempt((turned(grid),)).lines != ["1"]

    if not any(map(submission.passes, known.SWAPPED.witnesses)) and passes_all(map(squared, probes)):
        yield known.SWAPPED
    thick = [squared(grid) for grid in known.WRAPS.witnesses]  # in which no index gets as far as -2
    padded = (squared(grid, max(shape(grid)) + 1) for grid in probes)
    if any(map(wraps, (*known.WRAPS.witnesses, *thick))) and passes_all(padded):
        yield known.WRAPS
    small = (grid for grid in probes if max(shape(grid)) <= SMALL_SIDE)
    # A step off the edge may end in a signal too, so that counts only where nothing comes near the edge.
    far = (submission.attempt((grid,)) for grid in far_edges(submission.judge).values())
    is_lost = any(trial.verdict != "AC" and (trial.outcome.status or 0) >= 0 for trial in far)
    if (is_lost or not submission.passes(squared(EASY[0], submission.judge.max_side))) and passes_all(small):
        yield known.SMALL_ARRAYS


def _fits(submission: Submission) -> Fits:
    timed_out: set[Grid] = set()

    def fits(grid: Grid, answer: int) -> bool:
        if len(timed_out) > MOST_TIMEOUTS:
            return False
        trial = submission.attempt((grid,))
        if trial.verdict == "TLE":
            timed_out.add(grid)
        return trial.verdict == "TLE" or (trial.outcome.status == 0 and trial.lines == [str(answer)])

    return fits


def _either_side_of_bound(submission: Submission) -> Iterator[Grid]:
    """Routes that just pass and just fail. A cap on work, unlike a step bound, falls at another length in each grid."""
    for grid, origin in product(long_routes(submission.judge)[-2:], (START, EXIT)):
        bare = painted(grid, dict.fromkeys(places(grid, START, EXIT), ROAD) | {places(grid, origin)[0]: START})
        steps = nightmare.distances(bare)
        cells = {steps[place]: place for place in np.ndindex(steps.shape) if steps[place] > 0}
        ladder = [painted(bare, {cells[length]: EXIT}) for length in sorted(cells)]
        first_failure = bisect(ladder, False, key=lambda rung: not submission.passes(rung))
        yield from ladder[max(0, first_failure - 1) : first_failure + 1]


def explain(probes: Cases, fits: Fits) -> tuple[Mistake, ...] | None:
    """The fewest mistakes that fit: () if the answers are right, and None if nothing known fits, or two things do."""
    ordered = list(probes)

    def holds(variants: tuple[dict[str, Any], ...]) -> bool:
        fields = dict(chain.from_iterable(variant.items() for variant in variants))
        faults = Faults(**fields)
        if len(fields) < sum(map(len, variants)):  # the mistakes contradict each other
            return False
        for at, grid in enumerate(ordered):
            answer = faulty_answer(grid, faults)
            if answer is not None and not fits(grid, answer):
                ordered.insert(0, ordered.pop(at))  # what refutes one theory tends to refute the next
                return False
        return True

    for theories in ([()], combinations(known.ONE_CASE_MISTAKES, 1), known.PAIRS):
        found = [theory for theory in theories if any(map(holds, product(*(part.variants for part in theory))))]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def hints(submission: Submission, failure: Trial) -> tuple[str, ...]:
    """For a program that fails even the easiest inputs."""
    outcome = failure.outcome
    is_endless = failure.verdict == "TLE" or outcome.is_flooded
    if (is_endless and outcome.has_read) or all(map(submission.passes, EASY)):
        return ()
    for name, judge in JUDGES.items():
        other = replace(submission, judge=judge)
        if all(map(other.passes, EASY)) and (not judge.has_many_cases or other.passes(*EASY)):
            return (f"the program passes as `{name}` on easy inputs; for that format, use --judge {name}",)
    if UNSTARTED.search(outcome.errors) or (outcome.has_read and (failure.lines or outcome.status)):
        return ()
    sign = "printed nothing" if outcome.has_read else "read nothing from standard input"
    return (f"the program {sign}; if it opens files unless ONLINE_JUDGE is defined, compile with -DONLINE_JUDGE",)
