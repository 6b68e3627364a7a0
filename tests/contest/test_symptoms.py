"""What `stress` says when it can name no mistake."""

import oracle
import pytest

from nightmare._contest.grids import drawn
from nightmare._contest.running import Outcome
from nightmare._contest.symptoms import symptoms
from nightmare._contest.verdicts import Trial


def seen(pictures, output, status=0):
    cases = tuple(map(drawn, pictures.split()))
    outcome = Outcome(status, output.encode(), b"", False, True)
    return symptoms(Trial(cases, [oracle.solve(grid) for grid in cases], outcome))


@pytest.mark.parametrize(
    ("picture", "answer", "what"),
    [
        ("S.E", 4, "is longer than the shortest route, by 2 steps"),
        (
            "S.E",
            3,
            "is longer than the shortest route, by 1 step; every route between these ends has an even number of steps",
        ),
        ("S..E", 1, "is shorter than any route, by 2 steps"),
        ("S#E/...", 2, "is shorter than any route, by 2 steps; it would be right with no walls"),
        ("S.....E/###R###", 6, "is shorter than any route, by 2 steps; it would be right with no timer"),
        ("S....E/##R###", 7, "is longer than the shortest route, by 2 steps; it would be right with a timer of 5"),
        ("S#E", 0, "is given where there is no route"),
        ("S......E", 7, "is given where there is no route; it would be right with no timer"),
        ("SE", -1, "says that there is no route, but there is one of 1 step"),
        ("S#E", -2, "is no number of steps; only -1 stands for no route"),
    ],
)
def test_a_wrong_number(picture, answer, what):
    assert seen(picture, f"{answer}\n") == [f"the answer {answer} {what}"]


@pytest.mark.parametrize(
    ("output", "status", "what"),
    [
        ("1\n4\n", 0, "in case 2, the answer 4 is longer"),
        ("1\nCase 7: 2\n", 0, "in case 2, the line holds the right answer, 2, but"),
        ("1\nNO\n", 0, "in case 2, the line is not a whole number"),
        ("1\n" + "9" * 5000, 0, "in case 2, the line is not a whole number"),
        ("1 2\n", 0, "each must have a line to itself"),
        ("1\n\n2\n", 0, "each must have a line to itself"),
        ("1\n", 0, "they stop before case 2"),
        ("size?\n1\n2\n", 0, "other lines are printed too"),
        ("1\n2\n-1\n", 0, "other lines are printed too"),
        ("1\n2\n", 3, "every answer is right, but the program did not end with status 0"),
        ("1\n2\n", None, "every answer is right, but the program did not end"),
    ],
    ids=range(11),
)
def test_the_form_of_the_output(output, status, what):
    (symptom,) = seen("SE S.E", output, status)
    assert what in symptom


@pytest.mark.parametrize(("output", "status"), [("", 0), ("7\n", 0), ("1\n", -11), ("1\n3\n", None)])
def test_nothing_is_said_that_is_not_seen(output, status):
    assert seen("SE S.E", output, status) == []
