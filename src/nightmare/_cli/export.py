"""`nightmare export`: write a standalone solution for a judge."""

import argparse

from nightmare._cli.console import emit, note
from nightmare._contest.exporting import SUFFIXES, solution_source
from nightmare._contest.judges import JUDGES
from nightmare._files import whole_file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Write a solution in one file, as C (C89, or any C++) or as plain Python.\n"
        "Judges penalise submitting code that is not your own: use it to learn from and to test against."
    )
    parser.epilog = "example:\n  nightmare export --judge hdu --language c -o solution.c"
    parser.add_argument("--judge", choices=JUDGES, required=True, help="whose input format to read")
    parser.add_argument("--language", choices=SUFFIXES, required=True, help="the language to write")
    parser.add_argument("-o", "--output", default="-", metavar="FILE", help="write here, not to standard output")


def run(args: argparse.Namespace) -> int:
    judge = JUDGES[args.judge]
    source = solution_source(judge, args.language)
    if args.output == "-":
        emit(source)
    else:
        with whole_file(args.output) as file:
            file.write(source.encode())
    if args.language == "python" and not judge.takes_python:
        note(f"{judge.name.upper()} will not take Python; this file is for local use, and --language c suits the judge")
    return 0
