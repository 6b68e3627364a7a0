import random
import statistics
from itertools import product

import numpy as np
import oracle
import pandas
import pytest

from nightmare import InputError, generate, solve_many, survey
from nightmare._core import Searcher
from nightmare._kernels import hooks
from nightmare._survey import local
from nightmare._survey.ledger import Ledger
from nightmare._survey.pace import Pace
from nightmare._survey.plan import cut_tasks
from nightmare._survey.study import check_study
from nightmare._survey.table import rows_of, wilson_interval
from nightmare._survey.tasks import run_task
from nightmare._survey.totals import totals_of

COLUMNS = "rows,cols,walls,resets,timer,count,solved,share,share_low,share_high,mean_steps,min_steps,max_steps"
COLUMNS += ",sd_steps,mean_straight,ends,seed,exact_shares"
STUDY = {"shapes": [(8, 8), (5, 40)], "walls": [0.3, 0.1], "resets": [0, 0.2], "timers": [6, None], "seed": 3}


def straight_way(grid):
    return int(abs(np.argwhere(grid == 2) - np.argwhere(grid == 3)).sum())


@pytest.mark.parametrize("ends", ["random", "corners"])
def test_rows_describe_the_grids_of_generate(ends):
    rows = survey(40, ends=ends, **STUDY)
    combinations = product(STUDY["shapes"], STUDY["walls"], STUDY["resets"], STUDY["timers"])
    for row, (shape, walls, resets, timer) in zip(rows, combinations, strict=True):
        grids = generate(40, shape, seed=3, walls=walls, resets=resets, ends=ends)
        steps = [answer for grid in grids if (answer := oracle.solve(grid, timer)) >= 0]
        summary = [sum(steps) / len(steps), min(steps), max(steps)] if steps else [None] * 3
        counts = [40, len(steps), len(steps) / 40, *wilson_interval(len(steps), 40)]
        straight = [straight_way(grid) for grid in grids if oracle.solve(grid, timer) >= 0]
        summary.append(pytest.approx(statistics.stdev(steps)) if len(steps) > 1 else None)
        summary += [statistics.fmean(straight) if steps else None, ends, 3, False]
        assert row == dict(zip(COLUMNS.split(","), [*shape, walls, resets, timer, *counts, *summary], strict=True))


@pytest.mark.parametrize("shape", [(7, 49), (300, 107)], ids=["whole", "on demand"])
def test_with_nothing_in_the_way_every_route_is_straight(isa, shape):
    for ends in ("random", "corners", "edges"):
        (row,) = survey(500, shapes=[shape], walls=[0], resets=[0], timers=[None], seed=1, ends=ends)
        assert row["mean_steps"] == row["mean_straight"]


def test_totals_stay_exact_past_64_bits():
    answers = np.array([2**33, -1, 2**33 + 2])
    assert totals_of(answers, np.array([5, 100, 7])) == (2, 2**34 + 2, 2**33, 2**33 + 2, 2**67 + 2**35 + 4, 12)


@pytest.mark.parametrize(("solved", "count"), [(1, 2), (6, 100), (81, 263), (999, 1000), (3, 10**9)])
def test_each_end_of_the_interval_is_where_the_score_test_rejects(solved, count):
    low, high = wilson_interval(solved, count)
    scores = [(solved / count - share) / (share * (1 - share) / count) ** 0.5 for share in (low, high)]
    assert scores == pytest.approx([1.959964, -1.959964])


def test_the_interval_reaches_0_and_1_exactly():
    assert wilson_interval(0, 20) == (0, pytest.approx(0.161125, abs=1e-6))
    assert wilson_interval(20, 20) == (pytest.approx(0.838875, abs=1e-6), 1)


def test_threads_and_task_sizes_change_nothing(monkeypatch):
    expected = survey(20_001, threads=1, **STUDY)
    for threads, seconds in [(2, 0.05), (7, 0.003), (None, 0.01)]:
        monkeypatch.setattr(local, "LONGEST_TASK", seconds)
        assert survey(20_001, threads=threads, **STUDY) == expected


def test_tasks_may_finish_in_any_order_and_be_cut_anew():
    ledger, searcher = Ledger(check_study(500, ends="random", **STUDY)), Searcher()
    for seed, (seconds, part) in enumerate([(3e-6, 0.3), (1e-9, 0.5), (1e-5, 1)]):
        tasks = list(cut_tasks(ledger, Pace(ledger), longest=seconds, threads=lambda: 1))
        for task in random.Random(seed).sample(tasks, int(part * len(tasks))):
            ledger.add(task, run_task(task, searcher).tallies)
    assert all(entry.spans == [(0, 500)] for entry in ledger.entries)
    assert rows_of(ledger) == survey(500, **STUDY)


