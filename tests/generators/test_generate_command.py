import io
import os
import subprocess

import numpy as np
import pytest
from support import COMMAND, run

from nightmare import generate, read, write
from nightmare._cli import main
from nightmare._formats import WRITE_FORMATS


def command(*words):
    return main(["generate", *map(str, words)])


@pytest.mark.parametrize("format", WRITE_FORMATS)
def test_every_format_matches_write(format, capfdbinary):
    count = 1 if format == "luogu" else 1500  # more than one stack
    expected = io.BytesIO()
    write(generate(count, (25, 30), seed=5), expected, format=format)
    assert command("--size", "25x30", "--count", count, "--seed", 5, "--format", format) == 0
    assert capfdbinary.readouterr() == (expected.getvalue(), b"")


@pytest.mark.parametrize("name", ["grids.txt", "grids.txt.gz", "grids.json", "grids.npy"])
def test_every_option_reaches_the_file(name, tmp_path):
    flags = "--size 7X9 --count 6 --first 4 --seed 2 --walls 0.3 --resets 0.1 --ends corners --solvable --timer 8"
    assert command(*flags.split(), "-o", tmp_path / name) == 0
    expected = generate(6, (7, 9), first=4, seed=2, walls=0.3, resets=0.1, ends="corners", solvable=True, timer=8)
    format = {"grids.json": "json", "grids.npy": "npy"}.get(name, "hdu")
    assert np.array_equal(list(read(tmp_path / name, format=format)), expected)


def test_output_can_be_piped_into_solve():
    _, grids, _ = run("generate", "--size", "9x9", "--count", 3, "--family", "serpentine", "--ends", "corners")
    assert run(stdin=grids) == (0, "48\n48\n48\n", "")


def test_an_endless_stream_ends_quietly_when_its_reader_does():
    words = [*COMMAND, "generate", "--size", "8x8", "--count", str(10**15)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"1000000000000000\n"
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "required: --size"),
        ("--size 8", "expected ROWSxCOLS"),
        ("--size 1x1", "at least two cells"),
        ("--size 0x4", "rows must be"),
        ("--size 8x8 --count -1", "--count: expected a whole number"),
        ("--size 8x8 --walls 20", "--walls: expected a share from 0 to 1"),
        ("--size 8x8 --resets nan", "--resets: expected a share"),
        ("--size 8x8 --walls 0.6 --resets 0.6", "add up to more than 1"),
        ("--size 5x5 --family maze --walls 0.5", "walls is for the random family alone"),
        ("--size 8x8 --count 2 --format luogu", "luogu"),
        ("--size 64x64 --ends corners --resets 0 --solvable", "gave up on grid 0"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(flags, message, tmp_path, capfd):
    target = tmp_path / "grids.txt"
    target.write_text("precious")
    for destination in ([], ["-o", target]):
        assert command(*flags.split(), *destination) == 2
        out, err = capfd.readouterr()
        assert out == "" and message in err and err.count("\n") == 1
    assert target.read_text() == "precious" and os.listdir(tmp_path) == ["grids.txt"]
