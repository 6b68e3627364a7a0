"""Print a peer's answer for a saved grid, and how far solving it raised this process's resident memory. Linux only.

Usage: python peak_memory.py PEER GRIDS.npy
"""

import sys
from pathlib import Path

import numpy as np
from peers import PEERS, USUAL_TIMER


def status_bytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(1024 * int(line.split()[1]) for line in lines if line.startswith(field))


def main(name, path):
    prepare = next(peer for peer in PEERS if peer.name == name).load()
    grids = np.load(path)
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak of importing and compiling
    before = status_bytes("VmRSS")
    (answer,) = prepare(grids, USUAL_TIMER)()
    print(answer, status_bytes("VmHWM") - before)


if __name__ == "__main__":
    main(*sys.argv[1:])
