from itertools import islice

import oracle
import pytest

from nightmare._contest.diagnosis import explain, probes_for
from nightmare._contest.faulty_search import Faults, faulty_answer
from nightmare._contest.grids import drawn
from nightmare._contest.judges import JUDGES
from nightmare._contest.mistakes import ONE_CASE_MISTAKES, STEP_BOUND
from nightmare._contest.random_inputs import random_inputs


@pytest.fixture(scope="module")
def grids():
    return [grid for cases in islice(random_inputs(JUDGES["hdu"], 0), 20) for grid in cases]


def test_with_no_faults_the_search_is_right(grids):
    assert [faulty_answer(grid, Faults()) for grid in grids] == [oracle.solve(grid) for grid in grids]


@pytest.mark.parametrize(
    "mistake", [m for m in ONE_CASE_MISTAKES if m.variants and m is not STEP_BOUND], ids=lambda m: m.key
)
def test_every_variant_is_exposed_and_told_from_the_others(mistake):
    for variant in mistake.variants:
        faults = Faults(**variant)
        assert any(faulty_answer(grid, faults) not in (None, oracle.solve(grid)) for grid in mistake.witnesses)
    for faults in [Faults(**variant) for variant in mistake.variants[::7]]:
        answers = {grid: faulty_answer(grid, faults) for grid in probes_for(JUDGES["zoj"])}
        assert explain(tuple(answers), lambda grid, answer, given=answers: given[grid] in (None, answer)) == (mistake,)


def test_two_theories_that_fit_name_nothing():
    assert explain((drawn("S....R/#####./##E..."),), lambda grid, answer: answer == -1) is None


@pytest.mark.parametrize("mistake", [m for m in ONE_CASE_MISTAKES if m.variants], ids=lambda m: m.key)
def test_random_grids_alone_expose_each_mistake(mistake, grids):
    faults = Faults(**mistake.variants[0])
    assert any(faulty_answer(grid, faults) not in (None, oracle.solve(grid)) for grid in grids)


def test_trying_every_path_gives_up_on_an_open_grid():
    assert faulty_answer(drawn("/".join(["SRRRRRRE"] + ["R" * 8] * 7)), Faults(memory="path")) is None
