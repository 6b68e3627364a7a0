"""Queries between pairs of cells, put in groups that have an end in common.

A cell is known here by its number in reading order. Above that, an end's number has the timer left on the start, since
only queries that agree in that can share a map. A table of pairs is never spelled out, so with one timer this takes
memory for the ends that were given, and not for their pairs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmare._rules import InputError

STARTS, EXITS = 0, 1
BLOCK_QUERIES = 1 << 16  # looked up in a map at a time
CELL_BITS = 30
CELL_MASK = (1 << CELL_BITS) - 1

Indices = NDArray[np.signedinteger[Any]]


@dataclass(frozen=True)
class Fans:
    """A fan is the queries between one cell, its hub, and a row of other cells, its tips.

    Queries are numbered fan by fan. Fans with the same hub make a group, which one map can answer.
    """

    side: int  # whether the hubs are STARTS or EXITS
    hubs: Indices  # for each fan
    places: Indices  # for each fan, where its first answer goes
    tip_rows: Indices  # for each fan, its row of `tips`
    tips: Indices
    offsets: Indices  # for each column of `tips`, how far its answer lies past the fan's first

    @property
    def width(self) -> int:
        """The queries in each fan."""
        return len(self.offsets)

    def only(self, chosen: NDArray[Any]) -> "Fans":
        return replace(self, hubs=self.hubs[chosen], places=self.places[chosen], tip_rows=self.tip_rows[chosen])

    def group_borders(self) -> Indices:
        """The first query of each group, and then the count of queries. The hubs must be in order."""
        return np.flatnonzero(np.diff(self.hubs, prepend=-1, append=-1)) * self.width

    def spell_out(self, first: int, last: int, cols: int) -> tuple[NDArray[np.int64], Indices]:
        """Give each of these queries as a start's row and column, an exit's, and the timer; and where it goes."""
        fan, column = np.divmod(np.arange(first, last), self.width)
        pairs, hubs = np.empty((last - first, 5), np.int64), self.hubs[fan]
        for side, ends in (self.side, hubs), (1 - self.side, self.tips[self.tip_rows[fan], column]):
            pairs[:, 2 * side], pairs[:, 2 * side + 1] = np.divmod(ends & CELL_MASK, cols)
        pairs[:, 4] = hubs >> CELL_BITS
        return pairs, self.places[fan] + self.offsets[column]

    def blocks(self, first: int, last: int) -> Iterator[tuple[Indices, Indices]]:
        """Give the tips of the fans that hold these queries, and where their answers go, a few fans at a time."""
        end, step = last // self.width, max(1, BLOCK_QUERIES // self.width)
        for begin in range(first // self.width, end, step):
            some = slice(begin, min(begin + step, end))
            yield self.tips[self.tip_rows[some]] & CELL_MASK, self.places[some, None] + self.offsets


def table_shape(starts: Indices, exits: Indices, left: Indices) -> tuple[int, ...]:
    """Of the answers for these ends, which have shapes (..., 2), and these timers left."""
    try:
        shape = np.broadcast_shapes(starts.shape[:-1], exits.shape[:-1])
    except ValueError:
        if starts.ndim == exits.ndim == 2:
            cause = f"there are {len(starts)} starts but {len(exits)} exits"
            cause += "; for all pairs, pass numpy.array(starts)[:, None]"
        else:
            cause = f"starts of shape {starts.shape} and exits of shape {exits.shape} do not broadcast"
        raise InputError(cause) from None
    try:
        return np.broadcast_shapes(shape, left.shape) or (1,)
    except ValueError:
        raise InputError(f"start_timer has shape {left.shape}, but the pairs of ends have shape {shape}") from None


def ungrouped_pairs(starts: Indices, exits: Indices, left: Indices, shape: tuple[int, ...], cols: int) -> Fans:
    """For an index, with which queries have nothing to share."""
    hubs = _end_numbers(starts, left, len(shape), cols)
    return _fans(STARTS, hubs, _end_numbers(exits, np.zeros((), np.int64), len(shape), cols), shape)


def group_pairs(starts: Indices, exits: Indices, left: Indices, shape: tuple[int, ...], cols: int) -> list[Fans]:
    """Put each query of a table of this shape in one fan, so that the groups are few and large."""
    ends = [_end_numbers(points, left, len(shape), cols) for points in (starts, exits)]
    side = min((STARTS, EXITS), key=lambda side: _count_different(ends[side]))
    fans = _fans(side, ends[side], ends[1 - side], shape)
    parts = [fans]
    if ends[STARTS].shape == ends[EXITS].shape:  # a plain list, in which each query can go by either of its ends
        is_turned = _popularity(ends[1 - side]) > 2 * _popularity(ends[side])
        if is_turned.any():
            parts = [fans.only(~is_turned), _fans(1 - side, ends[1 - side], ends[side], shape).only(is_turned)]
    return [part.only(np.argsort(part.hubs)) for part in parts if len(part.hubs)]


def _end_numbers(points: Indices, left: Indices, axes: int, cols: int) -> Indices:
    numbers = np.asarray(np.add(points[..., 0] * cols + points[..., 1], left << CELL_BITS, dtype=np.int64))
    return numbers.reshape((1,) * (axes - numbers.ndim) + numbers.shape)


def _count_different(cells: Indices) -> int:
    in_order = np.sort(cells, axis=None)
    return 1 + int(np.count_nonzero(in_order[1:] != in_order[:-1]))


def _popularity(cells: Indices) -> Indices:
    """For each of these, how many of them are the same cell."""
    _, labels, counts = np.unique(cells.ravel(), return_inverse=True, return_counts=True)
    return counts[labels]


def _fans(side: int, hubs: Indices, tips: Indices, shape: tuple[int, ...]) -> Fans:
    """A fan for each of `hubs`. It spreads along the axes on which they are broadcast."""
    along = [axis for axis, length in enumerate(hubs.shape) if length == 1]
    across = [axis for axis in range(len(shape)) if axis not in along]
    offsets = _places(shape, along)
    row_shape = [1 if axis in along else length for axis, length in enumerate(tips.shape)]
    tip_rows = np.broadcast_to(np.arange(prod(row_shape)).reshape(row_shape), hubs.shape)
    tips = np.ascontiguousarray(tips.transpose(*across, *along)).reshape(-1, len(offsets))
    return Fans(side, hubs.ravel(), _places(shape, across), tip_rows.ravel(), tips, offsets)


def _places(shape: tuple[int, ...], axes: list[int]) -> Indices:
    """The places in a flattened table that are reached by moving along these axes alone."""
    places = np.zeros(1, np.intp)
    for axis in axes:
        places = np.add.outer(places, np.arange(shape[axis]) * prod(shape[axis + 1 :])).ravel()
    return places
