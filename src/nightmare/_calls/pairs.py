"""Which of many queries share a start or an exit with so many others that one map answers them sooner."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# In cells of a map that take as long.
SEARCH_STEP_COST = 128  # for each step of the straight way between a query's ends
SEARCH_COST = 150  # beyond that
MAP_COST = 8000  # beyond its cells

Indices = NDArray[np.intp]


class Group(NamedTuple):
    """Queries with one end in common."""

    side: int  # 0 for the start, 1 for the exit
    queries: Indices


def group_pairs(pairs: NDArray[np.int64], shape: tuple[int, ...]) -> tuple[list[Group], Indices]:
    """`pairs` has shape (n, 2, 2). Give the groups that are worth a map, and the queries that are in none."""
    map_cost = MAP_COST + shape[0] * shape[1]
    costs = np.abs(pairs[:, 0, 0] - pairs[:, 1, 0]) + np.abs(pairs[:, 0, 1] - pairs[:, 1, 1])
    costs = np.minimum(SEARCH_COST + SEARCH_STEP_COST * costs.astype(float), map_cost / 2)  # a search stops sooner
    if costs.sum() <= map_cost:
        return [], np.arange(len(pairs))
    labels = [np.unique(pairs[:, side, 0] * shape[1] + pairs[:, side, 1], return_inverse=True)[1] for side in (0, 1)]

    def savings(side: int) -> NDArray[np.float64]:
        """For each cell that is an end on this side, what a map would save."""
        return np.maximum(np.bincount(labels[side], costs) - map_cost, 0.0)

    groups: list[Group] = []
    for side in sorted((0, 1), key=lambda side: -savings(side).sum()):
        mapped = np.flatnonzero((savings(side) > 0)[labels[side]] & (costs > 0))
        mapped = mapped[np.argsort(labels[side][mapped], kind="stable")]
        borders = np.flatnonzero(np.diff(labels[side][mapped])) + 1
        groups += [Group(side, queries) for queries in np.split(mapped, borders) if len(queries)]
        costs[mapped] = 0
    return groups, np.flatnonzero(costs)
