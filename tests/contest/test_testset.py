import io

import oracle
import pytest
from contestants import JUDGE_NAMES, WRONG_FOR_JUDGE, call, output_of, parsed, solution

from nightmare._cli import main
from nightmare._contest.judges import JUDGES
from nightmare._contest.validation import validate

AIMED_AT = {"swapped": "rows-cols-swapped", "step_bound": "longest", "step_bound_by_sides": "step-bound"}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    folders = {judge: tmp_path_factory.mktemp(judge) for judge in JUDGE_NAMES}
    for judge, folder in folders.items():
        assert main(["testset", "--judge", judge, str(folder)]) == 0
    return folders


@pytest.mark.parametrize("judge", JUDGE_NAMES)
def test_tests_are_legal_distinct_and_rightly_answered(judge, sets):
    inputs = sorted(sets[judge].glob("*.in"))
    assert len({path.read_text() for path in inputs}) == len(inputs) == len(contents(sets[judge])) / 2
    longest, shapes = 0, set()
    for path in inputs:
        text = path.read_text()
        plain = text.replace("  ", " ").replace(" \n", "\n")
        assert (text != plain) == ("extra-spaces" in path.name)
        assert validate(io.BytesIO(text.encode()), JUDGES[judge])
        grids = parsed(judge, plain)
        answers = [oracle.solve(grid) for grid in grids]
        assert path.with_suffix(".out").read_text() == "".join(f"{answer}\n" for answer in answers)
        assert "unsolvable" not in path.name or answers == [-1]
        longest = max(longest, *answers)
        shapes |= {(len(grid), len(grid[0])) for grid in grids}
    side = 9 if judge == "luogu" else 8
    assert longest == {"hdu": 58, "luogu": 72, "zoj": 30}[judge]
    assert shapes >= {(1, 2), (2, 1), (1, side), (side, 1), (side, side)}


@pytest.mark.parametrize(("name", "judge"), WRONG_FOR_JUDGE)
def test_each_wrong_solution_fails_the_test_aimed_at_it(name, judge, sets, tmp_path_factory):
    key = "leftover" if name.startswith("leftover") else AIMED_AT.get(name, name.replace("_", "-"))
    command = [solution(name, tmp_path_factory), judge]
    tests = sets[judge].glob(f"*{key}*.in")
    assert any(output_of(command, path.read_text()) != path.with_suffix(".out").read_text() for path in tests)


def test_the_kattis_layout_holds_the_same_tests(sets, tmp_path, capfd):
    assert call(capfd, "testset", "--judge", "hdu", "--layout", "kattis", tmp_path)[0] == 0
    assert contents(tmp_path) == {
        f"data/{'sample' if 'sample' in name else 'secret'}/{name.replace('.out', '.ans')}": text
        for name, text in contents(sets["hdu"]).items()
    }


def test_the_seed_changes_only_the_random_tests(sets, tmp_path, capfd):
    assert call(capfd, "testset", "--judge", "zoj", "--seed", 5, tmp_path)[0] == 0
    before, after = contents(sets["zoj"]), contents(tmp_path)
    assert {name for name in before if before[name] != after[name]} == {name for name in before if "random" in name}


def test_nothing_is_overwritten_unasked(sets, tmp_path, capfd):
    last = max(contents(sets["luogu"]))
    mine = {last: "mine", "notes.txt": "mine too"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    status, _, message = call(capfd, "testset", "--judge", "luogu", tmp_path)
    assert status == 2 and last in message and "--force" in message
    assert contents(tmp_path) == mine
    assert call(capfd, "testset", "--judge", "luogu", "--force", tmp_path)[0] == 0
    assert contents(tmp_path) == mine | contents(sets["luogu"])


def test_a_file_is_not_a_folder(tmp_path, capfd):
    (tmp_path / "file").write_text("mine")
    status, _, message = call(capfd, "testset", "--judge", "hdu", "--force", tmp_path / "file")
    assert status == 2 and "is not a folder" in message
    assert contents(tmp_path) == {"file": "mine"}
