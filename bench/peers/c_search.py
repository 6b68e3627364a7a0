"""best_timer.c, compiled for this CPU."""

import ctypes
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

from peers.forms import faster_form, state_type

SOURCE = Path(__file__).with_name("best_timer.c")
LONG_ROW = 1024
SCRATCH = tempfile.TemporaryDirectory()


@cache
def _compiled(state, branching, padded, *flags):
    target = Path(SCRATCH.name, f"{state}-{branching}-{padded}{''.join(flags)}")
    defines = f"-DSTATE={state}_t", f"-DBRANCHING={branching:d}", f"-DPADDED={padded:d}"
    subprocess.run(["cc", "-O3", "-march=native", *defines, *flags, SOURCE, "-o", target], check=True)
    return str(target)


def program():
    """The path of the program that reads a judge's file of random grids."""
    return _compiled("uint8", branching=False, padded=False)


@cache
def _library(state, branching, padded):
    return ctypes.CDLL(_compiled(state, branching, padded, "-shared", "-fPIC"))


def _search(branching, maps, grids, timer):
    library = _library(state_type(timer), branching, padded=grids.shape[2] >= LONG_ROW)
    out = np.empty(grids.shape if maps else len(grids), np.int64)
    function = library.distances_many if maps else library.solve_many
    function(grids.ctypes, *map(ctypes.c_size_t, (*grids.shape, timer)), out.ctypes)
    return out


def prepare(grids, timer, maps=False):
    return faster_form([partial(_search, branching, maps) for branching in (False, True)], grids, timer)
