"""The grids of the benchmarks, built without the package's generators. Each has one start and one exit."""

import numpy as np

WALL, ROAD, START, EXIT, RESET = range(5)


def scattered(count, rows, cols, walls=0.2, resets=0.15, seed=7):
    """A batch of random grids, with their ends on random cells."""
    rng, size = np.random.default_rng(seed), rows * cols
    percent = rng.integers(100, size=(count, size), dtype=np.uint8)
    cells = (percent >= round(100 * walls)).view(np.uint8)
    cells += np.uint8(RESET - ROAD) * (percent >= 100 - round(100 * resets))
    starts, exits = rng.integers(size, size=count), rng.integers(size - 1, size=count)
    cells[range(count), starts] = START
    cells[range(count), exits + (exits >= starts)] = EXIT
    return cells.reshape(count, rows, cols)


# The share of resets at which large grids with 20% walls become solvable is close to 3.3 / timer^2.
DENSITIES = {"below": 1, "threshold": 3.3, "above": 6, "dense": 30}


def at_density(count, rows, cols, timer, density):
    """As `scattered`, with as many resets as the timer calls for, however few that is."""
    grids, rng = scattered(count, rows, cols, resets=0), np.random.default_rng(8)
    share = min(DENSITIES[density] / timer**2 / 0.8, 0.9)  # of the open cells
    places = rng.integers(grids.size, size=round(-np.log1p(-share) * grids.size), dtype=np.uint32)
    grids.reshape(-1)[places[grids.reshape(-1)[places] == ROAD]] = RESET
    return grids


def corner_to_corner(side):
    """A random grid that has to be crossed. A diagonal of resets leads out of each corner, lest luck seal it."""
    grid = scattered(1, side, side)[0]
    grid[(grid == START) | (grid == EXIT)] = ROAD
    for k in range(16):
        grid[k, k : k + 2] = grid[::-1, ::-1][k, k : k + 2] = RESET
    grid[0, 0], grid[-1, -1] = START, EXIT
    return grid


def sealed_exit(side):
    """A search from the start floods the whole grid before it can answer -1."""
    grid = corner_to_corner(side)
    grid[-20, -20:] = grid[-20:, -20] = WALL
    return grid


def cut_in_two(side):
    """No route, and neither end is in a small pocket."""
    grid = corner_to_corner(side)
    grid[:, side // 2] = WALL
    return grid


def serpentine(side):
    """One corridor to and fro: the frontier is a single cell, and the route takes half the grid."""
    grid = np.zeros((side, side), np.uint8)
    last = (side - 1) // 2 * 2
    grid[::2] = ROAD
    grid[::2, ::4] = RESET
    grid[1:last:4, -1] = grid[3:last:4, 0] = RESET
    grid[0, 0], grid[last, 0 if last % 4 else -1] = START, EXIT
    return grid


def h_tree(side):
    """Nested letters H, whose tips are all reached on the same step: the widest frontier. `side` is a power of two."""
    grid = np.zeros((4, 4), np.uint8)
    while len(grid) < side:
        half, near, far = len(grid), len(grid) // 2, 3 * len(grid) // 2
        grid = np.tile(grid, (2, 2))
        grid[half, near : far + 1] = grid[near : far + 1, near] = grid[near : far + 1, far] = RESET
    grid[side // 2, side // 2], grid[-2, -2] = START, EXIT
    return grid


def some_serpentines(count, side):
    """A random batch in which one grid in eight takes far more steps, and would hold up its neighbours in a vector."""
    grids = scattered(count, side, side)
    grids[3::8] = serpentine(side)
    return grids


def open_room(side, floor):
    """No walls but the two that seal the exit."""
    grid = np.full((side, side), floor, np.uint8)
    grid[-2, -1] = grid[-1, -2] = WALL
    grid[side // 2, side // 2], grid[-1, -1] = START, EXIT
    return grid


def judge_text(grids):
    """An HDU input file."""
    count, rows, cols = grids.shape
    blank = f"{rows} {cols}\n".encode() + (b"0 " * (cols - 1) + b"0\n") * rows
    cases = np.tile(np.frombuffer(blank, np.uint8), (count, 1))
    cases[:, -2 * rows * cols :: 2] += grids.reshape(count, -1)
    return f"{count}\n".encode() + cases.tobytes()
