"""A prepared Maze, and timers left that differ from pair to pair."""

import functools
import pickle
import signal
import sys
import threading

import hard_grids
import numpy as np
import oracle
import pytest
from support import meanwhile, random_grids

from nightmare import InputError, LimitError, Maze, generate
from nightmare._calls import index
from nightmare._kernels import hooks


def in_parts():
    grid = random_grids(3, 1, 30, 41, 0.15, 0.05)[0]
    grid[14], grid[:, 20] = 0, 0
    grid[:14, :20][grid[:14, :20] == 4] = 1  # one part has no reset
    return grid


MAPS = {
    "random": (lambda: random_grids(1, 1, 33, 47, 0.25, 0.06)[0], 8),
    "dense": (lambda: random_grids(2, 1, 21, 19, 0.1, 0.6)[0], 2),
    "maze": (lambda: generate(1, (41, 45), seed=1, family="maze", resets=0.03)[0], 60),
    "wider than the first window": (lambda: random_grids(4, 1, 20, 150, 0.2, 0.002)[0], 70),
    "in parts": (in_parts, 9),
    "serpentine": (lambda: hard_grids.serpentine(21, 20), 6),
    "one row": (lambda: np.uint8([[1, 1, 4, 1, 1, 1, 4, 1, 0, 4, 1]]), 5),
    "no resets": (lambda: np.ones((9, 12), np.uint8), 7),
    "timer 1": (lambda: np.full((3, 3), 4, np.uint8), 1),
    "the largest timer": (in_parts, 2**31 - 1),
}


@functools.cache
def answered(name):
    """Some starts, each with a timer left and its map."""
    build, timer = MAPS[name]
    grid, rng = build(), np.random.default_rng(5)
    starts = np.concatenate([rng.choice(np.argwhere(grid), 9), np.argwhere(grid == 4)[:2]])
    left = rng.integers(1, min(timer, 99) + 1, len(starts))
    maps = [
        oracle.distances(grid, min(timer, 150), tuple(start), int(first))
        for start, first in zip(starts, left, strict=True)
    ]
    return grid, timer, starts, left, np.array(maps)


@pytest.mark.parametrize("threads", [None, 1, 3], ids=["unprepared", "one thread", "three threads"])
@pytest.mark.parametrize("name", MAPS)
def test_every_exit_from_some_starts(isa, name, threads, monkeypatch):
    monkeypatch.setattr(index, "THREAD_CELLS", 1)
    grid, timer, starts, left, maps = answered(name)
    maze, exits = Maze(grid, timer=timer), np.argwhere(grid)
    if threads:
        maze.prepare(threads=threads)
    table = maps[:, exits[:, 0], exits[:, 1]]
    assert maze.solve_many(starts[:, None], exits, start_timer=left[:, None]).tolist() == table.tolist()
    some = np.arange(len(starts)) * 7 % len(exits)
    assert maze.solve_many(starts, exits[some], start_timer=left).tolist() == table[range(len(some)), some].tolist()
    for start, first, row in zip(starts, left, table, strict=True):
        assert [maze.solve(start, exit, start_timer=first) for exit in exits[::17]] == row[::17].tolist()


@pytest.mark.parametrize("name", MAPS)
def test_several_ends_change_no_answer(name):
    grid, timer, *_ = answered(name)
    plain, prepared, rng = Maze(grid, timer=timer), Maze(grid, timer=timer), np.random.default_rng(6)
    prepared.prepare()
    for _ in range(150):
        ends = [rng.choice(np.argwhere(grid), rng.choice([0, 1, 2, 5, 20])) for _ in range(2)]
        first = int(rng.integers(1, min(timer, 99) + 1))
        assert prepared.solve(*ends, start_timer=first) == plain.solve(*ends, start_timer=first)


def test_a_far_query_needs_no_search():
    maze = Maze(np.full((40, 40), 4, np.uint8))
    maze.prepare()
    hooks.kernels_run()
    maze.prepare()
    assert (maze.solve((0, 0), (39, 39)), maze.solve_many((0, 0), [(9, 9)]).tolist()) == (78, [18])
    assert not hooks.kernels_run()
    assert maze.route((0, 0), (39, 39)).steps == maze.distances((0, 0))[39, 39] == 78


def test_a_pickle_holds_no_index():
    maze = Maze(in_parts())
    before = pickle.dumps(maze)
    maze.prepare()
    assert pickle.dumps(maze) == before


