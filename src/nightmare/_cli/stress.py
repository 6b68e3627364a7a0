"""`nightmare stress`: find the smallest input that breaks a program."""

import argparse
import contextlib
import math
import sys
from collections.abc import Iterator
from pathlib import Path

from nightmare._cli import options
from nightmare._cli.console import emit, note
from nightmare._cli.signals import Terminated
from nightmare._contest.grids import Cases
from nightmare._contest.judges import JUDGES
from nightmare._contest.report import describe
from nightmare._contest.stressing import PADDED_INPUTS, investigate, stress_inputs
from nightmare._contest.testsets import save_failure
from nightmare._contest.verdicts import Submission


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --judge J [--seed S] [--runs N] [--time-limit SECONDS] [--save DIR] -- COMMAND ..."
    parser.description = (
        "Run a program on aimed inputs and then random ones. Shrink the first that fails, and name the likely\n"
        "mistake. The verdict is AC (status 0), or WA, RE or TLE (status 1)."
    )
    parser.epilog = "example:\n  nightmare stress --judge hdu -- ./a.out"
    parser.add_argument("command", nargs="+", metavar="COMMAND", help="the program and its arguments; no shell is used")
    parser.add_argument("--judge", choices=JUDGES, required=True, help="whose format and limits apply")
    parser.add_argument("--seed", type=options.whole, default=0, metavar="S", help="for the random inputs (default 0)")
    parser.add_argument("--runs", type=options.whole, default=100, metavar="N", help="random inputs (default 100)")
    parser.add_argument("--time-limit", type=_seconds, default=1.0, metavar="SECONDS", help="for each run (default 1)")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write the failing test here, as NAME.in and NAME.out")


def run(args: argparse.Namespace) -> int:
    try:
        return _stress(args)
    except Terminated as ending:
        return 128 + ending.number


def _stress(args: argparse.Namespace) -> int:
    runs = cases = 0
    for submission, grids, later_inputs in _runs(args):  # noqa: B007
        runs, cases = runs + 1, cases + len(grids)
        with _status(f"run {runs}"):
            trial = submission.attempt_fairly(grids)
        if trial.verdict != "AC":
            break
    else:
        emit(f"AC: the program passed {cases} cases in {runs} runs (seed {args.seed})\n")
        return 0
    with _status(f"{trial.verdict} on run {runs}; shrinking"):
        finding = investigate(submission, trial, later_inputs)
    with contextlib.suppress(BrokenPipeError):  # `| head` must not turn a failure into status 0
        emit(describe(finding, submission))
    if args.save is not None:
        note(f"saved {save_failure(args.save, submission.judge, finding.trial)} and its .out")
    return 1


def _runs(args: argparse.Namespace) -> Iterator[tuple[Submission, Cases, Iterator[Cases]]]:
    """Each input, with those after it. Extra spaces come last, so that a failure on them has no other cause."""
    judge = JUDGES[args.judge]
    for spelling, inputs in (judge, stress_inputs(judge, args.seed, args.runs)), (judge.padded(), iter(PADDED_INPUTS)):
        submission = Submission(args.command, spelling, args.time_limit)
        for grids in inputs:
            yield submission, grids, inputs


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not {text[:40]!r}")


@contextlib.contextmanager
def _status(text: str) -> Iterator[None]:
    """Show a line of progress on a terminal while the block runs."""
    is_shown = sys.stderr is not None and sys.stderr.isatty()
    if is_shown:
        print(text, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        if is_shown:
            print(" " * len(text), end="\r", file=sys.stderr, flush=True)
