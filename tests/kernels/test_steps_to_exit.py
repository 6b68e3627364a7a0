"""Maps of the steps to an exit, on each kernel, against a search from every cell."""

import functools

import numpy as np
import oracle
import pytest
from support import random_grids

import nightmare
from nightmare._kernels import hooks

SHAPES = {
    "word-lanes": [(1, 9), (8, 8), (9, 11)],
    "row-lanes": [(3, 5), (9, 21)],
    **{kernel: [(9, 21), (34, 5)] for kernel in ["best-timer", "byte-tiles", "short-tiles"]},
}
TIMERS = [(None, None), (2, None), (2, 1), (6, None), (6, 1), (6, 2), (6, 5), (11, 4)]


@functools.cache
def answered(shape, timer, start_timer):
    walls, resets = 0.2 * (min(shape) > 1), min(0.7, 6 / (timer or 6) ** 2)
    stack = np.concatenate([random_grids(exits, 3, *shape, walls, resets, exits) for exits in (0, 1, 2, 3, 12)])
    return stack, [oracle.steps_to_exit(grid, timer, start_timer) for grid in stack]


@pytest.mark.parametrize(("timer", "start_timer"), TIMERS)
@pytest.mark.parametrize(("kernel", "shape"), [(name, shape) for name in SHAPES for shape in SHAPES[name]], ids=str)
def test_each_kernel(force, kernel, shape, timer, start_timer):
    stack, maps = answered(shape, timer, start_timer)
    force(kernel)
    for dtype in (np.int8, np.int64):
        assert nightmare.steps_to_exit_many(stack, timer=timer, start_timer=start_timer, dtype=dtype).tolist() == maps
    assert hooks.kernels_run() == {kernel}
    for grid, expected in zip(stack, maps, strict=True):
        maze = nightmare.Maze(grid, timer=timer)
        assert maze.steps_to(np.argwhere(grid == 3), start_timer=start_timer).tolist() == expected


@pytest.mark.parametrize(("timer", "start_timer"), [(1, 1), (30, 3), (30, 12), (200, 1), (200, 9), (10**6, 14)])
@pytest.mark.parametrize("shape", [(8, 8), (20, 22)], ids=str)
def test_a_large_timer_is_ignored_only_as_far_as_the_start_allows(isa, shape, timer, start_timer):
    stack = random_grids(1, 16, *shape, 0.2, 0.01, exits=2)[: 16 if shape == (8, 8) else 2]
    maps = [oracle.steps_to_exit(grid, min(timer, 60), start_timer) for grid in stack]
    assert nightmare.steps_to_exit_many(stack, timer=timer, start_timer=start_timer).tolist() == maps
    assert nightmare.steps_to_exit(stack[0, ::-1], timer=timer, start_timer=start_timer).tolist() == maps[0][::-1]


def test_more_exits_than_the_first_list_holds(isa):
    grid = np.full((100, 100), 3, np.uint8)
    grid[90:], grid[-1, -1] = 1, 2
    assert nightmare.steps_to_exit(grid, start_timer=4)[88:, 0].tolist() == [0, 0, 1, 2, 3, *[-1] * 7]


@pytest.mark.parametrize(("kernel", "shape"), [(name, shape) for name in SHAPES for shape in SHAPES[name]], ids=str)
@pytest.mark.parametrize("replaced", [(2, 1), (1, 2)], ids=["no start", "many starts"])
def test_starts_do_not_matter(force, kernel, shape, replaced):
    stack, maps = answered(shape, 6, None)
    stack = np.where(stack == replaced[0], np.uint8(replaced[1]), stack)
    force(kernel)
    assert nightmare.steps_to_exit_many(stack).tolist() == maps
    assert hooks.kernels_run() == {kernel}
    assert nightmare.steps_to_exit(stack[-1, ::-1]).tolist() == maps[-1][::-1]
    stack[7, -1, -1] = 6
    with pytest.raises(nightmare.InputError, match=r"^grid 7: cell .* is 6"):
        nightmare.steps_to_exit_many(stack)


def test_the_arguments_are_checked_as_for_distances():
    with pytest.raises(nightmare.InputError, match="use steps_to_exit_many"):
        nightmare.steps_to_exit(np.ones((2, 2, 2)))
    with pytest.raises(nightmare.LimitError, match="does not fit in int8"):
        nightmare.steps_to_exit([[2, *[4] * 127, 3]], dtype=np.int8)
