"""Files as people save them, and files that are wrong."""

import gzip
import io
import itertools
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from saved_files import outcome, written
from support import MAPS, needs_maps, random_grids, run

import nightmare
from nightmare import InputError, LimitError

TABS_WITH_HOLES = [
    "2\t1\t1\t\t\n\t\t1\t1\t3",
    "\t2\t1\t1\n1\t1\t3\t",
    "2\t\t1\t3\n1\t1\t1\t",
    "2\t1\t1\t\n1\t1\t\t3",
    "S\t.\t\n\t.\tE",
]
TEXT_FORMATS = ["hdu", "luogu", "zoj", "cases", "matrix", "ascii", "json"]
GRID = [[2, 1, 0], [4, 1, 3]]


def each_line(change):
    return lambda text: "".join((change(line) if line else "") + "\n" for line in text.splitlines())


RESPELLINGS = {
    "trailing spaces": each_line(lambda line: line + "  "),
    "indented": each_line(lambda line: " \t" + line),
    "comments": each_line(lambda line: f"{line} // 2 3\n// a note"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "full-width": lambda text: text.translate({32: 0x3000, **{48 + digit: 0xFF10 + digit for digit in range(10)}}),
    "blank lines around": lambda text: f"\n \n{text}\n\n",
    "title": lambda text: "Sample Input\n" + text,
    "numbered title": lambda text: "test 11\n\n" + text,
    "chinese title": lambda text: "样例输入\n" + text,
    "as it is": lambda text: text,
}
ENDINGS = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace("\n", "\r"),
    lambda text: text.replace("\n", "\r\r\n"),
    lambda text: text.rstrip("\n"),
    lambda text: text + "\x1a",
]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


@st.composite
def grid_lists(draw):
    # Three columns or more: with fewer, a matrix can open like a judge's file.
    shapes = draw(st.lists(st.tuples(st.integers(2, 11), st.integers(3, 19)), min_size=1, max_size=4))
    return [random_grids(draw(st.integers(0, 99)), 1, *shape)[0].tolist() for shape in shapes]


@settings(max_examples=500)
@given(grid_lists(), st.sampled_from(TEXT_FORMATS), st.data())
@pytest.mark.slow
def test_write_vary_read(grids, format, data):
    grids = grids[:1] if format == "luogu" else grids
    text = RESPELLINGS[data.draw(st.sampled_from(list(RESPELLINGS)))](written(grids, format).decode())
    saved = data.draw(st.sampled_from(ENDINGS))(text).encode(data.draw(st.sampled_from(ENCODINGS)))
    saved = gzip.compress(saved) if data.draw(st.booleans()) else saved
    sizes = data.draw(st.none() | st.lists(st.integers(1, 70), min_size=1, max_size=3))
    for asked in ("auto", format):
        found, notes, error = outcome(saved, asked, sizes)
        assert (found, error) == (grids, None)
        assert all("skipped the title" in note for note in notes)


@settings(max_examples=500)
@given(grid_lists(), st.sampled_from([*TEXT_FORMATS, "npy"]), st.data())
@pytest.mark.slow
def test_damaged_files_read_the_same_in_any_chunks(grids, format, data):
    """Single bytes never reach the fast scanner, so this also sets it against the general one."""
    saved = bytearray(written(grids[:1] if format in ("luogu", "npy") else grids, format))
    for _ in range(data.draw(st.integers(0, 2))):
        at = data.draw(st.integers(0, len(saved) - 1))
        saved[at : at + data.draw(st.integers(0, 2))] = data.draw(st.sampled_from(DAMAGE))
    asked = data.draw(st.sampled_from(["auto", format]))
    whole = outcome(bytes(saved), asked)
    assert outcome(bytes(saved), asked, [1]) == whole
    assert outcome(bytes(saved), asked, data.draw(st.lists(st.integers(1, 200), min_size=1, max_size=3))) == whole


DAMAGE = [b"", b" ", b"\n", b"\r", b"5", b"1", b"0 0", b",", b"x", b"//", b"[", b"]", b"\xa0", b'"', b".", b"\t"]


