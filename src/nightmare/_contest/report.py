"""A finding, in words."""

import signal
import textwrap

import nightmare
from nightmare._contest.grids import Grid, area
from nightmare._contest.running import OUTPUT_LIMIT
from nightmare._contest.stressing import Finding
from nightmare._contest.symptoms import symptoms
from nightmare._contest.verdicts import Submission, Trial
from nightmare._rules import DEFAULT_TIMER, counted, printable

MAX_LINES = 24
MAX_WIDTH = 160


def describe(finding: Finding, submission: Submission) -> str:
    trial = finding.trial
    size = f"{counted(len(trial.cases), 'case')}, {counted(sum(map(area, trial.cases)), 'cell')}"
    if not finding.is_minimal:
        size += "; shrinking ran out of time, so a smaller one may fail too"
    sections = [
        [f"{trial.verdict}: {_cause(trial, submission.time_limit)}"],
        [f"input ({size}):", *submission.judge.input_text(trial.cases).splitlines()],
        ["expected:", *map(str, trial.expected)],
        ["actual:", *(_excerpt(trial.lines) or ["(nothing)"])],
    ]
    if errors := trial.outcome.errors.decode(errors="backslashreplace").rstrip().splitlines():
        sections.append(["standard error (its end):", *_excerpt(errors[-MAX_LINES:])])
    for number, grid in enumerate(trial.cases, 1):
        sections.append(_route(grid, f" for case {number}" if len(trial.cases) > 1 else ""))
    sections += (
        [f"likely mistake: {mistake.name}", *textwrap.wrap(mistake.advice, 100)] for mistake in finding.mistakes
    )
    if not finding.mistakes:
        sections += (textwrap.wrap(f"seen: {symptom}", 100, break_on_hyphens=False) for symptom in symptoms(trial))
    sections += (textwrap.wrap(f"hint: {hint}", 100, break_on_hyphens=False) for hint in finding.hints)
    return "\n\n".join(map("\n".join, sections)) + "\n"


def _cause(trial: Trial, time_limit: float) -> str:
    status = trial.outcome.status
    if trial.outcome.is_flooded:
        return f"the program printed more than {OUTPUT_LIMIT // 1024} KiB"
    if status is None:
        return f"the program was still running after {time_limit:g} s"
    if status < 0:
        names = {known.value: known.name for known in signal.Signals}
        return f"the program was ended by signal {names.get(-status, -status)}"
    if status > 0:
        return f"the program exited with status {status}"
    if len(trial.lines) != len(trial.expected):
        return f"the program printed {counted(len(trial.lines), 'line')} for {counted(len(trial.cases), 'case')}"
    return "the program gave a wrong answer"


def _excerpt(lines: list[str]) -> list[str]:
    """Few and short lines, with control characters shown and not obeyed."""
    excerpt = []
    for line in lines[:MAX_LINES]:
        excerpt.append(printable(line if len(line) <= MAX_WIDTH else line[:MAX_WIDTH] + "..."))
    if len(lines) > MAX_LINES:
        excerpt.append("...")
    return excerpt


def _route(grid: Grid, which: str) -> list[str]:
    route = nightmare.route(grid)
    if route is None:
        if (needed := nightmare.min_timer(grid)) is None:
            return [f"no route{which}: walls cut the exit off"]
        return [f"no route{which}: the exit needs a timer of {needed}, and the timer is {DEFAULT_TIMER}"]
    assert route.timer_left is not None
    stops = [f"({row},{col}):{timer}" for (row, col), timer in zip(route.cells, route.timer_left, strict=True)]
    return [f"route{which}, as (row,col):timer:", *textwrap.wrap(" ".join(stops), 100)]
