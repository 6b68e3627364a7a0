"""Densities and independence. Seeds are fixed, and bounds are five standard deviations."""

import numpy as np
import pytest

from nightmare import generate


def assert_share(hits, share):
    assert abs(hits.mean() - share) <= 5 * np.sqrt(share * (1 - share) / hits.size)


def inner_cells(count, shape, **options):
    """Every row but those that hold the ends."""
    return generate(count, shape, ends="corners", **options)[:, 1:-1]


@pytest.mark.parametrize(("walls", "resets"), [(0.2, 0.15), (0.7, 0.3), (0.001, 0.9), (0, 0), (1, 0), (0, 1)])
def test_densities(walls, resets):
    cells = inner_cells(20_000, (10, 9), seed=1, walls=walls, resets=resets)
    assert_share(cells == 0, walls)
    assert_share(cells == 4, resets)


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_shares_are_honoured_to_one_in_65536(steps):
    cells = inner_cells(40, (1000, 1000), seed=steps, walls=steps / 65536, resets=steps / 65536)
    assert_share(cells == 0, steps / 65536)
    assert_share(cells == 4, steps / 65536)


def test_shares_that_both_round_up_still_fill_the_grid():
    cells = inner_cells(10, (50, 50), seed=1, walls=32767.5 / 65536, resets=32768.5 / 65536)
    assert set(np.unique(cells)) == {0, 4}


def test_neighbouring_cells_grids_and_seeds_are_independent():
    cells, next_seed = (inner_cells(8000, (18, 16), seed=seed, walls=0.3, resets=0.2) for seed in (5, 6))
    pairs = {
        "across": (cells[:, :, 0::2], cells[:, :, 1::2]),
        "across words": (cells[:, :, 3:-1:4], cells[:, :, 4::4]),
        "down": (cells[:, 0::2], cells[:, 1::2]),
        "diagonal": (cells[:, 0::2, :-1], cells[:, 1::2, 1:]),
        "next grid": (cells[0::2], cells[1::2]),
        "next grid, a word on": (cells[0::2, :, 4:], cells[1::2, :, :-4]),
        "next seed": (cells, next_seed),
        "next seed, a grid on": (cells[1:], next_seed[:-1]),
    }
    shares = {0: 0.3, 1: 0.5, 4: 0.2}
    for one, other in pairs.values():
        for code, share in shares.items():
            for other_code, other_share in shares.items():
                assert_share((one == code) & (other == other_code), share * other_share)


def test_every_pair_of_ends_is_equally_likely():
    flat = generate(120_000, (2, 3), seed=1).reshape(-1, 6)
    starts, exits = (flat == 2).argmax(axis=1), (flat == 3).argmax(axis=1)
    for start in range(6):
        for exit in range(6):
            assert_share((starts == start) & (exits == exit), 0 if start == exit else 1 / 30)


@pytest.mark.parametrize("family", ["maze", "rooms", "serpentine"])
def test_other_families_put_resets_on_a_share_of_their_open_cells(family):
    cells = inner_cells(300, (31, 31), seed=1, family=family, resets=0.3, timer=None)
    assert_share(cells[cells != 0] == 4, 0.3)
