"""`nightmare bench`: time pure Python against the compiled methods."""

import argparse
import contextlib

from nightmare._benchmark import report
from nightmare._benchmark.chart import chart
from nightmare._benchmark.race import race
from nightmare._benchmark.workloads import Workload, generated, of_size, sampled
from nightmare._cli import options
from nightmare._cli.cases import Case, file_name, read_cases
from nightmare._cli.console import emit, note
from nightmare._cli.grid_options import several, size
from nightmare._drawing.charts import check_chart, save_chart
from nightmare._intake.ends import with_ends_marked
from nightmare._rules import EXIT, InputError

MOST_SIZES = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Time each method in pure Python and compiled, and check that the answers agree (status 1 if not).\n"
        "It takes under 20 s: a hopeless method is given up, and of a large file only the first cases are used.\n"
        "With --size it takes up to about a minute."
    )
    parser.epilog = "example:\n  nightmare bench examples/hdu.txt --plot speed.png"
    parser.add_argument("file", nargs="?", metavar="FILE", help="generated grids if absent; - is standard input")
    parser.add_argument(
        "--size", type=several(size), metavar="RxC,...", help="time random solvable grids of these sizes"
    )
    options.add_puzzle_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of tables")
    parser.add_argument("--plot", metavar="FILE", help="also draw a chart for a slide, as .png, .svg or .pdf")


def run(args: argparse.Namespace) -> int:
    if args.plot is not None:
        check_chart(args.plot, {"FILE": args.file})
    workloads = _workloads(args)
    if not args.json:
        _print(report.setting(args.timer) + "\n")
    results = []
    for result in race(workloads, args.timer, is_long=bool(args.size)):
        results.append(result)
        if not args.json:
            _print(report.table(result))
        if result.disagreement:
            note(f"{result.workload.name}: {result.disagreement}")
    _print(report.as_json(results, args.timer) if args.json else report.footnote(results))
    if args.plot is not None:
        save_chart(chart(results, args.timer), args.plot)
    return int(any(result.disagreement for result in results))


def _print(text: str) -> None:
    with contextlib.suppress(BrokenPipeError):  # `| head` must not lose the chart, or hide a wrong answer
        emit(text)


def _workloads(args: argparse.Namespace) -> list[Workload]:
    if args.file is None:
        if args.format != "auto" or args.legend or args.array is not None or args.start or args.exit:
            raise InputError(
                "--format, --legend, --array, --start and --exit describe a FILE; name one, or - for standard input"
            )
        if args.size and len(args.size) > MOST_SIZES:
            raise InputError(f"--size takes at most {MOST_SIZES} sizes, so that each has time to be measured")
        return [of_size(shape, args.timer) for shape in args.size] if args.size else generated(args.timer)
    if args.size:
        raise InputError("--size makes grids of its own, so give that or a FILE")
    name = file_name(args.file)
    if args.start is not None and args.start == args.exit:
        raise InputError("--start and --exit are the same cell, so there is no search to time")
    cases = read_cases(args.file, args.format, options.legend(args), args.array, args.start, args.exit)
    workload = sampled(
        name, (with_ends_marked(case.cells, case.start, case.exit) for case in cases if _has_search(case))
    )
    if (unused := next(cases, None)) is not None:
        unused.reading.finish()
    if not len(workload.grids):
        raise InputError(f"{name}: there are no cases to time")
    return [workload]


def _has_search(case: Case) -> bool:
    return case.start != case.exit if case.exit else case.cells[case.start] != EXIT
