"""One batch on more and more threads. C and Numba release the GIL, so a pool of threads serves them too."""

import os
from concurrent.futures import ThreadPoolExecutor

import families
import numpy as np
import pytest
from contest import Workload, require
from peers import NUMBA, OURS, C

import nightmare
from nightmare._rules import counted

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


@pytest.fixture(scope="module")
def batch(small):
    return Workload("48x48", families.scattered(200 if small else 30_000, 48, 48))


@pytest.mark.parametrize("peer", [OURS, C, NUMBA], ids=lambda peer: peer.name)
@pytest.mark.parametrize("threads", sorted({1, min(2, CORES), min(4, CORES), CORES}))
def test_threads(batch, threads, peer, measure):
    prepare = require(peer)
    searches = [prepare(part, batch.timer) for part in np.array_split(batch.grids, 8 * threads)]

    def run():
        if peer is OURS:
            return nightmare.solve_many(batch.grids, threads=threads)
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(lambda search: search(), searches)))

    row = f"{batch.name}, {counted(threads, 'thread')}"
    batch.check(
        measure(run, table="Threads, per grid", row=row, column=peer.name, rounds=peer.rounds, grids=len(batch.grids))
    )
