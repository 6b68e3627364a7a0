"""The chart of `nightmare bench`, on made-up times."""

import io
import itertools

import numpy as np
import pytest

from nightmare._benchmark.chart import chart, headline
from nightmare._benchmark.race import Result, Row
from nightmare._benchmark.timing import Run
from nightmare._benchmark.workloads import Workload

pytest.importorskip("matplotlib")
pytestmark = pytest.mark.filterwarnings("error:Glyph", "error:constrained_layout")


def row(method, python, compiled, outcomes=("finished", "finished"), answer=7):
    return Row(method, method, Run(10, 10 * python, [], outcomes[0]), Run(10, 10 * compiled, [answer], outcomes[1]))


def result(auto, name="grids.txt", disagreement=None):
    rows = [
        row("best-timer", 2e-5, 1.9e-5),
        row("reset-bfs", 1, 0.5, ("given up", "finished")),
        row("memo-dfs", 0.1, 0.1, ("given up", "time limit")),
    ]
    return Result(Workload(name, [np.ones((8, 9)), np.ones((64, 64))]), [*rows, auto], 1.0, 10, disagreement)


FAST, SLOWER = result(row("auto", 2e-5, 2e-8)), result(row("auto", 1, 0.004), "random 512x512, corner to corner")
CUT = result(row("auto", 8, 0.02, ("time limit", "finished")))
SHUT_IN = result(row("auto", 1, 0.01, answer=-1))
HOPELESS = result(row("auto", 0, 1, ("work budget", "work budget")))


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([FAST], "nightmare is 1,000 times as fast as pure Python"),
        ([FAST, SLOWER], "nightmare is 250 to 1,000 times as fast as pure Python"),
        ([FAST, CUT], "nightmare is at least 400 times as fast as pure Python"),
        ([SHUT_IN], "Pure Python against compiled code"),
        ([FAST, SHUT_IN], "nightmare is 1,000 times as fast as pure Python"),
        ([FAST, HOPELESS], "Pure Python against compiled code"),
        ([result(FAST.rows[-1], disagreement="grid 1")], "The methods gave different answers"),
    ],
)
def test_the_headline_claims_only_what_was_measured(results, expected):
    assert headline(results) == expected


def test_each_time_is_drawn_where_it_belongs():
    (axes,) = chart([FAST], 6).axes
    points = [tuple(line.get_xydata()[0]) for line in axes.lines if len(line.get_xydata()) == 1]
    assert points == [pytest.approx(point) for point in [(1.9e-5, 0), (2e-5, 0), (0.5, 1), (2e-8, 3), (2e-5, 3)]]
    labels = {text.get_text().strip() for text in axes.texts}
    assert labels >= {"20 ns", "500 ms", "1,000\N{MULTIPLICATION SIGN}", "too slow for Python", "10 grids"}


@pytest.mark.parametrize("results", [[FAST], [HOPELESS], [FAST, CUT, SLOWER]], ids=["one", "hopeless", "three"])
def test_labels_are_on_the_slide_and_clear_of_each_other(results):
    figure = chart(results, None)
    figure.savefig(io.BytesIO(), format="png")
    texts = [*figure.texts, *figure.legends, *(text for axes in figure.axes for text in (axes.title, *axes.texts))]
    boxes = [text.get_window_extent().padded(-1) for text in texts]
    assert figure.get_figwidth() / figure.get_figheight() == pytest.approx(16 / 9)
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("a/$\\frac$ é.txt", "$\\frac$ é.txt"),
        ("迷\n\udcff.txt", "\\u8ff7\\n\\udcff.txt"),
        ("x" * 300, "x" * 57 + "..."),
    ],
    ids=["markup", "no glyph", "long"],
)
def test_a_name_stays_text(name, title):
    figure = chart([result(FAST.rows[-1], name)], 6)
    figure.savefig(io.BytesIO(), format="png")
    assert figure.axes[0].get_title() == f"{title}\n8x9 to 64x64, 100.0% solvable"
