"""One peer on one workload: timed, and its answers compared with those of the compiled best-timer search."""

from dataclasses import dataclass
from functools import cached_property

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

    def job(self, peer):
        return f"{peer.name} solves {len(self.grids)} of {self.name}"

    def check(self, answers, count=None):
        np.testing.assert_array_equal(np.asarray(answers, np.int64), self.answers[:count], strict=True)


def require(peer):
    if reason := peer.why_absent():
        pytest.skip(reason)
    return peer.load()


def enter(peer, workload, table, measure):
    """Run `peer` on the workload. A slow peer takes only the first part of a batch: the times are per grid."""
    prepare = require(peer)
    capacity, cells = peer.capacity(workload.timer), workload.grids[0].size
    if cells > capacity:
        pytest.skip(f"too large for {peer.name} in a short run")
    grids = workload.grids[: max(1, capacity // 4 // cells)]
    # Building a graph is part of the job. Choosing among a peer's forms is not.
    run = (lambda: prepare(grids, workload.timer)()) if peer.builds_graph else prepare(grids, workload.timer)
    rounds = max(peer.rounds, 5 if grids.size <= min(capacity // 16, 2**22) else 1)
    place = {"table": table, "row": workload.name, "column": peer.name, "job": workload.job(peer)}
    answers = measure(run, **place, rounds=rounds, grids=len(grids))
    workload.check(answers, len(grids))
