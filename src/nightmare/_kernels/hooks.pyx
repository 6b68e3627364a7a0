"""For tests and benchmarks: steering `auto`, and seeing what it did."""

from nightmare._kernels.common cimport BY_BEAM, DRAWN_WHOLE, FROM_BOTH_ENDS, Ran
from nightmare._kernels.cpu cimport settings

from nightmare._kernels import names

KERNELS = {name.lower().replace("_", "-"): number for name, number in vars(names).items() if name.isupper()}
# Those that search one grid of any shape.
SEARCHES = tuple(name for name in KERNELS if name not in ("auto", "reset-bfs", "memo-dfs", "word-lanes", "row-lanes"))
WAYS = {"beam": BY_BEAM, "both ends": FROM_BOTH_ENDS, "drawn whole": DRAWN_WHOLE}


def force_kernel(name):
    """Have `auto` use this kernel on every grid that it has room for."""
    settings.forced = KERNELS[name]


def ways_run():
    """The ways of searching that have been tried since the last call of `kernels_run`."""
    return {way for way, bit in WAYS.items() if settings.ran.ways >> bit & 1}


def kernels_run():
    """The kernels that have been given a stack, or settled a grid, since the last call."""
    kernels = {name for name, bit in KERNELS.items() if settings.ran.kernels >> bit & 1}
    settings.ran = Ran(0, 0)
    return kernels - {"auto"}


def retune(**changes):
    """Change some of the numbers in tuning.pxd."""
    before = <dict>settings.tuning
    if not all(name in before and 0 < value < 2**31 for name, value in changes.items()):
        raise ValueError("a name is unknown, or a value is out of range")
    settings.tuning = before | changes
