"""Many grids, as a searcher takes them. This loads neither NumPy nor the solver."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Batch:
    """`count` grids in the bytes `cells`, all of one `shape` or else as `table` says.

    `table` has four int64 for each grid: its offset in `cells`, its rows, its columns, and its line in a file.
    """

    def __init__(self, cells: Any, count: int, shape: tuple[int, int] | None, table: Any = None) -> None:
        self.cells = memoryview(cells).cast("B")
        self.count = count
        self.shape = shape
        self.size = len(self.cells) if shape is None else count * shape[0] * shape[1]
        self.table = None if table is None else memoryview(table).cast("B").cast("q")
        self.stack: Any = shape and self.cells[: self.size].cast("B", (count, *shape))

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


class ArrayBatch:
    """A 3-D array, of any type that has a compiled loop. The solver converts it as it goes."""

    def __init__(self, stack: Any) -> None:
        self.stack = stack
        self.count: int = len(stack)
        self.shape: tuple[int, int] = stack.shape[1:]
        self.size: int = stack.size

    def grid(self, index: int) -> Any:
        return self.stack[index]


AnyBatch = Batch | ArrayBatch
