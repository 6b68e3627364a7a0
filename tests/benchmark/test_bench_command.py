"""`nightmare bench`: what it reports. Nothing here depends on how fast anything is."""

import json
import re
import signal
import subprocess
import sys

import numpy as np
import oracle
import pytest
from support import COMMAND, ROOT, random_grids, run

import nightmare
from nightmare import reference
from nightmare._benchmark import race, timing, workloads
from nightmare._benchmark.alarm import ALARM, TimeUp, time_limit
from nightmare._cli import main

METHODS = ["best-timer", "reset-bfs", "memo-dfs", "auto"]


@pytest.fixture
def bench(tmp_path, capfd, monkeypatch):
    """Run the command in this process on some grids; give (status, standard output, standard error)."""
    monkeypatch.setattr(timing, "REPEAT_SECONDS", 0)
    monkeypatch.setattr(timing, "SAMPLE_SECONDS", 600)
    monkeypatch.setattr(race, "TOTAL_SECONDS", 6000)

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
        assert row["grids"] == 40
        assert row["ratio"] == pytest.approx(row["python"]["seconds"] / row["compiled"]["seconds"])
        for side in (row["python"], row["compiled"]):
            assert side["seconds_per_grid"] == side["seconds"] / 40


def test_the_manual_names_every_key_of_the_json(bench):
    keys = set(re.findall(r'"(\w+)":', bench([[[2, 3]]], "--json")[1]))
    assert keys == set(re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/bench.md").read_text(encoding="utf-8"), re.M))


@pytest.fixture
def costs(monkeypatch):
    """A made-up CPU clock, which moves by these seconds for each grid that is solved, and by nothing else."""
    costs = {
        (side, method): 1.0 if side == "Python" else 2**-6 for side in ("Python", "compiled") for method in METHODS
    }
    clock = [0.0]

    def charged(side, solve, count):
        def call(grids, method, **given):
            clock[0] += costs[side, method] * count(grids)
            return solve(grids, method=method, **given)

        return call

    monkeypatch.setattr(timing, "process_time", lambda: clock[0])
    monkeypatch.setattr(reference, "solve", charged("Python", reference.solve, lambda _: 1))
    monkeypatch.setattr(nightmare, "solve", charged("compiled", nightmare.solve, lambda _: 1))
    monkeypatch.setattr(nightmare, "solve_many", charged("compiled", nightmare.solve_many, len))
    return costs


@pytest.mark.parametrize("repeat_seconds", [0, 50])
def test_ratios_are_of_cpu_times(bench, costs, monkeypatch, repeat_seconds):
    monkeypatch.setattr(timing, "REPEAT_SECONDS", repeat_seconds)
    for row in rows(bench(random_grids(1, 5, 4, 4), "--json")[1]).values():
        assert (row["python"]["seconds_per_grid"], row["compiled"]["seconds_per_grid"], row["ratio"]) == (1, 1 / 64, 64)


def test_a_clock_that_ticks_seldom_still_gives_ratios(bench, costs, monkeypatch):
    fine = timing.process_time
    monkeypatch.setattr(timing, "process_time", lambda: fine() // 16 * 16)
    monkeypatch.setattr(timing, "REPEAT_SECONDS", 160)
    monkeypatch.setattr(timing, "LEAST_CELLS", 2000)
    assert [row["ratio"] for row in rows(bench([[[2, 3]]], "--json")[1]).values()] == [pytest.approx(64, rel=0.2)] * 4


@pytest.mark.parametrize("fastest", METHODS[:3])
def test_auto_is_set_against_the_fastest_python(bench, costs, fastest):
    costs["Python", fastest] = 0.25
    auto = rows(bench(random_grids(1, 5, 4, 4), "--json")[1])["auto"]
    assert (auto["python_method"], auto["ratio"]) == (fastest, 16)


@pytest.mark.parametrize("is_python_stuck", [True, False])
@pytest.mark.parametrize("method", ["reset-bfs", "memo-dfs"])
def test_a_hopeless_method_gets_only_a_brief_try(bench, monkeypatch, method, is_python_stuck):
    """Here a search that is stuck meets its time limit at once."""
    limits, stuck_at = [], []

    def stuck(solve):
        def call(grid, **given):
            if given["method"] == method:
                stuck_at.append(limits[-1])
                raise TimeUp
            return solve(grid, **given)

        return call

    monkeypatch.setattr(timing, "time_limit", lambda seconds: limits.append(seconds) or time_limit(seconds))
    monkeypatch.setattr(nightmare, "solve", stuck(nightmare.solve))
    if is_python_stuck:
        monkeypatch.setattr(reference, "solve", stuck(reference.solve))
    row = rows(bench([[[2, 3]]], "--json")[1])[method]
    assert len(stuck_at) == 1 + is_python_stuck and max(stuck_at) < race.TOTAL_SECONDS / 20
    assert row["python"]["outcome"] == ("given up" if is_python_stuck else "finished")
    assert row["compiled"]["outcome"] == ("time limit" if is_python_stuck else "finished")
    assert (row["ratio"] is None) == is_python_stuck


def test_auto_gets_a_lower_bound_where_python_is_too_slow(bench, monkeypatch):
    def stuck(*_, **__):
        sum(range(10**6))
        raise TimeUp

    monkeypatch.setattr(nightmare, "solve", stuck)
    monkeypatch.setattr(reference, "solve", stuck)
    row = rows(bench([[[2, 3]]], "--json")[1])["auto"]
    assert row["python"]["outcome"] == "time limit" and row["ratio"] > 0


def test_grids_that_python_had_no_time_for_are_still_checked(bench, monkeypatch):
    def wrong_on_the_third(grids, method, **given):
        answers = solve_many(grids, method=method, **given)
        answers[2:] += method == "auto"
        return answers

    solve_many = nightmare.solve_many
    monkeypatch.setattr(nightmare, "solve_many", wrong_on_the_third)
    monkeypatch.setattr(timing, "SAMPLE_SECONDS", 0)
    status, output, errors = bench([[[2, 3]]] * 3, "--json")
    assert (status, rows(output)["best-timer"]["grids"]) == (1, 1) and "grid 3: compiled auto gives 2" in errors


def test_generated_grids(monkeypatch, capfd):
    """Smaller than the real ones, and with time to spare, so that every search finishes and is compared."""
    generate = nightmare.generate
    monkeypatch.setattr(
        nightmare, "generate", lambda count, shape, **given: generate(3, np.minimum(shape, 12), **given)
    )
    monkeypatch.setattr(timing, "REPEAT_SECONDS", 0)
    monkeypatch.setattr(race, "TOTAL_SECONDS", 6000)
    assert main(["bench", "--json"]) == 0
    report = json.loads(capfd.readouterr().out)
    assert [len(workload["methods"]) for workload in report["workloads"]] == [4, 4, 4]
    assert [workload["answers_agree"] for workload in report["workloads"]] == [True] * 3


@pytest.mark.parametrize("timer", ["2", "6", "none"])
def test_sizes_that_are_asked_for(timer, monkeypatch, capfd):
    monkeypatch.setattr(workloads, "SIZED_CELLS", 100)
    monkeypatch.setattr(timing, "REPEAT_SECONDS", 0)
    assert main(["bench", "--json", "--size", "5x4,3x9", "--size", "6x6", "--timer", timer]) == 0
    report = json.loads(capfd.readouterr().out)["workloads"]
    assert [(each["name"], each["solvable_share"]) for each in report] == [
        (f"random {size}, corner to corner", 1) for size in ("5x4", "3x9", "6x6")
    ]


def test_a_small_file_is_repeated_for_compiled_code(bench, monkeypatch):
    sizes, solve_many = [], nightmare.solve_many
    monkeypatch.setattr(
        nightmare, "solve_many", lambda grids, **given: sizes.append(len(grids)) or solve_many(grids, **given)
    )
    monkeypatch.setattr(timing, "REPEAT_SECONDS", 0.1)
    monkeypatch.setattr(timing, "LEAST_CELLS", 25)
    assert "ran each grid up to 5 times" in bench([[[2, 1, 3]], [[2], [3]]])[1]
    assert set(sizes) >= {2, 5}


def test_a_wrong_answer_is_a_finding(bench, monkeypatch):
    monkeypatch.setitem(reference._SEARCHES, "memo-dfs", lambda *_: 1)
    status, output, errors = bench([[[2, 3]], [[2, 1, 3]]])
    assert status == 1 and "ANSWERS DIFFER" in output
    assert errors.endswith("grid 2: compiled auto gives 2, but Python memo-dfs gives 1\n")


def test_a_method_that_reaches_its_budget_is_not_run_in_python(bench, monkeypatch):
    monkeypatch.setitem(reference._SEARCHES, "reset-bfs", None)  # it would take seconds to fail likewise
    status, output, _ = bench([sealed_room(8, 1)], "--json", "--timer", "20")
    row = rows(output)["reset-bfs"]
    assert status == 0 and row["ratio"] is None
    assert row["python"]["outcome"] == row["compiled"]["outcome"] == "work budget"
    assert row["python"]["seconds_per_grid"] is row["compiled"]["seconds_per_grid"] is None
    assert rows(output)["best-timer"]["python"]["outcome"] == "finished"


def test_a_search_that_never_ends_is_stopped(bench, monkeypatch):
    def endless(*_):
        while True:
            pass

    monkeypatch.setitem(reference._SEARCHES, "reset-bfs", endless)
    monkeypatch.setattr(race, "TOTAL_SECONDS", 2)
    monkeypatch.setattr(timing, "LEAST_SLOWDOWN", 0.01)  # so that no stall makes it look hopeless
    status, output, _ = bench([[[2, 1, 3]]])
    (line,) = (line for line in output.splitlines() if line.startswith("  reset-bfs"))
    assert status == 0 and line.split()[2] == ">"


def test_agreement_is_not_claimed_when_only_one_search_finished(bench, monkeypatch):
    def over_budget(*_, **__):
        raise nightmare.LimitError

    solve_many = nightmare.solve_many
    monkeypatch.setattr(nightmare, "solve", over_budget)
    monkeypatch.setattr(
        nightmare, "solve_many", lambda grids, method, **_: solve_many(grids) if method == "auto" else over_budget()
    )
    assert "too few runs finished to compare answers" in bench([[[2, 3]]])[1]


def test_the_time_limit_restores_the_handler():
    before = signal.getsignal(ALARM)
    with pytest.raises(TimeUp), time_limit(0.01):
        while True:
            pass
    assert signal.getsignal(ALARM) == before


@pytest.mark.parametrize(
    ("limit", "value", "taken"), [("MOST_GRIDS", 7, 7), ("MOST_CELLS", 50, 3), ("MOST_CELLS", 5, 1)]
)
def test_only_the_start_of_a_large_file_is_used(bench, monkeypatch, limit, value, taken):
    monkeypatch.setattr(workloads, limit, value)
    assert f": the first {taken} grid" in bench(random_grids(1, 20, 4, 4))[1]


@pytest.mark.parametrize(("name", "opening"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")])
def test_a_chart_comes_with_the_results(bench, tmp_path, name, opening):
    pytest.importorskip("matplotlib")
    status, output, errors = bench([[[2, 3]]], "--json", "--plot", str(tmp_path / name))
    assert (status, list(rows(output)), errors) == (0, METHODS, "")
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_a_closed_pipe_does_not_cost_the_chart(tmp_path):
    pytest.importorskip("matplotlib")
    words = [*COMMAND, "bench", "-", "--plot", tmp_path / "a.png"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        process.stdin.write(b"SE\n")
    assert process.returncode == 0 and (tmp_path / "a.png").exists()


def test_a_missing_matplotlib_is_named_before_the_work(bench, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    status, output, errors = bench([[[2, 3]]], "--plot", str(tmp_path / "a.png"))
    assert (status, output) == (2, "") and 'pip install ".[plot]"' in errors


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        (["-"], "1 3\n1 1 3\n", "no start"),
        (["-", "--format", "hdu"], "0\n", "no cases"),
        (["-", "--start", "0,1", "--exit", "0,1"], "1 3\n2 1 3\n", "the same cell"),
        (["--start", "0,0"], "", "describe a FILE"),
        (["--array", "grids"], "", "describe a FILE"),
        (["-", "--size", "8x8"], "SE", "--size makes grids of its own"),
        (["--size", "8x8,0x3"], "", "--size 0x3: "),
        (["--size", "9x9", "--timer", "1"], "", "--size 9x9: "),
        (["--plot", "a.bmp"], "", "must end in one of .png, .svg, .pdf"),
        (["--plot", "absent/a.png"], "", "absent/a.png: No such file"),
        (["a.png", "--plot", "./a.png"], "", "--plot and FILE both name"),
    ],
)
def test_bad_input(arguments, text, cause):
    status, output, errors = run("bench", *arguments, stdin=text)
    assert (status, output) == (2, "") and cause in errors and errors.count("\n") == 1
