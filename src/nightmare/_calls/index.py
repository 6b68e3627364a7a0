"""Building the index of a Maze, over threads. _kernels/index says what is in it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from nightmare._core import Searcher
from nightmare._kernels.index.storage import Index
from nightmare._rules import RESET, LimitError
from nightmare._threads import THREAD_CELLS, share_out

MOST_BYTES = 1 << 30
NUMBER_BYTES = 4  # for each cell, each pair of resets, and each reset within reach of a cell


def build_index(cells: NDArray[np.uint8], timer: int, threads: int) -> Index:
    room = MOST_BYTES // NUMBER_BYTES - cells.size
    _check_room(room, "the map has too many cells")
    is_reset = cells == RESET
    count = int(np.count_nonzero(is_reset))
    room -= count * count
    _check_room(room, f"the map has {count:,} resets")
    index = Index(cells, timer, _in_z_order(np.argwhere(is_reset)))
    del is_reset
    threads = max(1, min(threads, count * min(2 * timer * timer + count, cells.size) // THREAD_CELLS))

    def over_rows(work: Callable[[Searcher, int, int], None]) -> None:
        share_out(work, len(cells), chunk=-(-len(cells) // threads), threads=threads)

    def count_rows(searcher: Searcher, top: int, bottom: int) -> None:
        counts.append(searcher.list_rows(index, top, bottom, room))
        _check_room(room - sum(counts), f"each cell has too many of the {count:,} resets within reach of its timer")

    def write_rows(searcher: Searcher, top: int, bottom: int) -> None:
        searcher.list_rows(index, top, bottom, room)

    counts: list[int] = []
    over_rows(count_rows)
    index.allocate()
    over_rows(write_rows)
    share_out(lambda searcher, block, _: searcher.fill_table(index, block), index.blocks, chunk=1, threads=threads)
    return index


def _check_room(room: int, cause: str) -> None:
    if room < 0:
        raise LimitError(f"the index would pass its limit of 1 GiB, since {cause}; the Maze still answers without one")


def _in_z_order(points: NDArray[np.intp]) -> NDArray[np.intp]:
    """So that cells which are near on the map are mostly near in the list."""
    rows, cols = points.T.astype(np.int64)
    keys = np.zeros(len(points), np.int64)
    for bit in range(int(points.max(initial=0)).bit_length()):
        keys |= (2 * (rows >> bit & 1) + (cols >> bit & 1)) << 2 * bit
    return np.ascontiguousarray(points[keys.argsort()])
