"""One large grid at a time: random ones, real maps, and the families that defeat the obvious approaches."""

import os
from pathlib import Path

import families
import numpy as np
import pytest
from contest import Workload, each_peer, enter

import nightmare

SIDES = (256, 1024, 4096, 8192)

MAP_FOLDER = Path(os.environ.get("NIGHTMARE_MAPS", Path(__file__).parents[2] / "shared" / "maps"))
# The share of open cells that become resets, and the timer. Corridors one cell wide need more of both.
MAPS = {"warehouse-10-20-10-2-1": (0.3, 6), "maze512-1-0": (0.5, 16), "Berlin_0_1024": (0.15, 6)}

# The builder, the side, and whether there is a route.
HARD = {
    "exit sealed": (families.sealed_exit, 2048, False),
    "cut in two": (families.cut_in_two, 2048, False),
    "serpentine": (families.serpentine, 2048, True),
    "H tree": (families.h_tree, 2048, True),
    "waves": (families.waves, 256, True),
    "waves, exit sealed": (lambda side: families.waves(side, sealed=True), 256, False),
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
    path = MAP_FOLDER / f"{request.param}.map"
    if not path.is_file():
        pytest.skip(f"NIGHTMARE_MAPS names no folder that has {path.name}")
    share, timer = MAPS[request.param]
    grid = next(nightmare.read(path, format="movingai"))
    if small:
        grid = grid[:96, :96].copy()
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
    build, side, has_route = HARD[request.param]
    side = 64 if small else side
    timer = 4 * side if request.param.startswith("waves") else 6
    workload = Workload(f"{request.param}, {side}x{side}, timer {timer}", build(side)[None], timer)
    assert (workload.answers[0] > 0) == has_route
    return workload


@each_peer
def test_random(random_grid, peer, measure):
    enter(peer, random_grid, "Random grids, corner to corner", measure)


@each_peer
def test_map(real_map, peer, measure):
    enter(peer, real_map, "Real maps with resets added", measure)


@each_peer
def test_hard(hard_grid, peer, measure):
    enter(peer, hard_grid, "Hard families", measure)
