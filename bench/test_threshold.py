"""Where studies spend their time: near the share of resets at which large grids become solvable."""

import families
import numpy as np
import pytest
from contest import Workload, enter, require
from peers import NUMBA, OURS, C

import nightmare

COUNTS = {128: 2000, 1024: 100, 4096: 12}  # by side
STUDY = {"shapes": [(1024, 1024)], "walls": [0.2], "resets": [0.06, 0.08, 0.09, 0.1, 0.12], "seed": 1}
AT_A_TIME = 10  # grids that the peer makes and solves, so that they are still in the cache


@pytest.fixture(scope="module", params=COUNTS)
def near_threshold(request, small):
    side = request.param
    count = 1 if small else COUNTS[side]
    return Workload(f"{side}x{side}, 9% resets", families.scattered(count, side, side, resets=0.09))


@pytest.mark.parametrize("peer", [OURS, C, NUMBA], ids=lambda peer: peer.name)
def test_near_threshold(near_threshold, peer, measure):
    enter(peer, near_threshold, "Near the threshold, per grid", measure)


def made(count, resets, first=0):
    return nightmare.generate(count, STUDY["shapes"][0], walls=0.2, resets=resets, seed=STUDY["seed"], first=first)


@pytest.mark.parametrize("peer", [OURS, C, NUMBA], ids=lambda peer: peer.name)
def test_survey(peer, small, measure):
    """A peer has no generator of its own, so it is given nightmare's, and its faster form for each share."""
    count = AT_A_TIME if small else 200

    def ours():
        return [row["solved"] for row in nightmare.survey(count, **STUDY, threads=1)]

    def solved(form, resets):
        stacks = (made(AT_A_TIME, resets, first) for first in range(0, count, AT_A_TIME))
        return sum(np.count_nonzero(form(stack, 6) >= 0) for stack in stacks)

    def theirs():
        return [solved(form, resets) for resets, form in forms.items()]

    if peer is not OURS:
        forms = {resets: require(peer)(made(2 * AT_A_TIME, resets), 6).form for resets in STUDY["resets"]}
    place = {"table": "Surveys, in all", "row": f"{count} grids of 1024x1024 at each of 5 shares", "column": peer.name}
    found = measure(ours if peer is OURS else theirs, **place, rounds=3)
    expected = [np.count_nonzero(nightmare.solve_many(made(count, resets)) >= 0) for resets in STUDY["resets"]]
    assert found == expected
