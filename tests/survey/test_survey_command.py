import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import COMMAND

from nightmare import survey
from nightmare._cli import main
from nightmare._survey.plot import plot_survey

SMALL = "--size 8x8 --count 100 --walls 0.1,0.3 --resets 0,0.2"
ENDLESS = f"--size 8x8 --count {10**15} --walls 0.2 --resets 0.1"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(flags):
    return main(["survey", *flags.split()])


def test_the_csv_of_grids_whose_answers_are_known(capfd):
    assert command("--size 3x4 --count 4 --walls 0 --resets 0 --timer 5,none --ends corners -o -") == 0
    assert capfd.readouterr() == (
        "rows,cols,walls,resets,timer,count,solved,share,share_low,share_high,mean_steps,min_steps,max_steps,"
        "sd_steps,mean_straight,ends,seed,exact_shares\n"
        "3,4,0.0,0.0,5,4,0,0.0,0.0,0.4898908364545973,,,,,,corners,0,False\n"
        "3,4,0.0,0.0,none,4,4,1.0,0.5101091635454027,1.0,5.0,5,5,0.0,5.0,corners,0,False\n",
        "",
    )
    assert os.listdir() == []


def test_a_name_gets_its_format(capfd):
    for name in ("a.csv", "a.csv.gz", "a.JSON", "a.tsv"):
        assert command(f"{SMALL} -o {name}") == 0
    assert capfd.readouterr().err == ""
    rows = survey(100, shapes=[(8, 8)], walls=[0.1, 0.3], resets=[0, 0.2], seed=0, output="a.out")
    assert json.loads(Path("a.JSON").read_bytes()) == rows
    assert gzip.decompress(Path("a.csv.gz").read_bytes()) == Path("a.csv").read_bytes() == Path("a.out").read_bytes()
    assert Path("a.tsv").read_text() == Path("a.csv").read_text().replace(",", "\t")


def test_the_command_and_the_function_write_the_same_file(tmp_path, capfd):
    assert command(f"{SMALL} --seed 5 --timer 4,9 --threads 2 -o command.csv") == 0
    survey(100, shapes=[(8, 8)], walls=[0.1, 0.3], resets=[0, 0.2], timers=[4, 9], seed=5, output="function.csv")
    assert (tmp_path / "command.csv").read_bytes() == (tmp_path / "function.csv").read_bytes()
    assert sorted(os.listdir()) == ["command.csv", "function.csv"] and capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "required: -o"),
        ("--size 8x8,9 -o a.csv", "expected ROWSxCOLS, such as 8x8, not '9'"),
        ("--walls 0.1,,0.2 -o a.csv", "--walls: expected a share"),
        ("--walls 0.1,0.95 -o a.csv", "add up to more than 1"),
        ("--timer 6,0 -o a.csv", "--timer: expected a whole number"),
        ("--count 0 -o a.csv", "--count: expected a whole number"),
        ("-o missing/a.csv", "missing/a.csv: No such file or directory"),
        ("-o a.xlsx", "a.xlsx: a table cannot be written as .xlsx"),
        ("-o a.npz", "a.npz: a table cannot be written as .npz"),
        ("-o .", ".: Is a directory"),
        ("-o a.csv --plot a.bmp", "must end in one of .png, .svg, .pdf"),
        ("-o a.csv --plot missing/a.png", "missing/a.png: No such file or directory"),
        ("-o a.png --plot ./a.png", "--plot and -o both name"),
    ],
)
def test_an_error_is_one_line_and_comes_before_the_work(flags, message, capfd):
    assert command(f"{ENDLESS} {flags}") == 2
    out, err = capfd.readouterr()
    (error,) = (line for line in err.splitlines() if "given more than once" not in line)
    assert out == "" and message in error and os.listdir() == []


