"""Arguments that several commands share."""

import argparse

from nightmare._formats import READ_FORMATS
from nightmare._formats.legend import KINDS, Legend
from nightmare._rules import DEFAULT_TIMER, MAX_TIMER, InputError


def whole(text: str, low: int = 0, high: int = 2**64 - 1) -> int:
    try:
        if low <= int(text) <= high:
            return int(text)
    except ValueError:
        pass
    span = f"from {low} to {high}" if high < 2**63 else f"from {low} up"
    raise argparse.ArgumentTypeError(f"expected a whole number {span}, not {text[:40]!r}")


def positive(text: str) -> int:
    return whole(text, 1)


def timer(text: str) -> int | None:
    return None if text.lower() == "none" else whole(text, 1, MAX_TIMER)


def point(text: str) -> tuple[int, int]:
    parts = text.split(",")
    if len(parts) != 2:
        raise argparse.ArgumentTypeError(f"expected ROW,COL, counted from 0, not {text[:40]!r}")
    return whole(parts[0]), whole(parts[1])


def legend_entry(text: str) -> tuple[str, str]:
    kind, equals, characters = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected KIND=CHARACTERS, such as start=A, not {text[:40]!r}")
    return kind, characters


def legend(args: argparse.Namespace) -> Legend | None:
    return None if args.legend is None else Legend(args.legend)


def add_puzzle_options(parser: argparse.ArgumentParser) -> None:
    """Add --format, --legend, --array, --timer, --start and --exit."""
    formats = ", ".join(READ_FORMATS)
    parser.add_argument("--format", choices=READ_FORMATS, default="auto", metavar="F", help=f"one of {formats}")
    kinds = f"such as start=A or 'road= '; repeatable; KIND is one of {', '.join(KINDS)}"
    parser.add_argument("--legend", type=legend_entry, action="append", metavar="KIND=CHARACTERS", help=kinds)
    parser.add_argument("--array", metavar="NAME", help="read only this array of an .npz file")
    parser.add_argument("--timer", type=timer, default=DEFAULT_TIMER, metavar="N", help="a number or none (default 6)")
    parser.add_argument("--start", type=point, metavar="R,C", help="start here instead; rows and columns count from 0")
    parser.add_argument("--exit", type=point, metavar="R,C", help="make this cell the only exit")


def add_start_timer(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--start-timer", type=positive, metavar="N", help="the timer on the start (default: full)")


def start_timer(args: argparse.Namespace) -> int | None:
    first: int | None = args.start_timer
    if first is not None and first > (args.timer or 0):
        raise InputError(f"--start-timer {first} needs a --timer of at least that, not {args.timer or 'none'}")
    return first


def add_ends(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ends", choices=["edges"], help="cross from the first column to the last instead")


def ends(args: argparse.Namespace) -> str | None:
    chosen: str | None = args.ends
    if chosen is not None and (args.start or args.exit):
        raise InputError("--ends edges takes the place of --start and --exit, so give one or the other")
    return chosen
