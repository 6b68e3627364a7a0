"""Each grid's own critical share, and the command that sums them up."""

import csv
import itertools
import json
import statistics
from unittest.mock import Mock

import numpy as np
import oracle
import pytest
from support import run

from nightmare import InputError, generate, solve, survey, thresholds
from nightmare._kernels import hooks
from nightmare._survey import running
from nightmare._survey.plot import plot_thresholds
from nightmare._survey.study import check_threshold_study
from nightmare._survey.table import student_t


def is_crossed(number, shape, walls, timer, share):
    (grid,) = generate(1, shape, seed=4, first=number, walls=walls, resets=share, ends="none")
    return solve(grid, timer=timer, ends="edges", method="best-timer") >= 0


def by_bisection(number, shape, walls, timer):
    """Over all floats, which are in the order of their bits."""
    if not is_crossed(number, shape, walls, timer, 1 - walls):
        return np.inf
    fails, works = -1, int(np.float64(1 - walls).view(np.int64))
    while works - fails > 1:
        middle = (fails + works) // 2
        if is_crossed(number, shape, walls, timer, float(np.int64(middle).view(np.float64))):
            works = middle
        else:
            fails = middle
    return float(np.int64(works).view(np.float64))


@pytest.mark.parametrize(
    ("shape", "walls", "timer", "hops"),
    [
        ((30, 40), 0, 2, True),
        ((50, 41), 0.2, 6, True),
        ((40, 60), 0.39, 9, True),
        ((3, 90), 0.003, 17, True),
        ((70, 130), 0.2, 33, True),
        ((20, 21), 0.35, 20, True),
        ((40, 12), 0.38, 15, False),
        ((2, 3000), 0, 1100, False),
        ((5, 1), 0.8, 6, False),
        ((3, 3), 0.2, 1, False),
    ],
    ids=str,
)
def test_against_a_bisection(force, shape, walls, timer, hops):
    expected = [by_bisection(number, shape, walls, timer) for number in range(7, 13)]
    for first_ceiling in (1, 350, 10**6):
        force("auto", first_ceiling=first_ceiling)
        assert thresholds(6, shape, seed=4, walls=walls, timer=timer, first=7).tolist() == expected
        assert not hops or "hops" in hooks.kernels_run()


def test_they_count_what_a_survey_solves_at_any_share():
    least = thresholds(60, (120, 120), seed=1, timer=18)
    assert least.min() < 1 / 128 < least.max()
    shares = [0, 1 / 128, *least[:8], *np.nextafter(least[:8], 0)]
    rows = survey(60, shapes=[(120, 120)], walls=[0.2], resets=shares, timers=[18], seed=1, ends="edges")
    assert [row["solved"] for row in rows] == [(least <= share).sum() for share in shares]


def test_the_largest_share_leaves_rare_walls_as_they_are():
    walls = 1.49 / 65536  # so the rest is rounded up
    least = thresholds(200, (1, 30000), seed=1, walls=walls)
    (row,) = survey(200, shapes=[(1, 30000)], walls=[walls], resets=[1 - walls], seed=1, ends="edges")
    assert 80 < row["solved"] == (least <= 1 - walls).sum() < 120


def test_the_largest_share_leaves_common_walls_as_they_are():
    walls = 1 - 1.49 / 65536  # which is rounded up
    bare, full = (generate(1, (999, 999), seed=1, walls=walls, resets=share, ends="none") for share in (0, 1 - walls))
    assert np.array_equal(bare == 0, full == 0) and (full == 4).any()


def test_against_every_grid_of_two_by_four():
    shares = {0: 0.25, 1: 0.45, 4: 0.3}
    chance = sum(
        np.prod([shares[cell] for cell in cells])
        for cells in itertools.product(shares, repeat=8)
        if oracle.crossing([cells[:4], cells[4:]], 3) >= 0
    )
    found = (thresholds(100_000, (2, 4), seed=1, walls=0.25, timer=3) <= 0.3).mean()
    assert abs(found - chance) < 4 * (chance * (1 - chance) / 100_000) ** 0.5


@pytest.mark.parametrize(
    ("timer", "side", "published", "within"),
    [(2, 200, 0.592746, 0.005), (4, 300, 0.16134, 0.012), (60, 2000, 4 * 1.0988428 / (2 * 60 * 59), 0.04)],
)
def test_the_published_values(timer, side, published, within):
    """Ziff, 1992; Malarz, 2023; and the limit of aligned squares, from Mertens and Moore, 2012."""
    assert thresholds(100, (side, side), seed=1, walls=0, timer=timer).mean() == pytest.approx(published, rel=within)


def test_threads_and_slices_change_nothing():
    whole = thresholds(300, (100, 100), seed=2, threads=1)
    assert thresholds(300, (100, 100), seed=2, threads=3).tolist() == whole.tolist()
    assert thresholds(7, (100, 100), seed=2, first=293).tolist() == whole[293:].tolist()
    assert thresholds(0, (100, 100), seed=2).shape == (0,)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"timer": None}, "use timer 2 with walls 0"),
        ({"timer": 0}, "timer"),
        ({"walls": 1.5}, "walls"),
        ({"walls": None}, "walls"),
        ({"count": -1}, "count"),
        ({"count": 2**62}, "do not fit in memory"),
        ({"first": -1}, "first"),
        ({"seed": "a"}, "seed"),
        ({"shape": 8}, "shape"),
        ({"threads": 0}, "threads"),
    ],
    ids=str,
)
def test_a_bad_argument_is_named(change, cause):
    with pytest.raises(InputError, match=cause):
        thresholds(**{"count": 1, "shape": (8, 8), "seed": 1} | change)


