"""What each release stored still opens. The files are in released/, a folder for each commit."""

import csv
import io
import pickle
import shutil

import oracle
import pytest
from support import ROOT, run

import nightmare
from nightmare._survey.checkpoint import Checkpoint
from nightmare._survey.ledger import Ledger
from nightmare._survey.study import check_study

GRID = [[2, 0, 4, 0, 3], [1, 1, 1, 1, 1]]
each_release = pytest.mark.parametrize(
    "folder", sorted((ROOT / "tests/released").iterdir()), ids=lambda path: path.name
)


@each_release
def test_pickles(folder):
    maze, route = (pickle.loads((folder / f"{name}.pickle").read_bytes()) for name in ("maze", "route"))
    assert maze.distances((0, 0)).tolist() == oracle.distances(GRID)
    assert route.steps == 8
    oracle.replay(GRID, route)


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.mark.slow
@pytest.mark.parametrize("command", sorted((ROOT / "tests/released").glob("*/*.txt")), ids=lambda p: p.parent.name)
def test_a_survey_resumes(command, tmp_path):
    result = command.with_suffix(".csv")
    shutil.copy(f"{result}.resume", tmp_path)
    status, _, err = run(*command.read_text().split()[1:], cwd=tmp_path)
    assert status == 0 and "resuming" in err
    assert [path.name for path in tmp_path.iterdir()] == [result.name]
    expected = table(result)
    if command.stem == "rare":  # its release drew 0.00022 and 0.002 in steps of 1/65536
        expected[0]["resets"], expected[1]["resets"] = str(14 / 65536), str(131 / 65536)
    assert [{name: row[name] for name in expected[0]} for row in table(tmp_path / result.name)] == expected


def test_rounded_shares_stay_so_when_saved_again(tmp_path):
    shutil.copy(ROOT / "tests/released/5995b60/rare.csv.resume", tmp_path)
    asked = {"shapes": [(400, 400)], "walls": [0.2], "resets": [0.00022, 0.002], "timers": [100]}
    for _ in range(2):
        ledger = Ledger(check_study(3000, **asked, seed=3, ends="edges"))
        checkpoint = Checkpoint(str(tmp_path / "rare.csv"), ledger, print)
        checkpoint.load()
        checkpoint.save()
        assert [point.resets for point in ledger.study.points] == [14 / 65536, 131 / 65536]


@pytest.mark.parametrize("path", sorted((ROOT / "tests/released").glob("*/routes.pickle")), ids=lambda p: p.parent.name)
def test_pickled_routes(path):
    found, none = pickle.loads(path.read_bytes())
    assert (found.steps, none) == (8, None)
    oracle.replay(GRID, found)


class WithoutNumPy(pickle.Unpickler):
    def find_class(self, module, name):
        assert module in ("nightmare", "_codecs", "copyreg")
        return super().find_class(module, name)


@pytest.mark.parametrize("protocol", range(2, pickle.HIGHEST_PROTOCOL + 1))
@pytest.mark.parametrize("timer", [6, None])
def test_a_new_pickle_names_nothing_that_another_numpy_may_lack(protocol, timer):
    routes = nightmare.route_many([GRID, [[2, 0, 3]]], timer=timer)
    stored = nightmare.Maze(GRID, timer=timer), nightmare.route(GRID, timer=timer), routes
    maze, route, routes = WithoutNumPy(io.BytesIO(pickle.dumps(stored, protocol))).load()
    assert maze.distances((0, 0)).tolist() == oracle.distances(GRID, timer)
    for found in (route, routes[0]):
        oracle.replay(GRID, found, timer)
    assert routes[1] is None and route.cells.flags.writeable
