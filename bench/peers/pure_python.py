"""The best-timer search in pure Python."""

from nightmare import reference


def prepare(grids, timer):
    return lambda: [reference.solve(grid, timer=timer) for grid in grids]
