"""The evidence for src/nightmare/_kernels/tuning.pxd: each number at several values, on workloads either side of it.

python bench/crossovers.py [NAME ...]

Each figure is a time over that with the number as it stands, so one well below 1 says that it should move.
"""

import sys
from collections.abc import Callable
from time import perf_counter

import families
import numpy as np

import nightmare
from nightmare._kernels import cpu, hooks

FACTORS = (1 / 16, 1 / 2, 2, 16)
ROUNDS = 7
Workload = tuple[str, Callable[[], Callable[[], object]]]


def batch(rows, cols, timer, density="above", ask=nightmare.solve_many, count=None) -> Workload:
    def prepare():
        grids = families.at_density(count or max(8, 2**21 // (rows * cols)), rows, cols, timer, density)
        return lambda: ask(grids, timer=timer, threads=1)

    return f"{rows}x{cols}, timer {timer}, {density}", prepare


def built(name, build, timer=6, copies=1) -> Workload:
    def prepare():
        grids = build()
        grids = np.tile(grids, (copies, 1, 1))
        return lambda: nightmare.solve_many(grids, timer=timer, threads=1)

    return name, prepare


def mazes(side, timer) -> Workload:
    count = max(2, 2**21 // side**2)
    return built(
        f"mazes of {side}, timer {timer}",
        lambda: nightmare.generate(count, (side, side), seed=1, family="maze", resets=0.6),
        timer,
    )


def critical(side, timer, walls=0.2) -> Workload:
    options = {"seed": 1, "walls": walls, "timer": timer, "threads": 1}
    return (
        f"thresholds of {side}, timer {timer}, walls {walls}",
        lambda: lambda: nightmare.thresholds(20, (side, side), **options),
    )


def surveyed(rows, cols, timer) -> Workload:
    options = {"shapes": [(rows, cols)], "walls": [0.2], "resets": [0.15], "timers": [timer], "seed": 1, "threads": 1}
    return (
        f"a survey of {rows}x{cols}, timer {timer}",
        lambda: lambda: nightmare.survey(2**24 // (rows * cols), **options),
    )


def times_threshold(side, timer, times) -> Workload:
    options = {"seed": 1, "resets": times * 3 / timer**2}
    return built(
        f"{side}, timer {timer}, {times} x the threshold",
        lambda: nightmare.generate(2**24 // side**2, (side, side), **options),
        timer,
    )


def many_exits(count, timer=30, resets=0.004) -> Workload:
    def prepare():
        grid = nightmare.generate(1, (1024, 1024), seed=1, resets=resets)[0]
        maze, cells = (
            nightmare.Maze(grid, timer=timer),
            np.random.default_rng(1).choice(np.argwhere(grid), (20, 1 + count)),
        )
        return lambda: [maze.solve(ends[0], ends[1:]) for ends in cells]

    return f"{count} exits, timer {timer}", prepare


def lattice():
    grid = np.ones((2048, 2048), np.uint8)
    grid[::3, ::3], grid[0, 0], grid[-1, -1] = 4, 2, 3
    return grid


def clump():
    grid = nightmare.generate(1, (2048, 2048), seed=1, resets=4e-4, ends="corners")[0]
    grid[1000:1060, 1000:1060] = 4
    return grid


def one_by_one(grids, timer, threads):
    return [nightmare.solve(grid[::-1], timer=timer) for grid in grids]  # a view, which lanes do not take


LANES_OR_NOT = [batch(32, 32, 6), batch(48, 48, 12), batch(48, 48, 24), batch(128, 128, 6), batch(128, 128, 12)]
SOME_LONG = [built("1 in 8 a serpentine", lambda: families.some_serpentines(512, 64)), batch(64, 64, 6, "threshold")]
CORRIDORS = [built("serpentine", lambda: families.serpentine(1024)), built("H tree", lambda: families.h_tree(2048))]
THIN = [*CORRIDORS, mazes(1023, 6), batch(512, 512, 6, "threshold")]
BEAMS = [batch(side, side, 64, "dense") for side in (512, 2048)] + [batch(2048, 2048, 500)]

CRITICAL = [critical(512, 6), critical(512, 6, 0), critical(1024, 30), critical(1024, 30, 0.35)]

USUAL = [batch(side, side, 6) for side in (96, 512, 2048)]
STRAINED = [times_threshold(512, 6, times) for times in (1.1, 1.25, 1.4, 1.8)]

WORKLOADS = {
    "cheap_timer": [times_threshold(side, timer, 2) for side in (512, 2048) for timer in (8, 12, 16, 24)],
    "detour_timer": [batch(side, side, timer, "dense") for side in (128, 512) for timer in (24, 40, 64)],
    "detour_work": [batch(side, side, 32, "dense") for side in (512, 1024, 2048)],
    "detour_strain": STRAINED,
    "tile_strain": [times_threshold(512, 4, times) for times in (0.6, 1, 1.2, 1.5)],
    "detour_pairs": [many_exits(count, 6, 0.15) for count in (2, 4, 8)],
    "detour_side_cost": [batch(side, side, 6) for side in (48, 64, 80)],
    "first_margin": [*USUAL, *STRAINED[2:]],
    "widest_margin": [*STRAINED[1:], built("cut in two", lambda: families.cut_in_two(1024))],
    "glance_way": USUAL,
    "glance_margin": [*USUAL, built("a sealed exit", lambda: families.sealed_exit(1024))],
    "chunk_lines": USUAL,
    "untimed_way": [batch(64, 64, timer, ask=one_by_one, count=500) for timer in (8, 16, 64)],
    "hop_timer": [times_threshold(512, timer, 1.1) for timer in (3, 4, 5, 6, 8)],
    "hop_ends": [many_exits(count) for count in (20, 50, 100, 400)],
    "word_density": [times_threshold(512, 6, times) for times in (1.1, 1.3, 1.6, 2.4)],
    "narrow_density": [times_threshold(512, timer, times) for timer in (8, 12) for times in (1.5, 2.2, 3.2)],
    "wide_density": [times_threshold(1024, timer, times) for timer in (30, 100) for times in (2.5, 4, 6)],
    "spare_resets": [times_threshold(1024, 100, times) for times in (2, 12)],
    "slot_cells": [built("a clump of resets", clump, timer=100), times_threshold(512, 8, 2)],
    "flood_step_cost": [built("serpentine", lambda: families.serpentine(1024)), times_threshold(512, 6, 1.1)],
    "straight_hops": [built("a lattice of resets", lattice), times_threshold(1024, 8, 2)],
    "spare_slots": [built("a clump of resets", clump, timer=100)],
    "spare_steps": [built("a lattice of resets", lattice), times_threshold(512, 8, 1.2)],
    "whole_cells": [surveyed(side, side, 6) for side in (64, 96, 128)],
    "whole_side": [surveyed(side, side, None) for side in (100, 128, 180)],
    "thinnest_drawn": [surveyed(side, 4000, 6) for side in (16, 32, 48)],
    "first_ceiling": CRITICAL,
    "ceiling_rise": CRITICAL,
    "ceiling_room": CRITICAL,
    "lines_ahead": [batch(side, side, 6, "threshold") for side in (256, 512)],
    "longest_lead": [batch(side, side, 4, "threshold") for side in (128, 512)],
    "least_beam": BEAMS,
    "wave_cost": LANES_OR_NOT,
    "lane_step_cost": [batch(12, 12, 6), batch(16, 16, 24), mazes(21, 6), mazes(63, 6)],
    "tile_search_cost": [batch(24, 24, 16), batch(24, 24, 30), batch(32, 32, 20)],
    "tile_cell_cost": LANES_OR_NOT,
    "scalar_cell_cost": [batch(8, 100, 30), batch(16, 16, 16), mazes(31, 8), mazes(63, 16)],
    "scalar_search_cost": [batch(side, side, 30) for side in (6, 11, 16)],
    "question_cost": [batch(side, side, 16, ask=nightmare.route_many) for side in (16, 24, 48)],
    "usual_reach": LANES_OR_NOT,
    "corridor_cells": [mazes(21, 6), mazes(63, 6), mazes(63, 16)],
    "lane_cap": SOME_LONG,
    "lane_reach": SOME_LONG,
    "lane_room": [batch(side, side, 6, ask=nightmare.route_many) for side in (64, 100)],
    "lane_history": [batch(side, side, 6, ask=nightmare.route_many) for side in (32, 64, 100)],
    "tile_side": [batch(side, 4000, 6, "dense") for side in (4, 8, 16, 32)],
    "tile_cells": [batch(side, side, 6, ask=one_by_one, count=2000) for side in (14, 22, 32)],
    "round_cost": THIN,
    "bit_tile_cost": [mazes(1023, None), built("H tree, no timer", lambda: families.h_tree(2048), None)],
    "number_tile_cost": [mazes(1023, 20), batch(512, 512, 20, "threshold"), batch(1024, 1024, 200, "threshold")],
    "allowance": [*THIN, batch(128, 128, 6, "threshold")],
    "allowance_share": [mazes(1023, None), mazes(1023, 200)],
    "byte_allowance_share": THIN,
    "head_start": [batch(128, 128, 6, "below"), batch(128, 128, 6, "threshold"), batch(128, 128, 6)],
    "probe_cells": [mazes(63, 16), mazes(255, 16), built("H tree", lambda: families.h_tree(512), copies=8)],
    "beam_cells": BEAMS,
    "beam_timer_cells": [batch(1024, 1024, 100), batch(2048, 2048, 500), batch(2048, 2048, 500, "threshold")],
    "beam_way": BEAMS,
    "beam_widening": BEAMS,
    "beam_work": BEAMS,
    "beam_pace": BEAMS,
    "detour_share": BEAMS,
}


def compare(name, run):
    """The values take turns, so that a busy moment falls on all of them."""
    standing = cpu.tuning()[name]
    times = np.empty((ROUNDS, 1 + len(FACTORS)))
    for turn, column in np.ndindex(times.shape):
        hooks.retune(**{name: max(1, round(standing * (1, *FACTORS)[column]))})
        began = perf_counter()
        run()
        times[turn, column] = perf_counter() - began
    hooks.retune(**{name: standing})
    return np.median(times / times[:, :1], axis=0)[1:]


def main(names):
    if unknown := set(names) - set(WORKLOADS):
        raise SystemExit(f"no such number: {', '.join(unknown)}; choose from {', '.join(WORKLOADS)}")
    for name in names or WORKLOADS:
        print(f"{f'{name} = {cpu.tuning()[name]}':40}", *(f"{f'x{factor:g}':>8}" for factor in FACTORS))
        for title, prepare in WORKLOADS[name]:
            print(f"  {title:38}", *(f"{ratio:8.2f}" for ratio in compare(name, prepare())), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
