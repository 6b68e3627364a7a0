"""What each family promises, checked against the oracle."""

import numpy as np
import oracle
import pytest

from nightmare import LimitError, generate, route

SMALL_SHAPES = [(rows, cols) for rows in range(1, 10) for cols in range(1, 10) if rows * cols > 1]
SHAPES = [*SMALL_SHAPES, (1, 40), (40, 1), (2, 41), (24, 37)]

both_ends = pytest.mark.parametrize("ends", ["random", "corners"])


def samples(family, ends, shapes=SHAPES, **options):
    for shape in shapes:
        grids = generate(4, shape, seed=11, family=family, ends=ends, **options)
        assert grids.shape == (4, *shape) and grids.dtype == np.uint8
        for grid in grids:
            assert grid.max() <= 4 and (grid == 2).sum() == (grid == 3).sum() == 1
            assert ends == "random" or (grid[0, 0], grid[-1, -1]) == (2, 3)
            yield grid


def is_connected(grid):
    return np.array_equal(np.array(oracle.distances(grid, None)) >= 0, grid != 0)


def open_neighbours(grid):
    is_open = np.pad(grid != 0, 1).astype(int)
    return (is_open[:-2, 1:-1] + is_open[2:, 1:-1] + is_open[1:-1, :-2] + is_open[1:-1, 2:])[grid != 0]


def is_tree(grid):
    return is_connected(grid) and open_neighbours(grid).sum() == 2 * ((grid != 0).sum() - 1)


@both_ends
def test_random_grids_have_both_ends_even_among_walls(ends):
    assert all((grid != 0).sum() == 2 for grid in samples("random", ends, walls=1, resets=0))


@both_ends
def test_mazes_are_perfect_and_fill_the_grid(ends):
    for grid in samples("maze", ends):
        assert is_tree(grid) and grid[::2, ::2].all()


@both_ends
def test_rooms_are_connected(ends):
    assert all(is_connected(grid) for grid in samples("rooms", ends))


def test_rooms_are_open_areas_of_at_most_seven_cells_a_side():
    def has_open_square(grid, side):
        return np.lib.stride_tricks.sliding_window_view(grid != 0, (side, side)).all(axis=(2, 3)).any()

    for grid in samples("rooms", "random", [(40, 50)]):
        assert has_open_square(grid, 5) and not has_open_square(grid, 8)


@both_ends
@pytest.mark.parametrize("timer", [2, 6, None])
def test_a_serpentine_is_one_corridor_that_can_be_walked(ends, timer):
    for grid in samples("serpentine", ends, resets=0, timer=timer):
        assert is_tree(grid) and open_neighbours(grid).max() <= 2
        steps = oracle.solve(grid, timer)
        assert steps == (grid != 0).sum() - 1 if ends == "corners" else steps > 0


def test_a_serpentine_has_no_reset_to_spare():
    grid = generate(1, (9, 9), seed=1, family="serpentine", ends="corners", resets=0)[0]
    assert (oracle.solve(grid, 6), oracle.solve(grid, 5)) == (48, -1)


@both_ends
@pytest.mark.parametrize(("timer", "resets"), [(4, 0), (5, 1), (6, 0), (6, 0.15), (9, 0.5)])
def test_revisit_grids_cannot_be_solved_without_repeating_a_cell(ends, timer, resets):
    for grid in samples("revisit", ends, [(5, 5), (8, 8), (2, 30), (30, 3), (19, 24)], timer=timer, resets=resets):
        # In a tree, the only walk that repeats no cell is the shortest one with no timer.
        assert is_tree(grid)
        assert oracle.solve(grid, timer) > oracle.solve(grid, None) > 0
        cells = route(grid, timer=timer).cells
        assert len(np.unique(cells, axis=0)) < len(cells)


@pytest.mark.parametrize("family", ["random", "maze", "rooms"])
@pytest.mark.parametrize("timer", [3, 6, None])
def test_solvable_replaces_the_unsolvable_grids_and_only_those(family, timer):
    options = {"seed": 4, "family": family, "timer": timer, "resets": 0.05}
    options["walls"] = 0.4 if family == "random" else None
    plain, kept = generate(150, (9, 8), **options), generate(150, (9, 8), solvable=True, **options)
    for before, after in zip(plain, kept, strict=True):
        assert oracle.solve(after, timer) > 0
        assert np.array_equal(before, after) == (oracle.solve(before, timer) > 0)
    assert len({grid.tobytes() for grid in kept}) == 150


def test_rare_solvable_grids_are_found():
    options = {"seed": 1, "ends": "corners", "walls": 0.4, "resets": 0.03}
    assert all(oracle.solve(grid) == -1 for grid in generate(100, (8, 8), **options))
    assert all(oracle.solve(grid) >= 14 for grid in generate(100, (8, 8), solvable=True, **options))


@pytest.mark.parametrize(("shape", "count"), [((8, 8), 100_000), ((128, 128), 100)])
@pytest.mark.slow
def test_hopeless_densities_are_given_up_on(shape, count):
    with pytest.raises(LimitError, match=r"gave up on grid 5: none of .* was solvable at timer 6; try fewer walls"):
        generate(count, shape, seed=1, first=5, ends="corners", resets=0, solvable=True)


def test_a_grid_too_small_to_revisit_is_given_up_on():
    with pytest.raises(LimitError, match=r"must revisit cells at timer 4; try a larger grid"):
        generate(1, (2, 3), seed=1, family="revisit", ends="corners", timer=4)
