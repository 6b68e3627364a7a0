"""A million queries on one real map, each with its own timer left. Building the index is part of the time."""

from typing import NamedTuple

import families
import maps
import numpy as np
import pytest
from contest import require
from peers import SCIPY

import nightmare

TABLE = "Prepared maps, a million queries"
# The map, the number of resets, and the timer.
MAPS = [("warehouse-10-20-10-2-1", 20, 60), ("Berlin_0_1024", 300, 200), ("Berlin_0_1024", 7500, 30)]
SAMPLE = 200  # queries that a Maze with no index answers too


class Queries(NamedTuple):
    grid: np.ndarray
    timer: int
    starts: np.ndarray
    exits: np.ndarray
    left: np.ndarray


def prepare_and_solve(grid, timer, starts, exits, left):
    maze = nightmare.Maze(grid, timer=timer)
    maze.prepare(threads=1)
    return maze.solve_many(starts, exits, start_timer=left, threads=1)


@pytest.fixture(scope="module", params=MAPS, ids=lambda each: f"{each[0]}-{each[1]}")
def row(request, small):
    """The row's name, and its queries between random open cells."""
    name, resets, timer = request.param
    count, resets = (2_000, resets // 100 + 5) if small else (1_000_000, resets)
    grid, rng = maps.read(name, small), np.random.default_rng(7)
    open_cells = np.argwhere(grid)
    grid[tuple(rng.choice(open_cells, resets, replace=False).T)] = families.RESET
    starts, exits = rng.choice(open_cells, (2, count))
    left = rng.integers(timer // 4, timer + 1, count)
    return f"{name}, {resets:,} resets, timer {timer}", Queries(grid, timer, starts, exits, left)


def test_nightmare(row, measure):
    name, queries = row
    answers = measure(lambda: prepare_and_solve(*queries), table=TABLE, row=name, column="nightmare", rounds=2)
    plain = nightmare.Maze(queries.grid, timer=queries.timer)
    searched = plain.solve_many(queries.starts[:SAMPLE], queries.exits[:SAMPLE], start_timer=queries.left[:SAMPLE])
    np.testing.assert_array_equal(answers[:SAMPLE], searched, strict=True)


def test_scipy(row, measure):
    require(SCIPY)
    from peers import scipy_index

    name, queries = row
    answers = measure(lambda: scipy_index.solve_many(*queries), table=TABLE, row=name, column=SCIPY.name, rounds=1)
    np.testing.assert_array_equal(answers, prepare_and_solve(*queries), strict=True)
