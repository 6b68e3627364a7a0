"""Helpers that several test files use."""

import contextlib
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "nightmare"]

# Other people's data, which is not in the repository. See "Outside data" in CONTRIBUTING.md.
MAPS = Path(os.environ.get("NIGHTMARE_MAPS", ROOT.parent / "shared" / "maps"))
CASES = Path(os.environ.get("NIGHTMARE_CASES", ROOT.parent / "shared" / "cases"))
needs_maps = pytest.mark.skipif(not MAPS.is_dir(), reason="NIGHTMARE_MAPS names no folder of Moving AI maps")
needs_cases = pytest.mark.skipif(not CASES.is_dir(), reason="NIGHTMARE_CASES names no folder of judges' cases")


def run(*arguments, stdin=b"", timeout=120, **options):
    """Run the command; give (status, standard output, standard error) with both as text."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*COMMAND, *map(str, arguments)], input=data, capture_output=True, timeout=timeout, **options)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def random_grids(seed, count, rows, cols, walls=0.2, resets=0.15, exits=1):
    """Random grids with one start, made without the package."""
    rng = np.random.default_rng(seed)
    shares = [walls, max(0, 1 - walls - resets), resets]
    flat = rng.choice(np.array([0, 1, 4], np.uint8), (count, rows * cols), p=shares)
    for code in [3] * exits + [2]:
        flat[np.arange(count), rng.integers(0, rows * cols, count)] = code
    return flat.reshape(count, rows, cols)


@contextlib.contextmanager
def meanwhile(act):
    """Call `act` over and over on another thread."""
    over, interval = threading.Event(), sys.getswitchinterval()

    def repeat():
        while not over.is_set():
            act()

    thread = threading.Thread(target=repeat)
    sys.setswitchinterval(1e-5)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
        sys.setswitchinterval(interval)
