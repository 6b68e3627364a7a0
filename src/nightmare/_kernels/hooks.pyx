"""For tests and benchmarks: steering `auto`, and seeing what it did."""

from nightmare._kernels.cpu cimport settings

from nightmare._rules import METHODS

KERNELS = (*METHODS, "word-lanes", "row-lanes", "bit-tiles", "byte-tiles", "short-tiles", "hops", "detours")
WAYS = ("beam", "both ends", "drawn whole")


def force_kernel(name):
    """Have `auto` use this kernel on every grid that it has room for."""
    settings.forced = KERNELS.index(name)


def ways_run():
    """The ways of searching that have been tried since the last call of `kernels_run`."""
    return {way for bit, way in enumerate(WAYS, len(KERNELS)) if settings.ran >> bit & 1}


def kernels_run():
    """The kernels that have been given a stack, or settled a grid, since the last call."""
    names = {KERNELS[kernel] for kernel in range(1, len(KERNELS)) if settings.ran >> kernel & 1}
    settings.ran = 0
    return names


def retune(**changes):
    """Change some of the numbers in tuning.pxd, and give all as they were."""
    before = <dict>settings.tuning
    if not all(name in before and 0 < value < 2**31 for name, value in changes.items()):
        raise ValueError("a name is unknown, or a value is out of range")
    settings.tuning = before | changes
    return before
