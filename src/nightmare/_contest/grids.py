"""Judge-sized grids as tuples, which can be compared, hashed and cached."""

from nightmare._rules import SYMBOLS, WALL

Grid = tuple[tuple[int, ...], ...]
Cases = tuple[Grid, ...]  # the grids of one input file


def drawn(picture: str) -> Grid:
    """The grid that symbols such as `S.#/R.E` draw, with a slash between rows."""
    return tuple(tuple(map(SYMBOLS.index, row)) for row in picture.split("/"))


def shape(grid: Grid) -> tuple[int, int]:
    return len(grid), len(grid[0])


def area(grid: Grid) -> int:
    return len(grid) * len(grid[0])


def transposed(grid: Grid) -> Grid:
    return tuple(zip(*grid, strict=True))


def turned(grid: Grid) -> Grid:
    """By half a turn."""
    return tuple(row[::-1] for row in grid[::-1])


def squared(grid: Grid, side: int = 0) -> Grid:
    """The same puzzle, padded with walls below and on the right to a square of at least this side."""
    rows, cols = shape(grid)
    side = max(rows, cols, side)
    return tuple(row + (WALL,) * (side - cols) for row in grid) + ((WALL,) * side,) * (side - rows)


def places(grid: Grid, *codes: int) -> list[tuple[int, int]]:
    """Where the cells with these codes are, in reading order."""
    return [(row, col) for row, cells in enumerate(grid) for col, cell in enumerate(cells) if cell in codes]


def painted(grid: Grid, changes: dict[tuple[int, int], int]) -> Grid:
    """A copy with the cells at some places changed."""
    rows = [list(cells) for cells in grid]
    for (row, col), code in changes.items():
        rows[row][col] = code
    return tuple(map(tuple, rows))
