import functools
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pandas as pd
import pytest
from support import MAPS, needs_maps, random_grids

import nightmare
from nightmare._kernels import hooks


def open_cells(grid, count, seed=0):
    return [tuple(cell) for cell in np.random.default_rng(seed).choice(np.argwhere(grid), count).tolist()]


@functools.cache
def binding_map(shape, timer):
    """A map with few enough resets for the timer to change some distances from the first start."""
    for seed in itertools.count():
        (grid,) = random_grids(seed, 1, *shape, 0.2 * (shape[0] > 1), min(0.3, 3 / (timer or 6) ** 2), exits=3)
        starts = open_cells(grid, 3, seed)
        maps = [np.array(oracle.distances(grid, timer, start)) for start in starts[: 1 if (timer or 0) > 99 else 3]]
        if timer in (None, 1) or (
            maps[0].max() >= timer and maps[0].tolist() != oracle.distances(grid, None, starts[0])
        ):
            return grid, list(zip(starts, maps, strict=False))


SETUPS = [
    *itertools.product([(1, 30), (6, 7), (40, 50)], [None, 1, 4]),
    ((90, 100), 6),
    ((60, 70), 20),
    ((14, 500), 140),
]


@pytest.mark.parametrize(("shape", "timer"), SETUPS, ids=str)
def test_one_workspace_answers_many_kinds_of_query(isa, shape, timer):
    grid, answered = binding_map(shape, timer)
    maze = nightmare.Maze(grid, timer=timer)
    for start, expected in answered:
        exits = [start, *open_cells(grid, 12, seed=1)]
        for exit in exits:
            assert maze.solve(start, exit) == expected[exit]
            route = maze.route(start, exit)
            assert (-1 if route is None else route.steps) == expected[exit]
            if route is not None:
                oracle.replay(grid, route, timer, start, exit)
        assert maze.distances(start).tolist() == expected.tolist()
        for starts, ends in [([start] * len(exits), exits), (start, exits), (exits, start), (iter(exits), start)]:
            assert maze.solve_many(starts, ends).tolist() == [expected[exit] for exit in exits]


@pytest.mark.parametrize("kernel", ["auto", "best-timer", "detours", "bit-tiles", "byte-tiles", "short-tiles"])
@pytest.mark.parametrize(("timer", "start_timer"), [(None, None), (5, None), (5, 1), (5, 3), (12, 7)])
@pytest.mark.parametrize("count", [0, 1, 2, 8, 9, 30])
def test_several_ends(force, kernel, timer, start_timer, count):
    grid, ends, maps = several_ends(timer, start_timer)
    maze, first = nightmare.Maze(grid, timer=timer), {"start_timer": start_timer}
    force(kernel := "byte-tiles" if kernel == "bit-tiles" and timer else kernel)
    nearest = np.array([np.full(grid.shape, -1), *maps[:count]], np.int64).view(np.uint64).min(axis=0).view(np.int64)
    for starts in (ends[:count], np.array(ends[:count], np.uint8).reshape(-1, 2), tuple(ends[:count])):
        assert maze.distances(starts, **first, dtype=np.int16).tolist() == nearest.tolist()
    for start, fewest in zip(ends[-4:], maps[-4:], strict=True):
        steps = min((fewest[exit] for exit in ends[:count] if fewest[exit] >= 0), default=-1)
        assert maze.solve(start, ends[:count], **first) == steps
        route = maze.route(np.array(start), np.array(ends[:count], int).reshape(-1, 2), **first)
        assert (-1 if route is None else route.steps) == steps
        if route is not None:
            assert tuple(route.cells[-1]) in ends[:count]
            oracle.replay(grid, route, timer, start, tuple(route.cells[-1]), start_timer)
    for exits in (ends[-1:], ends[-4:-1], ends[10:]):
        steps = min((fewest[exit] for fewest in maps[:count] for exit in exits if fewest[exit] >= 0), default=-1)
        route = maze.route(ends[:count], exits, **first)
        assert maze.solve(ends[:count], exits, **first) == (-1 if route is None else route.steps) == steps
        if route is not None:
            start, exit = map(tuple, route.cells[[0, -1]].tolist())
            assert start in ends[:count] and exit in exits
            oracle.replay(grid, route, timer, start, exit, start_timer)
    assert maze.solve_many(ends, ends[0], **first).tolist() == [fewest[ends[0]] for fewest in maps]
    assert maze.solve_many(ends[0], ends, **first).tolist() == [maps[0][exit] for exit in ends]
    assert kernel in {"auto", *hooks.kernels_run()}


