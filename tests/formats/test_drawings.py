"""Mazes drawn with characters: spaces as floor, and legends."""

import io
import itertools
import re

import pytest
from saved_files import outcome
from support import run

import nightmare
from nightmare import InputError

TITLES = ["Case #1:", "Maze #1", "My maze.", "No. 12", "first:", "Time Limit: 2000/1000 MS"]
BOX = ["#####", "#S.E#", "#####"]
LETTERS = {"start": "A", "exit": "B"}
BINARY = {"wall": "1", "road": "0"}
# With a variation selector, an accent, a key cap and a joiner; and a flag.
LONG_SYMBOLS = ["\u2b1c\ufe0f", "e\u0301", "1\ufe0f\u20e3", "\U0001f9d1\u200d\U0001f680", "\U0001f1ef\U0001f1f5"]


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
        ("#####\nS # E\n     ", None, ["#####", "S.#.E", "....."]),
        (f"S{'#' * 90}\n{' ' * 90}E", None, [f"S{'#' * 90}", f"{'.' * 90}E"]),
        ("3 3\nS  \n   \n  E", None, ["S..", "...", "..E"]),
        ("1 2\n  \nS,E", None, ["SE"]),
        ("2 3\nS.#\n   \n..E", None, ["S.#", "..E"]),
        ("3 5\n#####\n#A B#\n#####", {"start": "A", "exit": "B"}, BOX),
        ("#####\n#S E\n#####", None, ["#####", "#S.E.", "#####"]),
        ("#  E#\n#S#", None, ["#..E#", "#S#.."]),
        (f"#\n#S{' ' * 300}E", None, ["#" + "." * 302, f"#S{'.' * 300}E"]),
        ("3 5\n#####\n#A B\n#####", LETTERS, ["#####", "#S.E.", "#####"]),
        ("\t#####\n\t#S E#\n\t#####", None, BOX),
        ("s.e", {"wall": "x"}, ["S.E"]),
        ("sSe", {"wall": "s"}, ["#SE"]),
        (r'["S..", "\uff03RE"]', {"wall": "\uff03"}, ["S..", "#RE"]),
        ('["S..", "\uff03RE"]', {"wall": "\uff03"}, ["S..", "#RE"]),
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
        ("S 0 0 0 E", BINARY, ["S...E"]),
        ("A . .\n# # B", LETTERS, ["S..", "##E"]),
        ("A,_\nX,B", {**LETTERS, "wall": "X", "road": "_"}, ["S.", "#E"]),
        *((f"0{gap}0\n1{gap}0", BINARY, ["..", "#."]) for gap in ("", " ", ",", "\t", "; ")),
        ("0.0e+00 0.0e+00\n1.0e+00 0.0e+00", BINARY, ["..", "#."]),
        ("0e+00,0\n1,0", BINARY, ["..", "#."]),
        ("[[0, 0], [1, 0]]", BINARY, ["..", "#."]),
        ("1\n2 2\n0 0\n1 0", BINARY, ["..", "#."]),
        ("2 2\n0.0 0.0\n1.0 0.0", BINARY, ["..", "#."]),
        ("1 10\n0000011111", BINARY, [".....#####"]),
        ("11 11\n1S E1", {"wall": "1"}, ["##.##", "#S.E#"]),
        ("~~~\nS.E", {"wall": "~"}, ["###", "S.E"]),
        ("///// // top\n/S E/\n/////", {"wall": "/"}, BOX),
        ("5 3\n  #####\n  #A B#\n  #####\n0 0", LETTERS, BOX),
        ("2 3\nS \n# \n E\n0 0", None, ["S.", "#.", ".E"]),
        ("2 3\nS #\n      \n# E", None, ["S.#", "#.E"]),
        ("// a note\nS    E", None, ["S....E"]),
        *((f"S{road * 3}E", {"road": road}, ["S...E"]) for road in LONG_SYMBOLS),
        ("S\u2b1c\u2b1c\ufe0fE", {"road": "\u2b1c"}, ["S..E"]),
        ("S\U0001f3c3\U0001f3fd\U0001f3c3E", {"wall": "\U0001f3c3", "road": "\U0001f3c3\U0001f3fd"}, ["S.#E"]),
        ('["A.", "#B"]', LETTERS, ["S.", "#E"]),
        ('[["A", " "], ["#", "B"]]', {**LETTERS, "road": " "}, ["S.", "#E"]),
        (r'["S\u2588", "\\E"]', {"wall": "\u2588", "road": "\\"}, ["S#", ".E"]),
        ('[["001", "000"]]', BINARY, ["..#", "..."]),
        (r'["S\u002B\u003e"]', {"reset": "+", "exit": ">"}, ["SRE"]),
        (r'["S\u25A0E"]', {"wall": "\u25a0"}, ["S#E"]),
        ("['S', ' ', '#']\n['#', ' ', 'E']", {"road": " "}, ["S.#", "#.E"]),
        ("[' ', ' '],\r\n[' ', '#']\r\n", {"road": " "}, ["..", ".#"]),
        ("['S', 0]\n[0, 'E']", {"road": "0"}, ["S.", ".E"]),
        ('"S . E"\n"# # #"', None, ["S.E", "###"]),
        ('"S" "E"', None, ["SE"]),
        ("0.0\n1.0\n0.0", BINARY, [".", "#", "."]),
        ("1\n2 2\n2 0\n1 3", {**BINARY, "start": "2", "exit": "3"}, ["S.", "#E"]),
        ("```\n1\n1 3\n2 1 3\n```\n", None, ["S.E"]),
    ],
)
def test_read_with_no_warning(text, legend, rows):
    for sizes in (None, [1]):
        assert outcome(text, sizes=sizes, legend=legend) == (cells(rows), [], None)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("S #\n# E", {"matrix": "S#/#E", "floor": "S.#/#.E"}),
        ('"S   E"', {"matrix": "SE", "floor": "S...E"}),
        ("S  R E", {"matrix": "SRE", "floor": "S..R.E"}),
        ("S   #   R\nR   R   E", {"matrix": "S#R/RRE", "floor": "S...#...R/R...R...E"}),
        ("S R E\n###", {"matrix": "SRE/###", "floor": "S.R.E/###.."}),
        ("#S \n## \n E ", {"trimmed": "#S/##/.E", "floor": "#S./##./.E."}),
        (" S\n #\n E", {"trimmed": "S/#/E", "floor": ".S/.#/.E"}),
        ("   \nS#E", {"trimmed": "S#E", "floor": ".../S#E"}),
        ("S#E\n   \n", {"trimmed": "S#E", "floor": "S#E/..."}),
    ],
)
def test_doubtful_spaces_are_refused_with_a_way_to_choose_each_reading(text, readings):
    grids, _, error = outcome(text)
    assert grids == []
    for choice, rows in readings.items():
        flag, options = f"--format {choice}", {"format": choice}
        if choice == "floor":
            flag, options = "--legend 'road= '", {"legend": {"road": " "}}
        assert flag in error
        assert outcome(text, **options) == (cells(rows.split("/")), [], None)