@pytest.mark.parametrize(
    ("module", "flags", "extra"),
    [("matplotlib.figure", "--plot a.png", "plot"), ("distributed", "--scheduler tcp://127.0.0.1:1", "cluster")],
)
def test_a_missing_extra_is_named_before_the_work(module, flags, extra, monkeypatch, capfd):
    monkeypatch.setitem(sys.modules, module, None)
    assert command(f"{ENDLESS} -o a.csv {flags}") == 2
    assert f'pip install ".[{extra}]"' in capfd.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="opens a POSIX terminal")
def test_a_terminal_gets_a_progress_bar():
    pytest.importorskip("tqdm")
    screen, terminal = os.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb", buffering=0) as stderr:
        words = [*COMMAND, "survey", *SMALL.split(), "-o", "a.csv"]
        assert subprocess.run(words, stdout=subprocess.PIPE, stderr=stderr, check=True, timeout=60).stdout == b""
        stderr.write(b"\n")  # so that the read cannot block
        assert re.search(rb"100%.* gone, 00:00 left", shown.readline())


def test_the_survey_runs_without_tqdm(monkeypatch, capfd):
    monkeypatch.setattr(os, "isatty", lambda descriptor: descriptor == 2)
    monkeypatch.setitem(sys.modules, "tqdm", None)
    assert command(f"{SMALL} -o a.csv") == 0
    assert "the progress bar needs tqdm" in capfd.readouterr().err and os.listdir() == ["a.csv"]


@pytest.mark.parametrize(
    ("flags", "name", "opening"),
    [("", "a.PNG", b"\x89PNG"), ("--walls 0.2", "a.svg", b"<?xml"), ("--walls 0.2 --resets 0", "a.pdf", b"%PDF")],
)
def test_plot_formats(flags, name, opening, tmp_path):
    pytest.importorskip("matplotlib")
    assert command(f"{SMALL} {flags} -o a.csv --plot {name}") == 0
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_the_phase_diagram_has_a_panel_of_sorted_shares_for_each_size_and_timer():
    pytest.importorskip("matplotlib")
    rows = survey(200, shapes=[(8, 8), (9, 20)], walls=[0.3, 0.1], resets=[0.5, 0, 0.1], timers=[6, None], seed=1)
    figure = plot_survey(rows)
    *panels, _colour_bar = figure.axes
    titles = ["8x8, timer 6", "8x8, no timer", "9x20, timer 6", "9x20, no timer"]
    assert [panel.get_title() for panel in panels] == titles
    shares = np.reshape([row["share"] for row in rows], (2, 2, 3, 2))
    mesh = panels[2].collections[0]
    assert np.array_equal(mesh.get_array(), shares[1, ::-1, :, 0][:, [1, 2, 0]])
    assert mesh.get_coordinates()[0, :, 0].tolist() == pytest.approx([-0.05, 0.05, 0.3, 0.7])
    assert "between random ends" in figure.get_suptitle()


@pytest.mark.parametrize("varied", ["walls", "resets"])
def test_one_varying_share_gives_curves(varied):
    pytest.importorskip("matplotlib")
    rows = survey(200, shapes=[(8, 8)], seed=1, **{"walls": [0.2], "resets": [0.2], varied: [0.3, 0.1]})
    (axes,) = plot_survey(rows).axes
    assert axes.get_xlabel() == f"share of {varied}"
    assert axes.lines[0].get_xydata().tolist() == [[0.1, rows[1]["share"]], [0.3, rows[0]["share"]]]


@pytest.mark.parametrize(("least", "scale"), [(0.01, "linear"), (1e-5, "log"), (0, "symlog")])
@pytest.mark.parametrize("walls", [[0.2], [0.1, 0.2]], ids=["curves", "phases"])
def test_shares_over_a_wide_range_get_a_logarithmic_axis(walls, least, scale):
    pytest.importorskip("matplotlib")
    resets = [least, 0.1] if least else [0, 1e-4, 0.1]
    axes = plot_survey(survey(20, shapes=[(8, 8)], walls=walls, resets=resets, seed=1)).axes[0]
    assert axes.get_xscale() == scale and axes.get_xlim()[0] < least < 0.1 < axes.get_xlim()[1]