@functools.cache
def several_ends(timer, start_timer):
    (grid,) = random_grids(7, 1, 36, 45, resets=4.5 / (timer or 6) ** 2)
    ends = [*open_cells(grid, 31), tuple(np.argwhere(grid == 4)[5].tolist())]
    return grid, ends, [np.array(oracle.distances(grid, timer, end, start_timer)) for end in ends]


def test_a_distance_that_fits_from_one_start_alone():
    maze = nightmare.Maze(np.ones((20, 200)), timer=None)
    assert maze.distances([(0, 0), (0, 199)], dtype=np.int8).max() == 118
    with pytest.raises(nightmare.LimitError, match="does not fit in int8"):
        maze.distances((0, 0), dtype=np.int8)


@pytest.mark.parametrize(
    ("starts", "exits", "shape"),
    [
        ((), (), (1,)),
        ((1,), (4,), (4,)),
        ((3, 1), (4,), (3, 4)),
        ((2, 1, 1), (3, 4), (2, 3, 4)),
        ((0, 1), (4,), (0, 4)),
    ],
)
def test_shapes_broadcast(starts, exits, shape):
    rng, maze = np.random.default_rng(1), nightmare.Maze(np.full((5, 5), 4))
    starts, exits = rng.integers(5, size=(*starts, 2)), rng.integers(5, size=(*exits, 2))
    for form in (np.asarray, np.uint8, np.float32, *[np.ndarray.tolist] * bool(starts.size)):
        steps = maze.solve_many(form(starts), form(exits))
        assert (steps.shape, steps.dtype) == (shape, np.int64)
        assert (steps == np.abs(starts - exits).sum(axis=-1)).all()


@pytest.mark.parametrize(
    "exit",
    [
        (1, 2),
        [np.int8(1), np.uint64(2)],
        np.array([1, 2]),
        (1.0, 2.0),
        {(1, 2)},
        ((1, 2), (2, 2)),
        np.full((99, 2), (1, 2)),
    ],
    ids=range(7),
)
def test_spellings_of_an_end(exit):
    maze = nightmare.Maze(np.ones((3, 3)))
    assert maze.solve((0, 0), exit) == maze.solve(exit, (0, 0)) == maze.steps_to(exit)[0, 0] == 3


@pytest.mark.parametrize("end", [(True, False), np.array([True, False]), (np.bool_(1), 0), np.zeros((1, 1, 2), int)])
def test_what_only_looks_like_an_end(end):
    with pytest.raises(nightmare.InputError, match=r"^exit.* must be a \(row, col\) pair"):
        nightmare.Maze(np.ones((3, 3))).solve((0, 0), end)


def test_the_first_bad_end_of_a_large_array_is_named():
    exits = np.zeros((100_000, 2), np.uint64)
    exits[70_000], exits[80_000] = (0, 2**63), (0, 1)
    with pytest.raises(nightmare.InputError, match=rf"^exit\[70000\] \(0, {2**63}\) is outside the 1x2 grid"):
        nightmare.Maze([[1, 0]]).solve((0, 0), exits)


def test_threads_share_a_maze():
    (grid,) = random_grids(3, 1, 200, 200)
    maze, starts, exits = nightmare.Maze(grid), open_cells(grid, 300), open_cells(grid, 300, seed=1)
    expected = [nightmare.Maze(grid).distances(start)[exit] for start, exit in zip(starts, exits, strict=True)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(maze.solve, starts, exits)) == expected
    assert maze.solve_many(np.asfortranarray(starts), np.array(exits, np.uint8), threads=3).tolist() == expected


def test_it_keeps_its_own_copy_and_pickles():
    grid = np.ones((1, 4), np.uint8)
    maze = nightmare.Maze(grid, timer=3)
    grid[0, 1] = 0
    for twin in (maze, pickle.loads(pickle.dumps(maze))):
        assert twin.solve_many([(0, 0), (0, 0)], [(0, 2), (0, 3)]).tolist() == [2, -1]
    assert maze.solve_many([], []).shape == (0,)


