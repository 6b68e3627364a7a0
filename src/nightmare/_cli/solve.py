"""`nightmare solve`. Nothing here imports NumPy."""

from __future__ import annotations

from nightmare import _core
from nightmare._batch import solve_batch
from nightmare._cli.cases import Case, read_cases, read_parts
from nightmare._cli.console import emit
from nightmare._formats.scanner import answer_lines
from nightmare._rules import METHODS, InputError, budget_error, placed
from nightmare._threads import thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    from nightmare._cli import options

    parser.description = "Print the fewest steps to an exit for each case, or -1, one a line."
    parser.epilog = "example:\n  nightmare solve --timer 8 examples/hdu.txt"
    parser.add_argument("files", nargs="*", metavar="FILE", help="none, or -, reads standard input")
    options.add_puzzle_options(parser)
    parser.add_argument("--method", choices=METHODS, default="auto", metavar="M", help=f"one of {', '.join(METHODS)}")
    parser.add_argument("--threads", type=options.positive, metavar="N", help="the most to use (default: every core)")
    parser.add_argument("--json", action="store_true", help="print a JSON line a case, with the route")


def run(args: argparse.Namespace) -> int:
    paths = args.files or ["-"]
    if not (args.json or args.start or args.exit):
        return solve_files(paths, args.format, args.timer, args.method, args.threads)
    searcher = _core.Searcher()
    for path in paths:
        for case in read_cases(path, args.format, args.start, args.exit):
            try:
                emit(_answer_line(case, searcher, args.timer, args.method, args.json))
            except _core.Refused as refusal:
                raise _error(refusal, case, args.method) from None
    return 0


def solve_files(paths: list[str], format: str, timer: int | None, method: str, threads: int | None) -> int:
    searcher, threads = _core.Searcher(), thread_count(threads)
    for path in paths:
        for part in read_parts(path, format):
            answers = bytearray(8 * part.batch.count)
            try:
                solve_batch(part.batch, answers, timer, method, threads, searcher)
            except _core.Refused as refusal:
                emit(answer_lines(answers, refusal.index))
                raise _error(refusal, Case(part, refusal.index), method) from None
            emit(answer_lines(answers, part.batch.count))
    return 0


def _error(refusal: _core.Refused, case: Case, method: str) -> InputError:
    """Why a case with a valid start was refused."""
    return placed(
        budget_error(method) if refusal.over_budget else InputError("it changed while being read"), case.place
    )


def _answer_line(case: Case, searcher: _core.Searcher, timer: int | None, method: str, as_json: bool) -> str:
    cells = case.cells
    if not as_json:
        return f"{0 if case.is_trivial else searcher.solve(cells, timer, method)}\n"
    import json

    start = case.start if case.is_trivial else None
    walked, timers = searcher.route(cells, timer, start, start) or (None, None)
    points = None if walked is None else memoryview(walked).cast("q", (len(walked) // 16, 2)).tolist()
    answer = -1 if points is None else len(points) - 1
    if method != "auto" and start is None:
        answer = searcher.solve(cells, timer, method)
    timer_left = None if timers is None else memoryview(timers).cast("q").tolist()
    return json.dumps({"case": case.number, "answer": answer, "route": points, "timer_left": timer_left}) + "\n"
