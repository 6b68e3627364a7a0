"""Measure the contest kit: break right solutions mechanically, and see how many of the mutants it catches.

python tools/mutants.py [--judge hdu] [--grids 100000] [SOLUTION.c ...]

A mutant is set aside if neither the kit nor a long differential run tells it from the right answers. Each of the rest
must fail `stress` and `testset` on their defaults. A mistake that `stress` names must also hold on fresh grids.
A solution takes the judge's name as its argument, and reads grids of 9 x 9 for any of them.
"""

import argparse
import collections
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import nightmare
from nightmare._contest.aimed_grids import long_routes
from nightmare._contest.diagnosis import explain
from nightmare._contest.grids import Cases, painted, places, shape, squared, transposed
from nightmare._contest.judges import JUDGES, Judge, output_text
from nightmare._contest.mistakes import LEFTOVER_STATE, SMALL_ARRAYS, SWAPPED, WRAPS, Mistake
from nightmare._contest.random_inputs import random_inputs
from nightmare._contest.stressing import investigate, stress_inputs
from nightmare._contest.testsets import named_tests
from nightmare._contest.verdicts import Submission

SOLUTIONS = Path(__file__).resolve().parents[1] / "tests/contest/solutions"
TIME_LIMIT = 0.2
LONE_RUNS = 400  # for a judge of one case, and for checking names
SWAPS = {
    **{operator: ("<", "<=", ">", ">=", "==", "!=") for operator in ("<", "<=", ">", ">=", "==", "!=")},
    **{"&&": ("||",), "||": ("&&",), "+": ("-",), "-": ("+",), "++": ("--",), "continue": ("break",)},
    **{"row": ("col",), "col": ("row",), "rows": ("cols", "(rows - 1)", "(rows + 1)")},
    **{"cols": ("rows", "(cols - 1)", "(cols + 1)"), "now": ("next",), "next": ("now",)},
    **dict.fromkeys(("WALL", "EXIT", "RESET"), ("WALL", "ROAD", "START", "EXIT", "RESET")),
}


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each changed line and the whole source: constants, comparisons, bounds, swapped lines and dropped lines."""
    lines = source.splitlines()
    for at, line in enumerate(lines):
        if line.startswith(("#", "/*")) or "argv" in line or not line.strip():
            continue
        changes = [
            ("dropped " + line.strip(), [], 1),
            ("moved down " + line.strip(), [*lines[at + 1 : at + 2], line], 2),
        ]
        for token in re.finditer(r"\w+|[<>=!]=|&&|\|\||\+\+|--|[<>+-]", line):
            number = int(token[0]) if token[0].isdigit() else None
            others = SWAPS.get(token[0], ()) if number is None else {number + 1, number - 1, number // 2, number // 64}
            for other in sorted(set(map(str, others)) - {token[0]}):
                changed = f"{line[: token.start()]} {other} {line[token.end() :]}"
                changes.append((" ".join(changed.split()), [changed], 1))
        for name, new, replaced in changes:
            yield name, "\n".join([*lines[:at], *new, *lines[at + replaced :]])


def corpus(judge: Judge, count: int) -> Cases:
    """Hard random grids on a seed that the kit does not use, and long routes with a few cells changed."""
    dice, grids = random.Random(1), list(islice(chain.from_iterable(random_inputs(judge, 10**9)), count * 4 // 5))
    while len(grids) < count:
        grid = dice.choice(long_routes(judge))
        grid = painted(grid, {place: dice.choice((0, 1, 4)) for place in dice.sample(places(grid, 0, 1, 4), 2)})
        for _ in range(dice.randrange(8)):
            grid = dice.choice((transposed(grid), grid[::-1]))
        grids += [grid] * judge.allows(grid)
    return tuple(dice.sample(grids, len(grids)))


class LongRun:
    """The whole corpus as one input. Where the judge has one case, a difference must then show alone too."""

    def __init__(self, judge: Judge, count: int) -> None:
        self.judge, self.together, self.grids = (
            judge,
            judge if judge.has_many_cases else JUDGES["hdu"],
            corpus(judge, count),
        )
        self.text, self.answers = self.together.input_text(self.grids), output_text(nightmare.solve_many(self.grids))

    def differs(self, submission: Submission) -> bool:
        try:
            command = [submission.command[0], self.together.name]
            output = subprocess.run(command, input=self.text, capture_output=True, text=True, timeout=30).stdout
        except subprocess.TimeoutExpired:
            output = ""
        if self.judge.has_many_cases or output == self.answers:
            return output != self.answers
        lines = zip(self.grids, self.answers.split(), chain(output.split(), iter(str, None)), strict=False)
        return not all(map(submission.passes, islice((grid for grid, right, got in lines if right != got), LONE_RUNS)))


def is_borne_out(mistakes: tuple[Mistake, ...], submission: Submission, grids: Cases, change: str) -> bool:
    """Whether the program behaves as these mistakes say, on grids that had no part in naming them."""
    if mistakes == (SMALL_ARRAYS,) and not re.search(r"\[ *\d|for \(", change):  # a missing check of bounds looks alike
        return False
    if mistakes == (LEFTOVER_STATE,):
        # An array that is never cleared may hold junk in the first case too, so a few grids may fail alone.
        sound = list(filter(submission.passes, grids))
        return len(sound) == len(grids) or (2 * len(sound) > len(grids) and not submission.passes(*sound))
    cured = {
        SWAPPED.key: map(squared, grids),
        WRAPS.key: (squared(grid, max(shape(grid)) + 1) for grid in grids),
        SMALL_ARRAYS.key: (grid for grid in grids if max(shape(grid)) < 8),
    }
    if len(mistakes) == 1 and mistakes[0].key in cured:
        return all(map(submission.passes, filter(submission.judge.allows, cured[mistakes[0].key])))
    probes = (*grids, *(grid for mistake in mistakes for grid in mistake.witnesses), *long_routes(submission.judge))
    return explain(probes, lambda grid, answer: submission.attempt((grid,)).lines == [str(answer)]) == mistakes


def verdicts(
    submission: Submission, long_run: LongRun, inputs: list[Cases], tests: list[Cases], change: str
) -> Iterator[str]:
    failure = next((trial for trial in map(submission.attempt, inputs) if trial.verdict != "AC"), None)
    passes_tests = all(submission.passes(*cases) for cases in tests)
    if failure is None and passes_tests and not long_run.differs(submission):
        yield "set aside"
        return
    yield "wrong"
    yield "MISSED by testset" if passes_tests else "caught by testset"
    yield "MISSED by stress" if failure is None else "caught by stress"
    if failure and failure.verdict != "TLE" and (mistakes := investigate(submission, failure, iter(())).mistakes):
        names = " and ".join(mistake.key for mistake in mistakes)
        is_right = is_borne_out(mistakes, submission, long_run.grids[:LONE_RUNS], change)
        yield f"{'named' if is_right else 'MISNAMED'} {names}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("solutions", nargs="*", type=Path, default=sorted(SOLUTIONS.glob("right*.c")))
    parser.add_argument("--judge", choices=JUDGES, default="hdu")
    parser.add_argument("--grids", type=int, default=100_000)
    args = parser.parse_args()
    judge, tally = JUDGES[args.judge], collections.Counter[str]()
    long_run = LongRun(judge, args.grids)
    inputs, tests = list(stress_inputs(judge, 0, 100)), list(named_tests(judge, 0).values())
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder, "mutant"))
        for path in args.solutions:
            source = path.read_text().replace('#include "contest.h"', (SOLUTIONS / "contest.h").read_text())
            for name, mutant in mutants(source):
                built = subprocess.run(
                    ["cc", "-w", "-xc", "-", "-o", program], input=mutant.encode(), capture_output=True
                )
                if built.returncode:
                    continue
                for verdict in verdicts(
                    Submission([program, judge.name], judge, TIME_LIMIT), long_run, inputs, tests, name
                ):
                    tally[verdict] += 1
                    if verdict.startswith(("MIS", "named")):
                        print(f"{verdict}: {path.name}: {name}", flush=True)
    print(*(f"{count:5} {verdict}" for verdict, count in sorted(tally.items())), sep="\n")
    return any(verdict.startswith("MIS") for verdict in tally)


if __name__ == "__main__":
    sys.exit(main())
