"""`nightmare survey`: measure how many random grids can be solved."""

import argparse

from nightmare._cli.grid_options import add_stream_options, several, share
from nightmare._cli.studies import RESUMING, add_running_options, add_study_options, run_and_write
from nightmare._survey.study import SURVEY_ENDS, check_study


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Solve random grids at every combination of size, walls, resets and timer, and write a CSV row for each.\n"
        + RESUMING
    )
    parser.epilog = (
        "example:\n  nightmare survey --size 32x32,128x128 --count 1000 --walls 0.2 --resets 0.05,0.1,0.2 -o study.csv"
    )
    add_study_options(parser, timer_help="or none (default 6)")
    parser.add_argument("--walls", type=several(share), required=True, metavar="P,...", help="shares of walls")
    parser.add_argument("--resets", type=several(share), required=True, metavar="P,...", help="shares of resets")
    add_stream_options(parser, SURVEY_ENDS)
    add_running_options(parser)


def run(args: argparse.Namespace) -> int:
    study = check_study(
        args.count,
        shapes=args.size,
        walls=args.walls,
        resets=args.resets,
        timers=args.timer,
        seed=args.seed,
        ends=args.ends,
        exact_shares=args.exact_shares,
    )
    return run_and_write(study, args)
