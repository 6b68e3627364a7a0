import itertools
import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import CASES, COMMAND, needs_cases, random_grids, run

import nightmare
from nightmare._cli import main
from nightmare._cli.parser import dispatch
from nightmare._cli.shortcut import solve_if_simple
from nightmare._cli.solve import Answerer

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX pipes and signals")
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}


@needs_cases
@pytest.mark.parametrize("method", ["auto", "best-timer", "reset-bfs", "memo-dfs"])
def test_cases_with_known_answers(method):
    inputs = sorted(CASES.glob("*.in"))
    assert inputs
    assert run("--method", method, *inputs) == (0, "".join(path.with_suffix(".ans").read_text() for path in inputs), "")


@pytest.mark.parametrize("format", ["hdu", "zoj", "cases", "matrix", "ascii", "json", "npy"])
def test_a_long_file_is_answered_in_order(tmp_path, format):
    shapes = [(5, 7)] if format == "npy" else [(5, 7), (8, 8), (1, 3), (12, 9)]
    grids = [grid for group in zip(*(random_grids(0, 50, *shape) for shape in shapes), strict=True) for grid in group]
    path = tmp_path / "迷宫 1.txt.gz"
    nightmare.write(grids * 40, path, format=format)
    expected = (0, "".join(f"{oracle.solve(grid)}\n" for grid in grids) * 40, "")
    assert run(path) == expected
    assert run(stdin=path.read_bytes()) == expected


@pytest.mark.parametrize(
    ("arguments", "text", "answers"),
    [
        ("--format hdu", "2 1 3 2 1 3 2\n1\n\n2\t3", "2\n1\n"),
        ("--format luogu", "2 3\n2 0 1 3 1 1", "1\n"),
        ("--format zoj", "2 3\n2 0 1 3 1 1 0 0", "2\n"),
        ("--timer 2", "2 1 3", "-1\n"),
        ("--timer none", "2" + " 1" * 2000 + " 3", "2001\n"),
        ("--start 0,2", "2 1 1 1 3", "2\n"),
        ("--exit 0,3", "2 3 1 1 1", "3\n"),
        ("--start 0,4", "2 1 1 1 3", "0\n"),
        ("--exit 0,0", "2 1 1 1 3", "0\n"),
        ("--start 0,4 --exit 0,0", "2 1 1 1 3", "4\n"),
        ("--start 0,0 --exit 0,2 --method memo-dfs", "type octile\nheight 2\nwidth 3\nmap\n.@S\nG..", "4\n"),
        ("--start-timer 3", "RS...E", "6\n"),
        ("--start-timer 1", "RS...E", "-1\n"),
        ("--start-timer 1 --start 0,0 --method reset-bfs", "RS...E", "5\n"),
        ("- --threads 2", "0\n", ""),
    ],
)
def test_flags(arguments, text, answers):
    assert run(*arguments.split(), stdin=text) == (0, answers, "")


def test_json_lines():
    status, out, _ = run("--json", "--timer", "3", stdin="S R . E\n\nS#E\n")
    assert status == 0
    assert [json.loads(line) for line in out.splitlines()] == [
        {"case": 1, "answer": 3, "route": [[0, 0], [0, 1], [0, 2], [0, 3]], "timer_left": [3, 3, 2, 1]},
        {"case": 2, "answer": -1, "route": None, "timer_left": None},
    ]
    trivial = json.loads(run("--json", "--timer", "none", "--start", "0,1", stdin="SE")[1])
    assert trivial == {"case": 1, "answer": 0, "route": [[0, 1]], "timer_left": None}


def test_json_names_the_file_and_the_array(tmp_path):
    (tmp_path / "é 1.txt").write_text("SE")
    np.savez(tmp_path / "b.npz", easy=[[2, 3]], hard=[[[2, 0, 3]], [[1, 1, 3]]])
    status, out, err = run("--json", "é 1.txt", "b.npz", cwd=tmp_path)
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(line["file"], line.get("array"), line["case"]) for line in lines] == [
        ("é 1.txt", None, 1),
        ("b.npz", "easy", 1),
        ("b.npz", "hard", 2),
    ]
    assert status == 2 and "b.npz: array 'hard', case 3: the grid has no start" in err
    piped = json.loads(run("--json", stdin=(tmp_path / "b.npz").read_bytes())[1].splitlines()[0])
    assert (piped["array"], "file" in piped) == ("easy", False)


def test_an_exit_takes_the_place_of_a_reset():
    assert json.loads(run("--json", "--exit", "0,2", stdin="S.R.E")[1])["timer_left"] == [6, 5, 4]
    assert "E4" in run("show", "-", "--exit", "0,2", stdin="S.R.E")[1]


