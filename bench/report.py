"""Print the Markdown tables of docs/performance.md, and if asked, draw a chart of them.

python -m pytest bench --benchmark-json results.json
python bench/report.py results.json [--chart peers.png]
"""

import argparse
import json
from pathlib import Path

import tables
from matplotlib.figure import Figure
from peers import OURS, PEERS

CHARTED = ("Batches", "Judge file", "Random grids", "Real maps", "Hard families")
MARKERS = dict(zip((peer.name for peer in PEERS if peer is not OURS), "ods^v", strict=True))
COLOURS = dict(zip(MARKERS, ("#0072b2", "#56b4e9", "#009e73", "#e69f00", "#cc79a7"), strict=True))


def draw_chart(measurements, machine, path):
    """A line for each workload, with a marker at each peer's time over ours."""
    lines = []
    for title, rows in tables.by_table(measurements).items():
        if title.startswith(CHARTED):
            lines += [(title, None), *((name, row) for name, row in rows.items() if OURS.name in row)]
    if not lines:
        raise SystemExit("the results hold nothing to chart")

    figure = Figure(figsize=(9, 1.4 + 0.25 * len(lines)), layout="constrained")
    axes = figure.subplots()
    for name, marker in MARKERS.items():
        points = [
            (tables.per_grid(row[name]) / tables.per_grid(row[OURS.name]), y)
            for y, (_, row) in enumerate(lines)
            if row and name in row
        ]
        if points:
            axes.scatter(*zip(*points, strict=True), marker=marker, color=COLOURS[name], label=name, zorder=3)
    axes.axvline(1, color="black", linewidth=1.2, label=OURS.name)
    axes.set_yticks(range(len(lines)), [name for name, _ in lines])
    for y, (label, (_, row)) in enumerate(zip(axes.get_yticklabels(), lines, strict=True)):
        if row is None:
            label.set_fontweight("bold")
        else:
            axes.axhline(y, color="0.92", linewidth=0.8, zorder=0)
    axes.set(xscale="log", ylim=(len(lines) - 0.4, -0.6))
    axes.set_xlabel("time over nightmare's, on one thread; right of the line is slower")
    axes.xaxis.set_major_formatter(lambda value, _: tables.ratio(value))
    axes.grid(axis="x", color="0.85")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=len(PEERS), frameon=False)
    figure.supxlabel(machine, fontsize="small", color="0.4")
    figure.savefig(path, dpi=130)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "results", type=Path, nargs="+", help="what --benchmark-json wrote; of several runs, the best counts"
    )
    parser.add_argument("--chart", type=Path, metavar="PICTURE", help="also draw each peer's time over ours")
    args = parser.parse_args()

    runs, best = [json.loads(path.read_text()) for path in args.results], {}
    for each in (each for run in runs for each in run["benchmarks"] if "table" in each["extra_info"]):
        seconds = min(each["stats"]["min"], best.get(each["fullname"], {}).get("seconds", float("inf")))
        best[each["fullname"]] = {**each["extra_info"], "seconds": seconds}
    measurements, info = list(best.values()), runs[0]["machine_info"]
    machine = f"{info['cpu'].get('brand_raw', info['machine'])}, {info['isa']}, Python {info['python_version']}"
    print(f"{machine}. Best times, and in brackets their ratio to the first column.\n")
    print(tables.as_markdown(measurements))
    if args.chart:
        draw_chart(measurements, machine, args.chart)


if __name__ == "__main__":
    main()
