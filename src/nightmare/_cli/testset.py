"""`nightmare testset`: write a set of judge tests."""

import argparse
from pathlib import Path

from nightmare._cli import options
from nightmare._cli.console import note
from nightmare._contest.judges import JUDGES
from nightmare._contest.testsets import LAYOUTS, write_testset


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Write a reproducible set of tests with their answers: samples, edge sizes, unsolvable grids,\n"
        "the longest routes, a grid against each common mistake, and random grids."
    )
    parser.epilog = "example:\n  nightmare testset --judge hdu cases"
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it does not exist")
    parser.add_argument("--judge", choices=JUDGES, required=True, help="whose format and limits apply")
    layouts = "oj: NAME.in and NAME.out (the default); kattis: data/sample and data/secret, with NAME.ans"
    parser.add_argument("--layout", choices=LAYOUTS, default="oj", help=layouts)
    parser.add_argument("--seed", type=options.whole, default=0, metavar="S", help="for the random tests (default 0)")
    parser.add_argument("--force", action="store_true", help="overwrite files that have the set's names")


def run(args: argparse.Namespace) -> int:
    count = write_testset(args.folder, JUDGES[args.judge], args.layout, args.seed, overwrite=args.force)
    note(f"wrote {count} tests to {args.folder}")
    return 0
