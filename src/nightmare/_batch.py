"""Grids stored back to back, and solving them over threads. This does not import NumPy."""

from __future__ import annotations

from nightmare import _core
from nightmare._threads import share_out

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CHUNK_CELLS = 1 << 22  # the most that a thread takes at a time
THREAD_CELLS = 1 << 19  # the least that repays starting a thread


class Batch:
    """`count` grids in the buffer `cells`, all of one `shape` or else as `table` says.

    `table` has four int64 for each grid: its offset in `cells`, its rows, its columns, and its line in a file.
    """

    def __init__(self, cells: Any, count: int, shape: tuple[int, int] | None, table: Any = None) -> None:
        self.cells = memoryview(cells).cast("B")
        self.count = count
        self.shape = shape
        self.table = None if table is None else memoryview(table).cast("B").cast("q")

    def grid(self, index: int) -> memoryview:
        """A 2-D view of one grid."""
        if self.shape is not None:
            rows, cols = self.shape
            offset = index * rows * cols
        else:
            assert self.table is not None
            offset, rows, cols = self.table[4 * index : 4 * index + 3]
        return self.cells[offset : offset + rows * cols].cast("B", (rows, cols))

    def line(self, index: int) -> int | None:
        return None if self.table is None else self.table[4 * index + 3]


def solve_batch(
    batch: Batch, answers: Any, timer: int | None, method: str, threads: int, searcher: _core.Searcher | None = None
) -> None:
    """Fill `answers`, an int64 buffer, or raise `_core.Refused` for the first grid that has no answer."""
    refusals: list[_core.Refused] = []

    def solve_range(searcher: _core.Searcher, first: int, last: int) -> bool:
        try:
            if batch.shape is not None:
                searcher.solve_stack(batch.cells, *batch.shape, timer, method, answers, first, last)
            else:
                searcher.solve_mixed(batch.cells, batch.table, timer, method, answers, first, last)
        except _core.Refused as refusal:
            refusals.append(refusal)
        return bool(refusals)

    cells = len(batch.cells)
    threads = min(threads, batch.count, cells * (1 if method == "auto" else 32) // THREAD_CELLS)
    if threads <= 1:
        solve_range(searcher or _core.Searcher(), 0, batch.count)
    else:
        chunks = max(4 * threads, cells // CHUNK_CELLS)
        share_out(solve_range, batch.count, -(-batch.count // chunks), threads)
    if refusals:
        raise min(refusals, key=lambda refusal: refusal.index)


def find_cells(grid: memoryview, code: int, most: int) -> list[tuple[int, int]]:
    """The first `most` cells of a contiguous grid that hold `code`."""
    assert grid.shape is not None
    flat, block = grid.cast("B"), 1 << 20
    found: list[tuple[int, int]] = []
    for offset in range(0, len(flat), block):
        cells, at = bytes(flat[offset : offset + block]), -1
        while len(found) < most and (at := cells.find(code, at + 1)) >= 0:
            found.append(divmod(offset + at, grid.shape[1]))
    return found
