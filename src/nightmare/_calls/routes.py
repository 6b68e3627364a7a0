"""Routes, as the caller sees them."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from nightmare._calls.pickling import fields_of, plain_state
from nightmare._rules import shown


def int64_array(shape: Any) -> NDArray[np.int64]:
    return np.empty(shape, np.int64)


class _PlainlyPickled:
    def __getstate__(self) -> dict[str, Any]:
        return plain_state(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(fields_of(state))


@dataclass(frozen=True, eq=False)
class Route(_PlainlyPickled):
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
class Routes(_PlainlyPickled):
    """A shortest way out of each of n grids, end to end. `routes[i]` is a `Route` of views into these, or None.

    A slice, a mask or an array of indices gives a `Routes` of those.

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

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Route | None: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[Any]) -> "Routes": ...
    def __getitem__(self, index: Any) -> "Route | Routes | None":
        try:
            index = operator.index(index)
        except TypeError:
            return self._select(index)
        if (steps := int(self.steps[index])) < 0:
            return None
        span = slice(first := self.offsets[index % len(self)], first + steps + 1)
        return Route(steps, self.cells[span], None if self.timer_left is None else self.timer_left[span])

    def _select(self, index: Any) -> "Routes":
        if (not isinstance(index, slice) and np.ndim(index) != 1) or isinstance(index, tuple):
            raise TypeError(f"Routes take an index, a slice, or a 1-D mask or array of indices, not {shown(index)}")
        steps, firsts = self.steps[index], self.offsets[:-1][index]
        offsets = np.zeros(len(steps) + 1, np.int64)
        np.cumsum(steps + 1, out=offsets[1:])
        taken: Any
        if isinstance(index, slice) and index.step in (None, 1) and len(steps):
            taken = slice(firsts[0], firsts[0] + offsets[-1])
        else:
            taken = np.repeat(firsts - offsets[:-1], steps.astype(np.intp) + 1) + np.arange(offsets[-1])
        return Routes(steps, offsets, self.cells[taken], None if self.timer_left is None else self.timer_left[taken])

    def __iter__(self) -> Iterator[Route | None]:
        return (self[index] for index in range(len(self)))
