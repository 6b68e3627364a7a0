"""Whole-number totals. They add up to the same in any order and any grouping, so no result depends on the engine."""

import math
from typing import NamedTuple


class Tally(NamedTuple):
    """Over the grids that have an answer. The extremes mean nothing while `solved` is 0."""

    solved: int = 0
    total: int = 0
    fewest: int = 0
    most: int = 0
    # Saved work of format versions 1 and 2 lacks these.
    squares: int | None = None
    straight: int | None = None  # the steps between the ends, were nothing in the way

    def plus(self, other: "Tally") -> "Tally":
        if not (self.solved and other.solved):
            return self if self.solved else other
        return Tally(
            self.solved + other.solved,
            self.total + other.total,
            min(self.fewest, other.fewest),
            max(self.most, other.most),
            _sum(self.squares, other.squares),
            _sum(self.straight, other.straight),
        )

    def mean_of(self, total: int | None) -> float | None:
        return None if total is None or not self.solved else total / self.solved

    def deviation(self) -> float | None:
        """The sample standard deviation."""
        if self.squares is None or self.solved < 2:
            return None
        return math.sqrt((self.solved * self.squares - self.total**2) / (self.solved * (self.solved - 1)))


def _sum(first: int | None, second: int | None) -> int | None:
    return None if first is None or second is None else first + second
