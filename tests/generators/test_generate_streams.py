"""People publish seeds: a grid depends on its number and parameters alone, and never changes."""

import hashlib
from functools import cache

import numpy as np
import pytest
from support import run

from nightmare import InputError, LimitError, generate

FAMILIES = ["random", "maze", "rooms", "serpentine", "revisit"]


def splitmix(key, n):
    word = (key + (n + 1) * 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def parts_by_hand(share):
    return round(share * 2**32) if share < 1 / 128 else round(share * 65536) * 65536


def random_grid_by_hand(seed, number, size, walls, resets):
    key = splitmix(splitmix(splitmix(seed, 0), 0), number)
    draws = [splitmix(key, 2 + at // 4) >> 16 * (at % 4) & 0xFFFF for at in range(size)]
    draws = [draw << 16 | splitmix(2**64 - 1 - key, at) >> 48 for at, draw in enumerate(draws)]
    cells = [0 if draw < parts_by_hand(walls) else 1 if draw < 2**32 - parts_by_hand(resets) else 4 for draw in draws]
    start, exit = splitmix(key, 0) * size >> 64, splitmix(key, 1) * (size - 1) >> 64
    cells[start], cells[exit + (exit >= start)] = 2, 3
    return cells


@pytest.mark.parametrize("shape", [(1, 2), (3, 5), (8, 8), (5, 13), (20, 31)])
@pytest.mark.parametrize(("walls", "resets"), [(0.2, 0.15), (0, 0), (1, 0), (0, 1), (0.5, 0.5), (0, 0.3)])
def test_random_cells_follow_their_definition(isa, shape, walls, resets):
    seed, first = 2**64 - 5, 2**63 + 7
    grids = generate(19, shape, seed=seed, first=first, walls=walls, resets=resets)
    expected = [random_grid_by_hand(seed, first + at, shape[0] * shape[1], walls, resets) for at in range(19)]
    assert grids.reshape(19, -1).tolist() == expected


@pytest.mark.parametrize("shape", [(1, 2), (8, 8), (9, 15)])
@pytest.mark.parametrize(("walls", "resets"), [(0.2, 0.15), (0, 0), (1, 0), (0, 1), (0.5, 0.5)])
def test_exact_shares_follow_their_definition(isa, shape, walls, resets):
    size, grids = (
        shape[0] * shape[1],
        generate(19, shape, seed=5, first=3, walls=walls, resets=resets, exact_shares=True),
    )
    for number, grid in enumerate(grids, 3):
        key = splitmix(splitmix(splitmix(5, 1), 0), number)
        draws = [splitmix(key, 2 + at // 2) >> 32 * (at % 2) & 0xFFFFFFFF for at in range(size)]
        cells = [
            0 if draw < round(walls * 2**32) else 1 if draw < 2**32 - round(resets * 2**32) else 4 for draw in draws
        ]
        start, exit = splitmix(key, 0) * size >> 64, splitmix(key, 1) * (size - 1) >> 64
        cells[start], cells[exit + (exit >= start)] = 2, 3
        assert grid.ravel().tolist() == cells


@cache
def rare_grids_by_hand(size):
    return [random_grid_by_hand(8, number, size, 0.5 / 65536, 3.5 / 65536) for number in range(300_000 // size)]


@pytest.mark.parametrize("shape", [(5, 6), (300, 500)])
def test_rare_shares_follow_their_definition(isa, shape):
    expected = rare_grids_by_hand(shape[0] * shape[1])
    grids = generate(len(expected), shape, seed=8, walls=0.5 / 65536, resets=3.5 / 65536)
    assert (grids == 0).any()  # and each of these is from a draw that further bits settled
    assert grids.reshape(len(expected), -1).tolist() == expected


@pytest.mark.parametrize("family", ["random", "rooms"])
def test_a_rare_share_is_drawn_as_asked_and_raising_it_only_adds(family):
    shares = [0, 5e-6, 1e-5, 1 / 65536, 2e-5, 1 / 128 - 1e-9, 1 / 128]
    grids = [generate(2, (2000, 2000), seed=1, family=family, resets=share) for share in shares]
    cells = grids[0].size if family == "random" else (grids[0] == 1).sum()
    for share, fewer, more in zip(shares[1:], grids, grids[1:], strict=False):
        assert abs((more == 4).sum() - share * cells) < 4 * (share * cells) ** 0.5
        assert ((more == fewer) | (more == 4) & (fewer == 1)).all()


def test_exact_shares_are_for_the_random_family():
    with pytest.raises(InputError, match="for the random family alone"):
        generate(1, (3, 3), seed=1, family="maze", exact_shares=True)


def test_a_survey_tells_rare_shares_apart():
    command = "survey --size 300x300 --count 200 --walls 0.2 --timer 200 --resets 0.00004,0.00005 -o -"
    status, out, err = run(*command.split())
    assert (status, err) == (0, "")
    assert len({line.split(",", 4)[4] for line in out.splitlines()[1:]}) == 2


PINNED = {
    "random": "96857ab52be217f1",
    "maze": "d1cf47346de75c7a",
    "rooms": "32b4d4e7def6dead",
    "serpentine": "119b19c994e4294f",
    "revisit": "b6248f07e8661d7a",
}


def digest_of(family):
    digest = hashlib.sha256()
    for shape in [(8, 8), (9, 14), (31, 23)]:
        for ends in ["random", "corners"]:
            digest.update(generate(20, shape, seed=2024, family=family, ends=ends, first=10**12))
        digest.update(generate(20, shape, seed=7, family=family, resets=0.04, solvable=True, timer=9))
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("family", FAMILIES)
def test_streams_are_pinned(isa, family):
    assert digest_of(family) == PINNED[family]


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("solvable", [False, True])
def test_any_slice_can_be_made_alone(family, solvable):
    options = {"seed": 3, "family": family, "solvable": solvable, "resets": 0.1, "timer": 60 if family == "maze" else 6}
    whole = generate(1100, (32, 33), **options)  # more than one stack
    for first, count in [(0, 1), (1, 17), (985, 20), (1099, 1), (500, 0)]:
        assert np.array_equal(generate(count, (32, 33), first=first, **options), whole[first : first + count])


@pytest.mark.parametrize("family", FAMILIES)
def test_neighbouring_seeds_share_no_grid(family):
    grids = np.concatenate([generate(50, (15, 15), seed=seed, family=family) for seed in range(4)])
    assert len({grid.tobytes() for grid in grids}) == 200


def test_the_last_grid_of_a_series_can_be_redrawn():
    options = {"seed": 1, "solvable": True, "resets": 0, "timer": 2}
    last_two = generate(2, (8, 8), first=2**64 - 3, **options)
    assert np.array_equal(generate(1, (8, 8), first=2**64 - 2, **options)[0], last_two[1])


@pytest.mark.parametrize("options", [{}, {"solvable": True, "ends": "corners"}, {"family": "maze"}], ids=str)
def test_threads_change_no_grid(options):
    one, *others = (generate(1201, (65, 63), seed=4, first=9, threads=threads, **options) for threads in (1, 2, 5))
    assert all(np.array_equal(one, other) for other in others)


def test_threads_give_up_on_the_same_grid():
    with pytest.raises(LimitError, match="gave up on grid 5:"):
        generate(12, (1000, 1000), seed=1, first=5, ends="corners", resets=0, solvable=True, threads=3)
    with pytest.raises(InputError, match="threads must be"):
        generate(1, (2, 2), seed=1, threads=0)
