"""`nightmare solve`. Nothing here imports NumPy."""

from __future__ import annotations

from nightmare import _core
from nightmare._batch import Batch
from nightmare._cli.cases import Case, read_cases, read_parts
from nightmare._cli.console import emit
from nightmare._formats import JUDGE_FORMATS
from nightmare._formats.scanner import answer_lines
from nightmare._rules import METHODS, InputError, placed
from nightmare._threads import answer_batch, thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

    from nightmare._formats.legend import Legend


def configure(parser: argparse.ArgumentParser) -> None:
    from nightmare._cli import options

    parser.description = "Print the fewest steps to an exit for each case, or -1, one a line."
    parser.epilog = "example:\n  nightmare solve --timer 8 examples/hdu.txt"
    parser.add_argument("files", nargs="*", metavar="FILE", help="none, or -, reads standard input")
    options.add_puzzle_options(parser)
    parser.add_argument("--judge", choices=JUDGE_FORMATS, dest="format", help="the same as --format")
    options.add_start_timer(parser)
    parser.add_argument("--method", choices=METHODS, default="auto", metavar="M", help=f"one of {', '.join(METHODS)}")
    parser.add_argument("--threads", type=options.positive, metavar="N", help="the most to use (default: every core)")
    parser.add_argument("--json", action="store_true", help="print a JSON line a case, with the route")


def run(args: argparse.Namespace) -> int:
    from nightmare._cli import options

    paths, legend, start_timer = args.files or ["-"], options.legend(args), options.start_timer(args)
    printer = Printer(args.timer, args.method, args.threads, args.json)
    if not (args.start or args.exit):
        return printer.solve_files(paths, args.format, legend, start_timer)
    for path in paths:
        for case in read_cases(path, args.format, legend, args.start, args.exit):
            printer.solve_case(case, None if case.starts_on_reset else start_timer)
    return 0


class Printer:
    """Answers cases, and prints their lines."""

    def __init__(self, timer: int | None, method: str, threads: int | None, as_json: bool) -> None:
        self.timer, self.method, self.threads, self.as_json = timer, method, thread_count(threads), as_json
        self.searcher = _core.Searcher()

    def solve_files(self, paths: list[str], format: str, legend: Legend | None, start_timer: int | None) -> int:
        for path in paths:
            for part in read_parts(path, format, legend):
                if refusal := self._solve_batch(part.batch, part.before + 1, start_timer):
                    raise _error(refusal, Case(part, refusal.index))
        return 0

    def solve_case(self, case: Case, start_timer: int | None) -> None:
        if not case.is_trivial:
            if refusal := self._solve_batch(Batch(case.cells, 1, case.shape), case.number, start_timer):
                raise _error(refusal, case)
        elif self.as_json:
            left = "null" if self.timer is None else [start_timer or self.timer]
            emit(f'{{"case": {case.number}, "answer": 0, "route": [{list(case.start)}], "timer_left": {left}}}\n')
        else:
            emit("0\n")

    def _solve_batch(self, batch: Batch, first_case: int, start_timer: int | None) -> _core.Refused | None:
        """Print up to the first grid that is refused."""
        answers, refusal = bytearray(8 * batch.count), None
        if self.method != "auto" or not self.as_json:
            refusal = self._ask(_core.Question("steps", self.timer, start_timer, self.method), batch, answers, None)
        if not self.as_json:
            emit(answer_lines(answers, refusal.index if refusal else batch.count))
            return refusal
        from nightmare._formats.json_lines import json_lines

        trails: list[tuple[int, bytes]] = []
        unrouted = self._ask(_core.Question("route", self.timer, start_timer), batch, answers, trails)
        count = refusal.index if (refusal := refusal or unrouted) else batch.count
        for piece in json_lines(bytes(answers), trails, count, first_case, self.timer, start_timer):
            emit(piece)
        return refusal

    def _ask(self, question: _core.Question, batch: Batch, answers: bytearray, trails: object) -> _core.Refused | None:
        try:
            answer_batch(question, batch, answers, trails, self.threads, self.searcher)
        except _core.Refused as refusal:
            return refusal
        return None


def _error(refusal: _core.Refused, case: Case) -> InputError:
    """Why a case with a valid start was refused."""
    return placed(refusal.error or InputError("it changed while being read"), case.place)
