import ast
import subprocess
import sys

import oracle
import pytest
from contestants import JUDGE_NAMES, compiled, judge_text, output_of
from support import random_grids, run

from nightmare._cli import main
from nightmare._contest.aimed_grids import long_routes
from nightmare._contest.exporting import solution_source
from nightmare._contest.judges import JUDGES
from nightmare._contest.mistakes import WITNESSES

STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
SHAPES = [(8, 8), (1, 2), (9, 9), (1, 9), (3, 7), (9, 1), (12, 10), (2, 2), (7, 4)]
HARD = [*WITNESSES, *long_routes(JUDGES["luogu"])[-3:], *random_grids(1, 2, 64, 64, resets=0.4).tolist(), [[2]]]
MIXED = [
    grid
    for seed in range(100)
    for shape in SHAPES
    for grid in random_grids(seed, 1, *shape, exits=(1, 1, 1, 2, 0)[seed % 5]).tolist()
]


def answers(grids):
    return [str(oracle.solve(grid)) for grid in grids]


def exported(judge, language, folder, *flags, **options):
    source = folder / ("solution.c" if language == "c" else "solution.py")
    assert main(["export", "--judge", judge, "--language", language, "-o", str(source)]) == 0
    if language == "python":
        return [sys.executable, "-I", "-S", source]  # with no site-packages
    return [compiled(source, folder / "solution", *flags, **options)]


@pytest.fixture(scope="module")
def hdu_program(tmp_path_factory):
    return exported("hdu", "c", tmp_path_factory.mktemp("hdu"), "-O2")


@pytest.mark.parametrize("judge", JUDGE_NAMES)
@pytest.mark.parametrize(
    ("language", "compiler", "flags"),
    [("c", "cc", ["-std=c89", "-O2"]), ("c", "c++", ["-x", "c++", "-std=c++98"]), ("python", None, [])],
    ids=["c89", "c++98", "python"],
)
def test_every_combination_agrees_with_the_oracle(judge, language, compiler, flags, tmp_path):
    command = exported(judge, language, tmp_path, *flags, *STRICT, compiler=compiler)
    for grids in [[grid] for grid in HARD] if judge == "luogu" else [HARD + MIXED]:
        assert output_of(command, judge_text(judge, grids)).splitlines() == answers(grids)


@pytest.mark.parametrize(("compiler", "standard"), [("c++", "c++20"), ("clang", "c89"), ("clang", "c++17")])
def test_other_standards_and_compilers_give_no_warning(compiler, standard, tmp_path):
    flags = ["-x", "c++" if "+" in standard else "c", f"-std={standard}", *STRICT]
    assert output_of(exported("luogu", "c", tmp_path, *flags, compiler=compiler), "1 2\n2 3\n") == "1\n"


@pytest.mark.parametrize("judge", JUDGE_NAMES)
def test_sources_are_small_plain_and_standard(judge):
    c, python = (solution_source(JUDGES[judge], language) for language in ("c", "python"))
    assert all(source.isascii() and len(source) < 8000 for source in (c, python))
    assert "#pragma" not in c and "__" not in c
    assert [line for line in c.splitlines() if "#include" in line] == ["#include <stdio.h>", "#include <stdlib.h>"]
    ast.parse(python, feature_version=(3, 5))


@pytest.mark.parametrize("line_end", ["\r\n", " \n", "\t", "\n\n"])
def test_c_takes_any_spacing_and_no_final_newline(hdu_program, line_end):
    text = judge_text("hdu", MIXED[:50]).replace("\n", line_end).rstrip()
    assert output_of(hdu_program, text).splitlines() == answers(MIXED[:50])


def test_c_reads_across_the_end_of_a_block(hdu_program):
    grids = [[[2, 1, 1, 4, 1, 1, 1, 1, 4, 1, 1, 3]], [[3], [2]]]
    text = judge_text("hdu", grids)
    for split in range(len(text) + 1):
        assert output_of(hdu_program, " " * (65536 - split) + text) == "11\n1\n"


@pytest.mark.parametrize(
    "text", ["1 65 1", "1 0 3", "1 1 2 2 5", "1 1 2 2 33", "1 1 2 2", "1 1 2 1 3", "1 1 2 2 2", "1 1 2 2 -3", "9" * 30]
)
def test_c_refuses_bad_input(hdu_program, text):
    done = subprocess.run(hdu_program, input=text, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("bad input: ")


def test_python_for_hdu_comes_with_a_warning():
    status, source, message = run("export", "--judge", "hdu", "--language", "python")
    assert (status, source) == (0, solution_source(JUDGES["hdu"], "python"))
    assert "HDU will not take Python" in message
    assert run("export", "--judge", "luogu", "--language", "python")[2] == ""