def test_with_no_timer_there_is_nothing_to_prepare():
    with pytest.raises(InputError, match="needs a timer"):
        Maze([[1, 4]], timer=None).prepare()


@pytest.mark.parametrize(
    ("shape", "timer", "cause"), [((200, 200), 6, "40,000 resets"), ((60, 60), 50, "within reach")]
)
def test_an_index_past_the_limit_leaves_the_maze_as_it_was(shape, timer, cause, monkeypatch):
    monkeypatch.setattr(index, "MOST_BYTES", 60_000_000)
    maze = Maze(np.full(shape, 4, np.uint8), timer=timer)
    with pytest.raises(LimitError, match=cause):
        maze.prepare()
    assert maze.solve((0, 0), (50, 50)) == 100


@pytest.mark.slow
def test_a_leg_too_long_for_an_entry_is_refused():
    grid = np.where(hard_grids.serpentine(1201, 1000), np.uint8(1), 0).astype(np.uint8)
    grid = np.vstack([grid, np.zeros((21, 1000), np.uint8)])
    grid[0, 0], grid[-19::2, ::2] = 4, 4
    with pytest.raises(LimitError, match="holds no leg of 524,288 steps"):
        Maze(grid, timer=10**6).prepare()


@pytest.mark.skipif(sys.platform == "win32", reason="uses an interval timer")
def test_ctrl_c_leaves_the_maze_as_it_was():
    grid = generate(1, (600, 600), seed=1, resets=0.01)[0]
    maze, ends = Maze(grid, timer=60), np.argwhere(grid)[::9001]
    expected = maze.solve_many(ends, ends[::-1]).tolist()
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            maze.prepare(threads=2)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert maze.solve_many(ends, ends[::-1]).tolist() == expected


def test_threads_may_ask_while_others_prepare():
    grid = generate(1, (200, 200), seed=1, resets=0.01)[0]
    maze, ends, seen = Maze(grid, timer=30), np.argwhere(grid)[::901], []
    expected = maze.solve_many(ends, ends[::-1]).tolist()
    with meanwhile(lambda: seen.append(maze.solve_many(ends, ends[::-1]).tolist())):
        other = threading.Thread(target=maze.prepare)
        other.start()
        maze.prepare()
        other.join()
    assert seen and all(answers == expected for answers in seen)


@pytest.mark.parametrize("is_prepared", [False, True])
@pytest.mark.parametrize(
    ("start_timer", "message"),
    [
        ([3, 0], r"start_timer\[1\] must be a whole number from 1 to 6, not 0"),
        (np.array([[3], [7]]), r"start_timer\[1\]\[0\] .* not 7"),
        (np.array([2**63 + 3, 1], np.uint64), r"start_timer\[0\]"),
        ([2, 2.5], r"start_timer\[1\] .* not 2.5"),
        ([np.nan, 2], r"start_timer\[0\] .* not nan"),
        ([2, None], r"start_timer\[1\] .* not None"),
        ([2, "3"], r"start_timer\[1\]"),
        (np.array([True, True]), r"start_timer\[0\] .* not True"),
        (np.ma.masked_equal([2, 3], 3), "masked"),
        ([[1], [2, 3]], "rows of one length"),
        ([1, 2, 3], r"start_timer has shape \(3,\), but the pairs of ends have shape \(2,\)"),
        ({1, 2}, "start_timer must be a whole number"),
    ],
)
def test_a_bad_timer_left_is_named(start_timer, message, is_prepared):
    maze = Maze([[1, 1, 4, 1]])
    if is_prepared:
        maze.prepare()
    with pytest.raises(InputError, match=message):
        maze.solve_many([(0, 0), (0, 1)], (0, 3), start_timer=start_timer)


def test_timers_left_in_other_spellings():
    maze = Maze([[1, 1, 4, 1]])
    for left in [(2, 3), range(2, 4), iter([2, 3]), np.float32([2, 3]), np.array([2, 3], object), np.uint8([2, 3])]:
        assert maze.solve_many((0, 0), (0, 3), start_timer=left).tolist() == [-1, 3]
    assert maze.solve_many((0, 0), (0, 3), start_timer=[]).shape == (0,)
    with pytest.raises(InputError, match="needs a timer"):
        Maze([[1, 1]], timer=None).solve_many((0, 0), (0, 1), start_timer=[1])
