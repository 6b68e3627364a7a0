"""What can be seen in a failing program's output, for when no known mistake accounts for it."""

import re
from collections.abc import Iterator

import nightmare
from nightmare._contest.grids import Grid, painted, places
from nightmare._contest.verdicts import Trial
from nightmare._rules import DEFAULT_TIMER, ROAD, WALL, counted

PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,19}")
ANY_NUMBER = re.compile(r"-?[0-9]+")
MOST_CASES = 3


def symptoms(trial: Trial) -> list[str]:
    """Sentences that are each true of this run, whatever its cause."""
    lines, right = trial.lines, [str(answer) for answer in trial.expected]
    if trial.outcome.is_flooded or not lines:
        return []
    if trial.verdict != "WA":
        ending = "did not end" if trial.verdict == "TLE" else "did not end with status 0"
        return [f"every answer is right, but the program {ending}"] if lines == right else []
    if " ".join(lines).split() == right:
        return ["every answer is right, but each must have a line to itself, with no blank line or space before it"]
    if len(lines) == len(right):
        return list(_wrong_cases(trial))[:MOST_CASES]
    if lines == right[: len(lines)]:
        return [f"the answers are right as far as they go, but they stop before case {len(lines) + 1}"]
    if right in (lines[: len(right)], lines[-len(right) :]):
        return ["the right answers are there, but other lines are printed too"]
    return []


def _wrong_cases(trial: Trial) -> Iterator[str]:
    for number, (grid, line, right) in enumerate(zip(trial.cases, trial.lines, trial.expected, strict=True), 1):
        if line != str(right):
            which = f"in case {number}, " if len(trial.cases) > 1 else ""
            yield which + _wrong_line(grid, line, right)


def _wrong_line(grid: Grid, line: str, right: int) -> str:
    if not PLAIN_NUMBER.fullmatch(line):
        if str(right) in ANY_NUMBER.findall(line):
            return f"the line holds the right answer, {right}, but must hold nothing else"
        return "the line is not a whole number in plain digits"
    given = int(line)
    if given == -1:
        return f"the answer -1 says that there is no route, but there is one of {counted(right, 'step')}"
    if given < 0:
        return f"the answer {given} is no number of steps; only -1 stands for no route"
    if right < 0:
        seen = f"the answer {given} is given where there is no route"
    elif given > right:
        seen = f"the answer {given} is longer than the shortest route, by {counted(given - right, 'step')}"
    else:
        seen = f"the answer {given} is shorter than any route, by {counted(right - given, 'step')}"
    if rule := _rule_that_gives(grid, given):
        return f"{seen}; it would be right {rule}"
    if right >= 0 and (given - right) % 2:  # every step changes the colour of a chessboard's square
        return f"{seen}; every route between these ends has an {'odd' if right % 2 else 'even'} number of steps"
    return seen


def _rule_that_gives(grid: Grid, given: int) -> str | None:
    open_grid = painted(grid, dict.fromkeys(places(grid, WALL), ROAD))
    answers = {
        "with no timer": nightmare.solve(grid, timer=None),
        f"with a timer of {DEFAULT_TIMER + 1}": nightmare.solve(grid, timer=DEFAULT_TIMER + 1),
        f"with a timer of {DEFAULT_TIMER - 1}": nightmare.solve(grid, timer=DEFAULT_TIMER - 1),
        "with no walls": nightmare.solve(open_grid),
    }
    return next((rule for rule, answer in answers.items() if answer == given), None)
