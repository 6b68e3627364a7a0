from fractions import Fraction

import numpy as np
import pytest

from nightmare import InputError, generate


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"count": -1}, "count must be a whole number of at least 0, not -1"),
        ({"count": 1.5}, "count must be a whole number"),
        ({"count": 2**62}, "do not fit in memory"),
        ({"count": 10**5000}, "past its end"),
        ({"first": -1}, "first must be a whole number"),
        ({"first": 2**64 - 1}, "past its end"),
        ({"shape": (1, 1)}, "needs at least two cells"),
        ({"shape": (0, 5)}, "rows must be a whole number from 1 to .*, not 0"),
        ({"shape": (-2, -2)}, "rows must be"),
        ({"shape": (4, 2.5)}, "cols must be"),
        ({"shape": (2**16, 2**16)}, "past the limit"),
        ({"shape": (10**5000, 2)}, "rows must be"),
        ({"shape": 8}, r"a pair \(rows, cols\), not 8"),
        ({"shape": "88"}, "a pair"),
        ({"shape": (2, 3, 4)}, "a pair"),
        ({"seed": -1}, "seed must be"),
        ({"seed": 2**64}, "seed must be"),
        ({"seed": None}, "seed must be"),
        ({"walls": 0.9}, r"walls \(0.9\) and resets \(0.15\) add up to more than 1"),
        ({"walls": -0.1}, "walls must be a share from 0 to 1, not -0.1"),
        ({"walls": float("nan")}, "walls must be a share"),
        ({"walls": "0.2"}, "walls must be a share"),
        ({"resets": 15}, "resets must be a share"),
        ({"resets": 10**400}, "resets must be a share"),
        ({"resets": True}, "resets must be a share"),
        ({"family": "maze", "walls": 0.4}, "walls is for the random family alone"),
        ({"family": "rooms", "walls": 0.2}, "walls is for the random family alone"),
        ({"family": "caves"}, "family must be one of random, maze, rooms, serpentine, revisit"),
        ({"ends": "middle"}, "ends must be one of random, corners"),
        ({"timer": 0}, "timer must be"),
        ({"solvable": "no"}, "solvable must be True or False"),
        ({"solvable": True, "timer": 1}, "no grid is solvable at timer 1"),
        ({"family": "revisit", "timer": 3}, "needs a timer of at least 4"),
        ({"family": "revisit", "timer": None}, "needs a timer of at least 4"),
        ({"family": "revisit", "shape": (1, 50)}, "a 1x50 grid has no room"),
        ({"family": "revisit", "timer": 100}, "no room .* at timer 100"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_impossible_parameters_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        generate(**{"count": 1, "shape": (8, 8), "seed": 1, **changes})


def test_other_kinds_of_number_mean_the_same():
    expected = generate(3, (4, 5), seed=9, walls=0.25, resets=0.75)
    given = generate(np.int8(3), np.array([4, 5]), seed=np.uint64(9), walls=np.float32(0.25), resets=Fraction(3, 4))
    assert np.array_equal(given, expected)


def test_no_grids_is_an_empty_array():
    assert generate(0, (3, 4), seed=1, solvable=True).shape == (0, 3, 4)


def test_a_maze_may_be_all_resets():
    assert set(np.unique(generate(1, (9, 9), seed=1, family="maze", resets=1))) == {0, 2, 3, 4}
