"""Many small grids in one array."""

import families
import numpy as np
import pytest
from contest import Workload, each_peer, enter

TABLE = "Batches, per grid"
BATCHES = {
    "8x8": (lambda count: families.scattered(count, 8, 8), 1_000_000, 6),
    "9x9": (lambda count: families.scattered(count, 9, 9), 400_000, 6),
    "16x16, timer 10": (lambda count: families.scattered(count, 16, 16, resets=0.05), 80_000, 10),
    "32x32": (lambda count: families.scattered(count, 32, 32), 20_000, 6),
    "64x64": (lambda count: families.scattered(count, 64, 64), 5_000, 6),
    "64x64, 1 in 8 a serpentine": (lambda count: families.some_serpentines(count, 64), 4_000, 6),
}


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
