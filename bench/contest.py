"""One peer on one workload: timed, and its answers compared with those of the compiled best-timer search."""

from dataclasses import dataclass
from functools import cached_property
from time import perf_counter

import numpy as np
import pytest
from peers import PEERS

import nightmare

each_peer = pytest.mark.parametrize("peer", PEERS, ids=lambda peer: peer.name)


@dataclass
class Workload:
    name: str
    grids: np.ndarray
    timer: int = 6

    @cached_property
    def answers(self):
        return nightmare.solve_many(self.grids, timer=self.timer, method="best-timer")

    def check(self, answers, count=None):
        np.testing.assert_array_equal(np.asarray(answers, np.int64), self.answers[:count], strict=True)


def require(peer):
    if reason := peer.why_absent():
        pytest.skip(reason)
    return peer.load()


def enter(peer, workload, table, measure, benchmark):
    """Run `peer` on the workload. A slow peer takes only the first part of a batch: the times are per grid."""
    prepare = require(peer)
    capacity, cells = peer.capacity(workload.timer), workload.grids[0].size
    if cells > capacity:
        pytest.skip(f"too large for {peer.name} in a short run")
    grids = workload.grids[: max(1, capacity // 4 // cells)]
    stages = []

    def run():
        began = perf_counter()
        search = prepare(grids, workload.timer)
        built = perf_counter()
        answers = search()
        stages.append((built - began, perf_counter() - built))
        return answers

    rounds = max(peer.rounds, 5 if grids.size <= min(capacity // 16, 2**22) else 1)
    answers = measure(run, table=table, row=workload.name, column=peer.name, rounds=rounds, grids=len(grids))
    if peer.builds_graph:
        benchmark.extra_info["build_seconds"], benchmark.extra_info["search_seconds"] = min(stages, key=sum)
    workload.check(answers, len(grids))
