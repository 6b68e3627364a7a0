"""`solve_many` against the C peer on random grids, over side, timer and density of resets. Answers are compared.

python bench/sweep.py [--picture sweep.png] [--largest 8192]
"""

import argparse
from time import perf_counter

import families
import numpy as np
from peers import C

import nightmare
from nightmare._benchmark.machine import cpu_name

SIDES = (8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192)
TIMERS = (3, 6, 12, 30, 100, 200, 1000, 5000)
TITLES = {"threshold": "near the threshold", "above": "1.8 times that", "dense": "9 times that"}
CELLS = 2**21  # in a batch of small grids
FEWEST_GRIDS = {1024: 12, 2048: 6, 4096: 3, 8192: 1}


def ratio(prepare, side, timer, density):
    """The peer's best time over ours, taken in turn."""
    grids = families.at_density(FEWEST_GRIDS.get(side, max(16, CELLS // side**2)), side, side, timer, density)
    runs = prepare(grids, timer), lambda: nightmare.solve_many(grids, timer=timer, threads=1)
    times = []
    while len(times) < 5 and np.sum(times) < 0.25:
        began, theirs, between, ours = perf_counter(), runs[0](), perf_counter(), runs[1]()
        times.append((between - began, perf_counter() - between))
        if not np.array_equal(theirs, ours):
            raise SystemExit(f"the answers differ at side {side}, timer {timer}, {density}")
    return np.divide(*np.min(times, axis=0))


def draw(tables, sides, path):
    from matplotlib.colors import TwoSlopeNorm
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 4.8), layout="constrained")
    for axes, (density, table) in zip(figure.subplots(1, len(tables), sharey=True), tables.items(), strict=True):
        axes.imshow(np.log2(table), cmap="RdBu", norm=TwoSlopeNorm(1, -1, 8), aspect="auto")
        for (row, col), value in np.ndenumerate(table):
            axes.text(col, row, f"{value:.{int(value < 9.95)}f}", ha="center", va="center", color="kw"[int(value > 50)])
        axes.set_xticks(range(len(TIMERS)), TIMERS)
        axes.set_yticks(range(len(sides)), sides)
        axes.set(xlabel="timer", title=f"Resets: {TITLES[density]}")
    figure.axes[0].set_ylabel("side")
    figure.suptitle(f"The C peer's time over nightmare's; red is under 2. {cpu_name()}, {nightmare.isa()}, one thread")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--picture", metavar="FILE")
    parser.add_argument("--largest", type=int, default=SIDES[-1], metavar="SIDE")
    args = parser.parse_args()
    sides, prepare, tables = [side for side in SIDES if side <= args.largest], C.load(), {}
    for density in TITLES:
        print(f"{density:>10}", *(f"{timer:6}" for timer in TIMERS))
        for side in sides:
            tables.setdefault(density, []).append(row := [ratio(prepare, side, timer, density) for timer in TIMERS])
            print(f"{side:10}", *(f"{value:6.1f}" for value in row), flush=True)
    if args.picture:
        draw(tables, sides, args.picture)


if __name__ == "__main__":
    main()
