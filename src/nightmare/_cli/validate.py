"""`nightmare validate`: check files against a judge's format and limits."""

import argparse
import contextlib

from nightmare._cli.cases import file_name
from nightmare._cli.console import emit, note
from nightmare._contest.judges import JUDGES
from nightmare._contest.validation import InvalidFileError, validate
from nightmare._rules import counted, printable

KATTIS_STATUSES = (42, 43, 2)  # in place of 0 for valid, 1 for invalid and 2 for unreadable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Check files strictly against a judge's format and limits, and name each one's first bad line."
    parser.epilog = "example:\n  nightmare validate --judge hdu cases/*.in"
    parser.add_argument("files", nargs="*", metavar="FILE", help="none, or -, reads standard input")
    parser.add_argument("--judge", choices=JUDGES, required=True, help="whose format and limits apply")
    parser.add_argument("--kattis", action="store_true", help="exit with 42 for valid and 43 for invalid, not 0 and 1")


def run(args: argparse.Namespace) -> int:
    status = 0
    for path in args.files or ["-"]:
        try:
            with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
                count = validate(file, JUDGES[args.judge])
        except (InvalidFileError, OSError) as error:
            note(f"{file_name(path)}: {getattr(error, 'strerror', error)}")
            status = max(status, 2 if isinstance(error, OSError) else 1)
            continue
        name = f"{printable(file_name(path))}: " if len(args.files) > 1 else ""
        with contextlib.suppress(BrokenPipeError):  # `| head` must not hide a later failure
            emit(f"{name}valid for {args.judge}: {counted(count, 'case')}\n")
    return KATTIS_STATUSES[status] if args.kattis else status
