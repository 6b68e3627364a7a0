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
        ("   \nS#E", {"road": " "}, ["...", "S#E"]),
        ("     \n     \nS #E#\n     \n", None, [".....", ".....", "S.#E#", "....."]),
        ("   \nS#E\n   \n", None, ["S#E"]),
        ("#####\nS # E\n     ", None, ["#####", "S.#.E", "....."]),
        (f"S{'#' * 90}\n{' ' * 90}E", None, [f"S{'#' * 90}", f"{'.' * 90}E"]),
        ("3 3\nS  \n   \n  E", None, ["S..", "...", "..E"]),
        ("2 3\nS.#\n   \n..E", None, ["S.#", "..E"]),
        ("3 5\n#####\n#A B#\n#####", {"start": "A", "exit": "B"}, BOX),
        ("S . E", None, ["S.E"]),
        ("S\tR\tE", None, ["SRE"]),
        ("#####\n#A B#\n#####", {"start": "A", "exit": "B"}, BOX),
        ("WWWWW\nWP*xW\nXXXXX\n", {"wall": "WX", "start": "P", "road": "*", "exit": "x"}, BOX),
        ("█████\n█S·E█\n█████", {"wall": "█", "road": "·"}, BOX),
        ("+---+\n|S E|\n+---+", {"wall": "+-|", "road": " "}, BOX),
        ("11111\n1S0E1\n11111", {"wall": "1", "road": "0"}, BOX),
        ("/////\n/S,E/\n/////", {"wall": "/", "road": ","}, BOX),
        (".....\n.E#S.\n.....", {"wall": ".", "road": "#", "start": "E", "exit": "S"}, BOX),
        ("# # #\nS   E\n# # #", {"road": " "}, ["#.#.#", "S...E", "#.#.#"]),
        ("3 5\n# # #\nS   E\n# # #", None, ["#.#.#", "S...E", "#.#.#"]),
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
        ("2\n1 2\nAE\n1 3\nA.E\n", {"start": "A"}, [["SE"], ["S.E"]], "skipped the count"),
        ("S   #   R\nR   R   E", None, [["S#R", "RRE"]], "read the spaces as gaps"),
        ("S R E\n###", None, [["SRE", "###"]], "read the spaces as gaps"),
        ("S # E\n     \nS R E", None, [["S#E"], ["SRE"]], "read the spaces as gaps"),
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
        ("# # # # #\n# S   E #\n# # # # #", None, "line 1, .*every other column is blank.*--legend"),
        (" X X X X\n X   S X\n X E   X", {"wall": "X"}, "every other column is blank"),
        ("3 3\n   \n  E\nS  \n", None, "cut short.*--legend 'road= '"),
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


@pytest.mark.parametrize("row", ["SRE ", "  SRE", "#S E#", "#R#", "#R# "])
def test_a_line_of_spaces_between_whole_grids_parts_them(row):
    assert outcome(f"{row}\n{' ' * len(row)}\n{row}") == (2 * outcome(row)[0], [], None)


@pytest.mark.parametrize(
    ("format", "text"), [("luogu", "3 5\n{}\n"), ("hdu", "1\n3 5\n{}\n"), ("zoj", "5 3\n{}\n0 0\n")]
)
def test_floor_under_a_named_judge(format, text):
    assert outcome(text.format("#####\n#S E#\n#####"), format) == (cells(BOX), [], None)
    assert outcome(text.format("S###E\r\n     \r\n ### "), format)[0] == cells(["S###E", ".....", ".###."])


@pytest.mark.parametrize(
    ("text", "legend", "cause"),
    [
        ("S01E\n0510\n0000", {"road": "0", "wall": "1"}, "line 2, column 2, case 1: '5' is not a cell"),
        ("0510\nS01E", {"road": "0", "wall": "1"}, "line 1, column 2, case 1: '5' is not a cell"),
        ("3 3\nA#E\n.#.", {"start": "A"}, "this grid is 2 by 3, but the header says 3 by 3"),
        ("A # E\n. . .", {"start": "A"}, "' ' is not a cell.*'road= '"),
    ],
)
def test_a_damaged_drawing_is_refused(text, legend, cause):
    grids, _, error = outcome(text, legend=legend)
    assert grids == [] and re.search(cause, error)


@pytest.mark.parametrize("heading", ["left_row,b,c", "Unnamed: 0,b,c"])
def test_a_first_column_that_does_not_count_is_cells(heading):
    assert outcome(f"{heading}\n2,1,1\n1,1,3\n")[::2] == ([[[2, 1, 1], [1, 1, 3]]], None)


def test_a_tab_before_a_row_is_no_label():
    assert outcome("\t2,0,1\n\t1,1,1\n\t3,1,0\n") == ([[[2, 0, 1], [1, 1, 1], [3, 1, 0]]], [], None)
