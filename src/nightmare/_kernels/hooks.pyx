"""For tests and benchmarks: steering `auto`, and seeing what it did."""

from nightmare._kernels.common cimport (
    BIT_TILES, BYTE_TILES, BY_BEAM, DETOURS, DRAWN_WHOLE, FROM_BOTH_ENDS, HOPS, ROW_LANES, SHORT_TILES, WORD_LANES, Ran,
)
from nightmare._kernels.cpu cimport settings

from nightmare._rules import METHODS

KERNELS = {method: number for number, method in enumerate(METHODS)} | {
    "word-lanes": WORD_LANES,
    "row-lanes": ROW_LANES,
    "detours": DETOURS,
    "hops": HOPS,
    "bit-tiles": BIT_TILES,
    "byte-tiles": BYTE_TILES,
    "short-tiles": SHORT_TILES,
}
WAYS = {"beam": BY_BEAM, "both ends": FROM_BOTH_ENDS, "drawn whole": DRAWN_WHOLE}


def force_kernel(name):
    """Have `auto` use this kernel on every grid that it has room for."""
    settings.forced = KERNELS[name]


def ways_run():
    """The ways of searching that have been tried since the last call of `kernels_run`."""
    return {way for way, bit in WAYS.items() if settings.ran.ways >> bit & 1}


def kernels_run():
    """The kernels that have been given a stack, or settled a grid, since the last call."""
    names = {name for name, bit in KERNELS.items() if settings.ran.kernels >> bit & 1}
    settings.ran = Ran(0, 0)
    return names - {"auto"}


def retune(**changes):
    """Change some of the numbers in tuning.pxd, and give all as they were."""
    before = <dict>settings.tuning
    if not all(name in before and 0 < value < 2**31 for name, value in changes.items()):
        raise ValueError("a name is unknown, or a value is out of range")
    settings.tuning = before | changes
    return before
