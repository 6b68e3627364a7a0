"""Each kernel on its own against the oracle, and what `auto` picks."""

import functools
import re
import subprocess
import sys
import time

import hard_grids
import numpy as np
import oracle
import pytest
from support import ROOT, meanwhile, random_grids

import nightmare
from nightmare import _core
from nightmare._kernels import cpu, hooks

SHAPES = {
    "word-lanes": [(1, 9), (7, 1), (8, 8), (7, 9), (11, 11), (4, 32)],
    "row-lanes": [(3, 5), (12, 12), (17, 33), (5, 70), (40, 7)],
    **dict.fromkeys(hooks.SEARCHES, ((1, 40), (40, 1), (17, 33), (36, 67))),
}
TIMERS = [(None, None), (2, None), (2, 1), (6, None), (6, 2), (6, 5), (11, 4)]


@functools.cache
def answered(shape, timer, start_timer):
    thin = min(shape) == 1
    stack = random_grids(
        sum(shape), 11, *shape, 0.2 * (not thin), min(0.7, 6 / (timer or 6) ** 2 + 0.3 * thin), exits=2
    )
    steps = [oracle.solve(grid, timer, start_timer) for grid in stack]
    return stack, steps, [oracle.distances(grid, timer, start_timer=start_timer) for grid in stack]


def takes(kernel, timer, start_timer):
    """A kernel is tested on everything, except what it is excused from here and in NO_MAPS."""
    if kernel == "bit-tiles":
        return timer in (None, 2)
    if kernel == "hops" and timer is None:
        return False
    return start_timer != 1 or kernel not in ("word-lanes", "row-lanes", "hops")


NO_MAPS = ("detours", "hops", "bit-tiles")
CASES = [(name, shape, *each) for name in SHAPES for shape in SHAPES[name] for each in TIMERS if takes(name, *each)]


@pytest.mark.parametrize(("kernel", "shape", "timer", "start_timer"), CASES, ids=str)
def test_every_question(force, kernel, shape, timer, start_timer):
    stack, steps, maps = answered(shape, timer, start_timer)
    timers = {"timer": timer, "start_timer": start_timer}
    force(kernel)
    assert nightmare.solve_many(stack, **timers).tolist() == steps
    assert hooks.kernels_run() == {kernel}
    routes = nightmare.route_many(stack, **timers)
    assert (routes.steps.tolist(), hooks.kernels_run()) == (steps, {kernel})
    for grid, route in zip(stack, routes, strict=True):
        if route is not None:
            oracle.replay(grid, route, timer, start_timer=start_timer)
    for dtype in (np.int16, np.int32, np.int64):
        assert nightmare.distances_many(stack, **timers, dtype=dtype).tolist() == maps
    if kernel in NO_MAPS:
        assert kernel not in hooks.kernels_run()
    else:
        assert hooks.kernels_run() == {kernel}


@functools.cache
def least_timers(shape):
    stack = np.concatenate([random_grids(1, 12, *shape, 0.25 * (min(shape) > 1), resets) for resets in (0.02, 0.2)])
    return stack, [oracle.min_timer(grid) for grid in stack]


@pytest.mark.parametrize(("kernel", "shape"), [(name, shape) for name in SHAPES for shape in SHAPES[name][:3]], ids=str)
def test_smallest_timers(force, kernel, shape):
    stack, expected = least_timers(shape)
    force(kernel)
    assert nightmare.min_timer_many(stack).tolist() == expected
    is_thin, expected_kernels = min(shape) == 1, {kernel}
    # With no tiles to try timers on, one pass of region growing finds the timer, and that is no kernel of its own.
    if kernel == "best-timer" or (is_thin and "lanes" not in kernel and "tiles" not in kernel):
        expected_kernels = set()
    elif not takes(kernel, 6, None):
        expected_kernels.add("best-timer" if is_thin else "byte-tiles")
    elif not takes(kernel, None, None):
        expected_kernels.add("bit-tiles")
    assert hooks.kernels_run() == expected_kernels


def usual_timer(kernel):
    return next(timer for timer in (6, None) if takes(kernel, timer, None))


