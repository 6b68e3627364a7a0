"""Compare every kernel with a plain C search that prunes nothing: answers, routes, maps, smallest timers and studies.

python tools/differential.py [--grids 100000000] [--seed 0]      # random grids, most of them small
python tools/differential.py --large --grids 500000              # awkward grids of over 16,384 cells
python tools/differential.py --exhaustive 9                      # every grid of up to 9 cells, timers 1 to 6
"""

import argparse
import collections
import ctypes
import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from awkward_grids import awkward_grid

import nightmare
from nightmare._kernels import cpu, hooks

Timers = dict[str, Any]  # the arguments `timer` and `start_timer`
Round = tuple[np.ndarray, Timers]

TIMERS = (None, 1, 2, 3, 4, 5, 6, 6, 6, 6, 7, 8, 9, 10, 16, 17, 32, 33, 64, 65, 127, 128, 300)
# The unpruned search takes time in proportion to the timer, so on large grids the large timers come up less often.
LARGE_TIMERS = (*(None, 2, 3, 4, 5, 6, 6, 6, 8, 9) * 10, *(12, 16, 17, 24) * 3, 32, 33, 40, 64, 127, 128, 300)
# The longest side, how often it is drawn, and the cells in a round.
SIZES = ((8, 0.55, 4_000_000), (12, 0.1, 1_000_000), (40, 0.1, 500_000), (135, 0.13, 500_000), (600, 0.12, 500_000))
LARGE_CELLS = (16_384, *(20_000,) * 30, 70_000, 70_000, 300_000)
# Numbers that make the beam and the glance run on grids of any size, and beams and margins fail more often.
EAGER = {"beam_cells": 512, "beam_way": 4, "head_start": 1, "beam_work": 8, "beam_pace": 40, "probe_cells": 1}
EAGER |= {"first_margin": 10, "glance_way": 1, "glance_margin": 3}


class DifferenceError(Exception):
    """What differs, and the number of the grid in its round."""


class Unpruned:
    def __init__(self, folder: str) -> None:
        source, library = Path(__file__).with_name("unpruned.c"), Path(folder, "unpruned.so")
        subprocess.run([os.environ.get("CC", "cc"), "-O2", "-shared", "-fPIC", source, "-o", library], check=True)
        self.search = ctypes.CDLL(str(library)).solve_stack

    def __call__(self, stack: np.ndarray, timers: Timers, maps: bool = False) -> np.ndarray:
        stack, out = np.ascontiguousarray(stack), np.full(stack.shape if maps else len(stack), -1, np.int64)
        timer = timers["timer"] or 0
        self.search(stack.ctypes, *stack.shape, timer, timers.get("start_timer") or timer, maps, out.ctypes)
        return out


def some_timers(rng: np.random.Generator, choices: tuple[int | None, ...]) -> Timers:
    timer = choices[rng.integers(len(choices))]
    return {"timer": timer, "start_timer": int(rng.integers(timer)) + 1 if timer and rng.random() < 0.3 else None}


def random_rounds(rng: np.random.Generator) -> Iterator[Round]:
    while True:
        side, _, cells = SIZES[rng.choice(len(SIZES), p=[share for _, share, _ in SIZES])]
        rows, cols = (int(length) for length in rng.integers(1, side + 1, 2))
        timers = some_timers(rng, TIMERS)
        timer = timers["timer"] or 6
        count = max(1, int(cells * rng.random() / (rows * cols + 4) / (1 + timer / 16)))
        walls, resets = rng.uniform(0, 0.42), min(0.5, rng.uniform(0, 9) / timer**2 + 0.001)
        draws = rng.random((count, rows * cols), np.float32)
        stack = (draws >= walls).view(np.uint8) + 3 * (draws >= 1 - resets).view(np.uint8)
        for code in [3] * rng.choice([1, 1, 1, 1, 2, 8, 9, 30]) + [2]:
            stack[np.arange(count), rng.integers(0, rows * cols, count)] = code
        yield stack.reshape(count, rows, cols), timers


def large_rounds(rng: np.random.Generator) -> Iterator[Round]:
    while True:
        timers = some_timers(rng, LARGE_TIMERS)
        cells = rng.choice(LARGE_CELLS) if (timers["timer"] or 0) < 100 else LARGE_CELLS[0]
        yield awkward_grid(rng, int(cells), timers["timer"])[None], timers


