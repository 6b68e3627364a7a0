"""`nightmare generate`: write seeded random grids."""

import argparse
import os
from itertools import chain, islice

from nightmare._cli import options
from nightmare._cli.console import emit
from nightmare._cli.grid_options import add_stream_options, share, size
from nightmare._formats import WRITE_FORMATS
from nightmare._formats.extensions import grid_format_of
from nightmare._formats.writing import open_target, write_stacks
from nightmare._generators.recipe import DEFAULT_RESETS, DEFAULT_WALLS, ENDS, FAMILIES, check_recipe
from nightmare._generators.series import check_slice, stacks
from nightmare._rules import DEFAULT_TIMER, InputError
from nightmare._threads import thread_count


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write random grids. The same seed and parameters give the same grids on every machine."
    parser.epilog = "example:\n  nightmare generate --size 8x8 --count 1000 --seed 1 --solvable -o grids.txt"
    add = parser.add_argument
    add("--size", type=size, required=True, metavar="RxC", help="rows and columns")
    add("--count", type=options.whole, default=1, metavar="N", help="how many grids (default 1)")
    add("--first", type=options.whole, default=0, metavar="I", help="skip this many grids of the series")
    add_stream_options(parser, ENDS)
    add("--family", choices=FAMILIES, default="random", metavar="F", help=f"{', '.join(FAMILIES)} (default random)")
    add("--walls", type=share, metavar="P", help=f"share of walls, in the random family (default {DEFAULT_WALLS})")
    add("--resets", type=share, default=DEFAULT_RESETS, metavar="P", help="share of resets (default %(default)s)")
    add("--solvable", action="store_true", help="draw each grid again until it can be solved")
    add("--timer", type=options.timer, default=DEFAULT_TIMER, metavar="N", help="a number or none (default 6)")
    add("--threads", type=options.positive, metavar="N", help="the most to use (default: every core)")
    formats = f"{', '.join(WRITE_FORMATS)} (default hdu, unless FILE is .csv, .tsv, .json, .npy or .npz)"
    add("--format", choices=WRITE_FORMATS, metavar="F", help=formats)
    add("-o", "--output", default="-", metavar="FILE", help="default: standard output; FILE.gz is compressed")


def run(args: argparse.Namespace) -> int:
    count, first = check_slice(args.count, args.first)
    recipe = check_recipe(
        args.size,
        seed=args.seed,
        walls=args.walls,
        resets=args.resets,
        ends=args.ends,
        exact_shares=args.exact_shares,
        family=args.family,
        solvable=args.solvable,
        timer=args.timer,
    )
    format = args.format or grid_format_of(args.output)
    if format == "npy" and args.output == "-" and os.isatty(1):
        raise InputError("npy is binary; name a file with -o, or redirect standard output")

    rest = stacks(recipe, count, first, thread_count(args.threads))
    grids = chain(list(islice(rest, 1)), rest)  # a hopeless --solvable fails before anything is written
    if args.output == "-":
        write_stacks(grids, count, emit, format)
    else:
        with open_target(args.output) as file:
            write_stacks(grids, count, file.write, format)
    return 0