@pytest.mark.parametrize(("freedom", "expected"), [(1, 12.7062), (10, 2.22814), (11, 2.20099), (100, 1.98397)])
def test_students_t(freedom, expected):
    assert student_t(freedom) == pytest.approx(expected, abs=2e-5)


WORDS = ["thresholds", "--size=60x50", "--count=40", "--walls=0.2,0.41,0.9", "--timer=6,25", "--seed=3"]


def test_the_command_sums_up_the_function():
    status, out, err = run(*WORDS, "-o", "-")
    assert (status, err) == (0, "")
    assert out.startswith(
        "rows,cols,walls,timer,seed,count,crossed,threshold,threshold_low,threshold_high,sd,min,max\n"
    )
    assert out == run(*WORDS, "--threads=1", "-o", "-")[1]
    *rows, _, walled = csv.DictReader(out.splitlines())
    assert list(walled.values()) == ["60", "50", "0.9", "25", "3", "40", "0", *[""] * 6]
    for row in rows:
        least = thresholds(40, (60, 50), seed=3, walls=float(row["walls"]), timer=int(row["timer"]))
        least = least[least < np.inf].tolist()
        mean, sd = statistics.mean(least), statistics.stdev(least)
        radius = student_t(len(least) - 1) * sd / len(least) ** 0.5
        figures = [float(value) if value else None for value in list(row.values())[6:]]
        means = [mean, mean - radius, mean + radius] if len(least) >= 38 else [None] * 3
        assert figures[:5] == pytest.approx([len(least), *means, sd])
        assert figures[5:] == [min(least), max(least)]


def test_the_command_resumes_and_keeps_its_work_from_a_survey(tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    study = check_threshold_study(40, shapes=[(60, 50)], walls=[0.2, 0.41, 0.9], timers=[6, 25], seed=3)
    options = {"threads": 2, "client": None, "progress": False, "tell": print, "warn": print}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(running, "write_rows", Mock(side_effect=KeyboardInterrupt))
        running.run_study(study, output=str(tmp_path / "a.json"), **options)
    refusal = run("survey", *WORDS[1:], "--resets=0", "--ends=edges", "-o", "a.json", cwd=tmp_path)[2]
    assert "other parameters (question 'thresholds', not 'steps')" in refusal
    status, _, err = run(*WORDS, "-o", "a.json", "--plot", "a.svg", cwd=tmp_path)
    assert status == 0 and "resuming" in err
    assert json.loads((tmp_path / "a.json").read_text()) == running.run_study(study, output=None, **options)
    assert "least share of resets" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("varied", "label", "places"),
    [
        ({"timers": [30, 3, 8]}, "timer", [3, 8, 30]),
        ({"walls": [0, 0.3, 0.05]}, "share of walls", [0, 0.05, 0.3]),
        ({"shapes": [(10, 20), (25, 50)]}, "columns", [20, 50]),
        ({"shapes": [(20, 50), (30, 50)]}, "rows", [20, 30]),
    ],
    ids=str,
)
def test_the_plot_is_against_whatever_varies(varied, label, places):
    pytest.importorskip("matplotlib")
    study = check_threshold_study(9, **{"shapes": [(50, 50)], "walls": [0.2], "timers": [6]} | varied, seed=1)
    rows = running.run_study(study, threads=1, client=None, output=None, progress=False, tell=print, warn=print)
    (axes,) = plot_thresholds(rows).axes
    (line,), (bars,) = axes.lines, axes.collections
    assert (axes.get_xlabel(), line.get_xdata().tolist()) == (label, places)
    assert sorted(line.get_ydata()) == sorted(row["threshold"] for row in rows)
    assert sorted(bar[1, 1] for bar in bars.get_segments()) == sorted(row["threshold_high"] for row in rows)


def test_there_is_no_threshold_where_many_grids_can_never_be_crossed():
    pytest.importorskip("matplotlib")
    study = check_threshold_study(200, shapes=[(128, 128)], walls=[0.2, 0.42, 0.45], timers=[6], seed=1)
    rows = running.run_study(study, threads=1, client=None, output=None, progress=False, tell=print, warn=print)
    assert 1 < rows[1]["crossed"] < 190
    assert [[row[f"threshold{part}"] for part in ("", "_low", "_high")] for row in rows[1:]] == [[None] * 3] * 2
    figure = plot_thresholds(rows)
    assert np.isnan(figure.axes[0].lines[0].get_ydata()).tolist() == [False, True, True]
    assert "Left out: 2 points" in figure.get_suptitle()


def test_the_edge_columns_are_free():
    """So with one column between them, a grid needs the least draw of that column."""
    assert thresholds(4000, (3, 3), seed=1, walls=0, timer=2).mean() == pytest.approx(1 / 4, abs=0.01)
    assert thresholds(4000, (3, 5), seed=1, walls=0, timer=2).mean() == pytest.approx(0.552, abs=0.01)
