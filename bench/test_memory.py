"""Peak memory beyond the grid itself, each peer in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import families
import numpy as np
import pytest
from contest import Workload, each_peer

PROBE = Path(__file__).with_name("peak_memory.py")

pytestmark = pytest.mark.skipif(not os.path.exists("/proc/self/clear_refs"), reason="peak memory is read from /proc")


@pytest.fixture(scope="module", params=[families.corner_to_corner, families.cut_in_two], ids=["crossed", "cut"])
def grid(request, small):
    side = 128 if small else 2048
    return Workload(f"{side}x{side}, {request.param.__name__.replace('_', ' ')}", request.param(side)[None])


@each_peer
def test_peak_memory(grid, peer, measure, benchmark, tmp_path):
    if reason := peer.why_absent():
        pytest.skip(reason)
    np.save(tmp_path / "grid.npy", grid.grids)
    command = [sys.executable, PROBE, peer.name, tmp_path / "grid.npy"]
    output = measure(
        lambda: subprocess.check_output(command), table="Peak memory", row=grid.name, column=peer.name, rounds=1
    )
    answer, benchmark.extra_info["peak_bytes"] = map(int, output.split())
    grid.check([answer])


@pytest.mark.parametrize("call", ["solve", "route", "distances"])
@pytest.mark.parametrize("timer", [6, 100, 1000])
def test_memory_of_each_call(timer, call, small, measure, benchmark, tmp_path):
    """Nine exits leave no bound to search within, so all of the grid is covered."""
    side = 128 if small else 4096
    grids = families.corner_to_corner(side)[None]
    grids[0, -1, -9:] = families.EXIT
    np.save(tmp_path / "grid.npy", grids)
    command = [sys.executable, PROBE, call, tmp_path / "grid.npy", str(timer)]
    table = f"Peak memory, all of {side}x{side} searched"
    output = measure(lambda: subprocess.check_output(command), table=table, row=f"timer {timer}", column=call, rounds=1)
    answer, benchmark.extra_info["peak_bytes"] = map(int, output.split())
    Workload("", grids, timer).check([answer])
