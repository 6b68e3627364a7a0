"""`nightmare survey`: measure how many random grids can be solved."""

import argparse
import contextlib
import os

from nightmare._cli import options
from nightmare._cli.console import emit, note
from nightmare._cli.grid_options import add_stream_options, several, share, size
from nightmare._drawing.charts import check_chart, save_chart
from nightmare._rules import DEFAULT_TIMER
from nightmare._survey.connection import connect
from nightmare._survey.plot import plot
from nightmare._survey.progress import import_tqdm
from nightmare._survey.running import run_study
from nightmare._survey.study import SURVEY_ENDS, check_study
from nightmare._survey.table import as_csv


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Solve random grids at every combination of size, walls, resets and timer, and write a CSV row for each.\n"
        "Work is saved in FILE.csv.resume as it goes: after an interruption, the same command carries on."
    )
    parser.epilog = (
        "example:\n  nightmare survey --size 32x32,128x128 --count 1000 --walls 0.2 --resets 0.05,0.1,0.2 -o study.csv"
    )
    add = parser.add_argument
    add("--size", type=several(size), required=True, metavar="RxC,...", help="rows and columns")
    add("--count", type=options.positive, required=True, metavar="N", help="grids for each combination")
    add("--walls", type=several(share), required=True, metavar="P,...", help="shares of walls")
    add("--resets", type=several(share), required=True, metavar="P,...", help="shares of resets")
    add("--timer", type=several(options.timer), default=[DEFAULT_TIMER], metavar="N,...", help="or none (default 6)")
    add_stream_options(parser, SURVEY_ENDS)
    engine = parser.add_mutually_exclusive_group()
    engine.add_argument("--threads", type=options.positive, metavar="N", help="default: one for each core")
    engine.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://HOST:8786")
    add("--plot", metavar="FILE", help="also draw the result, as .png, .svg or .pdf")
    add("-o", "--output", required=True, metavar="FILE.csv", help="or .tsv or .json; - prints, and saves no work")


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
    if args.plot is not None:
        check_chart(args.plot, {"-o": args.output})
    output = None if args.output == "-" else args.output
    with contextlib.nullcontext() if args.scheduler is None else connect(args.scheduler) as client:
        rows = run_study(
            study, threads=args.threads, client=client, output=output, progress=can_show_bar(), tell=note, warn=note
        )
    if output is None:
        emit(as_csv(rows))
    if args.plot is not None:
        save_chart(plot(rows), args.plot)
    return 0


def can_show_bar() -> bool:
    if not os.isatty(2):
        return False
    try:
        import_tqdm()
    except ImportError as error:
        note(str(error))
        return False
    return True
