"""For tests and benchmarks: steering `auto`, and seeing what it did."""

from nightmare._core.cpu cimport settings

from nightmare._rules import METHODS

KERNELS = (*METHODS, "word-lanes", "row-lanes", "bit-tiles", "byte-tiles", "short-tiles", "hops")


def force_kernel(name):
    """Have `auto` use this kernel on every grid that it has room for."""
    settings.forced = KERNELS.index(name)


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
