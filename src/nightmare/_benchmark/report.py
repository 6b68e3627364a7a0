"""Results in words: tables, and JSON."""

import json
import math
import platform

import nightmare
from nightmare._benchmark.machine import cpu_name
from nightmare._benchmark.race import Result, Row
from nightmare._benchmark.timing import Run
from nightmare._rules import printable

COLUMNS = "  {:12}{:>8}{:>14}{:>14}{:>11}\n"
FOOTNOTE = """
Times are CPU time per grid, on one thread. auto is set against the fastest method in Python.
Both sides of a row take the same grids: as many as Python had time for.
"""
MEANINGS = {
    "time limit": '">" marks a run that was stopped for time.',
    "given up": '"given up": by the compiled time, Python was not going to finish in the time left.',
    "work budget": '"work budget": the method reached its own limit on work, with no answer.',
}


def setting(timer: int | None) -> str:
    rule = "no timer" if timer is None else f"timer {timer}"
    software = f"nightmare {nightmare.__version__} ({nightmare.isa()}), Python {platform.python_version()}"
    return f"{software}, {cpu_name()}; {rule}"


def table(result: Result) -> str:
    count = len(result.workload.grids)
    facts = [f"the first {grids_text(count)}" if result.workload.is_sample else grids_text(count)]
    if result.solvable_share is not None:
        facts.append(solvable_text(result))
    facts.append(_agreement(result))
    lines = [
        f"\n{printable(result.workload.name)}: {', '.join(facts)}\n",
        COLUMNS.format("method", "grids", "Python", "compiled", "ratio"),
    ]
    for row in result.rows:
        times = time_text(row.python), time_text(row.compiled)
        lines.append(COLUMNS.format(row.method, f"{row.python.count:,}", *times, ratio_text(row)))
    if (copies := max(row.compiled.copies for row in result.rows)) > 1:
        lines += [f"  Compiled code ran each grid up to {copies:,} times in one call, so that the search is timed.\n"]
    return "".join(lines)


def footnote(results: list[Result]) -> str:
    outcomes = {run.outcome for result in results for row in result.rows for run in (row.python, row.compiled)}
    return FOOTNOTE + "".join(f"{meaning}\n" for outcome, meaning in MEANINGS.items() if outcome in outcomes)


def size_text(result: Result) -> str:
    shapes = sorted({grid.shape for grid in result.workload.grids}, key=math.prod)
    return " to ".join("{}x{}".format(*shape) for shape in dict.fromkeys([shapes[0], shapes[-1]]))


def solvable_text(result: Result) -> str:
    return "not all solved in time" if result.solvable_share is None else f"{result.solvable_share:.1%} solvable"


def grids_text(count: int) -> str:
    return "1 grid" if count == 1 else f"{count:,} grids"


def duration_text(seconds: float) -> str:
    amount, unit = seconds, "s"
    for smaller in ("ms", "us", "ns"):
        if amount < 0.9995:
            amount, unit = amount * 1000, smaller
    return f"{amount:.3g} {unit}"


def time_text(run: Run) -> str:
    if run.seconds_per_grid is None:
        return run.outcome
    return _as_bound_if_cut(duration_text(run.seconds_per_grid), run)


def ratio_text(row: Row) -> str:
    if row.ratio is None:
        return "-"
    decimals = 0 if row.ratio >= 10 else 1
    return _as_bound_if_cut(f"{row.ratio:,.{decimals}f}x", row.python)


def _as_bound_if_cut(figure: str, run: Run) -> str:
    return f"> {figure}" if run.outcome == "time limit" else figure


def _agreement(result: Result) -> str:
    if result.disagreement:
        return "ANSWERS DIFFER"
    if not result.compared:
        return "too few runs finished to compare answers"
    if result.compared < len(result.workload.grids):
        return f"answers agree on the first {result.compared:,}"
    return "answers agree"


def as_json(results: list[Result], timer: int | None) -> str:
    report = {
        "version": nightmare.__version__,
        "cpu": cpu_name(),
        "isa": nightmare.isa(),
        "python": platform.python_version(),
        "timer": timer,
        "workloads": [_record(result) for result in results],
    }
    return json.dumps(report, indent=2) + "\n"


def _record(result: Result) -> dict[str, object]:
    def side(run: Run) -> dict[str, object]:
        return {
            "outcome": run.outcome,
            "seconds_per_grid": run.seconds_per_grid,
            "seconds": run.seconds,
            "copies": run.copies,
        }

    return {
        "name": result.workload.name,
        "grids": len(result.workload.grids),
        "is_sample": result.workload.is_sample,
        "solvable_share": result.solvable_share,
        "answers_agree": not result.disagreement if result.compared else None,
        "methods": [
            {
                "method": row.method,
                "python_method": row.python_method,
                "grids": row.python.count,
                "python": side(row.python),
                "compiled": side(row.compiled),
                "ratio": row.ratio,
            }
            for row in result.rows
        ],
    }
