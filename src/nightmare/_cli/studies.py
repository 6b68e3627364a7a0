"""What `survey` and `thresholds` share: most of their arguments, and running a study."""

import argparse
import contextlib
import os

from nightmare._cli import options
from nightmare._cli.console import emit, note
from nightmare._cli.grid_options import several, size
from nightmare._drawing.charts import check_chart, save_chart
from nightmare._rules import DEFAULT_TIMER
from nightmare._survey.connection import connect
from nightmare._survey.plot import plot_survey, plot_thresholds
from nightmare._survey.progress import import_tqdm
from nightmare._survey.running import run_study
from nightmare._survey.study import Study
from nightmare._survey.table import as_csv

RESUMING = "Work is saved in FILE.csv.resume as it goes: after an interruption, the same command carries on."


def add_study_options(parser: argparse.ArgumentParser, timer_help: str) -> None:
    add = parser.add_argument
    add("--size", type=several(size), required=True, metavar="RxC,...", help="rows and columns")
    add("--count", type=options.positive, required=True, metavar="N", help="grids for each combination")
    add("--timer", type=several(options.timer), default=[DEFAULT_TIMER], metavar="N,...", help=timer_help)


def add_running_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    engine = parser.add_mutually_exclusive_group()
    engine.add_argument("--threads", type=options.positive, metavar="N", help="default: one for each core")
    engine.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://HOST:8786")
    add("--plot", metavar="FILE", help="also draw the result, as .png, .svg or .pdf")
    add("-o", "--output", required=True, metavar="FILE.csv", help="or .tsv or .json; - prints, and saves no work")


def run_and_write(study: Study, args: argparse.Namespace) -> int:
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
        plot = plot_thresholds if study.question == "thresholds" else plot_survey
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
