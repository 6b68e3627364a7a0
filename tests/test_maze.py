import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from support import SHARED, needs_shared, random_grids

import nightmare


def open_cells(grid, count, seed=0):
    return [tuple(cell) for cell in np.random.default_rng(seed).choice(np.argwhere(grid), count).tolist()]


@pytest.mark.parametrize("timer", [None, 1, 6, 140])
@pytest.mark.parametrize("shape", [(1, 30), (6, 7), (40, 50), (90, 100)], ids=str)
def test_one_workspace_answers_many_kinds_of_query(isa, shape, timer):
    (grid,) = random_grids(2, 1, *shape, exits=20 * (shape[0] > 6))
    maze = nightmare.Maze(grid, timer=timer)
    for start in open_cells(grid, 1 if timer == 140 else 3):
        expected = oracle.distances(grid, None if timer == 140 and shape[0] > 6 else timer, start)
        exits = [start, *open_cells(grid, 12, seed=1)]
        for row, col in exits:
            assert maze.solve(start, (row, col)) == expected[row][col]
            route = maze.route(start, (row, col))
            assert (-1 if route is None else route.steps) == expected[row][col]
            if route is not None:
                oracle.replay(grid, route, timer, start, (row, col))
        assert maze.distances(start).tolist() == expected
        assert maze.solve_many([start] * len(exits), exits).tolist() == [expected[row][col] for row, col in exits]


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
        (r"exits\[1\]", lambda: maze.solve_many([(0, 0)] * 2, [(1, 1), end])),
    ]:
        with pytest.raises(nightmare.InputError, match=f"{name} .*{cause}"):
            ask()


def test_ends_must_pair_up():
    with pytest.raises(nightmare.InputError, match="2 starts but 1 exits"):
        nightmare.Maze([[1]]).solve_many([(0, 0)] * 2, [(0, 0)])


@needs_shared
def test_published_maze_lengths():
    (grid,) = nightmare.read(SHARED / "maps/maze512-1-0.map")
    table = np.loadtxt(SHARED / "maps/maze512-1-0.map.scen", skiprows=1, usecols=(5, 4, 7, 6, 8), dtype=np.int64)
    assert nightmare.Maze(grid, timer=None).solve_many(table[:, :2], table[:, 2:4]).tolist() == table[:, 4].tolist()
