"""`nightmare thresholds`: measure the share of resets at which random grids can first be crossed."""

import argparse

from nightmare._cli.grid_options import add_seed, several, share
from nightmare._cli.studies import RESUMING, add_running_options, add_study_options, run_and_write
from nightmare._generators.recipe import DEFAULT_WALLS
from nightmare._survey.study import check_threshold_study


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Find the least share of resets at which each random grid can be crossed from its first column to its last.\n"
        "Write a CSV row for every combination of size, walls and timer, with the mean share and its 95% interval.\n"
        + RESUMING
    )
    parser.epilog = (
        "example:\n  nightmare thresholds --size 512x512 --count 200 --walls 0,0.2 --timer 6,10 -o study.csv"
    )
    add_study_options(parser, timer_help="full timers (default 6)")
    parser.add_argument(
        "--walls", type=several(share), default=[DEFAULT_WALLS], metavar="P,...", help="shares of walls (default 0.2)"
    )
    add_seed(parser)
    add_running_options(parser)


def run(args: argparse.Namespace) -> int:
    study = check_threshold_study(args.count, shapes=args.size, walls=args.walls, timers=args.timer, seed=args.seed)
    return run_and_write(study, args)
