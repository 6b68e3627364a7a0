"""`nightmare solve`. Nothing here imports NumPy."""

from __future__ import annotations

from nightmare._cli.cases import Case, Part, read_parts
from nightmare._cli.console import emit
from nightmare._core import Refused, Searcher
from nightmare._formats import JUDGE_FORMATS
from nightmare._formats.scanner import answer_lines
from nightmare._intake.batch import Batch
from nightmare._intake.questions import Question, Results
from nightmare._rules import METHODS, InputError, placed
from nightmare._threads import answer_batch, thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    import argparse

    from nightmare._cli.cases import Point
    from nightmare._formats.legend import Legend


def configure(parser: argparse.ArgumentParser) -> None:
    from nightmare._cli import options

    parser.description = "Print the fewest steps to an exit for each case, or -1, one a line."
    parser.epilog = "example:\n  nightmare solve --timer 8 examples/hdu.txt"
    parser.add_argument("files", nargs="*", metavar="FILE", help="none, or -, reads standard input")
    options.add_puzzle_options(parser)
    parser.add_argument("--judge", choices=JUDGE_FORMATS, dest="format", help="the same as --format")
    options.add_ends(parser)
    options.add_start_timer(parser)
    parser.add_argument("--method", choices=METHODS, default="auto", metavar="M", help=f"one of {', '.join(METHODS)}")
    parser.add_argument("--threads", type=options.positive, metavar="N", help="the most to use (default: every core)")
    parser.add_argument("--json", action="store_true", help="print a JSON line a case, with the route")


def run(args: argparse.Namespace) -> int:
    from nightmare._cli import options

    paths, legend = args.files or ["-"], options.legend(args)
    answerer = Answerer(
        timer=args.timer,
        start_timer=options.start_timer(args),
        start=args.start,
        exit=args.exit,
        ends=options.ends(args),
        method=args.method,
        threads=args.threads,
        as_json=args.json,
    )
    return answerer.solve_files(paths, args.format, legend, args.array)


class Answerer:
    """Answers cases, and prints their lines."""

    def __init__(
        self,
        *,
        timer: int | None,
        threads: int | None,
        start_timer: int | None = None,
        start: Point | None = None,
        exit: Point | None = None,
        ends: str | None = None,
        method: str = "auto",
        as_json: bool = False,
    ) -> None:
        self.timer, self.start_timer, self.start, self.exit, self.ends = timer, start_timer, start, exit, ends
        self.threads, self.as_json = thread_count(threads), as_json
        self.steps = Question("steps", timer, start_timer=start_timer, method=method, ends=ends, start=start, exit=exit)
        self.route = Question("route", timer, start_timer=start_timer, ends=ends, start=start, exit=exit)
        self.searcher = Searcher()

    def solve_files(self, paths: list[str], format: str, legend: Legend | None, array: str | None) -> int:
        bytes(1 << 22)  # once glibc has freed this much, it keeps its heap between batches; the process is ours
        for path in paths:
            for part in read_parts(path, format, legend, array, has_exit=bool(self.exit or self.ends)):
                if refusal := self._solve_batch(part, path):
                    case = Case(part, refusal.index, self.start, self.exit, self.ends)  # which may raise, for its ends
                    raise placed(refusal.error or InputError("it changed while being read"), case.place)
        return 0

    def _solve_batch(self, part: Part, path: str) -> Refused | None:
        """Print up to the first grid that is refused."""
        batch = part.batch
        results, refusal = Results(bytearray(8 * batch.count)), None
        if self.steps.is_classic or not self.as_json:
            refusal = self._ask(self.steps, batch, results)
        if not self.as_json:
            emit(answer_lines(results.answers, refusal.index if refusal else batch.count))
            return refusal
        from nightmare._formats.json_lines import json_lines

        unrouted = self._ask(self.route, batch, results)
        refusal = refusal or unrouted
        count = refusal.index if refusal else batch.count
        answers, origin = bytes(results.answers), _json_origin(path, part.array)
        for piece in json_lines(answers, results.trails, count, part.before + 1, self.timer, self.start_timer, origin):
            emit(piece)
        return refusal

    def _ask(self, question: Question, batch: Batch, results: Results) -> Refused | None:
        try:
            answer_batch(question, batch, results, threads=self.threads, searcher=self.searcher)
        except Refused as refusal:
            return refusal
        return None


def _json_origin(path: str, array: str | None) -> bytes:
    """The members of a JSON line that say where its case came from."""
    import json

    names = {"file": None if path == "-" else path, "array": array}
    return "".join(f'"{key}": {json.dumps(name)}, ' for key, name in names.items() if name is not None).encode()
