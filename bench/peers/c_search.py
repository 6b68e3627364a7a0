"""best_timer.c, compiled for this CPU."""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).with_name("best_timer.c")
SCRATCH = tempfile.TemporaryDirectory()


def _compile(name, *flags):
    target = Path(SCRATCH.name, name)
    subprocess.run(["cc", "-O3", "-march=native", *flags, SOURCE, "-o", target], check=True)
    return str(target)


@cache
def program():
    """The path of the program that reads a judge's file."""
    return _compile("best_timer")


@cache
def _solve_many():
    function = ctypes.CDLL(_compile("best_timer.so", "-shared", "-fPIC")).solve_many
    function.argtypes = [ctypes.c_void_p, ctypes.c_int64, *[ctypes.c_int] * 3, ctypes.c_void_p]
    function.restype = None
    return function


def prepare(grids, timer):
    def search():
        answers = np.empty(len(grids), np.int64)
        _solve_many()(grids.ctypes.data, *grids.shape, timer, answers.ctypes.data)
        return answers

    return search
