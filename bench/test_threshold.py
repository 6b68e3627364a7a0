"""Where studies spend their time: near the share of resets at which large grids become solvable."""

import families
import numpy as np
import pytest
from contest import Workload, enter, require
from peers import NUMBA, OURS, C

import nightmare

COUNTS = {(128, 6): 2000, (1024, 6): 100, (4096, 6): 12, (1024, 30): 100, (4096, 200): 12}  # by side and timer
THRESHOLDS = {6: 0.0887, 30: 0.003, 200: 0.00006}
STUDY = {"shapes": [(1024, 1024)], "walls": [0.2], "resets": [0.06, 0.08, 0.09, 0.1, 0.12], "seed": 1}
AT_A_TIME = 10  # grids that the peer makes and solves, so that they are still in the cache


@pytest.fixture(scope="module", params=COUNTS, ids=str)
def near_threshold(request, small):
    side, timer = request.param
    count = 1 if small else COUNTS[side, timer]
    if timer == 6:
        return Workload(f"{side}x{side}, 9% resets", families.scattered(count, side, side, resets=0.09))
    grids = nightmare.generate(count, (side, side), seed=1, resets=THRESHOLDS[timer])
    return Workload(f"{side}x{side}, timer {timer}, {100 * THRESHOLDS[timer]:g}% resets", grids, timer)


@pytest.mark.parametrize("peer", [OURS, C, NUMBA], ids=lambda peer: peer.name)
def test_near_threshold(near_threshold, peer, measure):
    enter(peer, near_threshold, "Near the threshold, per grid", measure)


def made(count, resets, first=0):
    options = {"walls": 0.2, "resets": resets, "seed": STUDY["seed"], "first": first, "threads": 1}
    return nightmare.generate(count, STUDY["shapes"][0], **options)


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


def between_edges(grids):
    """A peer takes one start and one exit. So they lie in a column of resets that is added at each side."""
    padded = np.pad(grids, ((0, 0), (0, 0), (1, 1)), constant_values=families.RESET)
    padded[:, :, [1, -2]] = np.where(grids[:, :, [0, -1]], families.RESET, families.WALL)
    padded[:, grids.shape[1] // 2, 0], padded[:, grids.shape[1] // 2, -1] = families.START, families.EXIT
    return padded


@pytest.mark.parametrize("peer", [OURS, C, NUMBA], ids=lambda peer: peer.name)
@pytest.mark.parametrize("timer", [6, 30])
def test_thresholds(peer, timer, small, measure):
    """A peer only crosses each grid, ready made, at the mean threshold. A bisection would take it ten such, or more."""
    count, shape, share = 2 if small else 40, (1024, 1024), THRESHOLDS[timer]
    grids = between_edges(nightmare.generate(count, shape, seed=1, resets=share, ends="none"))

    def ours():
        return nightmare.thresholds(count, shape, seed=1, timer=timer, threads=1)

    place = {"table": "Thresholds, per grid", "row": f"1024x1024, timer {timer}", "column": peer.name}
    found = measure(ours if peer is OURS else require(peer)(grids, timer), **place, rounds=3, grids=count)
    is_crossed = found <= share if peer is OURS else np.asarray(found) >= 0
    assert is_crossed.tolist() == (nightmare.solve_many(grids, timer=timer) >= 0).tolist()