@pytest.mark.parametrize(
    ("arguments", "text", "answers", "message"),
    [
        ("", "2\n1 2\n2 3\n1 2\n2 7\n", "1\n", "<stdin>: line 5, column 3, case 2: '7' is not a cell"),
        ("", "2\n1 2\n2 3\n1 2\n2 2\n", "1\n", "line 4, case 2: the grid has several starts, at (0, 0), (0, 1)"),
        ("", "2 2\n1 1\n1 1\n", "", "line 1, case 1: the grid has no start"),
        ("", "2 0 3\n\n1 1 1\n", "-1\n", "line 3, case 2: the grid has no start"),
        ("--json", "...", "", "no start"),
        ("--start 0,1", "2 0 3", "", "case 1: --start (0, 1) is on a wall"),
        ("--exit 1,0", "2 0 3", "", "--exit (1, 0) is outside the 1x3 grid"),
        ("--method reset-bfs --timer 99", "S....#E\n" + ".....##\n" * 4, "", "case 1: reset-bfs reached its work"),
        ("--start-timer 7", "SE", "", "--start-timer 7 needs a --timer of at least that, not 6"),
        ("--start-timer 1 --timer none", "SE", "", "not none"),
        ("--timer 0", "", "", "--timer: expected a whole number from 1"),
        ("--tim 3", "", "", "unrecognized arguments: --tim"),
        ("no-such-file", "", "", "no-such-file: No such file"),
        (".", "", "", ".: "),
    ],
)
def test_faults_get_one_line_after_the_earlier_answers(arguments, text, answers, message):
    status, out, err = run(*arguments.split(), stdin=text)
    assert (status, out, err.count("\n")) == (2, answers, 1)
    assert message in err


@pytest.mark.parametrize(("timer", "start_timer"), [(None, None), (6, 4)])
def test_json_has_the_bulk_routes_up_to_the_first_fault(tmp_path, timer, start_timer):
    grids = [grid for shape in [(3, 4), (9, 9), (20, 30), (3, 140)] for grid in random_grids(1, 300, *shape)][::-1]
    nightmare.write([*grids, [[1]], [[2, 3]]], tmp_path / "in")
    status, out, err = run("--json", "--timer", timer, *["--start-timer", 4] * bool(start_timer), tmp_path / "in")
    assert status == 2 and "case 1201: the grid has no start" in err
    for number, (grid, line) in enumerate(zip(grids, out.splitlines(), strict=True), 1):
        found = json.loads(line)
        assert json.dumps(found) == line
        assert (found["case"], found["answer"]) == (number, oracle.solve(grid, timer, start_timer))
        if found["answer"] >= 0:
            route = nightmare.Route(found["answer"], np.array(found["route"]), timer and np.array(found["timer_left"]))
            oracle.replay(grid, route, timer, start_timer=start_timer)


WORDS = ["a", "-", "solve", "--", "--timer", "--threads", "--format", "hdu", "0", "7", "07", "+7", "none", "1" * 10]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([(word,) for word in WORDS] + list(itertools.product(WORDS[4:7], WORDS[7:]))), max_size=3)
)
def test_the_shortcut_and_argparse_agree(phrases):
    words, calls = [word for phrase in phrases for word in phrase], []

    def record(answerer, *arguments):
        settings = {name: value for name, value in vars(answerer).items() if name not in ("steps", "route", "searcher")}
        calls.append((settings, answerer.steps.is_classic, *arguments))
        return 0

    with mock.patch.object(Answerer, "solve_files", record):
        if solve_if_simple(words) is None:
            assert not calls and any(word.startswith("--") for word in words)
        else:
            dispatch(words or ["solve"])
            assert calls[0] == calls[1]


def test_reading_does_not_load_the_solver():
    program = "import sys, nightmare; list(nightmare.read(sys.stdin)); print('nightmare._core' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], input="SE", text=True) == "False\n"


def test_a_commands_name_beats_a_files(tmp_path):
    (tmp_path / "solve").write_text("SE")
    assert run("solve", stdin="S.E", cwd=tmp_path)[1] == "2\n"
    assert run("solve", "solve", cwd=tmp_path)[1] == "1\n"


def test_the_judges_path_imports_nothing_slow():
    program = (
        "import sys; before = set(sys.modules); from nightmare._cli import main; main([]);"
        "slow = {'numpy', 'argparse', 'typing', 'dataclasses', 'pathlib', 'json', 're', 'collections'};"
        "print(sorted(slow & set(sys.modules) - before))"
    )
    done = subprocess.run([sys.executable, "-c", program], input="1 3\n2 1 3\n", capture_output=True, text=True)
    assert done.stdout == "2\n[]\n"


