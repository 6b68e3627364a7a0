"""`nightmare bench`: what it reports. Nothing here depends on how fast anything is."""

import json
import signal

import numpy as np
import oracle
import pytest
from support import random_grids, run

import nightmare
from nightmare import reference
from nightmare._benchmark import race, workloads
from nightmare._benchmark.alarm import ALARM, TimeUp, time_limit
from nightmare._cli import main

METHODS = ["best-timer", "reset-bfs", "memo-dfs", "auto"]


@pytest.fixture
def bench(tmp_path, capfd, monkeypatch):
    """Run the command in this process on some grids; give (status, standard output, standard error)."""
    monkeypatch.setattr(race, "REPEAT_SECONDS", 0)
    monkeypatch.setattr(race, "TOTAL_SECONDS", 600)

    def command(grids, *arguments):
        path = tmp_path / "grids.txt"
        nightmare.write(grids, path)
        return main(["bench", str(path), *arguments]), *capfd.readouterr()

    return command


def rows(output):
    (workload,) = json.loads(output)["workloads"]
    return {row["method"]: row for row in workload["methods"]}


def sealed_room(side, floor):
    grid = np.full((side, side), floor, np.uint8)
    grid[0, 0], grid[-1, -1], grid[-1, -2], grid[-2, -1] = 2, 3, 0, 0
    return grid


def test_the_table():
    status, output, errors = run("bench", "-", stdin="2\n1 2\n2 3\n1 3\n2 0 3\n")
    lines = output.splitlines()
    assert (status, errors) == (0, "")
    assert f"({nightmare.isa()})" in lines[0] and lines[0].endswith("; timer 6")
    assert lines[2] == "<stdin>: 2 grids, 50.0% solvable, answers agree"
    assert [line.split()[:2] for line in lines[4:8]] == [[method, "2"] for method in METHODS]


@pytest.mark.parametrize("timer", [4, None])
def test_json(bench, timer):
    grids = random_grids(1, 40, 6, 7)
    status, output, _ = bench(grids, "--json", "--timer", str(timer))
    report = json.loads(output)
    (workload,) = report["workloads"]
    assert (status, report["isa"], report["timer"]) == (0, nightmare.isa(), timer) and report["cpu"]
    assert workload["solvable_share"] == sum(oracle.solve(grid, timer) >= 0 for grid in grids) / 40
    assert (workload["grids"], workload["is_sample"], workload["answers_agree"]) == (40, False, True)
    assert list(rows(output)) == METHODS
    for row in workload["methods"]:
        assert row["grids"] == 40 and row["ratio"] == row["python"]["seconds"] / row["compiled"]["seconds"]


def test_generated_grids(monkeypatch, capfd):
    """Smaller than the real ones, and with time to spare, so that every search finishes and is compared."""
    generate = nightmare.generate
    monkeypatch.setattr(
        nightmare, "generate", lambda count, shape, **given: generate(3, np.minimum(shape, 12), **given)
    )
    monkeypatch.setattr(race, "REPEAT_SECONDS", 0)
    monkeypatch.setattr(race, "TOTAL_SECONDS", 600)
    assert main(["bench", "--json"]) == 0
    report = json.loads(capfd.readouterr().out)
    assert [len(workload["methods"]) for workload in report["workloads"]] == [4, 4, 4]
    assert [workload["answers_agree"] for workload in report["workloads"]] == [True] * 3


def test_a_small_file_is_repeated_for_compiled_code(bench, monkeypatch):
    sizes, solve_many = [], nightmare.solve_many
    monkeypatch.setattr(
        nightmare, "solve_many", lambda grids, **given: sizes.append(len(grids)) or solve_many(grids, **given)
    )
    monkeypatch.setattr(race, "REPEAT_SECONDS", 0.1)
    monkeypatch.setattr(race, "LEAST_CELLS", 25)
    assert "ran each grid up to 5 times" in bench([[[2, 1, 3]], [[2], [3]]])[1]
    assert set(sizes) >= {2, 5}


def test_a_wrong_answer_is_a_finding(bench, monkeypatch):
    monkeypatch.setitem(reference._SEARCHES, "memo-dfs", lambda *_: 1)
    status, output, errors = bench([[[2, 3]], [[2, 1, 3]]])
    assert status == 1 and "ANSWERS DIFFER" in output
    assert errors.endswith("grid 2: compiled auto gives 2, but Python memo-dfs gives 1\n")


def test_a_method_that_reaches_its_budget_is_reported(bench, monkeypatch):
    monkeypatch.setattr(reference, "QUEUE_BUDGET", 1000)
    status, output, _ = bench([sealed_room(8, 1)], "--json", "--timer", "20")
    row = rows(output)["reset-bfs"]
    assert status == 0 and row["ratio"] is None
    assert row["python"]["outcome"] == row["compiled"]["outcome"] == "work budget"
    assert rows(output)["best-timer"]["python"]["outcome"] == "finished"


def test_a_search_that_never_ends_is_stopped(bench, monkeypatch):
    def endless(*_):
        while True:
            pass

    monkeypatch.setitem(reference._SEARCHES, "reset-bfs", endless)
    monkeypatch.setattr(race, "TOTAL_SECONDS", 2)
    status, output, _ = bench([[[2, 1, 3]]])
    (line,) = (line for line in output.splitlines() if line.startswith("  reset-bfs"))
    assert status == 0 and line.split()[2] == ">"


def test_agreement_is_not_claimed_when_only_one_search_finished(bench, monkeypatch):
    def over_budget(*_, **__):
        raise nightmare.LimitError

    solve_many = nightmare.solve_many
    monkeypatch.setattr(reference, "solve", over_budget)
    monkeypatch.setattr(
        nightmare, "solve_many", lambda grids, method, **_: solve_many(grids) if method == "auto" else over_budget()
    )
    assert "too few runs finished to compare answers" in bench([[[2, 3]]])[1]


def test_the_time_limit_reaches_compiled_code_and_restores_the_handler():
    before, grid = signal.getsignal(ALARM), sealed_room(300, 4)
    with pytest.raises(TimeUp), time_limit(0.01):
        nightmare.solve(grid, method="memo-dfs")  # left alone, this ends in a LimitError
    assert signal.getsignal(ALARM) == before


@pytest.mark.parametrize(
    ("limit", "value", "taken"), [("MOST_GRIDS", 7, 7), ("MOST_CELLS", 50, 3), ("MOST_CELLS", 5, 1)]
)
def test_only_the_start_of_a_large_file_is_used(bench, monkeypatch, limit, value, taken):
    monkeypatch.setattr(workloads, limit, value)
    assert f": the first {taken} grid" in bench(random_grids(1, 20, 4, 4))[1]


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        (["-"], "1 3\n1 1 3\n", "no start"),
        (["-", "--format", "hdu"], "0\n", "no cases"),
        (["-", "--start", "0,1", "--exit", "0,1"], "1 3\n2 1 3\n", "the same cell"),
        (["--start", "0,0"], "", "describe a FILE"),
    ],
)
def test_bad_input(arguments, text, cause):
    status, output, errors = run("bench", *arguments, stdin=text)
    assert (status, output) == (2, "") and cause in errors and errors.count("\n") == 1
