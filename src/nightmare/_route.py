"""Routes, as the caller sees them."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray


def int64_array(shape: Any) -> NDArray[np.int64]:
    return np.empty(shape, np.int64)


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


@dataclass(frozen=True, eq=False)
class Routes:
    """A shortest way out of each of n grids, end to end. `routes[i]` is a `Route` of views into these, or None.

    Attributes:
        steps: The steps of each, or -1 where there is no route; shape (n,).
        offsets: Route i is at `offsets[i]:offsets[i + 1]` in the two below; shape (n + 1,).
        cells: As `Route.cells`; shape (offsets[-1], 2).
        timer_left: As `Route.timer_left`; shape (offsets[-1],). None with no timer.
    """

    __module__ = "nightmare"

    steps: NDArray[np.int64]
    offsets: NDArray[np.int64]
    cells: NDArray[np.int64]
    timer_left: NDArray[np.int64] | None

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: SupportsIndex) -> Route | None:
        index = operator.index(index)
        if (steps := int(self.steps[index])) < 0:
            return None
        span = slice(first := self.offsets[index % len(self)], first + steps + 1)
        return Route(steps, self.cells[span], None if self.timer_left is None else self.timer_left[span])

    def __iter__(self) -> Iterator[Route | None]:
        return map(self.__getitem__, range(len(self)))
