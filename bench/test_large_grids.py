"""One large grid at a time: random ones, real maps, and the families that defeat the obvious approaches."""

import families
import maps
import numpy as np
import pytest
from contest import Workload, each_peer, enter
from peers import NUMBA, OURS, PYTHON, C

import nightmare

SIDES = (256, 1024, 4096, 8192)

# The share of open cells that become resets, and the timer. Corridors one cell wide need more of both.
MAPS = {"warehouse-10-20-10-2-1": (0.3, 6), "maze512-1-0": (0.5, 16), "Berlin_0_1024": (0.15, 6)}

# The builder, and whether there is a route.
HARD = {
    "cut in two": (families.cut_in_two, False),
    "serpentine": (families.serpentine, True),
    "H tree": (families.h_tree, True),
}


@pytest.fixture(scope="module", params=SIDES)
def random_grid(request, small):
    side = request.param // 64 + 40 if small else request.param
    workload = Workload(f"{side}x{side}", families.corner_to_corner(side)[None])
    assert workload.answers[0] >= 2 * (side - 1)
    return workload


@pytest.fixture(scope="module", params=MAPS)
def real_map(request, small):
    """A map with resets scattered over it, from a cell in its middle to the farthest that can be reached."""
    share, timer = MAPS[request.param]
    grid = maps.read(request.param, small)
    cells, open_cells = grid.reshape(-1), np.flatnonzero(grid)
    cells[open_cells[np.random.default_rng(7).random(len(open_cells)) < share]] = families.RESET
    rows, cols = np.divmod(open_cells, grid.shape[1])
    cells[open_cells[np.argmin(abs(rows - grid.shape[0] // 2) + abs(cols - grid.shape[1] // 2))]] = families.START
    cells[nightmare.distances(grid, timer=timer).argmax()] = families.EXIT
    workload = Workload(f"{request.param}, timer {timer}", grid[None], timer)
    assert workload.answers[0] >= max(grid.shape) // 2, "the start is shut in, so this would time nothing"
    return workload


@pytest.fixture(scope="module", params=HARD)
def hard_grid(request, small):
    build, has_route = HARD[request.param]
    side = 64 if small else 2048
    workload = Workload(f"{request.param}, {side}x{side}, timer 6", build(side)[None])
    assert (workload.answers[0] > 0) == has_route
    return workload


@each_peer
def test_random(random_grid, peer, measure):
    enter(peer, random_grid, "Random grids, corner to corner", measure)


@each_peer
def test_map(real_map, peer, measure):
    enter(peer, real_map, "Real maps with resets added", measure)


@pytest.mark.parametrize("peer", [OURS, C, NUMBA, PYTHON], ids=lambda peer: peer.name)
def test_hard(hard_grid, peer, measure):
    """The graph libraries are left out: here they would mostly be timed on building states that no search visits."""
    enter(peer, hard_grid, "Hard families", measure)
