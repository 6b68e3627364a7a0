"""Every method, twin and instruction set against the oracle, on the sizes that lanes take."""

import functools
import itertools

import numpy as np
import oracle
import pytest
from hard_grids import serpentine
from hypothesis import given, settings
from hypothesis import strategies as st
from support import random_grids

import nightmare

CLASSIC = ("best-timer", "reset-bfs", "memo-dfs")
# Either side of 64 and 128 cells, of each count of rows that fits a word, and of the longest side.
BOUNDARY_SHAPES = [
    *((1, n) for n in (2, 63, 64, 65, 127, 128, 129)),
    *((n, 1) for n in (2, 64, 65, 128, 129)),
    *[(2, 32), (32, 2), (2, 64), (3, 21), (3, 43), (7, 9), (8, 8), (8, 9), (9, 9), (8, 16), (11, 11), (11, 12)],
    *[(16, 16), (17, 15), (20, 20), (31, 33), (32, 32), (33, 42), (5, 43), (64, 64), (65, 63), (9, 65), (7, 128)],
    *[(128, 7), (6, 129), (129, 6)],
]


@functools.cache
def every_tiny_grid(timer):
    stacks = []
    for size in range(1, 7):
        rests = list(itertools.product((0, 1, 3, 4), repeat=size - 1))
        flat = np.array([(*rest[:at], 2, *rest[at:]) for rest in rests for at in range(size)], np.uint8)
        stacks += [flat.reshape(-1, rows, size // rows) for rows in range(1, size + 1) if size % rows == 0]
    return [(stack, [oracle.solve(grid, timer) for grid in stack]) for stack in stacks]


@pytest.mark.parametrize("timer", range(1, 7))
@pytest.mark.slow
def test_every_grid_of_up_to_six_cells(isa, timer):
    for (stack, expected), method in itertools.product(every_tiny_grid(timer), ("auto", *CLASSIC)):
        assert nightmare.solve_many(stack, timer=timer, method=method).tolist() == expected


@pytest.mark.parametrize("timer", range(1, 7))
@pytest.mark.parametrize("method", CLASSIC)
@pytest.mark.slow
def test_twins_on_every_grid_of_up_to_six_cells(method, timer):
    for stack, expected in every_tiny_grid(timer):
        assert [nightmare.reference.solve(grid, timer=timer, method=method) for grid in stack] == expected


@st.composite
def small_grids(draw):
    rows, cols = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    cells = draw(st.lists(st.sampled_from([1, 1, 1, 1, 0, 0, 4]), min_size=rows * cols, max_size=rows * cols))
    for code in [3] * draw(st.integers(0, 2)) + [2]:
        cells[draw(st.integers(0, rows * cols - 1))] = code
    return np.array(cells, np.uint8).reshape(rows, cols)


@settings(max_examples=150)
@given(small_grids(), st.none() | st.integers(1, 8))
def test_all_methods_agree(isa, grid, timer):
    expected = oracle.solve(grid, timer)
    assert nightmare.solve(grid, timer=timer) == expected
    for method in CLASSIC:
        assert nightmare.solve(grid, timer=timer, method=method) == expected
        assert nightmare.reference.solve(grid, timer=timer, method=method) == expected


@functools.cache
def answered(shape, timer):
    count = 37 if shape[0] * shape[1] <= 200 else 11
    walls = 0.02 if min(shape) <= 2 else 0.22
    stack = random_grids(sum(shape), count, *shape, walls, min(0.7, 7 / (timer or 6) ** 2 + 0.3 * (min(shape) <= 3)))
    return stack, [oracle.solve(grid, timer) for grid in stack]


@pytest.mark.parametrize("timer", [None, 2, 3, 6, 11])
@pytest.mark.parametrize("shape", BOUNDARY_SHAPES, ids=str)
def test_shapes_at_kernel_boundaries(isa, shape, timer):
    stack, expected = answered(shape, timer)
    for count in (1, 2, 3, 7, 8, 9, 15, 16, 17, 37):  # most of these leave lanes empty
        assert nightmare.solve_many(stack[:count], timer=timer).tolist() == expected[:count]


@pytest.mark.parametrize("timer", [15, 16, 17, 24, 33, 63, 64, 65, 128, 129, 300, 2**31 - 1])
def test_large_timers_in_batches(isa, timer):
    for shape in [(8, 8), (11, 11), (21, 21)]:
        stack = random_grids(timer % 999, 20, *shape, walls=0.33, resets=0.01)
        stack[::4] = serpentine(*shape, reset_every=30)
        expected = [oracle.solve(grid, timer if timer < 1000 else None) for grid in stack]
        assert nightmare.solve_many(stack, timer=timer).tolist() == expected


def test_mixed_shapes_keep_their_order(isa):
    pairs = [pair for shape in BOUNDARY_SHAPES for pair in zip(*answered(shape, 6), strict=True)]
    order = np.random.default_rng(0).integers(0, len(pairs), 9000)
    for threads in (1, 3):
        answers = nightmare.solve_many((pairs[at][0] for at in order), threads=threads)
        assert answers.tolist() == [pairs[at][1] for at in order]


@pytest.mark.parametrize("every", [1, 8])
def test_corridors_among_easy_grids(isa, every):
    easy, expected = (part[:8] for part in answered((64, 64), 6))
    stack, expected = np.tile(easy, (150, 1, 1)), np.tile(expected, 150)
    stack[::every], expected[::every] = serpentine(64, 64), oracle.solve(serpentine(64, 64))
    assert nightmare.solve_many(stack, threads=1).tolist() == expected.tolist()


@pytest.mark.parametrize("solve", [nightmare.solve, nightmare.reference.solve], ids=["compiled", "twin"])
def test_depth_first_does_not_use_the_call_stack(solve):
    corridor = np.full((1, 300_000), 4, np.uint8)
    corridor[0, 0], corridor[0, -1] = 2, 3
    assert solve(corridor, method="memo-dfs") == 299_999


@pytest.mark.parametrize(("method", "side", "fill", "timer"), [("reset-bfs", 8, 1, 30), ("memo-dfs", 256, 4, 6)])
@pytest.mark.slow
def test_a_blow_up_stops_at_the_budget(method, side, fill, timer):
    grid = np.full((side, side), fill, np.uint8)
    grid[0, 0], grid[-1, -1], grid[-2, -1], grid[-1, -2] = 2, 3, 0, 0
    with pytest.raises(nightmare.LimitError, match=f"grid 1: {method} reached its work budget.*'auto'"):
        nightmare.solve_many([[[2, 3]], grid], timer=timer, method=method)
    assert nightmare.solve(grid, timer=timer) == -1
