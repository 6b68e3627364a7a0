"""Mazes drawn with characters: spaces as floor, and legends."""

import io
import re

import pytest
from saved_files import outcome
from support import run

import nightmare
from nightmare import InputError

BOX = ["#####", "#S.E#", "#####"]


def cells(*drawings):
    return [[["#.SER".index(symbol) for symbol in row] for row in rows] for rows in drawings]


@pytest.mark.parametrize(
    ("text", "legend", "rows"),
    [
        ("S       E", None, ["S.......E"]),
        ("S   R   E", None, ["S...R...E"]),
        ("#####\n#S E#\n#####", None, BOX),
        ("  #####  \r\n  #S E# // here\r\n  #####\r\n\x1a", None, BOX),
        ("## ##\n S  #\n##E##", None, ["##.##", ".S..#", "##E##"]),
        (" S#\n#E ", None, [".S#", "#E."]),
        ("S #\n   \n# E", None, ["S.#", "...", "#.E"]),
        ("S . E", None, ["S.E"]),
        ("S\tR\tE", None, ["SRE"]),
        ("#####\n#A B#\n#####", {"start": "A", "exit": "B"}, BOX),
        ("WWWWW\nWP*xW\nXXXXX\n", {"wall": "WX", "start": "P", "road": "*", "exit": "x"}, BOX),
        ("█████\n█S·E█\n█████", {"wall": "█", "road": "·"}, BOX),
        ("+---+\n|S E|\n+---+", {"wall": "+-|", "road": " "}, BOX),
        ("11111\n1S0E1\n11111", {"wall": "1", "road": "0"}, BOX),
        ("/////\n/S,E/\n/////", {"wall": "/", "road": ","}, BOX),
        (".....\n.E#S.\n.....", {"wall": ".", "road": "#", "start": "E", "exit": "S"}, BOX),
        ("S #\n# E", {"road": " "}, ["S.#", "#.E"]),
        (" S \n   \n E ", {"road": " "}, [".S.", "...", ".E."]),
        ("S.E\n. .", {"wall": " "}, ["S.E", ".#."]),
    ],
)
def test_read_with_no_warning(text, legend, rows):
    for sizes in (None, [1]):
        assert outcome(text, sizes=sizes, legend=legend) == (cells(rows), [], None)


@pytest.mark.parametrize(
    ("text", "legend", "drawings", "note"),
    [
        ("S #\n# E", None, [["S#", "#E"]], "read the spaces as gaps.*--legend"),
        ("#####\n#S E\n#####", None, [["#####", "#S.E.", "#####"]], "line 2: this row is short"),
        ("Level one\n#####\n#S E#\n#####\n\nSE\n", None, [BOX, ["SE"]], "skipped the title"),
        ("My maze\n#####\n#A B#\n#####\n", {"start": "A", "exit": "B"}, [BOX], "skipped the title"),
        ("1 2\nAE\n1 3\nA.E\n", {"start": "A"}, [["SE"], ["S.E"]], "skipped the size"),
    ],
)
def test_read_with_a_warning(text, legend, drawings, note):
    grids, notes, error = outcome(text, legend=legend)
    assert (grids, error) == (cells(*drawings), None)
    assert re.search(note, notes[0])


def test_each_grid_is_looked_at_until_one_has_a_dot():
    assert outcome("SE\n\nS    E\n\nS . E\n") == (cells(["SE"], ["S....E"], ["S.E"]), [], None)


@pytest.mark.parametrize(
    ("text", "legend", "message"),
    [
        ("#####\n#A B#\n#####", None, "line 2, column 2, case 1: 'A' is not a cell.*--legend"),
        ("+---+\n|S E|\n+---+", None, "line 1.*--legend"),
        ("XXXXX\nXS EX\nXXXXX", None, "--legend"),
        ("█████\n█S E█\n█████", None, "line 1.*--legend"),
        ("S.E\n\nS     E", None, "line 3, column 1, case 2: .*--legend"),
        ("####\n#SE#\n###", None, "line 3, column 4, case 1: this row has 3 cells, but 4"),
        ("AB\n\nA?B", {"start": "A", "exit": "B"}, r"line 3, column 2, case 2: '\?' is not a cell"),
        ("A . B", {"start": "A", "exit": "B"}, "line 1, column 2, case 1: ' ' is not a cell"),
        ("\n\n", {"start": "A"}, "no grid"),
        ("2 3\nS.#\n.?E", None, "line 3, column 2, case 1: .*cells are # wall"),
    ],
)
def test_refused(text, legend, message):
    assert re.search(message, outcome(text, legend=legend)[2] or "no error")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"legend": {"floor": " "}}, "must be one of wall, road"),
        ({"legend": {"road": ""}}, "one or more characters for road"),
        ({"legend": {"road": 0}}, "one or more characters for road"),
        ({"legend": {"road": "x", "wall": "x"}}, "'x' as both road and wall"),
        ({"legend": "road= "}, "must be a dict"),
        ({"legend": {"road": " "}, "format": "hdu"}, "for the ascii format, not hdu"),
    ],
)
def test_bad_legends(options, message):
    with pytest.raises(InputError, match=message):
        nightmare.read(io.StringIO("SE"), **options)


def test_a_row_longer_than_a_look_ahead():
    assert outcome("S" + " " * 100_000 + "E")[0] == [[[2, *[1] * 100_000, 3]]]


@pytest.mark.parametrize("format", ["hdu", "luogu"])
def test_a_named_judge_over_characters(format):
    assert outcome("1 " * (format == "hdu") + "2 3 S.#..\nE", format) == (cells(["S.#", "..E"]), [], None)


@pytest.mark.parametrize(("command", "begins"), [("solve", "2\n"), ("show", "case 1: 2 steps")])
def test_the_flag(command, begins):
    legend = ["--legend", "start=A", "--legend", "exit=B", "--legend", "wall==", "--legend", "wall=|"]
    status, out, err = run(command, *legend, stdin="=====\n|A B|\n=====\n")
    assert (status, err) == (0, "") and out.startswith(begins)
    assert "expected KIND=CHARACTERS" in run(command, "--legend", "A")[2]
