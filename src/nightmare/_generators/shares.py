"""How finely a share of cells is drawn. People publish seeds, so nothing here may ever change."""

import numpy as np
from numpy.typing import NDArray

WHOLE = 2**32  # the kernels count a share in parts of this
STEP = 2**16  # parts that a common share is rounded to
RARE = 1 / 128  # below this, a step would move a share by 0.1% or more


def parts_of(share: float, exact: bool = False) -> int:
    if exact or share < RARE:
        return round(share * WHOLE)
    return _in_whole_steps(share)


def parts_of_both(walls: float, resets: float, exact: bool) -> tuple[int, int]:
    """If rounding makes them more than the whole, one gives way.

    Beside a rare share it is the resets, so that a grid has the same walls at every share, as thresholds need.
    """
    wall_parts, reset_parts = parts_of(walls, exact), parts_of(resets, exact)
    if not exact and min(walls, resets) < RARE:
        return wall_parts, min(reset_parts, WHOLE - wall_parts)
    return min(wall_parts, WHOLE - reset_parts), reset_parts  # only shares that add up to over 1 can both round up


def as_first_drawn(share: float) -> float:
    """Saved work of format versions 1 and 2 drew rare shares in whole steps too."""
    if share < RARE:
        return _in_whole_steps(share) / WHOLE
    return share


def _in_whole_steps(share: float) -> int:
    return round(share * (WHOLE // STEP)) * STEP


def least_halves(parts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where a share begins to be drawn as at least so many parts, in halves of a part. 0 and -1 stay as they are."""
    step = np.where(parts > RARE * WHOLE, STEP, 1)
    return np.where(parts > 0, (2 * -(-parts // step) - 1) * step, parts)


def least_shares(halves: NDArray[np.int64]) -> NDArray[np.float64]:
    """The same as floats, with infinity for -1. A share that lies just halfway is rounded to the even side."""
    shares = halves / (2 * WHOLE)
    is_rounded_down = (halves > 0) & (halves & 2 * (halves & -halves) == 0)
    return np.where(halves < 0, np.inf, np.where(is_rounded_down, np.nextafter(shares, 1), shares))
