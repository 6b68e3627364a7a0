"""best_timer.c, compiled for this CPU."""

import ctypes
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

from peers.forms import faster_form, state_type

SOURCE = Path(__file__).with_name("best_timer.c")
SCRATCH = tempfile.TemporaryDirectory()


@cache
def _compiled(state, branching, *flags):
    target = Path(SCRATCH.name, f"{state}-{branching}{''.join(flags)}")
    defines = f"-DSTATE={state}_t", f"-DBRANCHING={branching:d}"
    subprocess.run(["cc", "-O3", "-march=native", *defines, *flags, SOURCE, "-o", target], check=True)
    return str(target)


def program():
    """The path of the program that reads a judge's file of random grids."""
    return _compiled("uint8", False)


def _search(library, maps, grids, timer):
    out = np.empty(grids.shape if maps else len(grids), np.int64)
    function = library.distances_many if maps else library.solve_many
    function(grids.ctypes, *map(ctypes.c_size_t, (*grids.shape, timer)), out.ctypes)
    return out


def forms(timer, maps=False):
    libraries = [
        ctypes.CDLL(_compiled(state_type(timer), branching, "-shared", "-fPIC")) for branching in (False, True)
    ]
    return [partial(_search, library, maps) for library in libraries]


def prepare(grids, timer, maps=False):
    return faster_form(forms(timer, maps), grids, timer)