@settings(max_examples=150)
@given(st.sampled_from([(8, 8), (1, 5), (3, 11), (9, 9)]), st.sampled_from([b"\n", b" \r\n"]), st.data())
def test_damage_in_a_run_of_identical_layouts(shape, ending, data):
    saved = bytearray(written(random_grids(0, 12, *shape), "hdu").replace(b"\n", ending))
    at = data.draw(st.integers(len(saved) // 2, len(saved) - 1))
    saved[at : at + data.draw(st.integers(0, 1))] = data.draw(st.sampled_from(DAMAGE))
    assert outcome(bytes(saved)) == outcome(bytes(saved), sizes=[1])


@given(grid_lists(), st.lists(st.sampled_from([" ", " ", " ", "\n", "\r\n", " \n", "\t", "  "]), min_size=1))
def test_a_forced_format_reads_as_split_does(grids, gaps):
    numbers = written(grids, "hdu").decode().split()
    text = "".join(number + gaps[at % len(gaps)] for at, number in enumerate(numbers))
    values = map(int, text.split())
    plain = []
    for _ in range(next(values)):
        rows, cols = next(values), next(values)
        plain.append([[next(values) for _ in range(cols)] for _ in range(rows)])
    assert outcome(text, "hdu") == (plain, [], None)


@pytest.mark.parametrize(
    "text",
    [
        "2,1,0\n4,1,3\n",
        "2; 1; 0;\n4; 1; 3;\n",
        '"2","1","0",,\n"4","1","3",,\n,,,,\n',
        ",,,\n,2,1,0\n,4,1,3\n",
        "210\n413",
        '"210"\n"413"',
        "2.0 1.0 0.0\n4.0 1.0 3.0",
        "2,0;1,0;0,0\n4,0;1,0;3,0",
        "20e-1 +1 -0\n04 1. 0.3E1",
        "2,3,\n2,1,0\n4,1,3",
        ",1,,\n,2,3,\n,2,1,0\n,4,1,3",
        "2 3\n\n2 1 0\n\n4 1 3",
        "2 3\n210\n413",
        "S,.,#\nR,.,E",
        "2 3\nS.#\nR.E",
        "1\n2 3\nS . #\nR . E",
        "3 2\nS.#\nR.E\n0 0",
        "2 3\nS #\nR E",
        "\t2\t1\t0\n\t4\t1\t3",
        "array([[2, 1, 0],\n       [4, 1, 3]], shape=(2, 3),\n      dtype=uint8)\n",
        "np.array([[[2., 1., 0.], [4., 1., 3.]]])",
        "S . #\nR . E",
        "[[2 1 0]\n [4 1 3]]",
        "[[np.int64(2), np.int64(1), np.uint8(0)], [np.float64(4.0), np.int64(1), np.str_('E')]]",
        "[np.int64(2), np.int64(1), np.int64(0)]\n[np.int64(4), np.int64(1), np.int64(3)]",
        "[array([[2, 1, 0],\n       [4, 1, 3]], shape=(2, 3), dtype=uint8)]",
        "[array([2, 1, 0]), array([4, 1, 3], dtype=uint8)]",
        '["S.#","R.E"]',
        '[["S.#", "R.E"]]',
        '[["S",".","#"],["R",".","E"]]',
        "[['S', '.', '#'], ['R', '.', 'E']]",
        '["210", "413"]',
        "grid = [[2,1,0],[4,1,3]]",
        "Input: grid = [[2,1,0],[4,1,3]]",
        'const maze = [\n  "S.#",\n  "R.E",\n];',
        "grid = np.array([[2, 1, 0], [4, 1, 3]], dtype=int)",
        "[2, 1, 0]\n[4, 1, 3]\n",
        "[2 1 0],\n// a note\n [4 1 3],",
        "['S', '.', '#']\n['R', '.', 'E']",
        '[\n [\n  "2", 1.0,\n  0\n ],\n [4, 1, 3],\n]',
        "2 1 0\n4 1 3".encode("utf-16-le"),
        "2 1 0\n4 1 3".encode("utf-16") + b"\x1a",
        gzip.compress(b"2 1 0\n") + gzip.compress(b"4 1 3\n"),
    ],
)
def test_other_spellings(text):
    for sizes in (None, [1]):
        assert outcome(text, sizes=sizes) == ([GRID], [], None)


@pytest.mark.parametrize(
    ("text", "count", "note"),
    [
        ("样例输入\n2 3\n2 1 0\n4 1 3".encode("gbk"), 1, "line 1: skipped the title"),
        *(
            (f"2 3\n2 1 0\n4 1 3\n{heading}\n3\n".encode(encoding), 1, "line 5: skipped the answer '3'")
            for heading in ("样例输出", "输出样例 #1", "【输出】", "输出\uff1a")
            for encoding in ("utf-8", "gbk")
        ),
        *((f"# {words}\n2 1 0\n4 1 3", 1, "skipped the title") for words in ("0=wall 1=road", "2 3", "2 rows 3 cols")),
        ("2 1 0\n4 1 3\n# the end", 1, "line 3: skipped the title"),
        ("[2, 1, 0]\n[4, 1, 3]\n\nCase 2\n[2, 1, 0]\n[4, 1, 3]", 2, "line 4: skipped the title"),
        ("2,3,\n2,1,0\n4,1,3\n\nSample Output\n3", 1, "line 6: skipped the answer"),
        ("[Sample Input]\nS.#\nR.E", 1, "skipped the title"),
        ("### Level 1 ###\nS.#\nR.E", 1, "skipped the title"),
        ("2 1 0\n4 1 3\n\nCase 2:\n2 1 0\n4 1 3", 2, "line 4: skipped the title 'Case 2:'"),
        (",Maze,\n2,1,0\n4,1,3", 1, "skipped the title"),
        ("\tSample Input\n2\t1\t0\n4\t1\t3", 1, "skipped the title"),
        ("2 3\n2 1 0\n4 1 3\nCase 2, output omitted\n2 3\n2 1 0\n4 1 3", 2, "line 4: skipped the title"),
        *((f"{names}\n2 1 0\n4 1 3", 1, "skipped the column labels") for names in ('"V1" "V2" "V3"', "a b c", "0 1 2")),
        ("case 1\n2 3\n2 1 0\n4 1 3", 1, "skipped the title"),
        ("V1,V2,V3\n2,1,0\n4,1,3", 1, "skipped the column labels"),
        ("# a,b,c\n2,1,0\n4,1,3", 1, "skipped the title"),
        ("a,b,c\n0,2,1,0\n1,4,1,3", 1, "skipped the first column"),
        ('"V1" "V2" "V3"\n"1" 2 1 0\n"2" 4 1 3', 1, "skipped the first column"),
        ("first:\nS.#\nR.E\nsecond:\ns.#\nr.e", 2, "line 4: skipped the title 'second:'"),
        ("sep=,\n2,1,0\n4,1,3", 1, "skipped the title"),
        ("# 0=wall,1=road\n2,1,0\n4,1,3", 1, "skipped the title"),
        ("Exercise\nS.#\nR.E", 1, "skipped the title"),
        ("Input 1\n2 3\n2 1 0\n4 1 3\nOutput 1\n3\nInput 2\n2 3\n2 1 0\n4 1 3", 2, "line 6: skipped the answer"),
        ("S.#\nR.E\n\nSample Output\n3", 1, "skipped the answer"),
        ("A,B,C\n2,1,0\n4,1,3", 1, "skipped the column labels"),
        ("2 3\n2 1 0\n4 1 3\nSample Output\n3\n", 1, "line 5: skipped the answer"),
        ("3 2\n2 1 0\n4 1 3\n", 1, "no `0 0` ends the file"),
    ],
)
def test_warnings(text, count, note):
    grids, notes, error = outcome(text)
    assert (grids, error) == ([GRID] * count, None)
    assert note in notes[-1]


@pytest.mark.parametrize("shape", [(2, 3), (3, 3), (4, 5), (9, 7), (3, 40)], ids=str)
def test_numpy_and_pandas(shape):
    (grid,) = random_grids(1, 1, *shape)
    saved = io.BytesIO()
    np.savetxt(saved, grid, header="my grid")
    frame = pd.DataFrame(grid)
    texts = [saved.getvalue(), str(grid), frame.to_json(orient="values"), frame.astype(float).to_csv()]
    for table in (frame, frame.add_prefix("col")):
        texts += [table.to_csv(), table.to_csv(sep="\t"), table.to_csv(index=False), table.to_csv(sep=";")]
        texts += [table.to_csv(quoting=1), table.astype(float).to_csv(sep=";", decimal=",")]
    texts += [frame.to_csv(header=False), frame.to_string(), frame.to_csv(index_label="row")] * (shape[0] > 2)
    for table, label in itertools.product((frame, frame.add_prefix("col")), ("Unnamed: 0", "row_id", "index")):
        texts += [table.to_csv(index_label=label), table.to_csv(index_label=label, sep="\t")]
    for text in texts:
        assert outcome(text)[::2] == ([grid.tolist()], None), text


@pytest.mark.parametrize("index", [True, False])
def test_labels_too_long_to_look_at_whole(index):
    (grid,) = random_grids(0, 1, 2, 20_000)
    assert outcome(pd.DataFrame(grid).to_csv(index=index))[::2] == ([grid.tolist()], None)


@pytest.mark.parametrize(
    ("text", "grid", "note"),
    [
        ("1,2,3,4,5,6\n2,1,1,1,1,3", [[2, 1, 1, 1, 1, 3]], "skipped the column labels"),
        ("1,2,1\n2,1,1\n3,1,1\n4,1,1\n5,1,3", [[2, 1], [1, 1], [1, 1], [1, 1], [1, 3]], "skipped the first column"),
        ("1,2,3\n0,2,3", [[0, 2, 3]], "skipped the column labels"),
        *(
            (f"type octile-corner\nheight 3\nwidth 4\nmap\n2222\n2222\n2222\n{rows}", [[1, 0, 1], [1, 1, 1]], "heights")
            for rows in ("GTGO\nGGGO\nOOOO", "\ngtgo\ngggo\noooo\n")
        ),
    ],
)
def test_one_grid_and_one_note(text, grid, note):
    grids, (message,), error = outcome(text)
    assert (grids, error) == ([grid], None) and note in message


@pytest.mark.parametrize("gap", ",;\t ")
@pytest.mark.parametrize("side", [3, 4, 5, 6])
@pytest.mark.parametrize("part", ["row", "column"])
def test_default_labels_on_a_map_with_no_start_are_never_taken_for_cells(part, side, gap):
    grid = np.ones((side, side), int)
    text = pd.DataFrame(grid).to_csv(sep=gap, header=part == "row", index=part == "column")
    grids, _, error = outcome(text)
    if side == 6:
        assert (grids, error) == ([grid.tolist()], None)
    else:
        assert not grids and f"the first {part} may be labels or cells" in error
        assert np.size(outcome(text, "matrix")[0]) == side * (side + 1)


def test_a_first_column_with_a_name_of_its_own_is_cells():
    assert outcome("a,b\n0,1\n1,1\n2,3")[0] == [[[0, 1], [1, 1], [2, 3]]]


def test_naming_matrix_settles_doubtful_labels_as_cells():
    assert outcome("0,1,2\n2,1,3", "matrix") == ([[[0, 1, 2], [2, 1, 3]]], [], None)


@pytest.mark.parametrize(
    ("text", "before", "message"),
    [
        ("1 3 2 1 3", 0, "reads as luogu and as a matrix; name --format"),
        ("1 1 3 2 1 3", 0, "reads as hdu and as a matrix"),
        ("2 3\n2 0 1 3 1 1", 0, "line 2, column 12, case 1: this row has 6 cells.*--format"),
        ("23", 0, "a count with no cases, or a packed row; name --format"),
        ("2 3", 0, "name --format"),
        ("1 2\n1 3", 0, "'1 2' may be a size or a row; name --format"),
        ("a,b,c\n2,1\n1,3", 0, "line 1, .* 3 labels, but the row below has 2 cells"),
        ("name,size,age\n2,1\n1,3", 0, "line 1, .* 3 labels, but the row below has 2 cells"),
        ("   0\n0  2\n1  1\n2  3", 0, "line 2, .*if 0 labels a column, remove the labels"),
        ("Title\u20282 1 3\n1 1 1", 0, "line 1, column 6, .*Unicode line separator"),
        ("[[2, 3]][[3, 2]]", 1, "line 1, column 9, .*expected the end of the line"),
        ("array([[2, 3]]).T", 1, "expected the end of the line but found '.T'"),
        *((text, 0, "a cell is empty") for text in ["[[2,,3]]", "[[,2,3]]"]),
        ("1\n1 2\n2 3\n1\n1 3\n2 1 3", 1, "line 4, .*data after the last case.*--judge"),
        ("3 1\n2 1 3\n0 0\n1 2", 1, "line 4, .*data after the last case"),
        ("1 3\n2 0 3\n1 1 1", 1, "line 3, .*a case must begin with two numbers"),
        (",a,b\n0,2,3\n\u2588", 0, "line 3, "),
        ("2 1 3\nnan nan nan", 0, "line 2, .*'nan' is not a cell"),
        ("S.......\n#abcd..E", 0, "line 2, .*'a' is not a cell"),
        ("#abcd..S\n.......E", 0, "line 1, .* is not a cell"),
        ('[[2, "10"], [1, 1, 3]]', 0, "'10' is not a cell"),
        ("3 1 l\n2 1 1\n1 1 3", 0, "line 1, column 5, case 1: 'l' is not a cell"),
        ("3 1 ll\n2 1 1\n1 1 3", 0, "line 1, column 5, case 1: 'll' is not a cell"),
        ("S.xx.E\n......", 0, "line 1, column 3, case 1: 'x' is not a cell; cells are # wall"),
        ("21ll3\n11111", 0, "line 1, column 3"),
        ("S  .E\n.....", 0, "line 1"),
        ("2\n1 2\n2 3\n2 3\n2 1 1\n1 3\n", 1, "line 6, column 4, case 2: this row has 2 cells, but 3"),
        ("2\n1 2\n2 3\n2 3\n2 1 1\n1 3 1 1\n", 1, "line 6, column 8, case 2: this row has 4 cells, but 3"),
        ("3 3\n2 1\n1 1 0\n1 1 3\n", 0, "line 2, column 4, case 1: this row has 2 cells, but 3"),
        ("1 3\n2 1 3\n3 1\n2 1 3\n", 1, "line 4, column 6, case 2: this row has 3 cells, but 1 was"),
        ("5\n1 2\n2 3\n", 1, "case 2: the count promises 5 cases, but the file ends after 1"),
        ("2\n1 2\n2 3\n2 3\n2 1 1\n1", 1, "line 6, column 2, case 2: this row has 1 cell"),
        ("1\n0 3\n", 0, "line 2, column 1, case 1: the header says 0 by 3"),
        *(
            (f"2 1 3\n1 {bad} 1", 0, f"line 2, column 3, case 1: '{re.escape(bad)}' is not")
            for bad in ["5", "257", "-1"]
        ),
        *((f"2 1 {bad}", 0, "is not a cell") for bad in ["1.5", "nan", "1e400", "1e", ".", "1.0000000000000000001"]),
        ("2,,3\n1,,1", 0, "line 1, column 3, case 1: a cell is empty"),
        *(
            (text.replace(",", gap), before, "a cell is empty")
            for text, before in [(",1,3\n4,2,0", 0), (",,0,\n2,,0,3", 0)]
            for gap in ",;\t"
        ),
        ("2 1\n1 3\n\n1 2\n3 1\n", 0, "'2 1' may be a size or a row; name --format"),
        ("1,3,\n4,2,1\n1,1,1", 1, "line 3, column 1, case 2: a case must begin with two numbers"),
        ("1;2;3\n2;4;0\n3;4;1", 0, "the first row or the first column may be labels"),
        (",2,1,3\n1,1,1,\n", 0, "line 2, column 1, case 1: a cell is empty"),
        ("2\t\t1\t3\n1\t\t1\t1", 0, "line 1, column 3, case 1: a cell is empty"),
        ("1 3\n2 1 3\n1 l\n", 1, "line 3, column 3, case 2: expected the size"),
        ("1 3\n2 1 3\n3\n2 1 3\n", 1, "line 3, column 1, case 2: a case must begin with two numbers"),
        (",a,b\n0,2,1\n\n1,0,1\n2,1,3", 1, "line 4, column 1, case 2: the grid above has row labels"),
        ("0,2,1\n1,1,1\n2,1,3\n\n0,2,1\n1,1,3", 1, "line 5, column 1, case 2: the grid above has row labels"),
        ("#..\nS..\nxE..", 0, "line 3, column 1, case 1: 'x' is not a cell"),
        ("xE..\n#..\nS..", 0, "line 1, column 1, case 1: 'xE..' is not a cell"),
        ("2 1 1; 1 1 3", 0, "'2 1 1' is not a cell; part all the cells of a row in one way"),
        ("2,0;1,5;3,0", 0, "line 1, column 5, case 1: '1,5' is not a cell"),
        ("2114\n1153", 0, "line 2, column 3, case 1: '5' is not a cell"),
        ("[[[2, 3]], [[2, 3], [1]]]", 1, "line 1, column 23, case 2: this row has 1 cell, but 2"),
        ("[[[2, 3]], [[2", 1, "cut short"),
        ("[2, 3]", 0, "a flat list is ambiguous"),
        ('["S.", "#"]', 0, "line 1, column 11, case 1: this row has 1 cell, but 2"),
        ('["S.", ""]', 0, "a cell is empty"),
        ("[2, 1]\n[3]\n", 0, "line 2, column 3, case 1: this row has 1 cell, but 2"),
        ("type octile-corner\nheight 2\nwidth 2\nmap\n22\n", 0, "cut short"),
        *(
            (text, 0, "looks like a JSON object; save a list of rows")
            for text in ['{"0": {"0": 2}, "1": {"0": 3}}', '{\n "grid": [[2, 3]]\n}', '[{"0":2}]', '[\n {"0": 2}\n]']
        ),
        *((f"{head}\n|:--|--:|\n| 2 | 3 |", 0, "Markdown table; save it as CSV") for head in ("| a | b |", "|id|col|")),
        ("     [,1] [,2]\n[1,]    2    3", 0, "R has printed; save it with write.csv"),
        *(
            (text, 0, "line 1, .* is not a cell")
            for text in [
                *("XOOX\nS##E", "XOOX\nOXXO\nS##E", "abcd\n2103\n1111", "XO  S#\n#  E##"),
                *("None,None,1\n2,0,3", "null null null\n2 0 3", "wall;road;wall\n2;0;3", "wall 1 road\n2 0 3"),
            ]
        ),
        ("S.E\n\nXOX\nS.E", 1, "line 3, .* is not a cell"),
        *(
            (f"{title}\n{grid}", 0, "line 1, .*--timer")
            for title in ("timer: 10", "Timer=10", "# timer 10", "Level 1 (fuel: 12)", "max_battery = 9")
            for grid in ("S......E", "1 3\n2 1 3", "grid = [[2, 3]]")
        ),
        ("[[np.ones(2), np.ones(3)]]", 0, "is not a cell"),
        ("[[2, true]]", 0, "'true' is not a cell"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n", 0, "cut short"),
        ("type octile\nheight 1\nwidth 2\nmap\n.x\n", 0, "line 5, column 2, case 1: 'x' is not a cell"),
        ("2\xa01\xa00\n4\xa01\xa03".encode("latin-1"), 0, "line 1, column 2.*save the file as UTF-8"),
        ("", 0, "empty"),
        ("\x01", 0, "binary"),
        (" \n// nothing\n", 0, "empty"),
        (b"\x7fELF\x02\x01\x01\x00\x00", 0, "binary"),
        (b"PK\x03\x04\x14\x00", 0, "not a whole .npz file"),
        (b"\x89PNG\r\n", 0, "a PNG picture; .*Pillow"),
        (b"P2\n3 1\n255\n2 1 3\n", 0, "a PGM picture"),
        (b"P5 3 1 255\n\x02\x01\x03", 0, "a PGM picture"),
        *((text, 0, "a cell is empty") for text in TABS_WITH_HOLES),
        (",Unnamed: 0,0,1,2\n0,0,2,1,3\n1,1,1,1,1", 0, "two columns of row labels"),
        *((repr(np.ones(shape, int)), 0, "NumPy left cells out") for shape in [(40, 40), (400, 3)]),
        ("array([[2, 3]], dtype=uint8", 1, "cut short"),
        (gzip.compress(b"2\n1 2\n2 3\n1 2\n2 3\n")[:-4], 2, "the gzip data is cut short"),
        (b"\x1f\x8b" + b"x" * 30, 0, "the gzip data is damaged"),
        ("31000 31000\n2 1 3\n", 0, "line 2, column 6, case 1: this row has 3 cells"),
        pytest.param("[" * 10**6, 0, "line 1, column 4, case 1: expected a cell", id="deep"),
        pytest.param("1\n1 " + "1" * 10**6, 0, "line 2, column 3, case 1: expected the size", id="long size"),
        pytest.param("9" * 10**6, 0, "line 1, column 1", id="long count"),
    ],
)
def test_faults(text, before, message):
    grids, _, error = outcome(text)
    assert len(grids) == before
    assert re.search(message, error or "no error"), error


@pytest.mark.parametrize("header", ["40000 40000", "99999999999999999999999 99999999999999999999999"])
def test_a_size_past_the_limit(header):
    with pytest.raises(LimitError, match=r"line 2, column 1, case 1: .*2\^30"):
        next(nightmare.read(io.StringIO(f"1\n{header}\n2 3")))


@pytest.mark.parametrize(
    ("text", "grids"),
    [
        ("1 1\n2 3\n", [[[1, 1], [2, 3]]]),
        ("2 0\n1 3\n", [[[2, 0], [1, 3]]]),
        ("2\n1\n3\n", [[[2], [1], [3]]]),
        ("2 1 1 3", [[[2, 1, 1, 3]]]),
        ("1 2 3\n1 1 0", [[[1, 2, 3], [1, 1, 0]]]),
        ("1,2,3\n1,1,1", [[[1, 2, 3], [1, 1, 1]]]),
        ("1,4,1\n1,2,3", [[[1, 4, 1], [1, 2, 3]]]),
        ("2 1\n1 3\n1 1", [[[2, 1], [1, 3], [1, 1]]]),
        ("1 2\n2 3", [[[2, 3]]]),
        ('"2,0","1,0","3,0"', [[[2, 1, 3]]]),
        ("2,0 1,0 3,0", [[[2, 1, 3]]]),
        ("s.#\n#.e", [[[2, 1, 0], [0, 1, 3]]]),
        ("2\t\t1\t\t3", [[[2, 1, 3]]]),
        ("1 1\n2\n2 1\n2 3\n1 2\n2\n3\n0 0\n", [[[2]], [[2, 3]], [[2], [3]]]),
        ("0 0", []),
        ("[]", []),
        ("array([[2, 3]])\narray([[3, 2]], dtype=int8)", [[[2, 3]], [[3, 2]]]),
        ("type octile-corner\nheight 1\nwidth 2\nmap\n.@", [[[1, 0]]]),
        ("a = [ [2, 3] ]\nthe other maze = [ [3, 2] ];", [[[2, 3]], [[3, 2]]]),
        ("[[2, 3]]\n[[3, 2]]\n", [[[2, 3]], [[3, 2]]]),
    ],
)
def test_near_misses_are_told_apart(text, grids):
    assert outcome(text) == (grids, [], None)


@pytest.mark.parametrize("format", ["hdu", "matrix", "ascii", "json"])
@pytest.mark.parametrize("shape", [(700, 500), (2, 300_000), (150_000, 3)], ids=str)
def test_grids_larger_than_a_chunk(shape, format):
    stack = random_grids(0, 2, *shape)
    assert np.array_equal(list(nightmare.read(io.BytesIO(written(stack, format)))), stack)


def saved_array(array):
    file = io.BytesIO()
    np.save(file, array, allow_pickle=True)
    return file.getvalue()


@pytest.mark.parametrize("dtype", ["u1", "i8", ">u2", "f4"])
@pytest.mark.parametrize("order", "CF")
def test_npy(tmp_path, dtype, order):
    stack = random_grids(0, 5, 3, 4).astype(dtype, order=order)
    for array, expected in [(stack, stack.tolist()), (stack[0].copy(order), stack[:1].tolist())]:
        (tmp_path / "grids").write_bytes(saved_array(array))
        grids = list(nightmare.read(tmp_path / "grids"))
        assert [grid.tolist() for grid in grids] == expected
        assert all(grid.dtype == np.uint8 and grid.flags.writeable for grid in grids)
        assert outcome(gzip.compress(saved_array(array))) == (expected, [], None)


@pytest.mark.parametrize(
    ("data", "before", "message"),
    [
        (saved_array(np.array([[None]])), 0, "holds object"),
        (saved_array(np.ones(3)), 0, r"not shape \(3,\)"),
        (saved_array(np.array([[[2, 3]], [[2, 257]]])), 1, r"case 2: cell \(0, 1\) is 257"),
        (saved_array(np.ones((3, 2, 2), np.uint8))[:-1], 2, "case 3: the file is cut short"),
        (saved_array(np.ones((1, 1), np.uint8)).replace(b"(1, 1), }        ", b"(30000, 30000), }"), 0, "cut short"),
        (saved_array(np.ones((1, 1)))[:20], 0, "header is damaged"),
        (saved_array(np.ones((1, 1))).replace(b"NUMPY\x01", b"NUMPY\x09"), 0, r"version 9\.0"),
    ],
    ids=range(7),
)
def test_npy_faults(tmp_path, data, before, message):
    grids, _, error = outcome(data)
    assert len(grids) == before
    assert re.search(message, error)
    (tmp_path / "bad.npy").write_bytes(data)
    with pytest.raises(InputError, match=rf"bad\.npy: .*{message}"):
        list(nightmare.read(tmp_path / "bad.npy"))


def test_a_file_that_shrinks_while_it_is_read(tmp_path):
    np.save(tmp_path / "a.npy", np.ones((200_000, 8, 8), np.uint8))
    reader = nightmare.read(tmp_path / "a.npy")
    next(reader)
    np.save(tmp_path / "a.npy", np.ones((2, 8, 8), np.uint8))
    with pytest.raises(InputError, match="cut short"):
        list(reader)


def test_a_file_that_something_else_unzips(tmp_path):
    nightmare.write([GRID], tmp_path / "a.npy.gz")
    with io.BufferedReader(gzip.open(tmp_path / "a.npy.gz")) as file:
        assert [grid.tolist() for grid in nightmare.read(file)] == [GRID]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(save):
    save(file := io.BytesIO(), z=np.array([GRID, GRID], np.float32), a=np.array([[2, 3]]))
    for format, sizes in [("auto", None), ("npz", [7])]:
        assert outcome(file.getvalue(), format, sizes) == ([GRID, GRID, [[2, 3]]], [], None)
    assert "damaged" in outcome(file.getvalue().replace(b"a.npy", b"b.npy", 1))[2]
    save(file := io.BytesIO(), good=GRID, bad=[[2, 7]])
    assert outcome(file.getvalue())[0] == [GRID]
    assert "array 'bad': case 1: cell (0, 1) is 7" in outcome(file.getvalue())[2]


@pytest.mark.parametrize("rows", [["S.#", "R.E"], [b"S.#", b"R.E"], "S.#\nR.E", ["210", "413"]])
def test_rows_of_symbols_in_an_archive_are_never_skipped(rows):
    np.savez(file := io.BytesIO(), a=rows, b=[[2, 3]])
    assert "array 'a': the array holds rows of symbols" in outcome(file.getvalue())[2]


def test_a_list_of_printed_arrays():
    grids = [np.array([[2, 3]], np.uint8), np.array([[3], [2]], np.uint8)]
    assert outcome(str(grids)) == ([grid.tolist() for grid in grids], [], None)


def test_arrays_that_are_no_grids_are_skipped():
    np.savez(file := io.BytesIO(), steps=[3, 3], grids=[GRID, GRID], name="mazes")
    grids, notes, error = outcome(file.getvalue())
    assert (grids, error) == ([GRID, GRID], None)
    assert "skipped array 'steps'" in notes[0] and "skipped array 'name'" in notes[1]
    np.savez(file := io.BytesIO(), steps=[3, 3])
    assert "array 'steps': the array must have 2 dimensions" in outcome(file.getvalue())[2]


@pytest.mark.parametrize(("array", "cause"), [(np.ones((2,) * 4), "not shape"), (np.array([None]), "holds object")])
def test_an_array_that_may_hold_grids_is_never_skipped(array, cause):
    np.savez(file := io.BytesIO(), grids=[GRID], more=array)
    grids, _, error = outcome(file.getvalue())
    assert grids == [GRID] and "array 'more'" in error and cause in error


def test_every_array_of_an_npy_file_is_read():
    data = saved_array(np.array(GRID)) + saved_array(np.array([[[2, 3]]] * 2))
    assert outcome(data) == ([GRID, [[2, 3]], [[2, 3]]], [], None)
    assert "after case 3 there is data that is no array" in outcome(data + b"\n")[2]


@pytest.mark.parametrize("dtype", ["u1", "?", "f4"])
def test_a_legend_renames_the_values_of_an_array(dtype):
    legend, walls = {"wall": "1", "road": "0"}, np.array([[0, 1], [0, 0]], dtype)
    np.savez(archive := io.BytesIO(), walls)
    for data, format in [(saved_array(walls), "auto"), (saved_array(walls), "npy"), (archive.getvalue(), "auto")]:
        assert outcome(data, format, legend=legend) == ([[[1, 0], [1, 1]]], [], None)
    grids, _, error = outcome(saved_array(np.array([[[0, 1]], [[0, 2]]])), legend=legend)
    assert grids == [[[1, 0]]] and "case 2: cell (0, 1) is 2, but the legend names only 0, 1" in error


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.npz", "a.csv.gz"])
def test_what_is_written_by_name_reads_back(tmp_path, name):
    grids = [
        grid.tolist() for shape in [(3, 3), (2, 7), (4, 1), (1, 2), (9, 20)] for grid in random_grids(0, 9, *shape)
    ]
    nightmare.write(grids, tmp_path / name)
    assert outcome((tmp_path / name).read_bytes()) == (grids, [], None)


def test_a_table_of_one_column():
    assert outcome(",a\n0,2\n1,1\n2,3")[::2] == ([[[2], [1], [3]]], None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2 3 top line\n2 1 0\n4 1 3", "line 1, column 5, case 1: 'top' is not a cell"),
        ("1 3 2\n1 5", "line 2, column 3, case 1: '5' is not a cell"),
        ("1 3 2\n1", "cut short"),
    ],
)
def test_faults_under_a_named_judge(text, message):
    assert message in outcome(text, "luogu")[2]


def test_a_number_below_a_title_may_begin_a_size_for_a_named_judge():
    assert outcome("1 2 2 3\nCase 2:\n1\n2\n3\n2\n", "cases")[::2] == ([[[2, 3]], [[3, 2]]], None)


def test_a_named_judge_ignores_what_follows_its_cases():
    grids, (note,), error = outcome("1\n1 2\n2 3\n1\n1 3\n2 1 3", "hdu")
    assert (grids, error) == ([[[2, 3]]], None) and "line 4: ignored the data after the last case" in note


@pytest.mark.parametrize(
    ("text", "as_rows", "as_json"),
    [
        ('["S",".","E"]', [[[2, 1, 3]]], [[[2], [1], [3]]]),
        ('["S","."]\n["#","E"]', [[[2, 1], [0, 3]]], [[[2], [1]], [[0], [3]]]),
    ],
)
def test_a_flat_list_is_refused_until_its_reading_is_chosen(text, as_rows, as_json):
    assert re.search("--format rows.*--format json", outcome(text)[2])
    assert (outcome(text, "rows"), outcome(text, "json")) == ((as_rows, [], None), (as_json, [], None))


def test_a_workbook_is_named():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("xl/workbook.xml", "")
    assert "this is an Excel workbook" in outcome(file.getvalue())[2]


@pytest.mark.parametrize("fence", ["```", "~~~", "  ```"])
@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_markdown_fences(format, fence):
    text = f"{fence}text\n{written([GRID], format).decode()}{fence}\n"
    assert outcome(text)[::2] == ([GRID], None)
    if format in ("matrix", "ascii"):
        assert outcome(text * 2)[::2] == ([GRID] * 2, None)


def test_many_titles_get_a_few_warnings():
    grids, notes, _ = outcome("".join(f"Case {number}:\n1 2\n2 3\n" for number in range(500)))
    assert (len(grids), len(notes)) == (500, 3) and notes[2].endswith("skipped with no note")


@needs_maps
@pytest.mark.parametrize("name", ["Berlin_0_1024", "maze512-1-0", "warehouse-10-20-10-2-1"])
def test_moving_ai_maps(name):
    path = MAPS / f"{name}.map"
    (grid,) = nightmare.read(path)
    assert grid.tolist() == [[int(char in ".GS") for char in line] for line in path.read_text().splitlines()[4:]]


def test_what_write_writes():
    assert {format: written(iter([GRID]), format).decode() for format in TEXT_FORMATS} == {
        "hdu": "1\n2 3\n2 1 0\n4 1 3\n",
        "luogu": "2 3\n2 1 0\n4 1 3\n",
        "zoj": "3 2\n2 1 0\n4 1 3\n0 0\n",
        "cases": "2 3\n2 1 0\n4 1 3\n",
        "matrix": "2 1 0\n4 1 3\n",
        "ascii": "S.#\nR.E\n",
        "json": "[[[2,1,0],[4,1,3]]]\n",
    }
    assert np.load(io.BytesIO(written([GRID, GRID], "npy"))).tolist() == [GRID, GRID]


@pytest.mark.parametrize(
    ("grids", "format", "message"),
    [
        ([GRID, [[9]]], "hdu", r"grid 1: cell \(0, 0\) is 9"),
        (np.full((2, 2, 2), 258), "json", r"grid 0: cell \(0, 0\) is 258"),
        ([GRID, GRID], "luogu", "exactly one grid"),
        ([GRID, [[2]]], "npy", "grid 1: npy needs one shape"),
        ([GRID], "movingai", "format must be one of"),
    ],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, grids, format, message):
    path = tmp_path / "grids.txt"
    path.write_text("old")
    with pytest.raises(InputError, match=message):
        nightmare.write(grids, path, format=format)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("style", [{}, {"separators": (",", ":")}, {"indent": 2}], ids=str)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_list_reads_the_same_however_it_arrives_and_wherever_it_is_damaged(style, ending):
    grids = [grid.tolist() for shape in [(3, 20), (1, 2), (4, 1)] for grid in random_grids(1, 2, *shape)]
    saved = json.dumps(grids, **style).replace("\n", ending).encode()
    assert outcome(saved) == outcome(saved, sizes=[1]) == (grids, [], None)
    for at in range(0, len(saved), 7):
        damaged = saved[:at] + DAMAGE[at % len(DAMAGE)] + saved[at + 1 :]
        assert outcome(damaged) == outcome(damaged, sizes=[1])


def test_one_array_of_an_archive(tmp_path):
    np.savez(path := tmp_path / "set.npz", grids=[GRID, GRID], routes=np.full((5, 2), 9), steps=[3, 3])
    assert [grid.tolist() for grid in nightmare.read(path, array="grids")] == [GRID, GRID]
    assert run(path, "--array", "grids") == (0, "3\n3\n", "")
    assert run("show", path, "--array", "grids", "--case", 2)[1].startswith("case 2: 3 steps")
    for array, cause in [
        (None, "array 'routes': .* is 9.*--array"),
        ("grid", "no array 'grid'; it has 'grids', 'routes', 'steps'"),
        ("steps", "array 'steps': the array must have 2 dimensions"),
        (0, "array must be the name"),
    ]:
        with pytest.raises(InputError, match=cause):
            list(nightmare.read(path, array=array))
    with pytest.raises(InputError, match=r"--array .* \.npz file"):
        list(nightmare.read(io.StringIO("S.E"), array="grids"))
