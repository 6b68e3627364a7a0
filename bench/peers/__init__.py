"""The solvers that run side by side.

Each module has `prepare(grids, timer)`, which takes a C-contiguous (count, rows, cols) uint8 array whose
grids have one start and one exit each. It builds whatever graph the peer needs, or chooses among its forms,
and gives a function that searches and returns the answers.
"""

import shutil
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

import numpy as np

USUAL_TIMER = 6


@dataclass(frozen=True)
class Peer:
    name: str
    module: str
    rounds: int  # for a heavy run; light ones are repeated more
    most_cells: int = 2**30  # more than this at once would take it over about five seconds
    most_timer: int = 2**31 - 1
    package: str | None = None
    builds_graph: bool = False

    def why_absent(self):
        if self.package and not find_spec(self.package):
            return f"{self.package} is not installed: pip install --group peers"
        if self.module == "c_search" and not shutil.which("cc"):
            return "there is no C compiler named cc"
        return None

    def capacity(self, timer):
        """The most cells to give it at once. A state graph grows with the timer."""
        if timer > self.most_timer:
            return 0
        return self.most_cells * USUAL_TIMER // timer if self.builds_graph else self.most_cells

    def load(self):
        """Give its `prepare`, with importing and compiling already done."""
        prepare = import_module(f"peers.{self.module}").prepare
        prepare(np.array([[[2, 1, 3]]], np.uint8), USUAL_TIMER)()
        return prepare


OURS = Peer("nightmare", "ours", rounds=7)
C = Peer("C", "c_search", rounds=7)
NUMBA = Peer("Numba", "numba_search", rounds=7, package="numba")
SCIPY = Peer("SciPy", "scipy_graph", rounds=1, most_cells=4096**2, package="scipy", builds_graph=True)
TCOD = Peer("tcod", "tcod_graph", rounds=1, most_cells=2048**2, most_timer=16, package="tcod", builds_graph=True)
PYTHON = Peer("Python", "pure_python", rounds=1, most_cells=2048**2)

PEERS = (OURS, C, NUMBA, SCIPY, TCOD, PYTHON)