def exhaustive_rounds(most: int) -> Iterator[Round]:
    for size in range(1, most + 1):
        others = np.array(list(itertools.product((0, 1, 3, 4), repeat=size - 1)), np.uint8)
        flat = np.concatenate([np.insert(others, start, 2, axis=1) for start in range(size)])
        for rows, timer in itertools.product(range(1, size + 1), range(1, 7)):
            if size % rows == 0:
                yield flat.reshape(-1, rows, size // rows), {"timer": timer}


def compare(what: str, ours: Any, expected: np.ndarray) -> None:
    if (wrong := np.asarray(ours) != expected).any():
        place = tuple(np.argwhere(wrong)[0].tolist())
        raise DifferenceError(f"{what}: {np.asarray(ours)[place]}, not {expected[place]}, at {place}", place[0])


def replay(stack: np.ndarray, routes: nightmare.Routes, timers: Timers) -> None:
    """Every route must be a legal walk from its start to an exit, with the timers that it claims."""
    owners = np.repeat(np.arange(len(stack)), routes.steps.astype(np.intp) + 1)
    times = np.arange(len(owners)) - routes.offsets[owners]
    legal = ((routes.cells >= 0) & (routes.cells < stack.shape[1:])).all(axis=1)
    codes = stack[owners, routes.cells[:, 0] * legal, routes.cells[:, 1] * legal]
    legal &= (codes != 0) & ((times > 0) | (codes == 2)) & ((times < routes.steps[owners]) | (codes == 3))
    legal[1:] &= (times[1:] == 0) | (np.abs(np.diff(routes.cells, axis=0)).sum(axis=1) == 1)
    if (timer := timers["timer"]) is not None:
        before = np.roll(routes.timer_left, 1)
        after = np.where(times == 0, timers.get("start_timer") or timer, np.where(codes == 4, timer, before - 1))
        legal &= (routes.timer_left == after) & ((times == 0) | (before > 1))
    if not legal.all():
        raise DifferenceError(f"route: step {times[legal.argmin()]} is illegal", owners[legal.argmin()])


def check_single(grid: np.ndarray, timers: Timers, steps: np.ndarray, fewest: np.ndarray) -> None:
    """The calls on one grid take it as it lies in memory. `steps` and `fewest` are for a stack of just this one."""
    compare("solve", [nightmare.solve(grid, **timers)], steps)
    compare("distances", nightmare.distances(grid, **timers, dtype=np.int32)[None], fewest)
    route = nightmare.route(grid, **timers)
    compare("route", [-1 if route is None else route.steps], steps)
    if route is not None:
        replay(grid[None], nightmare.Routes(steps, np.zeros(1, np.int64), route.cells, route.timer_left), timers)


def check_bulk(stack: np.ndarray, timers: Timers, steps: np.ndarray, fewest: np.ndarray) -> None:
    """`fewest` has the maps of the first grids, which get the slower checks."""
    some = stack[: len(fewest)]
    compare("solve_many", nightmare.solve_many(stack, **timers), steps)
    compare("distances_many", nightmare.distances_many(some, **timers), fewest)
    for grids in (some, [*some[:300], [[2, 0, 3]], [[2]]]):
        routes = nightmare.route_many(grids, **timers)
        count = len(some) if grids is some else len(grids) - 2
        compare("route_many", routes.steps, np.r_[steps[:count], [-1] * (len(grids) - count)])
        replay(
            stack[: len(routes)] if grids is some else np.resize(some, (len(routes), *some.shape[1:])), routes, timers
        )
    for grid, one_step, one_map in zip(some[:3], steps[:, None], fewest[:, None], strict=False):
        check_single(grid[::-1, ::-1], timers, one_step, one_map[:, ::-1, ::-1])


def check_min_timers(stack: np.ndarray, unpruned: Unpruned) -> None:
    least = nightmare.min_timer_many(stack)
    compare("min_timer_many", least < 0, unpruned(stack, {"timer": None}) < 0)
    for timer in np.unique(least[least > 0]).tolist()[:12]:
        for tried in (timer - 1, timer):
            gets_out = unpruned(stack[least == timer], {"timer": tried}) >= 0
            if (gets_out != (tried == timer)).any():
                index = np.flatnonzero(least == timer)[(gets_out != (tried == timer)).argmax()]
                raise DifferenceError(f"min_timer_many: {timer}", index)


def nearest(maps: np.ndarray) -> np.ndarray:
    """The fewest steps in any of these, where -1 is none."""
    return maps.view(np.uint64).min(axis=0, initial=2**64 - 1).view(np.int64)


def maps_from(grid: np.ndarray, starts: np.ndarray, timers: Timers, unpruned: Unpruned) -> np.ndarray:
    """A map for each of these starts. One that is on a reset has a full timer."""
    maps = np.empty((len(starts), *grid.shape), np.int64)
    for index, start in enumerate(map(tuple, starts)):
        moved = np.where(grid == 2, np.uint8(1), grid)
        moved[start] = 2
        own_timers = timers | {"start_timer": None} if grid[start] == 4 else timers
        maps[index] = unpruned(moved[None], own_timers, maps=True)[0]
    return maps


def check_maze(rng: np.random.Generator, grid: np.ndarray, timers: Timers, unpruned: Unpruned) -> None:
    """Every question between a few open cells and the grid's exits."""
    maze, first = nightmare.Maze(grid, timer=timers["timer"]), {"start_timer": timers.get("start_timer")}
    starts, exits = rng.choice(np.argwhere(grid), 4), np.argwhere(grid == 3)
    maps = maps_from(grid, starts, timers, unpruned)
    table = maps[:, exits[:, 0], exits[:, 1]]
    steps = nearest(table.reshape(-1, 1))
    compare("Maze.distances", maze.distances(starts, **first)[None], nearest(maps)[None])
    compare("Maze.solve_many", maze.solve_many(starts[:, None], exits, **first)[None], table[None])
    compare("Maze.solve", [maze.solve(starts, exits, **first)], steps)
    route = maze.route(starts, exits, **first)
    compare("Maze.route", [-1 if route is None else route.steps], steps)
    if route is not None and route.timer_left is not None and (route.timer_left[:-1] <= 1).any():
        raise DifferenceError("Maze.route: the walker dies", 0)
    home = maze.steps_to(exits, **first)
    compare("Maze.steps_to", home[tuple(starts.T)][None], nearest(table.T)[None])
    compare("steps_to_exit", nightmare.steps_to_exit(grid, **timers)[None], home[None])


def check_steps_to_exit(rng: np.random.Generator, stack: np.ndarray, timers: Timers, unpruned: Unpruned) -> None:
    """Move each grid's start to a road of its own, and search from there."""
    flat, grids = stack.reshape(len(stack), -1), np.arange(len(stack))
    places = (rng.random(flat.shape) * np.isin(flat, (1, 2))).argmax(axis=1)
    moved = np.where(flat == 2, np.uint8(1), flat)
    moved[grids, places] = 2
    maps = nightmare.steps_to_exit_many(stack, **timers).reshape(flat.shape)
    compare("steps_to_exit_many", maps[grids, places], unpruned(moved.reshape(stack.shape), timers))


def crossing_steps(grid: np.ndarray, timers: Timers, unpruned: Unpruned) -> np.ndarray:
    return nearest(maps_from(grid, np.argwhere(grid[:, :1]), timers, unpruned)[:, :, -1].reshape(-1, 1))


def check_crossing(grid: np.ndarray, timers: Timers, unpruned: Unpruned) -> None:
    """On the first rows alone, since each start takes a slow search."""
    grid = grid[:24]
    steps = crossing_steps(grid, timers, unpruned)
    compare("solve_many, edges", nightmare.solve_many([grid], **timers, ends="edges"), steps)
    compare("route_many, edges", nightmare.route_many([grid], **timers, ends="edges").steps, steps)


def check_studies(rng: np.random.Generator, shape: tuple[int, ...], timer: int | None, unpruned: Unpruned) -> None:
    """A survey and thresholds, which draw their cells on demand, against the grids that `generate` makes."""
    shape, timers = (min(shape[0], 150), max(3, min(shape[1], 150))), {"timer": timer}
    drawn = {"seed": int(rng.integers(2**32)), "walls": rng.uniform(0, 0.35)}
    resets = min(0.64, rng.uniform(2, 8) / (timer or 6) ** 2)
    steps = unpruned(nightmare.generate(6, shape, **drawn, resets=resets), timers)
    (row,) = nightmare.survey(
        6, shapes=[shape], walls=[drawn["walls"]], resets=[resets], timers=[timer], seed=drawn["seed"], threads=1
    )
    totals = [row["solved"], round(row["solved"] * (row["mean_steps"] or 0))]
    compare(f"survey of {shape}, {drawn}, {resets}", [totals], np.array([[(steps >= 0).sum(), steps.clip(0).sum()]]))
    if timer is None:
        return
    shape = min(shape[0], 24), shape[1]
    (least,) = nightmare.thresholds(1, shape, **drawn, timer=timer)
    for share in (min(least, 1 - drawn["walls"]), np.nextafter(least, 0)):
        if share <= 1 - drawn["walls"]:
            (grid,) = nightmare.generate(1, shape, **drawn, resets=share, ends="none")
            is_crossed = crossing_steps(grid, timers, unpruned) >= 0
            compare(f"thresholds of {shape}, {drawn}, at {share}", [share >= least], is_crossed)


def some_setups(rng: np.random.Generator, mode: str) -> list[tuple[str, str]]:
    """Instruction sets and kernels. Every CPU makes the same draws, and takes its widest set for one that it lacks."""
    if mode == "large":
        kernels = ["auto", *rng.permutation(hooks.SEARCHES)[:2].tolist()]
        levels = rng.integers(len(cpu.ISAS), size=3).tolist()
    else:
        kernels = ["auto", "auto", "auto", "row-lanes", *hooks.SEARCHES]
        levels = [0, 1, 2, *rng.integers(len(cpu.ISAS), size=len(kernels) - 3).tolist()]
    isas = cpu.available_isas()
    return [(isas[min(level, len(isas) - 1)], kernel) for level, kernel in zip(levels, kernels, strict=True)]


def check_round(rng: np.random.Generator, stack: np.ndarray, timers: Timers, unpruned: Unpruned, mode: str) -> None:
    some = stack if mode != "random" else stack[: 1 + 30_000 // stack[0].size]
    fewest = unpruned(some, timers, maps=True)
    if mode == "large":  # the nearest exit in the map saves a second slow search
        steps = np.array([min(fewest[(stack == 3) & (fewest >= 0)], default=-1)], np.int64)
    else:
        steps = unpruned(stack, timers)
        is_tiny = stack[0].size <= 64 and (timers["timer"] or 0) <= 8
        methods, twinned = ["best-timer"], stack[:0]
        if is_tiny:
            methods, twinned = ["best-timer", "reset-bfs", "memo-dfs"], stack[:2]
        if mode == "exhaustive":
            twinned = stack
        for method in methods:
            compare(method, nightmare.solve_many(stack, **timers, method=method), steps)
            twins = [nightmare.reference.solve(grid, **timers, method=method) for grid in twinned]
            compare(f"reference {method}", twins, steps[: len(twins)])
    for isa, kernel in some_setups(rng, mode):
        cpu.use_isa(isa)
        hooks.force_kernel(kernel)
        tuning = EAGER if rng.random() < 0.5 else {}
        hooks.retune(**tuning)
        try:
            if mode == "large":
                check_single(stack[0], timers, steps, fewest)
            else:
                count = len(stack) if kernel == "auto" else len(some)
                check_bulk(stack[:count], timers, steps[:count], fewest)
            if rng.random() < (0.01 if mode == "large" else 0.3):
                check_min_timers(some, unpruned)
                check_steps_to_exit(rng, some, timers, unpruned)
                check_maze(rng, stack[0], timers, unpruned)
                check_crossing(stack[0], timers, unpruned)
                check_studies(rng, stack.shape[1:], timers["timer"], unpruned)
        except DifferenceError as error:
            setup = f"{isa}, {kernel}, eager" if tuning else f"{isa}, {kernel}"
            raise DifferenceError(f"{setup}, {error.args[0]}", error.args[1]) from None


def size_class(cells: int) -> str:
    for most in (128, 16384):
        if cells <= most:
            return f"up to {most} cells"
    return "larger"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--grids", type=int, default=10**8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--large", action="store_true")
    parser.add_argument("--exhaustive", type=int, metavar="CELLS")
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    if args.exhaustive:
        mode, rounds = "exhaustive", exhaustive_rounds(args.exhaustive)
    elif args.large:
        mode, rounds = "large", large_rounds(rng)
    else:
        mode, rounds = "random", random_rounds(rng)
    tally: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        unpruned = Unpruned(folder)
        for stack, timers in rounds:
            try:
                check_round(rng, stack, timers, unpruned, mode)
            except DifferenceError as error:
                print(f"{error.args[0]}, with {timers}, on", file=sys.stderr)
                np.savetxt(sys.stdout, stack[error.args[1]], "%d")
                return 1
            tally[size_class(stack[0].size)] += len(stack)
            if not args.exhaustive and tally.total() >= args.grids:
                break
    print(f"no difference on {tally.total():,} grids: {dict(tally)}; kernels: {', '.join(sorted(hooks.kernels_run()))}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
