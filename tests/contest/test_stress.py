import io
import sys

import oracle
import pytest
from contestants import (
    JUDGE_NAMES,
    WRONG,
    WRONG_FOR_JUDGE,
    call,
    judge_text,
    named,
    output_of,
    parsed,
    section,
    solution,
)
from support import run

from nightmare._contest import verdicts
from nightmare._contest.grids import drawn, places
from nightmare._contest.judges import JUDGES
from nightmare._contest.running import Outcome
from nightmare._contest.shrinking import shrink
from nightmare._contest.stressing import stress_inputs
from nightmare._contest.validation import validate

PYTHON = [sys.executable, "-I", "-S", "-c"]


@pytest.mark.parametrize(("name", "judge"), WRONG_FOR_JUDGE)
@pytest.mark.slow
def test_each_mistake_is_caught_shrunk_and_named(name, judge, tmp_path_factory, capfd):
    command = [solution(name, tmp_path_factory), judge]
    arguments = ("stress", "--judge", judge, "--", *command)
    status, report, _ = run(*arguments, timeout=5) if judge == "hdu" else call(capfd, *arguments)
    assert (status, report[:3]) == (1, "WA:")
    assert named(report) == [WRONG[name]] and "seen:" not in report
    text = section(report, "input")
    grids = parsed(judge, text)
    assert sum(len(grid) * len(grid[0]) for grid in grids) <= 24
    assert len(grids) == (2 if name.startswith("leftover") else 1)
    assert section(report, "expected").split() == [str(oracle.solve(grid)) for grid in grids]
    assert section(report, "actual") == output_of(command, text) != section(report, "expected")


@pytest.mark.parametrize("judge", JUDGE_NAMES)
def test_a_right_solution_passes(judge, tmp_path_factory, capfd):
    command = [solution("right", tmp_path_factory), judge]
    status, report, message = call(capfd, "stress", "--judge", judge, "--runs", 25, "--", *command)
    assert (status, report[:3], message) == (0, "AC:", "")


def test_two_mistakes_are_both_named(tmp_path_factory, capfd):
    _, report, _ = call(capfd, "stress", "--judge", "hdu", "--", solution("two_mistakes", tmp_path_factory), "hdu")
    assert named(report) == [WRONG["visited_flag"], WRONG["exit_at_zero"]]


def test_a_crash_from_swapped_bounds_is_named(tmp_path_factory, capfd):
    command = [solution("swapped_bounds", tmp_path_factory), "hdu"]
    _, report, _ = call(capfd, "stress", "--judge", "hdu", "--", *command)
    assert (report[:3], named(report)) == ("RE:", [WRONG["swapped"]])


def test_a_high_step_bound_is_caught_and_named(tmp_path_factory, capfd):
    command = [solution("step_bound_64", tmp_path_factory), "luogu"]
    _, report, _ = call(capfd, "stress", "--judge", "luogu", "--", *command)
    (grid,) = parsed("luogu", section(report, "input"))
    assert 64 < oracle.solve(grid) < 72  # shorter than the longest route, which exposed it
    assert named(report) == [WRONG["step_bound"]]


def test_an_unknown_mistake_is_shrunk_but_not_named(tmp_path_factory, capfd):
    _, report, _ = call(
        capfd, "stress", "--judge", "luogu", "--", solution("unknown_mistake", tmp_path_factory), "luogu"
    )
    assert parsed("luogu", section(report, "input")) == [[[0], [0], [0], [0], [0], [3], [2]]]
    assert named(report) == [] and "\n\nseen: the answer " in report


def test_one_stall_is_no_verdict(tmp_path_factory, capfd, monkeypatch):
    stalls, run_program = [Outcome(None, b"", b"", False, False)], verdicts.run_program
    monkeypatch.setattr(verdicts, "run_program", lambda *given: stalls.pop() if stalls else run_program(*given))
    command = [solution("right", tmp_path_factory), "hdu"]
    status, report, _ = call(capfd, "stress", "--judge", "hdu", "--runs", 0, "--", *command)
    assert (status, report[:3], stalls) == (0, "AC:", [])