@pytest.mark.parametrize("kernel", hooks.SEARCHES)
def test_ends_of_every_kind(force, kernel):
    """One or several starts and exits, of both colours, on resets and on each other."""
    timer, rng = usual_timer(kernel), np.random.default_rng(0)
    first = timer and 2
    (grid,) = random_grids(1, 1, 14, 15, 0.15, 0.3)
    ends = [tuple(end) for code in (1, 4) for end in rng.choice(np.argwhere(grid == code), 4).tolist()]
    maps = {start: np.array(oracle.distances(grid, timer, start, first)) for start in ends}
    maze = nightmare.Maze(grid, timer=timer)
    force(kernel)
    for counts in [(1, 1), (1, 3), (3, 1), (2, 4)] * 20:
        starts, exits = ([ends[at] for at in rng.choice(len(ends), count)] for count in counts)
        steps = min((maps[start][exit] for start in starts for exit in exits if maps[start][exit] >= 0), default=-1)
        route = maze.route(starts, exits, start_timer=first)
        assert maze.solve(starts, exits, start_timer=first) == (-1 if route is None else route.steps) == steps
        if route is not None:
            oracle.replay(grid, route, timer, *map(tuple, route.cells[[0, -1]].tolist()), first)
    assert hooks.kernels_run() == {kernel}


@pytest.mark.parametrize("kernel", hooks.SEARCHES)
def test_more_exits_than_are_listed_and_crossings(force, kernel):
    """A kernel may decline these, but may not get them wrong."""
    timer, stack = usual_timer(kernel), random_grids(2, 30, 20, 21, 0.25, 0.15, exits=20)
    force(kernel)
    assert nightmare.solve_many(stack, timer=timer).tolist() == [oracle.solve(grid, timer) for grid in stack]
    crossings = [oracle.crossing(grid, timer) for grid in stack[:8]]
    assert nightmare.solve_many(stack[:8], timer=timer, ends="edges").tolist() == crossings


@pytest.mark.parametrize("kernel", hooks.SEARCHES)
def test_a_long_search_can_be_stopped(force, kernel):
    grid, flag = np.full((6000, 6000), 4, np.uint8), _core.Flag()
    grid[3000], flag.raised = 0, True
    force(kernel)
    with pytest.raises(_core.Stopped):
        _core.ask_between("steps", grid, usual_timer(kernel), None, (0, 0), (5999, 5999), None, [], flag)
    assert not hooks.kernels_run()


@pytest.mark.parametrize(("kernel", "timer"), [("byte-tiles", 127), ("short-tiles", 32767)])
@pytest.mark.slow
def test_the_largest_timer_of_each_kind_of_tile(force, kernel, timer):
    force(kernel)
    leg = [1] * (timer - 2)
    for spare, expected in [(0, 3 * (timer - 1)), (1, -1)]:
        grid = np.array([[2, *leg, 4, *leg, *[1] * spare, 4, *leg, 3]], np.uint8)
        route = nightmare.route(grid, timer=timer)
        assert nightmare.solve(grid, timer=timer) == (-1 if route is None else route.steps) == expected
        reached = 2 * timer - 1 if spare else grid.size
        assert nightmare.distances(grid, timer=timer)[0].tolist() == [*range(reached), *[-1] * (grid.size - reached)]
    assert hooks.kernels_run() == {kernel}


@pytest.mark.parametrize("kernel", ["word-lanes", "row-lanes", "best-timer", "byte-tiles", "short-tiles", "auto"])
def test_a_distance_must_fit_its_dtype(force, kernel):
    force(kernel)
    for dtype, most in [(np.int8, 127), (np.int16, 32767)]:
        corridor = np.array([[[2, *[4] * most]]], np.uint8)
        assert nightmare.distances_many(corridor, dtype=dtype).ravel().tolist() == list(range(most + 1))
        with pytest.raises(nightmare.LimitError, match=f"^grid 1: a distance does not fit in {dtype.__name__}"):
            nightmare.distances_many([[[2, *[0] * (most + 1)]], [[2, *[4] * (most + 1)]]], dtype=dtype)
    winding = hard_grids.serpentine(21, 21)
    with pytest.raises(nightmare.LimitError, match="does not fit"):
        nightmare.distances(winding, dtype=np.int8)
    assert nightmare.distances(winding, dtype=np.int16).tolist() == oracle.distances(winding)
    assert kernel in {"auto", *hooks.kernels_run()}


