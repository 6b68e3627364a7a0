"""Naming the likely mistake: one that predicts the program's answer on every probe, right and wrong alike."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from nightmare._contest.faulty_search import Faults, faulty_answer
from nightmare._contest.grids import Cases, Grid, drawn, squared
from nightmare._contest.judges import Judge
from nightmare._contest.mistakes import LEFTOVER_STATE, ONE_CASE_MISTAKES, STEP_BOUND, SWAPPED, WITNESSES, Mistake
from nightmare._contest.verdicts import Submission, Trial

# The witnesses tell the mistakes apart, with help from two rings: a depth-first search goes the long way round one
# of them. The rest are easy, so that a program that is simply broken matches nothing.
RINGS = ("SRR/R#R/RRR/E##", "SRRE/R#R#/RRR#")
PROBES = (*WITNESSES, *map(drawn, (*RINGS, "SE", "E#/.S", "S#/#E")))


def likely_mistakes(submission: Submission, failure: Trial) -> tuple[Mistake, ...]:
    """The mistakes that together explain a failure; none if nothing known does."""
    if failure.verdict == "TLE" or failure.outcome.is_flooded:
        return ()
    if len(failure.cases) > 1:
        has_every_answer = failure.verdict == "WA" and len(failure.lines) == len(failure.cases)
        passes_alone = all(submission.attempt((grid,)).verdict == "AC" for grid in failure.cases)
        return (LEFTOVER_STATE,) if has_every_answer and passes_alone else ()

    probes = (*failure.cases, *PROBES)
    judge = submission.judge
    if mistakes := explain(_answers(submission, probes, judge)):
        return mistakes
    # A program that misreads the header shows the rest of itself once the header is turned round.
    mistakes = explain(_answers(submission, probes, replace(judge, is_width_first=not judge.is_width_first)))
    if mistakes is not None:
        return (SWAPPED, *(mistake for mistake in mistakes if mistake is not SWAPPED))
    return (SWAPPED,) if _needs_squares(submission, probes) else ()


def _needs_squares(submission: Submission, probes: Cases) -> bool:
    """Swapped bounds may crash a program or make it read junk, which no model predicts; but never on a square."""
    return all(submission.attempt((grid,)).verdict != "AC" for grid in SWAPPED.witnesses) and all(
        submission.attempt((squared(grid),)).verdict == "AC" for grid in probes
    )


def _answers(submission: Submission, probes: Cases, written_for: Judge) -> dict[Grid, str] | None:
    """The line printed for each probe, or None if any run gives something else."""
    answers = {}
    for grid in probes:
        trial = submission.attempt((grid,), written_for=written_for)
        if trial.outcome.status != 0 or len(trial.lines) != 1:
            return None
        answers[grid] = trial.lines[0]
    return answers


def explain(answers: dict[Grid, str] | None) -> tuple[Mistake, ...] | None:
    """The fewest mistakes that give these answers: () if they are right, and None if nothing known fits."""
    if answers is not None:
        for mistakes, faults in _theories():
            if all(str(faulty_answer(grid, faults)) == answer for grid, answer in answers.items()):
                return mistakes
    return None


def _theories() -> Iterator[tuple[tuple[Mistake, ...], Faults]]:
    yield (), Faults()
    for mistake in ONE_CASE_MISTAKES:
        for variant in mistake.variants:
            yield (mistake,), Faults(**variant)
    # A step bound is left out of pairs: with a free choice of number, it could be fitted to too much.
    for first, second in combinations([mistake for mistake in ONE_CASE_MISTAKES if mistake is not STEP_BOUND], 2):
        for one, other in product(first.variants, second.variants):
            if one.keys().isdisjoint(other):
                yield (first, second), Faults(**one, **other)
