"""`nightmare bench`: time pure Python against the compiled methods."""

import argparse
import json
import platform

import nightmare
from nightmare._benchmark.machine import cpu_name
from nightmare._benchmark.race import Result, Row, Run, race
from nightmare._benchmark.workloads import Workload, generated, sampled
from nightmare._cli import options
from nightmare._cli.cases import Case, file_name, read_cases
from nightmare._cli.console import emit, note
from nightmare._intake.ends import with_ends_marked
from nightmare._rules import EXIT, InputError, printable

COLUMNS = "  {:12}{:>8}{:>14}{:>14}{:>11}\n"
FOOTNOTE = """
Times are per grid, on one thread. Both sides of a row take the same grids: as many as Python had time for.
auto is set against Python's best-timer. ">" is a run stopped for time; "work budget" is a method's own limit.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Time each method in pure Python and compiled, and check that the answers agree (status 1 if not).\n"
        "It takes under 20 s: slow runs are cut short, and of a large file only the first cases are used."
    )
    parser.epilog = "example:\n  nightmare bench examples/hdu.txt"
    parser.add_argument("file", nargs="?", metavar="FILE", help="generated grids if absent; - is standard input")
    options.add_puzzle_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of tables")


def run(args: argparse.Namespace) -> int:
    workloads = _workloads(args)
    version, cpu, isa, python = nightmare.__version__, cpu_name(), nightmare.isa(), platform.python_version()
    if not args.json:
        rule = "no timer" if args.timer is None else f"timer {args.timer}"
        emit(f"nightmare {version} ({isa}), Python {python}, {cpu}; {rule}\n")
    results = []
    for result in race(workloads, args.timer):
        results.append(result)
        if not args.json:
            emit(_table(result))
        if result.disagreement:
            note(f"{result.workload.name}: {result.disagreement}")
    if args.json:
        report = {"version": version, "cpu": cpu, "isa": isa, "python": python, "timer": args.timer}
        emit(json.dumps(report | {"workloads": [_record(result) for result in results]}, indent=2) + "\n")
    else:
        emit(FOOTNOTE)
    return int(any(result.disagreement for result in results))


def _workloads(args: argparse.Namespace) -> list[Workload]:
    if args.file is None:
        if args.format != "auto" or args.legend or args.start or args.exit:
            raise InputError(
                "--format, --legend, --start and --exit describe a FILE; name one, or - for standard input"
            )
        return generated(args.timer)
    name = file_name(args.file)
    if args.start is not None and args.start == args.exit:
        raise InputError("--start and --exit are the same cell, so there is no search to time")
    cases = read_cases(args.file, args.format, options.legend(args), args.start, args.exit)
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


def _table(result: Result) -> str:
    workload, count = result.workload, len(result.workload.grids)
    name = printable(workload.name)
    grids = "1 grid" if count == 1 else f"{count:,} grids"
    facts = [f"the first {grids}" if workload.is_sample else grids]
    if result.solvable_share is not None:
        facts.append(f"{result.solvable_share:.1%} solvable")
    if result.disagreement:
        facts.append("ANSWERS DIFFER")
    else:
        facts.append("answers agree" if result.compared else "too few runs finished to compare answers")
    lines = [f"\n{name}: {', '.join(facts)}\n", COLUMNS.format("method", "grids", "Python", "compiled", "ratio")]
    for row in result.rows:
        times = _time_per_grid(row.python), _time_per_grid(row.compiled)
        lines.append(COLUMNS.format(row.method, f"{row.python.count:,}", *times, _ratio(row)))
    if (copies := max(row.compiled.copies for row in result.rows)) > 1:
        lines += [f"  Compiled code ran each grid up to {copies:,} times in one call, so that the search is timed.\n"]
    return "".join(lines)


def _time_per_grid(run: Run) -> str:
    if run.outcome == "work budget":
        return run.outcome
    amount, unit = run.seconds / run.count, "s"
    for smaller in ("ms", "us", "ns"):
        if amount < 0.9995:
            amount, unit = amount * 1000, smaller
    return _as_bound_if_cut(f"{amount:.3g} {unit}", run)


def _ratio(row: Row) -> str:
    if row.ratio is None:
        return "-"
    decimals = 0 if row.ratio >= 10 else 1
    return _as_bound_if_cut(f"{row.ratio:,.{decimals}f}x", row.python)


def _as_bound_if_cut(figure: str, run: Run) -> str:
    return f"> {figure}" if run.outcome == "time limit" else figure


def _record(result: Result) -> dict[str, object]:
    def side(run: Run) -> dict[str, object]:
        return {"outcome": run.outcome, "seconds": run.seconds, "copies": run.copies}

    return {
        "name": result.workload.name,
        "grids": len(result.workload.grids),
        "is_sample": result.workload.is_sample,
        "solvable_share": result.solvable_share,
        "answers_agree": not result.disagreement if result.compared else None,
        "methods": [
            {
                "method": row.method,
                "grids": row.python.count,
                "python": side(row.python),
                "compiled": side(row.compiled),
                "ratio": row.ratio,
            }
            for row in result.rows
        ],
    }
