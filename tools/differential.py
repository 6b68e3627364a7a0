"""Compare every kernel with a plain C search that prunes nothing, on many random grids.

python tools/differential.py [--grids 100000000] [--seed 0]
python tools/differential.py --exhaustive 9      # every grid of up to 9 cells, timers 1 to 6
"""

import argparse
import collections
import ctypes
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import nightmare
from nightmare import _core

Solver = Callable[[np.ndarray, int | None], np.ndarray]
TIMERS = (None, 1, 2, 3, 4, 5, 6, 6, 6, 6, 7, 8, 10, 13, 17, 33, 64, 65, 128, 129, 300)
# The longest side, how often it is drawn, and the cells in a round.
SIZES = ((8, 0.55, 4_000_000), (12, 0.1, 1_000_000), (40, 0.1, 500_000), (135, 0.13, 500_000), (600, 0.12, 500_000))


def build_unpruned(folder: str) -> Solver:
    library = Path(folder, "unpruned.so")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name("unpruned.c"), "-o", library], check=True)
    search = ctypes.CDLL(str(library)).solve_stack

    def solve(stack: np.ndarray, timer: int | None) -> np.ndarray:
        answers = np.empty(len(stack), np.int64)
        search(stack.ctypes, *stack.shape, timer or 0, answers.ctypes)
        return answers

    return solve


def random_rounds(seed: int) -> Iterator[tuple[np.ndarray, int | None]]:
    rng = np.random.default_rng(seed)
    while True:
        side, _, cells = SIZES[rng.choice(len(SIZES), p=[share for _, share, _ in SIZES])]
        rows, cols = (int(length) for length in rng.integers(1, side + 1, 2))
        timer = TIMERS[rng.integers(len(TIMERS))]
        count = max(1, int(cells * rng.random() / (rows * cols + 4) / (1 + (timer or 0) / 16)))
        walls, resets = rng.uniform(0, 0.42), min(0.5, rng.uniform(0, 9) / (timer or 6) ** 2 + 0.001)
        draws = rng.random((count, rows * cols), np.float32)
        stack = (draws >= walls).view(np.uint8) + 3 * (draws >= 1 - resets).view(np.uint8)
        for code in [3] * rng.choice([1, 1, 1, 1, 2, 8, 9, 30]) + [2]:
            stack[np.arange(count), rng.integers(0, rows * cols, count)] = code
        yield stack.reshape(count, rows, cols), timer


def exhaustive_rounds(most: int) -> Iterator[tuple[np.ndarray, int | None]]:
    for size in range(1, most + 1):
        others = np.array(list(itertools.product((0, 1, 3, 4), repeat=size - 1)), np.uint8)
        flat = np.concatenate([np.insert(others, start, 2, axis=1) for start in range(size)])
        for rows, timer in itertools.product(range(1, size + 1), range(1, 7)):
            if size % rows == 0:
                yield flat.reshape(-1, rows, size // rows), timer


def our_answers(stack: np.ndarray, timer: int | None, with_reference: bool) -> Iterator[tuple[str, list | np.ndarray]]:
    """Each way of asking, with its answers for the whole stack or its first grids."""
    is_tiny = stack[0].size <= 64 and (timer or 0) <= 8
    methods = ("best-timer", "reset-bfs", "memo-dfs") if is_tiny else ("best-timer",)
    for method in methods:
        yield method, nightmare.solve_many(stack, timer=timer, method=method)
        if with_reference:
            yield f"reference {method}", [nightmare.reference.solve(g, timer=timer, method=method) for g in stack]
    for isa in _core.available_isas():
        _core.use_isa(isa)
        yield f"{isa} stack", nightmare.solve_many(stack, timer=timer)
        yield f"{isa} mixed", nightmare.solve_many([*stack[:300], [[2, 3, 0]], [[2]]], timer=timer)[:-2]
        yield f"{isa} strided", [nightmare.solve(grid[::-1, ::-1], timer=timer) for grid in stack[:100]]
        routes = [nightmare.route(grid, timer=timer) for grid in stack[:100]]
        yield f"{isa} route", [-1 if route is None else route.steps for route in routes]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--grids", type=int, default=10**8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--exhaustive", type=int, metavar="CELLS")
    args = parser.parse_args()
    tally: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        unpruned = build_unpruned(folder)
        for stack, timer in exhaustive_rounds(args.exhaustive) if args.exhaustive else random_rounds(args.seed):
            expected = unpruned(stack, timer)
            for name, answers in our_answers(stack, timer, bool(args.exhaustive)):
                for index in np.flatnonzero(answers != expected[: len(answers)])[:1]:
                    print(f"{name}, timer {timer}: {answers[index]}, not {expected[index]}, on", file=sys.stderr)
                    np.savetxt(sys.stdout, stack[index], "%d")
                    return 1
            size = stack[0].size
            tally["up to 128 cells" if size <= 128 else "up to 16384" if size <= 16384 else "larger"] += len(stack)
            if not args.exhaustive and tally.total() >= args.grids:
                break
    print(f"no difference on {tally.total():,} grids: {dict(tally)}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