@pytest.mark.parametrize("method", ["auto", "best-timer", "reset-bfs", "memo-dfs"])
@pytest.mark.parametrize("start_timer", range(1, 7))
def test_every_method_and_twin_from_a_part_used_timer(method, start_timer):
    stack = random_grids(start_timer, 150, 4, 6)
    expected = [oracle.solve(grid, 6, start_timer) for grid in stack]
    assert nightmare.solve_many(stack, start_timer=start_timer, method=method).tolist() == expected
    solve = nightmare.solve if method == "auto" else nightmare.reference.solve
    assert [solve(grid, start_timer=start_timer, method=method) for grid in stack] == expected
    assert solve([[4, 2, 1, 1, 1, 3]], start_timer=start_timer, method=method) == [-1, 6, 6, 6, 4, 4][start_timer - 1]


def crossed(count, rows, cols, timer):
    stack = random_grids(1, count, rows, cols, 0.1, min(0.5, 30 / (timer or 6) ** 2))
    stack[(stack == 2) | (stack == 3)] = 1
    stack[:, :3, :3] = stack[:, -3:, -3:] = 4
    stack[:, 0, 0], stack[:, -1, -1] = 2, 3
    return stack


@pytest.mark.parametrize(
    ("count", "rows", "cols", "timer", "kernel"),
    [
        (1, 8, 8, 6, "word-lanes"),
        (64, 11, 11, 10, "word-lanes"),
        (64, 8, 8, 10**6, "word-lanes"),
        (64, 12, 12, 6, "row-lanes"),
        (64, 24, 24, 6, "row-lanes"),
        (64, 64, 64, 500, "row-lanes"),
        (64, 96, 96, 6, "detours"),
        (1, 128, 128, 6, "detours"),
        (8, 200, 200, None, "detours"),
        (1, 200, 200, 48, "detours"),
        (1, 200, 200, 49, "byte-tiles"),
        (1, 200, 200, 127, "byte-tiles"),
        (1, 200, 200, 128, "short-tiles"),
        (1, 200, 200, 10**6, "detours"),
        (1, 5, 3000, 6, "best-timer"),
    ],
)
def test_what_auto_picks(force, count, rows, cols, timer, kernel):
    force("auto")
    nightmare.solve_many(crossed(count, rows, cols, timer), timer=timer)
    assert hooks.kernels_run() == {kernel}


def test_lanes_keep_a_batch_that_is_near_the_threshold(force):
    force("auto")
    nightmare.solve_many(nightmare.generate(64, (96, 96), seed=1, walls=0.2, resets=0.36), timer=3)
    assert "row-lanes" in hooks.kernels_run()


@pytest.mark.parametrize(("count", "side"), [(64, 63), (1, 63), (1, 601)])
def test_auto_leaves_corridors_to_the_scalar_search(force, count, side):
    force("auto")
    nightmare.solve_many(np.tile(hard_grids.serpentine(side, side), (count, 1, 1)), timer=16)
    assert hooks.kernels_run() == {"best-timer"}


@pytest.mark.parametrize(
    ("ask", "kernel"), [(nightmare.solve, "detours"), (nightmare.route, "detours"), (nightmare.distances, "byte-tiles")]
)
def test_a_huge_timer_that_changes_nothing_is_not_counted(force, ask, kernel):
    force("auto")
    ask(crossed(1, 200, 200, 6)[0], timer=30_000)
    assert hooks.kernels_run() == {kernel}  # which have no room for it


def test_site_percolation_goes_to_bit_tiles(force):
    force("auto")
    nightmare.solve_many(nightmare.generate(1, (900, 900), seed=1, walls=0.41), timer=None)
    nightmare.solve_many(crossed(1, 200, 200, 6), timer=None, ends="edges")
    assert hooks.kernels_run() == {"bit-tiles"}