@pytest.mark.parametrize(
    ("text", "legend", "drawings", "note"),
    [
        ("Level one\n#####\n#S E#\n#####\n\nSE\n", None, [BOX, ["SE"]], "skipped the title"),
        ("My maze\n#####\n#A B#\n#####\n", LETTERS, [BOX], "skipped the title"),
        ("###\n\nNext:\n# #\n", {"road": " "}, [["###"], ["#.#"]], "skipped the title"),
        *(
            (f"{title}\nS{'.' * (len(title) - 2)}E", None, [[f"S{'.' * (len(title) - 2)}E"]], "title")
            for title in TITLES
        ),
        ("Maze #1\n#S   E#", None, [["#S...E#"]], "skipped the title"),
        ("2\nA.E\n\nAE\n", {"start": "A"}, [["S.E"], ["SE"]], "skipped the count"),
        ("3\nS.#\n#..\n#.E", None, [["S.#", "#..", "#.E"]], "skipped the side"),
        ("2\nS.\n#E\n\n3\nS.E", None, [["S.", "#E"], ["S.E"]], "skipped the side"),
        (",0,1\n0,0,0\n1,1,0", BINARY, [["..", "#."]], "skipped the column labels"),
        (",0,1,2\n \n0,2,1,3", None, [["S.E"]], "skipped the column labels"),
        ("\t0\t1\t2\n\n0\t2\t1\t3", None, [["S.E"]], "skipped the column labels"),
        ("0,1,2\n0,0,1", BINARY, [["..#"]], "skipped the column labels"),
        (",0,1\n0,S,.\n1,#,E", None, [["S.", "#E"]], "skipped the column labels"),
        ("11\n" + "0 0 0 0 0 0 0 0 0 0 1\n" * 11, BINARY, [["..........#"] * 11], "skipped the side"),
        ("10\n" + "0000000001\n" * 10, BINARY, [[".........#"] * 10], "skipped the side"),
        ("   ab  bc  cd\n0  2  0  3\n1  1  1  1", None, [["S#E", "..."]], "skipped the title"),
    ],
)
def test_read_with_a_warning(text, legend, drawings, note):
    grids, notes, error = outcome(text, legend=legend)
    assert (grids, error) == (cells(*drawings), None)
    assert re.search(note, notes[0])