@pytest.mark.parametrize(
    ("program", "first_line"),
    [
        ("print(-1)", "WA: the program gave a wrong answer"),
        ("pass", "WA: the program printed 0 lines for 1 case"),
        ("while True: print(1)", "WA: the program printed more than 64 KiB"),
        ("print(1); raise SystemExit(3)", "RE: the program exited with status 3"),
        ("import os; os.kill(os.getpid(), 9)", "RE: the program was ended by signal SIGKILL"),
        ("import time; time.sleep(60)", "TLE: the program was still running after 0.05 s"),
    ],
)
def test_verdicts(program, first_line, capfd):
    limit = 0.05 if first_line.startswith("TLE") else 20
    status, report, _ = call(capfd, "stress", "--judge", "luogu", "--time-limit", limit, "--", *PYTHON, program)
    assert (status, report.splitlines()[0]) == (1, first_line)
    assert section(report, "input") == "1 2\n2 3\n"
    assert named(report) == [] and len(report) < 1000


def test_the_report_shows_the_route_and_save_writes_the_test(tmp_path, tmp_path_factory, capfd):
    command = [solution("refill_to_5", tmp_path_factory), "zoj"]
    _, report, _ = call(capfd, "stress", "--judge", "zoj", "--save", tmp_path / "new", "--", *command)
    assert section(report, "route") == "(0,0):6 (0,1):6 (0,2):5 (0,3):4 (0,4):3 (0,5):2 (0,6):1\n"
    test, answer = sorted((tmp_path / "new").iterdir())
    assert (test.suffix, answer) == (".in", test.with_suffix(".out"))
    assert (test.read_text(), answer.read_text()) == ("7 1\n2 4 1 1 1 1 3\n0 0\n", "6\n")


def test_control_characters_from_the_program_are_shown_not_obeyed(capfd):
    program = r"import os; os.write(1, b'\x1b[2J\xff'); os.write(2, b'oops\x07'); raise SystemExit(1)"
    _, report, _ = call(capfd, "stress", "--judge", "luogu", "--", *PYTHON, program)
    assert section(report, "actual") == "\\x1b[2J\\xff\n"
    assert section(report, "standard error") == "oops\\x07\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--", "./absent"], "cannot start './absent': No such file"),
        (["--", "solution.py"], "write ./solution.py"),
        (["--", "./solution.py"], "put its interpreter first"),
        (["--", "echo 1"], "no shell is used"),
        (["--time-limit", "nan", "--", "x"], "seconds above 0"),
        (["--time-limit", "0", "--", "x"], "seconds above 0"),
        ([], "COMMAND"),
    ],
)
def test_bad_usage_is_an_error_not_a_verdict(arguments, cause, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "solution.py").write_text("print(1)\n")
    status, report, message = call(capfd, "stress", "--judge", "hdu", *arguments)
    assert (status, report) == (2, "")
    assert cause in message


@pytest.mark.parametrize("judge", JUDGE_NAMES)
def test_inputs_are_legal_and_follow_the_seed(judge):
    first, again, other = (list(stress_inputs(JUDGES[judge], seed, 5)) for seed in (1, 1, 2))
    assert first == again and first[:-5] == other[:-5] and first[-5:] != other[-5:]
    for cases in first:
        text = JUDGES[judge].input_text(cases)
        assert len(parsed(judge, text)) == validate(io.BytesIO(text.encode()), JUDGES[judge]) == len(cases)


def test_shrinking_stays_legal_and_ends_minimal():
    def fails(cases):
        return any(oracle.solve(grid) >= 7 for grid in parsed("hdu", judge_text("hdu", cases)))

    start = tuple(map(drawn, ("SE", "S..R..../.R....#./...R..../#.....R./..R....E", "S#E")))
    (grid,), is_minimal = shrink(start, fails)
    assert is_minimal and oracle.solve(grid) == 7
    assert len(places(grid, 1, 4)) == 6 and len(places(grid, 4)) == 1
    assert shrink(start, fails, seconds=-1) == (start, False)


@pytest.mark.parametrize("judge", JUDGE_NAMES)
def test_a_program_that_splits_on_one_space_is_caught(judge, tmp_path_factory, capfd):
    picky = 'text=$(cat); echo "$text" | grep -q -e "  " -e " $" && exit 1; echo "$text" | "$0" "$1"'
    command = ["sh", "-c", picky, solution("right", tmp_path_factory), judge]
    status, report, _ = call(capfd, "stress", "--judge", judge, "--runs", 1, "--", *command)
    assert (status, report[:3]) == (1, "RE:") and "fails on an extra space" in report
