"""Many grids in one array."""

import families
import numpy as np
import pytest
from contest import Workload, each_peer, enter, require
from peers import NUMBA, OURS, PYTHON, C

TABLE = "Batches, per grid"
BATCHES = {
    "8x8": (lambda count: families.scattered(count, 8, 8), 1_000_000, 6),
    "9x9": (lambda count: families.scattered(count, 9, 9), 400_000, 6),
    "16x16, timer 10": (lambda count: families.scattered(count, 16, 16, resets=0.05), 80_000, 10),
    "32x32": (lambda count: families.scattered(count, 32, 32), 20_000, 6),
    "64x64": (lambda count: families.scattered(count, 64, 64), 5_000, 6),
    "64x64, 1 in 8 a serpentine": (lambda count: families.some_serpentines(count, 64), 4_000, 6),
}
LARGE_COUNTS = {256: 100, 1024: 16}  # by side


@pytest.fixture(scope="module", params=BATCHES)
def batch(request, small):
    build, count, timer = BATCHES[request.param]
    return Workload(request.param, build(count // 200 if small else count), timer)


@each_peer
def test_batch(batch, peer, measure):
    enter(peer, batch, TABLE, measure)


def test_reading_the_batch_once(batch, measure):
    """The floor under any solver: one vectorised pass over the same bytes."""
    highest = measure(
        lambda: np.max(batch.grids), table=TABLE, row=batch.name, column="read once", rounds=7, grids=len(batch.grids)
    )
    assert highest == families.RESET


@pytest.fixture(scope="module", params=LARGE_COUNTS)
def large_batch(request, small):
    side = request.param
    return Workload(f"{side}x{side}", families.scattered(2 if small else LARGE_COUNTS[side], side, side))


@pytest.mark.parametrize("peer", [OURS, C, NUMBA, PYTHON], ids=lambda peer: peer.name)
def test_large_batch(large_batch, peer, measure):
    """Even a slow peer takes every grid: the ends are random, so a few grids would not stand for the rest."""
    run = require(peer)(large_batch.grids, large_batch.timer)
    place = {"table": TABLE, "row": large_batch.name, "column": peer.name}
    large_batch.check(measure(run, **place, rounds=peer.rounds, grids=len(large_batch.grids)))