def test_a_named_format_holds_for_every_grid():
    assert outcome("S . E\n\nS . E\n\n", "trimmed") == (cells(["S...E"], ["S...E"]), [], None)


def test_a_block_reads_the_same_wherever_it_stands():
    blocks = ["SE", "S    E", "S . E", "S,R\n#,E", "    \nS#  \n#  E", " S#\n#E ", " ###\n #SE"]
    for first, second in itertools.product(blocks, repeat=2):
        assert outcome(f"{first}\n\n{second}")[::2] == (outcome(first)[0] + outcome(second)[0], None)


@pytest.mark.parametrize("cols", [29, 30, 31, 60, 61, 125])
def test_wide_rows_follow_the_same_rules(cols):
    rows = ["S" + "#" * (cols - 1), "#" * (cols - 1) + "E"]
    for gap in (" ", "  "):
        assert outcome("\n".join(gap.join(row) for row in rows), "matrix") == (cells(rows), [], None)
    for gap in range(1, 5):
        floored = [f"{row}{' ' * gap}#" for row in rows]
        assert outcome("\n".join(floored)) == (cells([row.replace(" ", ".") for row in floored]), [], None)


def test_filling_out_of_all_proportion_is_refused():
    with pytest.raises(nightmare.LimitError, match=r"line 1, .*draw them in full"):
        next(nightmare.read(io.StringIO(f"S{' ' * 20_000}E\n" + "#\n" * 20_000)))


@pytest.mark.parametrize(
    ("text", "legend", "message"),
    [
        ("#####\n#A B#\n#####", None, "line 2, column 2, case 1: 'A' is not a cell.*--legend"),
        ("+---+\n|S E|\n+---+", None, "line 1.*--legend"),
        ("XXXXX\nXS EX\nXXXXX", None, "--legend"),
        ("█████\n█S E█\n█████", None, "line 1.*--legend"),
        ("3\n2 3\nA.#\n#.B\n2 3\nA.#\n#.B", LETTERS, "case 3: the count promises 3 cases"),
        ("\u2588\u2588?", {"wall": "\u2588"}, r"line 1, column 3, case 1: '\?' is not a cell"),
        ("0,0\n1,3", BINARY, "line 2, column 3, case 1: '3' is not a cell"),
        ("#####\n#S x#\n#####", None, "line 2, column 4, case 1: 'x' is not a cell"),
        ("  2 4\n   S  \n  E   ", None, "line 2"),
        ("2 3\nS #\n#E R", None, "line 3"),
        ('["S E"]', None, "line 1, column 2, case 1: 'S E' is not a cell"),
        ('["S..X.E"]', None, "line 1, column 2, case 1: 'S..X.E' is not a cell"),
        ("\u250c\u2500\u2510\nSx\u2502", {"wall": "\u250c\u2500\u2510\u2502"}, "'x' is not a cell"),
        ("2 0 0\n1 1 0", BINARY, "'2' is not a cell.*the legend names only those of '10'"),
        ("S\t \tE", {"road": " "}, "line 1, column 2, case 1: .* is not a cell"),
        ('"2"\t""\t"3"\t"1"', None, "line 1, .*a cell is empty"),
        ("2\t \t3\t1\n1\t1\t \t1", None, "line 1, .*a cell is empty"),
        ("[2, 1]\n[x, 3]", None, "line 2, column 2, case 1: 'x' is not a cell"),
        ("S . 12 E", {"wall": "12"}, "'12' is not a cell; a symbol is one character"),
        *(
            (text, legend, f"line {line}, .*empty line may be a row of floor")
            for text, legend, line in [
                ("###\n\n###\n", {"road": " "}, 2),
                ("S#E\n\n###\n\nS#E\n\n", {"road": " "}, 2),
                ("#   #\n\n## ##\n", None, 2),
            ]
        ),
        ("####\n#SE#\n###", None, "line 3, column 4, case 1: this row has 3 cells, but 4"),
        ("AB\n\nA?B", {"start": "A", "exit": "B"}, r"line 3, column 2, case 2: '\?' is not a cell"),
        ("# # # # #\n# S   E #\n# # # # #", None, "line 1, .*every other column is blank.*--legend"),
        (" X X X X\n X   S X\n X E   X", {"wall": "X"}, "every other column is blank"),
        ("3 3\n\n  E\nS\n", None, "line 3, .*this row has 1 cell"),
        ("12\nS.......G", {"exit": "G"}, "line 1, .*12 is neither the count of the grids nor a side.*--timer"),
        ("3\nSE\n\nES", None, "line 1, .*3 is neither the count"),
        ("2 5 9\n1R001\n11101", {**BINARY, "start": "R"}, "^<input>: line 1, (?!.*legend).*--timer$"),
        ("1 2\nE,S\n", {"wall": ","}, "this row has 3 cells"),
        ("S.e", {"wall": "E"}, "'e' is not a cell"),
        ("#S E#\n#___#", {"road": "_"}, "'#S' is not a cell.*--legend 'road= '"),
        ("S#\n  \n##\n  \nSE", None, "line 2, .*may be floor or part two grids"),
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
        *(({"legend": {"wall": number}}, "a symbol is one character") for number in ("-1", "10", "255", "0.5", "-1.0")),
    ],
)
def test_bad_legends(options, message):
    with pytest.raises(InputError, match=message):
        nightmare.read(io.StringIO("SE"), **options)