def test_tasks_and_progress_follow_the_measured_time():
    """The times are made up: the second point is a thousand times as slow as the first, on as many cells."""
    ledger = Ledger(
        check_study(10**6, shapes=[(1024, 1024)], walls=[0.2], resets=[0.01, 0.09], timers=[6], seed=1, ends="random")
    )
    pace, lengths, shares = Pace(ledger), ([], []), []
    for task in cut_tasks(ledger, pace, longest=1.0, threads=lambda: 4):
        lengths[task.point].append(task.count * (1e-5, 1e-2)[task.point])
        pace.note(task, lengths[task.point][-1])
        shares.append((task.point, pace.share_done()))
    assert all(0.99 <= statistics.median(seconds) <= max(seconds) <= 1 for seconds in lengths)
    assert max(share for point, share in shares if point == 0) == pytest.approx(0.001, rel=0.1)
    assert shares[-1][1] == pytest.approx(1)


def test_tasks_stay_small_until_their_point_has_been_timed():
    """A cluster is given many tasks before any comes back."""
    ledger = Ledger(
        check_study(10**6, shapes=[(512, 512)], walls=[0.2], resets=[0.1], timers=[6], seed=1, ends="edges")
    )
    tasks = cut_tasks(ledger, Pace(ledger), longest=1.0, threads=lambda: 4)
    assert max(next(tasks).count for _ in range(128)) <= 8


def totals(grids, timer):
    steps = solve_many(grids, timer=timer, method="best-timer")
    steps = steps[steps >= 0].tolist()
    return [len(steps), sum(steps) / len(steps), min(steps), max(steps)] if steps else [0, None, None, None]


@pytest.mark.parametrize("exact_shares", [False, True])
@pytest.mark.parametrize("ends", ["random", "corners"])
@pytest.mark.parametrize("shape", [(301, 33), (35, 291), (129, 127), (202, 165)], ids=str)
def test_cells_drawn_on_demand_are_those_of_generate(force, shape, ends, exact_shares):
    force("auto", beam_way=40, beam_work=16)
    timers, series = [6, None, 1, 2, 11, 40, 130, 40_000], {"seed": 5, "ends": ends, "exact_shares": exact_shares}
    for walls, resets in [(0.2, 0.1), (0.38, 0.02), (0, 0.002), (0.3, 0.7), (1, 0), (0, 1)]:
        grids = generate(12, shape, walls=walls, resets=resets, **series)
        rows = survey(12, shapes=[shape], walls=[walls], resets=[resets], timers=timers, threads=1, **series)
        found = [[row[name] for name in ("solved", "mean_steps", "min_steps", "max_steps")] for row in rows]
        assert found == [totals(grids, timer) for timer in timers]


@pytest.mark.parametrize("kernel", ["short-tiles", "hops"])
def test_cells_on_demand_settle_a_rare_share_as_generate_does(force, kernel):
    """Every reset here is from the one draw in 65,536 that needs further bits."""
    grids = generate(12, (300, 300), seed=2, resets=0.9 / 65536, ends="corners")
    expected = totals(grids, 400)
    force(kernel)
    (row,) = survey(12, shapes=[(300, 300)], walls=[0.2], resets=[0.9 / 65536], timers=[400], seed=2, ends="corners")
    assert 0 < row["solved"] < 12 and "drawn whole" not in hooks.ways_run()
    assert [row[name] for name in ("solved", "mean_steps", "min_steps", "max_steps")] == expected


def test_the_scalar_search_draws_the_same_cells(force):
    study = {"shapes": [(141, 67)], "walls": [0.2], "resets": [0.12], "seed": 2}
    expected = survey(50, **study)
    force("auto", hop_timer=100, cheap_timer=1, detour_timer=1, allowance=1, round_cost=10**6)
    assert (survey(50, **study), hooks.kernels_run()) == (expected, {"best-timer"})


def test_pandas_reads_the_rows_and_the_csv_alike(tmp_path):
    rows = survey(30, output=tmp_path / "study.csv", **{**STUDY, "timers": [1, 6]})
    from_csv = pandas.read_csv(tmp_path / "study.csv")
    pandas.testing.assert_frame_equal(pandas.DataFrame(rows), from_csv, rtol=1e-12)
    assert ",".join(from_csv.columns) == COLUMNS and from_csv.mean_steps.isna().sum() == 8


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"count": 0}, "count must be a whole number from 1"),
        ({"shapes": []}, "shapes must be a list of one or more values"),
        ({"shapes": (8, 8)}, r"a pair \(rows, cols\), not 8"),
        ({"shapes": [(8, 8), (1, 1)]}, "1x1"),
        ({"walls": 0.2}, "walls must be a list"),
        ({"walls": [0.1, 0.9]}, r"walls \(0.9\) and resets \(0.2\) add up to more than 1"),
        ({"resets": "0.1"}, "resets must be a list"),
        ({"timers": [6, 0]}, "timer must be"),
        ({"seed": -1}, "seed must be"),
        ({"ends": "none"}, "ends must be"),
        ({"threads": 0}, "threads must be"),
        ({"output": 1}, "output must be a path"),
    ],
)
def test_impossible_parameters_are_refused_before_any_work(changes, message):
    with pytest.raises(InputError, match=message):
        survey(**{"count": 10**15, **STUDY, **changes})