def test_every_tuning_number_has_a_benchmark():
    named = re.findall(r'^    "(\w+)": ', (ROOT / "bench" / "crossovers.py").read_text(), re.M)
    assert sorted(named) == sorted(cpu.tuning())


SEEN_MIDWAY = [
    r"the grid changed while it was being (read|solved)",
    r"the grid has no start \(a cell 2\)",
    r"the grid has several starts, at .*; it needs exactly one",
    r"cell \(\d+, \d+\) is ([0-7]|20[0-4]); cells are 0 wall, .*",
]


@pytest.mark.parametrize("kernel", [*SHAPES, "auto"])
def test_a_grid_that_another_thread_rewrites(force, kernel):
    """Any answer will do, or an error that is true of some mix of the versions. The sanitized run gives this teeth."""
    stack = crossed(*{"word-lanes": (300, 9, 9), "row-lanes": (20, 30, 50)}.get(kernel, (2, 90, 110)), 6)
    versions = [stack.copy(), stack[:, ::-1].copy(), np.where(stack == 2, 1, stack), 0 * stack, stack + 200, stack | 4]
    rng = np.random.default_rng(0)
    calls = [nightmare.solve_many, nightmare.route_many, nightmare.distances_many]
    calls.append(functools.partial(nightmare.route_many, timer=None))
    if kernel != "hops":  # forced, they never hand on, and take gigabytes for a grid of resets at a large timer
        calls.append(nightmare.min_timer_many)
    calls += [
        lambda grids: nightmare.route(grids[0, ::-1, ::-1]),
        lambda grids: nightmare.solve(grids[0], method="reset-bfs"),
    ]

    def rewrite():
        stack[:] = versions[rng.integers(len(versions))]
        stack[:] = versions[0]

    force(kernel)
    with meanwhile(rewrite):
        for call in calls * 25:
            try:
                call(stack)
            except nightmare.InputError as error:
                assert re.fullmatch(rf"(grid \d+: )?({'|'.join(SEEN_MIDWAY)})", str(error))
    assert nightmare.solve_many(stack).tolist() == nightmare.solve_many(versions[0], method="best-timer").tolist()


def test_a_route_that_is_walled_up_between_the_beam_and_the_sweep():
    # Among so many walls, the beam's route is too long to stand alone, so a sweep follows with that as its bound.
    ground = {"walls": 0.3, "resets": 0.1, "ends": "corners", "solvable": True}
    (grid,) = nightmare.generate(1, (1200, 1200), seed=1, timer=100, **ground)
    steps, row = nightmare.solve(grid, timer=100), grid[1100].copy()
    assert "beam" in hooks.ways_run()

    def cut():
        for cells in (0, row):
            grid[1100] = cells
            time.sleep(1e-4)

    with meanwhile(cut):
        for _ in range(200):
            try:
                answer = nightmare.solve(grid, timer=100)
                assert answer == -1 or answer >= steps
            except nightmare.InputError as error:
                assert "changed" in str(error)


def test_a_short_cut_that_opens_before_the_route_is_traced(force):
    """The tracer then comes to the start too soon, and must not walk the rest of the steps from there."""
    grid = np.ones((300, 3), np.uint8)
    grid[:-1, 1], grid[0, 0], grid[0, 2] = 0, 2, 3

    def open_and_shut():
        grid[0, 1] = 1
        grid[0, 1] = 0

    force("best-timer")
    with meanwhile(open_and_shut):
        for _ in range(3000):
            try:
                assert nightmare.route(grid, timer=1000).cells[-1].tolist() == [0, 2]
            except nightmare.InputError as error:
                assert "changed" in str(error)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "kernels"),
    [
        ("--large --grids 150", hooks.SEARCHES),
        ("--grids 300000 --seed 1", ("best-timer", "word-lanes", "row-lanes")),
    ],
)
def test_a_slice_of_the_differential_check(arguments, kernels):
    done = subprocess.run([sys.executable, ROOT / "tools/differential.py", *arguments.split()], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert all(kernel.encode() in done.stdout for kernel in kernels)
