"""Routes, maps and smallest timers, and `solve_many` from other kinds of input, beside the C peer on a uint8 stack."""

import families
import numpy as np
import pytest
from contest import Workload, require
from peers import C

import nightmare

STACKS = {
    "9x9": lambda small: families.scattered(2_000 if small else 400_000, 9, 9),
    "64x64": lambda small: families.scattered(25 if small else 5_000, 64, 64),
    "4096x4096": lambda small: families.corner_to_corner(150 if small else 4096)[None],
}
# Each call, and what of its result says whether a grid is solved at timer 6.
CALLS = {
    "route_many": lambda routes, _: routes.steps >= 0,
    "distances_many": lambda maps, grids: maps[grids == families.EXIT] >= 0,
    "min_timer_many": lambda least, _: (least > 0) & (least <= 6),
}
FORMS = {
    "int64 stack": lambda grids, _: grids.astype(np.int64),
    "list of arrays": lambda grids, _: list(grids),
    "nested lists": lambda grids, _: grids.tolist(),
    "`read` of a .npy file": lambda grids, path: np.save(path, grids),
}


@pytest.fixture(scope="module", params=STACKS)
def stack(request, small):
    return Workload(request.param, STACKS[request.param](small))


@pytest.mark.parametrize("column", ["nightmare", "C"])
@pytest.mark.parametrize("call", CALLS)
def test_question(stack, call, column, measure):
    """The peer makes maps too. For the other two it only solves, which is less than either."""
    place = {"table": "Other questions, per grid", "row": f"{call}, {stack.name}", "column": column}
    maps = call == "distances_many"
    if column == "C":
        job = None if maps else stack.job(C)
        result = measure(require(C)(stack.grids, 6, maps), **place, job=job, rounds=C.rounds, grids=len(stack.grids))
        stack.check(result[stack.grids == families.EXIT] if maps else result)
    else:
        result = measure(
            lambda: getattr(nightmare, call)(stack.grids, threads=1), **place, rounds=7, grids=len(stack.grids)
        )
        assert np.array_equal(CALLS[call](result, stack.grids), stack.answers >= 0)


@pytest.mark.parametrize("form", FORMS)
def test_input(form, small, measure, tmp_path):
    workload, path = Workload(form, families.scattered(500 if small else 200_000, 8, 8)), tmp_path / "grids.npy"
    given = FORMS[form](workload.grids, path)

    def run():
        return nightmare.solve_many(nightmare.read(path) if given is None else given, threads=1)

    place = {"table": "Input, per 8x8 grid", "row": form, "column": "nightmare"}
    workload.check(measure(run, **place, rounds=7, grids=len(workload.grids)))
