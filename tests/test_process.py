"""The library works at any point in a process's life, and changes nothing that the whole process shares."""

import io
import signal
import subprocess
import sys
import warnings
from unittest.mock import Mock

import numpy as np
import pytest

import nightmare

LATE_CALLS = """
import atexit, threading, nightmare
def ask():
    grids = nightmare.generate(50_000, (8, 8), seed=1)
    rows = nightmare.survey(50_000, shapes=[(8, 8)], walls=[0.2], resets=[0.15], seed=1, threads=2)
    solved = [(nightmare.solve_many(grids, threads=threads) >= 0).sum() for threads in (1, 2)]
    print(*solved, (nightmare.route_many(grids, threads=2).steps >= 0).sum(), rows[0]["solved"])
"""


@pytest.mark.parametrize(
    "when", ["atexit.register(ask)", "threading.Thread(target=lambda: (threading.main_thread().join(), ask())).start()"]
)
def test_threaded_calls_after_the_main_thread_has_ended(when):
    done = subprocess.run([sys.executable, "-c", LATE_CALLS + when], capture_output=True, text=True, timeout=100)
    solved = (nightmare.solve_many(nightmare.generate(50_000, (8, 8), seed=1)) >= 0).sum()
    assert (done.stderr, done.stdout.split()) == ("", [str(solved)] * 4)


def test_warnings_and_signals_are_left_alone(tmp_path, monkeypatch):
    np.savez(archive := io.BytesIO(), [[2, 3]])
    read, write, survey = nightmare.read, nightmare.write, nightmare.survey
    with monkeypatch.context() as patch:
        for module, name in [(warnings, "catch_warnings"), (warnings, "simplefilter"), (signal, "signal")]:
            patch.setattr(module, name, Mock(side_effect=AssertionError(name)))
        write(read(io.BytesIO(archive.getvalue())), tmp_path / "a.txt")
        (row,) = survey(5, shapes=[(1, 2)], walls=[0], resets=[0], seed=1, output=tmp_path / "a.csv")
    assert ((tmp_path / "a.txt").read_text(), row["solved"]) == ("1\n1 2\n2 3\n", 5)
