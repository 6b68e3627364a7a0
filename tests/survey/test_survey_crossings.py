"""Grids with no ends, and crossings of them from edge to edge."""

import functools
import itertools
import json
from unittest.mock import Mock

import numpy as np
import oracle
import pytest
from support import run

from nightmare import InputError, generate, survey
from nightmare._kernels import hooks
from nightmare._survey import running


@pytest.mark.parametrize("exact_shares", [False, True])
@pytest.mark.parametrize("ends", ["random", "corners"])
def test_no_ends_are_the_same_cells(isa, ends, exact_shares):
    marked, bare = (generate(50, (7, 90), seed=3, ends=kind, exact_shares=exact_shares) for kind in (ends, "none"))
    is_end = (marked == 2) | (marked == 3)
    assert (marked == bare)[~is_end].all() and set(bare[is_end]) == {0, 1, 4}


@pytest.mark.parametrize(
    ("options", "cause"), [({"family": "maze"}, "random family alone"), ({"solvable": True}, "cannot be solvable")]
)
def test_what_needs_ends_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        generate(1, (3, 3), seed=1, ends="none", **options)


@pytest.mark.parametrize("exact_shares", [False, True])
def test_more_resets_keep_the_walls_and_only_add_resets(exact_shares):
    series = {"seed": 1, "walls": 0.25, "ends": "none", "exact_shares": exact_shares}
    stacks = [generate(20, (30, 30), resets=resets, **series) for resets in (0, 0.01, 0.1, 0.5, 0.75)]
    for fewer, more in itertools.pairwise(stacks):
        changed = fewer != more
        assert (set(fewer[changed]), set(more[changed])) == ({1}, {4})


@functools.cache
def crossed(shape, timer):
    grids = generate(8, shape, seed=2, walls=0.3, resets=0.15, ends="none").tolist()
    return [steps for grid in grids if (steps := oracle.crossing(grid, timer)) >= 0]


@pytest.mark.parametrize("shape", [(1, 5), (6, 1), (5, 2), (9, 9), (14, 37), (35, 13)], ids=str)
@pytest.mark.parametrize("kernel", ["auto", "best-timer", "bit-tiles", "byte-tiles", "short-tiles", "hops"])
def test_crossings_against_the_oracle(force, kernel, shape):
    timers = [None, 1, 4, 9]
    force(kernel)
    rows = survey(8, shapes=[shape], walls=[0.3], resets=[0.15], timers=timers, seed=2, ends="edges")
    assert [(row["solved"], row["mean_steps"], row["min_steps"], row["max_steps"]) for row in rows] == [
        (len(steps), sum(steps) / len(steps), min(steps), max(steps)) if steps else (0, None, None, None)
        for steps in (crossed(shape, timer) for timer in timers)
    ]
    assert kernel in {"auto", *hooks.kernels_run()} or (kernel == "hops" and shape[1] <= 4)


@pytest.mark.parametrize(("timer", "walls", "resets"), [(None, 0.5, 0), (None, 0.3, 0), (2, 0.25, 0.5)])
def test_the_exact_chance_of_crossing_three_by_three(timer, walls, resets):
    shares = {0: walls, 1: 1 - walls - resets, 4: resets}
    chance = sum(
        np.prod([shares[cell] for cell in cells])
        for cells in itertools.product([cell for cell in shares if shares[cell]], repeat=9)
        if oracle.crossing([cells[:3], cells[3:6], cells[6:]], timer) >= 0
    )
    count = 400_000
    (row,) = survey(count, shapes=[(3, 3)], walls=[walls], resets=[resets], timers=[timer], seed=1, ends="edges")
    assert abs(row["share"] - chance) < 4 * (chance * (1 - chance) / count) ** 0.5


def test_the_command_resumes_and_keeps_crossings_apart(tmp_path, monkeypatch):
    study = {"shapes": [(40, 40)], "walls": [0.4], "resets": [0], "timers": [None], "seed": 0, "ends": "edges"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(running, "write_rows", Mock(side_effect=KeyboardInterrupt))
        survey(300, output=tmp_path / "a.json", **study)
    words = ["survey", "--size=40x40", "--count=300", "--walls=0.4", "--resets=0", "--timer=none", "-o", "a.json"]
    assert "other parameters (ends 'edges', not 'random')" in run(*words, cwd=tmp_path)[2]
    status, _, err = run(*words, "--ends=edges", cwd=tmp_path)
    assert status == 0 and "resuming" in err
    assert json.loads((tmp_path / "a.json").read_text()) == survey(300, threads=3, **study)
