"""`nightmare validate`: check a file against a judge's format and limits."""

import argparse

from nightmare._cli.cases import file_name
from nightmare._cli.console import emit, note
from nightmare._contest.judges import JUDGES
from nightmare._contest.validation import InvalidFileError, validate

KATTIS_VALID, KATTIS_INVALID = 42, 43


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Check a file strictly against a judge's format and limits, and name the first bad line."
    parser.epilog = "example:\n  nightmare validate --judge hdu input.txt"
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="none, or -, reads standard input")
    parser.add_argument("--judge", choices=JUDGES, required=True, help="whose format and limits apply")
    parser.add_argument("--kattis", action="store_true", help="exit with 42 for valid and 43 for invalid, not 0 and 1")


def run(args: argparse.Namespace) -> int:
    is_stdin = args.file == "-"
    with open(0 if is_stdin else args.file, "rb", closefd=not is_stdin) as file:
        try:
            count = validate(file, JUDGES[args.judge])
        except InvalidFileError as error:
            note(f"{file_name(args.file)}: {error}")
            return KATTIS_INVALID if args.kattis else 1
    emit(f"valid for {args.judge}: {count} case{'s' * (count != 1)}\n")
    return KATTIS_VALID if args.kattis else 0
