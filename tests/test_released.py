"""What each release stored still opens. The files are in released/, a folder for each commit."""

import pickle
import shutil

import oracle
import pytest
from support import ROOT, run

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


@pytest.mark.slow
@each_release
def test_a_survey_resumes(folder, tmp_path):
    shutil.copy(folder / "survey.csv.resume", tmp_path)
    status, _, err = run(*(folder / "survey.txt").read_text().split()[1:], cwd=tmp_path)
    assert status == 0 and "resuming" in err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [(folder / "survey.csv").read_bytes()]


@pytest.mark.parametrize("path", sorted((ROOT / "tests/released").glob("*/routes.pickle")), ids=lambda p: p.parent.name)
def test_pickled_routes(path):
    found, none = pickle.loads(path.read_bytes())
    assert (found.steps, none) == (8, None)
    oracle.replay(GRID, found)