@pytest.mark.parametrize(
    ("end", "cause"),
    [
        ((0, 1), r"\(0, 1\) is on a wall"),
        ((-1, 0), "outside the 2x2 grid"),
        ((0, 2), "outside"),
        ((2**70, 0), "outside"),
        ((0.5, 0), "pair of whole numbers"),
        ((0, 0, 0), "pair of whole numbers"),
        ("00", "pair of whole numbers"),
        (None, "pair of whole numbers"),
    ],
)
def test_bad_ends(end, cause):
    maze = nightmare.Maze([[1, 0], [1, 1]])
    for name, ask in [
        ("start", lambda: maze.solve(end, (0, 0))),
        ("exit", lambda: maze.route((0, 0), end)),
        ("start", lambda: maze.distances(end)),
        ("exit", lambda: maze.steps_to(end)),
        (r"start\[1\]", lambda: maze.route([(1, 1), end], (0, 0))),
        (r"starts\[1\]\[0\]", lambda: maze.solve_many([[(1, 1), (0, 0)], [end, (0, 0)]], (0, 0))),
        (r"exit\[1\]", lambda: maze.solve((0, 0), [(1, 1), end])),
        (r"start\[0\]", lambda: maze.distances([end, (1, 1)])),
        (r"exits\[1\]", lambda: maze.solve_many([(0, 0)] * 2, [(1, 1), end])),
    ]:
        with pytest.raises(nightmare.InputError, match=f"{name} .*{cause}"):
            ask()


def test_ends_must_pair_up():
    with pytest.raises(nightmare.InputError, match="2 starts but 3 exits"):
        nightmare.Maze([[1]]).solve_many([(0, 0)] * 2, [(0, 0)] * 3)
    with pytest.raises(nightmare.InputError, match=r"shape \(4, 2, 2\) and exits of shape \(3, 2\) do not broadcast"):
        nightmare.Maze([[1]]).solve_many(np.zeros((4, 2, 2)), [(0, 0)] * 3)


@pytest.mark.slow
@needs_maps
def test_published_maze_lengths():
    (grid,) = nightmare.read(MAPS / "maze512-1-0.map")
    table = np.loadtxt(MAPS / "maze512-1-0.map.scen", skiprows=1, usecols=(5, 4, 7, 6, 8), dtype=np.int64)
    assert nightmare.Maze(grid, timer=None).solve_many(table[:, :2], table[:, 2:4]).tolist() == table[:, 4].tolist()


def test_a_mask_is_no_list_of_ends():
    with pytest.raises(nightmare.InputError, match=r"^exit .* not a mask; pass numpy.argwhere"):
        nightmare.Maze(np.ones((3, 2))).solve((0, 0), np.ones((3, 2), bool))


@pytest.mark.parametrize("dtype", [int, float, object, "Int64"])
def test_a_table_of_ends_gives_its_rows_and_never_its_labels(dtype):
    maze, table = nightmare.Maze(np.ones((5, 5)), timer=None), pd.DataFrame([(4, 4), (3, 3), (2, 2)]).astype(dtype)
    assert maze.solve_many((0, 0), table).tolist() == [8, 6, 4]
    assert maze.solve((0, 0), table) == 4
    with pytest.raises(nightmare.InputError, match=r"exit\[0\] must be a .* pair of whole numbers"):
        maze.solve((0, 0), table + 0.5)


def test_masked_ends_are_refused():
    ends = np.ma.masked_equal([(1, 1), (2, 2)], 1)
    with pytest.raises(nightmare.InputError, match="exits has masked values"):
        nightmare.Maze(np.ones((5, 5))).solve_many((0, 0), ends)


@pytest.mark.parametrize("hits", range(4))
@pytest.mark.parametrize("listing", [np.nonzero, np.where])
def test_rows_and_columns_are_not_taken_for_cells(listing, hits):
    maze, mask = nightmare.Maze(np.ones((4, 4))), np.zeros((4, 4), bool)
    mask.flat[[1, 11, 14][:hits]] = True
    for ask in (maze.solve, maze.route, maze.solve_many):
        with pytest.raises(nightmare.InputError, match=r"^exit.* use numpy.argwhere, and for two cells use a list"):
            ask((0, 0), listing(mask))
    with pytest.raises(nightmare.InputError, match=r"^start .*argwhere"):
        maze.distances(listing(mask))
    assert maze.solve_many((0, 0), list(np.argwhere(mask))).tolist() == [1, 5, 5][:hits]
