"""`ends="edges"` on a user's own grids."""

import functools
import json

import numpy as np
import oracle
import pytest
from support import random_grids, run

import nightmare
from nightmare._kernels import hooks

SHAPES = {
    "word-lanes": [(1, 6), (5, 2), (8, 8), (9, 11)],
    "row-lanes": [(2, 5), (13, 14), (20, 33)],
    **dict.fromkeys(["best-timer", "bit-tiles", "byte-tiles", "hops"], ((1, 9), (9, 2), (36, 21))),
}


@functools.cache
def answered(shape, timer, start_timer):
    """These grids mark a start and exits of their own, which count for nothing."""
    stack = random_grids(sum(shape), 14, *shape, 0.3, 0.15, exits=2)
    return stack, [oracle.crossing(grid, timer, start_timer) for grid in stack]


@pytest.mark.parametrize("timer", [None, 3, 6, 11])
@pytest.mark.parametrize(("kernel", "shape"), [(name, shape) for name in SHAPES for shape in SHAPES[name]], ids=str)
def test_each_kernel(force, kernel, shape, timer):
    stack, steps = answered(shape, timer, None)
    force(kernel)
    assert nightmare.solve_many(stack, timer=timer, ends="edges").tolist() == steps
    has_room = {"hops": timer is not None and timer < shape[1], "bit-tiles": timer is None}
    assert (kernel in hooks.kernels_run()) == has_room.get(kernel, True)


@pytest.mark.parametrize(("timer", "start_timer"), [(None, None), (1, None), (6, None), (6, 1), (6, 3), (40, 9)])
@pytest.mark.parametrize("shape", [(6, 1), (1, 1), (5, 7), (36, 21)], ids=str)
@pytest.mark.parametrize("kernel", ["auto", "hops", "byte-tiles"])
def test_routes(force, kernel, shape, timer, start_timer):
    stack, steps = answered(shape, timer, start_timer)
    options = {"timer": timer, "start_timer": start_timer, "ends": "edges"}
    force(kernel)
    routes = nightmare.route_many(stack, **options)
    assert routes.steps.tolist() == [nightmare.solve(np.asfortranarray(grid), **options) for grid in stack] == steps
    for grid, route in zip(stack, routes, strict=True):
        if route is not None:
            start, exit = tuple(route.cells[0]), tuple(route.cells[-1])
            assert (start[1], exit[1]) == (0, shape[1] - 1)
            oracle.replay(grid, route, timer, start, exit, start_timer)


@pytest.mark.parametrize("method", ["best-timer", "reset-bfs", "memo-dfs"])
def test_every_method(method):
    stack, steps = answered((5, 7), 4, 3)
    assert nightmare.solve_many(stack, timer=4, start_timer=3, ends="edges", method=method).tolist() == steps


@pytest.mark.parametrize("shape", [(6, 1), (4, 2), (8, 8), (13, 14), (36, 21)], ids=str)
@pytest.mark.parametrize("kernel", ["auto", "best-timer", "hops"])
def test_smallest_timers(force, kernel, shape):
    stack, untimed = answered(shape, None, None)
    force(kernel)
    timers = nightmare.min_timer_many(stack, ends="edges").tolist()
    assert [nightmare.min_timer(grid.tolist(), ends="edges") or -1 for grid in stack] == timers
    assert [timer > 0 for timer in timers] == [steps >= 0 for steps in untimed]
    for grid, timer in zip(stack, timers, strict=True):
        assert timer <= 1 or oracle.crossing(grid, timer - 1) < 0 <= oracle.crossing(grid, timer)


@pytest.mark.parametrize(("side", "count"), [(2, 7), (3, 197), (4, 22193)])
def test_the_published_counts_of_grids_that_can_be_crossed(side, count):
    """OEIS A365988."""
    every = (np.arange(2 ** (side * side))[:, None] >> np.arange(side * side) & 1).reshape(-1, side, side)
    assert (nightmare.solve_many(every, timer=None, ends="edges") >= 0).sum() == count


def test_grids_of_mixed_shapes_keep_their_own_last_columns():
    assert nightmare.solve_many([["..."], ["#.", ".."], ["#.", "#."], ["....."]], ends="edges").tolist() == [
        2,
        1,
        -1,
        4,
    ]


@pytest.mark.parametrize("place", [(1, 0), (1, 1), (1, 2)])
def test_a_bad_cell_is_named(place):
    stack = np.ones((40, 3, 3), np.uint8)
    stack[(17, *place)] = 5
    with pytest.raises(nightmare.InputError, match=rf"grid 17: cell \(1, {place[1]}\) is 5"):
        nightmare.solve_many(stack, ends="edges")


@pytest.mark.parametrize("ends", ["corners", True, ("edges",), np.zeros(2)], ids=repr)
def test_other_ends_are_refused(ends):
    for call in (nightmare.solve, nightmare.route, nightmare.min_timer, nightmare.draw):
        with pytest.raises(nightmare.InputError, match='ends must be "edges"'):
            call(["S.E"], ends=ends)


def test_the_commands():
    text = "#..#.\n..R..\n.#.#.\n"
    assert run("solve", "--ends", "edges", stdin=text) == (0, "4\n", "")
    assert json.loads(run("--ends=edges", "--json", stdin=text)[1])["route"] == [[1, col] for col in range(5)]
    assert "S6> 5>  R6> 5>  E4" in run("show", "--ends", "edges", stdin=text)[1]
    assert "the smallest timer that would do is 3" in run("show", "--ends=edges", "--timer=2", stdin=text)[1]
    assert "walls are in the way" in run("show", "--ends=edges", stdin="#..\n#..\n")[1]
    status, _, err = run("solve", "--ends=edges", "--start=1,0", stdin=text)
    assert status == 2 and "give one or the other" in err


@pytest.mark.parametrize("shape", [(5, 9), (150, 200)], ids=str)
def test_a_picture_with_no_crossing_marks_the_edges_that_are_open(shape):
    grid = np.ones(shape, np.uint8)
    with_starts = np.asarray(nightmare.draw(grid, ends="edges").convert("RGB"))
    grid[:, 0] = 0
    without = np.asarray(nightmare.draw(grid, ends="edges").convert("RGB"))
    start_colour = (33, 102, 214)
    assert (with_starts == start_colour).all(axis=2).sum() > 2 * (without == start_colour).all(axis=2).sum()
