"""Tiles, bounds, routes, distances and min_timer, against the oracle."""

import functools

import hard_grids
import numpy as np
import oracle
import pytest
from support import random_grids

import nightmare
from nightmare._kernels import hooks

TILE_EDGE_SHAPES = [
    (12, 34),
    (15, 31),
    (16, 32),
    (17, 33),
    (24, 47),
    (65, 129),
    (97, 95),
    (130, 12),
    (1, 300),
    (300, 1),
]


def check(grid, timer, expected):
    assert nightmare.solve(grid, timer=timer) == expected
    assert nightmare.solve(np.asfortranarray(grid), timer=timer) == expected
    for view in (grid, grid[::-1, ::-1]):
        route = nightmare.route(view, timer=timer)
        assert (-1 if route is None else route.steps) == expected
        if route is not None:
            oracle.replay(view, route, timer)


@functools.cache
def answered(shape, timer, exits):
    walls, resets = (0, 0.6) if min(shape) == 1 else (0.25, min(0.7, 6.5 / (timer or 6) ** 2))
    return [(grid, oracle.solve(grid, timer)) for grid in random_grids(sum(shape), 4, *shape, walls, resets, exits)]


@pytest.mark.parametrize(("timer", "exits"), [(None, 1), (2, 1), (6, 1), (6, 3), (6, 8), (6, 9), (5, 60), (19, 1)])
@pytest.mark.parametrize("shape", TILE_EDGE_SHAPES, ids=str)
def test_shapes_that_straddle_tiles(force, shape, timer, exits):
    tiles = "bit-tiles" if timer in (None, 2) else "byte-tiles"
    for kernel in ("auto", "detours", tiles):  # left to itself, auto gives many of these shapes to other kernels
        force(kernel)
        for grid, expected in answered(shape, timer, exits):
            check(grid, timer, expected)
    assert hooks.kernels_run() == {tiles}


@functools.cache
def hard_cases():
    cases = [
        (hard_grids.serpentine(101, 100), 6),
        (hard_grids.serpentine(101, 100), 5),
        (hard_grids.serpentine(41, 40, 300), 301),
        (hard_grids.h_tree(128), 6),
        (hard_grids.spiral(120), 3),
        (hard_grids.spiral(120), None),
        *((hard_grids.comb(30, depth), 2 * depth + 3) for depth in (11, 62, 63)),
        *((hard_grids.waves(30), timer) for timer in (20, 40, 200)),
    ]
    return [(grid, timer, oracle.solve(grid, timer)) for grid, timer in cases]


def test_hard_families(isa):
    assert any(expected > grid.size * 0.6 for grid, _, expected in hard_cases())
    for grid, timer, expected in hard_cases():
        check(grid, timer, expected)


@pytest.mark.parametrize("timer", [128, 129, 255, 256, 257, 32768, 32769, 70000])
@pytest.mark.slow
def test_a_leg_of_exactly_the_timer(timer):
    for spare, expected in [(0, 3 * (timer - 1)), (1, -1)]:
        leg = [1] * (timer - 2)
        check(np.array([[2, *leg, 4, *leg, *[1] * spare, 4, *leg, 3]], np.uint8), timer, expected)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_bounded_sweeps_match_the_plain_search(isa, seed):
    """Too large for the oracle; best-timer has no bounds, tiles or shortcuts, and meets the oracle above."""
    rng = np.random.default_rng(seed)
    timer, walls, resets = [(6, 0.2, 0.14), (None, 0.38, 0), (40, 0.33, 0.004), (128, 0.3, 0.0003)][seed % 4]
    for grid in random_grids(seed, 4, 500 + seed, 700, walls, resets):
        for _ in range(rng.integers(6)):  # long walls, which force detours or cut the grid in two
            line = grid[rng.integers(500), rng.integers(-300, 300).clip(0) :]
            line[(line != 2) & (line != 3)] = 0
        check(grid, timer, nightmare.solve(grid, timer=timer, method="best-timer"))


@pytest.mark.parametrize("seal", [0, 1], ids=["by walls", "by the timer"])
@pytest.mark.parametrize("room", [3, 40, 150])
def test_either_end_sealed(isa, room, seal):
    grid = np.full((300, 320), 4, np.uint8)
    grid[room : room + 5, : room + 5] = grid[: room + 5, room : room + 5] = seal
    for corner, far in [(2, 3), (3, 2)]:
        grid[0, 0], grid[-1, -1] = corner, far
        check(grid, 6, -1)
        check(grid, 7, 618 if seal else -1)


@pytest.mark.parametrize("timer", [None, 1, 2, 6, 130])
@pytest.mark.parametrize("shape", [(1, 1), (1, 200), (200, 1), (7, 9), (20, 130)], ids=str)
def test_distances(shape, timer):
    for grid in random_grids(1, 2, *shape, walls=0.2 if min(shape) > 1 else 0, exits=3):
        found = nightmare.distances(grid, timer=timer)
        assert found.dtype == np.int64
        assert found.tolist() == oracle.distances(grid, timer)


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (1, 40), (40, 1), (5, 5), (9, 12), (30, 31)], ids=str)
def test_min_timer_is_the_least_that_works(shape):
    for seed in range(40):
        (grid,) = random_grids(seed, 1, *shape, 0.3 * (min(shape) > 1), 0.02 * (seed % 8), exits=seed % 3)
        timer = nightmare.min_timer(grid)
        if timer is None:
            assert oracle.solve(grid, None) == -1
        else:
            assert oracle.solve(grid, timer) >= 0
            assert oracle.solve(grid, timer - 1) == -1


@pytest.mark.parametrize("gap", [0, 1, 6, 7, 14, 30, 99, 126, 127, 128, 200])
def test_min_timer_on_a_large_grid(gap):
    grid = np.full((300, 300), 4, np.uint8)
    grid[40 : 40 + gap] = 1
    grid[0, 0], grid[-1, -1] = 2, 3
    assert nightmare.min_timer(grid) == gap + 2
    grid[30] = 0
    assert nightmare.min_timer(grid) is None


def test_large_grids_over_threads():
    stack = random_grids(5, 9, 600, 600)
    expected = nightmare.solve_many(stack, method="best-timer", threads=1).tolist()
    assert max(expected) > 300
    assert nightmare.solve_many(stack, threads=4).tolist() == expected
    assert nightmare.solve_many(stack.astype(np.int16), threads=2).tolist() == expected