def test_a_row_longer_than_a_look_ahead():
    assert outcome("S" + " " * 100_000 + "E")[0] == [[[2, *[1] * 100_000, 3]]]


@pytest.mark.parametrize("format", ["hdu", "luogu"])
def test_a_named_judge_over_characters(format):
    size = "1 " * (format == "hdu") + "2 3"
    assert outcome(f"{size}\nS.#\n..E", format) == (cells(["S.#", "..E"]), [], None)
    assert "a line for each row" in outcome(f"{size} S.#..\nE", format)[2]


@pytest.mark.parametrize(("command", "begins"), [("solve", "2\n"), ("show", "case 1: 2 steps")])
def test_the_flag(command, begins):
    legend = ["--legend", "start=A", "--legend", "exit=B", "--legend", "wall==", "--legend", "wall=|"]
    status, out, err = run(command, *legend, stdin="=====\n|A B|\n=====\n")
    assert (status, err) == (0, "") and out.startswith(begins)
    assert "expected KIND=CHARACTERS" in run(command, "--legend", "A")[2]


@pytest.mark.parametrize("row", ["SRE", "#S E#", " #SE# "])
def test_a_line_of_spaces_between_whole_grids_parts_them(row):
    assert outcome(f"{row}\n{' ' * len(row)}\n{row}")[::2] == (2 * outcome(row)[0], None)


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
        ("3 3\nA#E\n.#.", {"start": "A"}, "case 1: the file is cut short"),
        ("A _ E\n_ _", {"start": "A", "road": "_"}, "line 2, column 4, case 1: this row has 2 cells"),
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


def test_words_below_a_size_read_the_same_a_byte_at_a_time():
    text = "2 3\nlook here\nSample Output\n3\n"
    assert outcome(text, sizes=[1]) == outcome(text)


@pytest.mark.parametrize("format", ["auto", "movingai"])
@pytest.mark.parametrize(
    ("row", "legend", "drawn"),
    [
        ("..S@", {"reset": "S"}, "..R#"),
        (".E.T", {"road": "E"}, "...#"),
        ("A\u2588Ws", {"start": "A", "exit": "\u2588"}, "SE#."),
    ],
)
def test_a_legend_is_obeyed_on_a_map(row, legend, drawn, format):
    assert outcome(f"type octile\nheight 1\nwidth 4\nmap\n{row}\n", format, legend=legend) == (cells([drawn]), [], None)


@pytest.mark.parametrize("command", ["solve", "show", "bench"])
def test_a_map_needs_an_exit(command):
    text = "type octile\nheight 1\nwidth 3\nmap\n..G\n"
    status, out, err = run(command, "-", "--start", "0,0", stdin=text)
    assert (status, out) == (2, "") and "marks no ends" in err
    if command == "solve":
        for way in ["--start", "0,0", "--legend", "exit=G"], ["--ends", "edges"]:
            assert run(command, *way, stdin=text)[:2] == (0, "2\n")


@pytest.mark.parametrize(
    ("text", "judge"), [("1 2\nA B\n7", "luogu"), ("1\n1 2\nAB\n7", "hdu"), ("2 1\nAB\n0 0\n7", "zoj")]
)
def test_a_named_judge_ignores_data_after_the_last_case_with_a_legend_too(text, judge):
    grids, (note,), error = outcome(text, judge, legend=LETTERS)
    assert (grids, error) == (cells(["SE"]), None) and "ignored the data" in note