@posix_only
@pytest.mark.parametrize(
    ("arguments", "first", "second"),
    [
        ([], b"9\n1 3\n2 1 3\n1 2", b"\n2 3\n"),
        ([], b"2 2\r2 1\r1 3\r", b"1 2\r2 3\r"),
        (["--format", "zoj"], b"3 1 2 1 3 ", b"2 1 2 3 "),
        ([], b"2 1 3\n\n", b"2 3\n\n"),
        ([], b"[[[2, 1, 3]]\n", b", [[2, 3]]"),
    ],
)
def test_a_finished_case_is_answered_before_more_input_and_ctrl_c_is_quiet(arguments, first, second):
    with subprocess.Popen([*COMMAND, *arguments], **PIPES) as process:
        try:
            for text, answer in [(first, b"2\n"), (second, b"1\n")]:
                process.stdin.write(text)
                assert select.select([process.stdout], [], [], 30)[0]
                assert process.stdout.read(100) == answer
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")


@posix_only
def test_a_closed_pipe_is_quiet():
    with subprocess.Popen(COMMAND, **PIPES) as process:
        process.stdout.close()
        process.stdin.write(b"1 2\n2 3\n")
        assert (process.wait(30), process.stderr.read()) == (0, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(COMMAND, input=b"1 2\n2 3\n", stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"nightmare: standard output: No space left on device\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_note_that_cannot_be_written_costs_no_answer():
    assert run(stdin="Title\n2 1 3\n")[2].startswith("nightmare: ")
    with open("/dev/full", "wb") as full:
        done = subprocess.run(COMMAND, input=b"Title\n2 1 3\n", stdout=subprocess.PIPE, stderr=full)
    assert (done.returncode, done.stdout) == (0, b"2\n")


@posix_only
def test_a_non_blocking_pipe_gets_every_answer(tmp_path):
    (tmp_path / "in").write_text("200000\n" + "1 2\n2 3\n" * 200_000)
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with subprocess.Popen([*COMMAND, tmp_path / "in"], stdout=writer) as process, open(reader, "rb", 0) as answers:
        os.close(writer)
        assert b"".join(iter(lambda: answers.read(2), b"")) == b"1\n" * 200_000
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("flags", "answer"),
    [("--timer 9 --timer 2", "-1"), ("--judge hdu --format matrix", "4")],
)
def test_the_last_of_a_repeated_flag_counts_with_a_note(flags, answer):
    note = f"nightmare: {flags.split()[2]} was given more than once, and only the last counts\n"
    assert run(*flags.split(), stdin="2 1 1 1 3") == (0, f"{answer}\n", note)


@pytest.mark.parametrize("flag", ["--start", "--exit"])
def test_no_end_is_dropped(flag):
    status, out, err = run(flag, "0,1", flag, "0,3", stdin="2 1 1 1 3")
    assert (status, out) == (2, "") and f"{flag} takes one cell" in err


def test_a_repeated_list_accumulates():
    lists = {
        "--size": ["8x8", "4x4,2x2"],
        "--walls": ["0", "0.1"],
        "--resets": ["0.1", "0.2"],
        "--timer": ["3", "none"],
    }
    study = ["survey", "--count", "5", "-o", "-"]
    status, out, err = run(*study, *(f"{flag}={value}" for flag in lists for value in lists[flag]))
    assert (status, out.count("\n"), err) == (0, 1 + 24, "")
    assert out == run(*study, *(f"{flag}={','.join(lists[flag])}" for flag in lists))[1]


@pytest.mark.parametrize("method", ["auto", "best-timer", "reset-bfs", "memo-dfs"])
@pytest.mark.parametrize(
    ("flags", "answer"),
    [
        ("--start 0,6", 0),  # on the grid's own exit
        ("--exit 0,1", 0),
        ("--start 0,3 --exit 0,3", 0),
        ("--exit 0,7", 6),  # over the grid's own exit
        ("--start 0,0 --exit 0,2", 2),  # over its own start
        ("--start 0,4 --start-timer 1", 2),  # a reset fills the timer at once
        ("--start 0,5 --start-timer 1", -1),
        ("--exit 0,4 --timer 3", -1),
        ("--start 0,7 --exit 0,0 --timer none", 7),
    ],
)
def test_other_ends_by_every_method(method, flags, answer, tmp_path, capfd):
    (path := tmp_path / "a.txt").write_text(".S..R.E.\n")
    assert main([str(path), "--method", method, *flags.split()]) == 0
    assert main([str(path), "--method", method, "--json", *flags.split()]) == 0
    plain, as_json = capfd.readouterr().out.splitlines()
    assert int(plain) == json.loads(as_json)["answer"] == answer
