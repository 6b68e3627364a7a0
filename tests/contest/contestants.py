"""What the contest tests share: the kept solutions, a compiler, and a plain reader of judges' text."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from nightmare._cli import main

JUDGE_NAMES = ("hdu", "luogu", "zoj")
SOLUTIONS = Path(__file__).parent / "solutions"

# The file in solutions/, and the mistake that it makes.
WRONG = {
    "visited_flag": "a visited flag per cell",
    "no_revisit": "never revisiting a cell on a path",
    "refill_before_death": "refilling before checking for death",
    "exit_at_zero": "reaching the exit at 0",
    "refill_to_5": "refilling to 5",
    "refill_by_1": "refilling by 1",
    "start_with_5": "starting with 5",
    "step_short": "a timer that runs out a step early",
    "step_bound": "a step bound that is too small",
    "step_bound_by_sides": "a step bound that is too small",
    "swapped": "rows and columns swapped",
    "leftover_marks": "state left over from the previous case",
    "leftover_queue": "state left over from the previous case",
}
WRONG_FOR_JUDGE = [
    (name, judge) for name in WRONG for judge in JUDGE_NAMES if not (name.startswith("leftover") and judge == "luogu")
]


def call(capfd, *arguments):
    """Like `support.run`, but in this process, which saves starting Python and NumPy."""
    return main([str(argument) for argument in arguments]), *capfd.readouterr()


def compiled(source, target, *flags, compiler="cc"):
    if shutil.which(compiler) is None:
        pytest.skip(f"{compiler} is not installed")
    done = subprocess.run([compiler, *flags, source, "-o", target], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return str(target)


def solution(name, tmp_path_factory):
    """A kept solution, compiled once for the whole test run. It takes the judge's name as its argument."""
    target = tmp_path_factory.getbasetemp() / f"solution-{name}"
    return str(target) if target.exists() else compiled(SOLUTIONS / f"{name}.c", target)


def output_of(command, text):
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True, timeout=60).stdout.decode()


def judge_text(judge, grids):
    lines = [[len(grids)]] if judge == "hdu" else []
    for grid in grids:
        lines += [[len(grid), len(grid[0])][:: -1 if judge == "zoj" else 1], *grid]
    lines += [[0, 0]] if judge == "zoj" else []
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def parsed(judge, text):
    """The grids of an input, which must be legal for the judge."""
    numbers = iter([int(word) for word in text.split()][judge == "hdu" : -2 if judge == "zoj" else None])
    grids = []
    for first in numbers:
        rows, cols = (next(numbers), first) if judge == "zoj" else (first, next(numbers))
        grids.append([[next(numbers) for _ in range(cols)] for _ in range(rows)])
        cells = [cell for row in grids[-1] for cell in row]
        assert max(rows, cols) <= (9 if judge == "luogu" else 8)
        assert cells.count(2) == cells.count(3) == 1 and max(cells) <= 4
        assert judge != "zoj" or cells.count(4) <= 5
    assert judge_text(judge, grids) == text
    assert len(grids) == 1 or (grids and judge != "luogu")
    return grids


def section(report, title):
    (found,) = [part for part in report.split("\n\n") if part.startswith(title)]
    return found.partition("\n")[2].rstrip("\n") + "\n"


def named(report):
    return re.findall("^likely mistake: (.*)$", report, re.MULTILINE)
