"""A route, as the caller sees it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Route:
    """A shortest way out, revisits included.

    Attributes:
        steps: The number of steps.
        cells: The (row, col) at each time, from the start to the exit; shape (steps + 1, 2).
        timer_left: The timer at each time, after any reset; shape (steps + 1,). None with no timer.
    """

    __module__ = "nightmare"

    steps: int
    cells: NDArray[np.int64]
    timer_left: NDArray[np.int64] | None


def wrap_route(found: tuple[bytearray, bytearray | None] | None) -> Route | None:
    """Wrap what `Searcher.route` gives, with no copy."""
    if found is None:
        return None
    cells = np.frombuffer(found[0], np.int64).reshape(-1, 2)
    return Route(len(cells) - 1, cells, None if found[1] is None else np.frombuffer(found[1], np.int64))
