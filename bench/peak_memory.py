"""Print a peer's answer for a saved grid, and how far solving it raised this process's resident memory. Linux only.

Usage: python peak_memory.py PEER GRIDS.npy, or for one of nightmare's calls, CALL GRIDS.npy TIMER
"""

import ctypes
import sys
from functools import partial
from pathlib import Path

import numpy as np
from families import EXIT
from peers import PEERS, USUAL_TIMER

import nightmare


def status_bytes(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(1024 * int(line.split()[1]) for line in lines if line.startswith(field))


def main(name, path, timer=None):
    grids = np.load(path)
    if timer:
        call = partial(getattr(nightmare, name), grids[0], timer=int(timer))
    else:
        peer = next(peer for peer in PEERS if peer.name == name)
        prepare = peer.load()
        call = prepare(grids, USUAL_TIMER) if not peer.builds_graph else lambda: prepare(grids, USUAL_TIMER)()
    ctypes.CDLL(None).malloc_trim(0)  # or what a trial run left in the heap would be used again for nothing
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak of importing and compiling
    before = status_bytes("VmRSS")
    result = call()
    peak = status_bytes("VmHWM") - before
    if name == "distances":
        result, peak = result[(grids[0] == EXIT) & (result >= 0)].min(), peak - result.nbytes
    print(np.ravel(getattr(result, "steps", result))[0], peak)


if __name__ == "__main__":
    main(*sys.argv[1:])
