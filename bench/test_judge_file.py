"""A judge's file from text to answers. nightmare and C run as whole processes, start-up included."""

import subprocess
import sys

import families
import numpy as np
import pytest
from contest import Workload, require
from peers import C, c_search

from nightmare import reference

TABLE = "Judge file, per case"
PYTHON_CASES = 30_000
LINE_ENDS = {"8x8": b"\n", "8x8, CRLF and trailing spaces": b" \r\n"}


@pytest.fixture(scope="module")
def cases(small):
    return Workload("8x8", families.scattered(2_000 if small else 1_000_000, 8, 8))


@pytest.fixture(scope="module", params=LINE_ENDS)
def layout(request):
    return request.param


@pytest.fixture(scope="module")
def path(cases, layout, tmp_path_factory):
    saved = tmp_path_factory.mktemp("judge") / "input.txt"
    saved.write_bytes(families.judge_text(cases.grids).replace(b"\n", LINE_ENDS[layout]))
    yield saved
    saved.unlink()


@pytest.mark.parametrize("name", ["nightmare", "C"])
def test_process(cases, layout, path, name, measure):
    command = [sys.executable, "-m", "nightmare", "solve", "--threads", "1"]
    if name == "C":
        require(C)
        command = [c_search.program()]

    def run():
        with path.open("rb") as file:
            return subprocess.run(command, stdin=file, stdout=subprocess.PIPE, check=True).stdout

    output = measure(run, table=TABLE, row=layout, column=name, rounds=3, grids=len(cases.grids))
    cases.check(list(map(int, output.split())))


def test_python(cases, layout, measure):
    """The first cases only, from memory and with no start-up to pay."""
    grids = cases.grids[:PYTHON_CASES]
    text = families.judge_text(grids).replace(b"\n", LINE_ENDS[layout])
    digits_to_cells = bytes.maketrans(b"01234", bytes(range(5)))

    def run():
        lines, answers = iter(text.splitlines()), []
        for _ in range(int(next(lines))):
            rows, cols = map(int, next(lines).split())
            cells = b"".join([next(lines) for _ in range(rows)]).translate(digits_to_cells, b" ")
            answers.append(reference.solve(np.frombuffer(cells, np.uint8).reshape(rows, cols)))
        return answers

    cases.check(measure(run, table=TABLE, row=layout, column="Python", rounds=1, grids=len(grids)), len(grids))


def test_reading_the_file_once(cases, layout, path, measure):
    """The floor under any solver that reads: copying the file from the page cache, a block at a time."""
    block = bytearray(2**18)

    def run():
        with path.open("rb", buffering=0) as file:
            return sum(iter(lambda: file.readinto(block), 0))

    size = measure(run, table=TABLE, row=layout, column="read once", rounds=3, grids=len(cases.grids))
    assert size == path.stat().st_size
