"""Large grids on which a bound, a beam, a margin, a flood's window or a tile's edge could go wrong."""

from collections.abc import Callable

import numpy as np

WALL, ROAD, START, EXIT, RESET = range(5)
Rng = np.random.Generator


def near_threshold(rng: Rng, grid: np.ndarray, start: np.ndarray, exit: np.ndarray) -> None:
    grid[rng.random(grid.shape, np.float32) < rng.uniform(0.1, 0.4)] = WALL


def _ring(rng: Rng, grid: np.ndarray, centre: np.ndarray, radius: int, doors: int) -> None:
    top, left = np.maximum(centre - radius, 0)
    box = grid[top : centre[0] + radius + 1, left : centre[1] + radius + 1]
    sides = box[0], box[-1], box[:, 0], box[:, -1]
    for side in sides:
        side[:] = WALL
    for side in rng.integers(4, size=doors):
        sides[side][rng.integers(len(sides[side])) :][:2] = RESET


def spiral(rng: Rng, grid: np.ndarray, start: np.ndarray, exit: np.ndarray) -> None:
    centre, pitch = (start, exit)[rng.integers(2)], rng.integers(3, 25)
    for radius in range(pitch, min(grid.shape) // 2, pitch):
        _ring(rng, grid, centre, radius, 2)


def rings(rng: Rng, grid: np.ndarray, start: np.ndarray, exit: np.ndarray) -> None:
    for centre in (start, exit):
        _ring(rng, grid, centre, rng.integers(1, 70), rng.integers(4))


def rooms(rng: Rng, grid: np.ndarray, start: np.ndarray, exit: np.ndarray) -> None:
    pitch = rng.integers(6, 50)
    for walls in (grid[::pitch], grid[:, ::pitch]):
        walls[rng.random(walls.shape) > 2 / pitch] = WALL


def diagonals(rng: Rng, grid: np.ndarray, start: np.ndarray, exit: np.ndarray) -> None:
    for _ in range(rng.integers(1, 6)):
        rows = np.arange(rng.integers(2) * rng.integers(len(grid)), len(grid))
        cols = rng.integers(grid.shape[1]) + rng.choice([-1, 1]) * (rows - rng.integers(len(grid)))
        inside = (cols >= 0) & (cols < grid.shape[1]) & (rng.random(len(rows)) > 0.005)
        grid[rows[inside], cols[inside]] = WALL


def wide_maze(rng: Rng, grid: np.ndarray, start: np.ndarray, exit: np.ndarray) -> None:
    """Each room has a door either up or to the left, which makes a tree."""
    width = rng.integers(1, 12)
    rooms = np.add(grid.shape, 2 * width) // (2 * width)
    plan, goes_up = np.zeros(2 * rooms, bool), rng.random(rooms) < 0.5
    goes_up[0], goes_up[:, 0] = False, True
    plan[1::2, 1::2], plan[::2, 1::2], plan[1::2, ::2] = True, goes_up, ~goes_up
    grid[~plan.repeat(width, 0).repeat(width, 1)[: len(grid), : grid.shape[1]]] = WALL


FAMILIES = (near_threshold, near_threshold, spiral, rings, rooms, diagonals, wide_maze)
VIEWS: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
    *[lambda grid: grid] * 4,
    np.asfortranarray,
    lambda grid: grid[::-1].copy()[::-1],
    lambda grid: grid[:, ::-1].copy()[:, ::-1],
    lambda grid: grid.repeat(2, 1)[:, ::2],
    lambda grid: np.hstack([grid, np.full_like(grid, EXIT)])[:, : grid.shape[1]],
)


def awkward_grid(rng: Rng, cells: int, timer: int | None) -> np.ndarray:
    """A grid of a little over `cells`, with 1 to 12 exits and about as many resets as it needs, in any layout."""
    rows = int(np.sqrt(cells) * np.exp(rng.normal(0, rng.choice([0.3, 1.2])))) % cells + 1
    shape = rows, cells // rows + 1
    draws = rng.random(shape, np.float32)
    resets = min(0.8, np.exp(rng.uniform(1, 3.2)) / (timer or 6) ** 2)
    grid = (draws >= rng.choice([0, 0.05, 0.15])).view(np.uint8) + 3 * (draws >= 1 - resets).view(np.uint8)
    ends = rng.integers(shape, size=(1 + rng.choice([1, 1, 1, 1, 1, 2, 3, 8, 9, 12]), 2))
    if rng.random() < 0.3:
        ends[0] = rng.integers(2, size=2) * np.subtract(shape, 1)
        ends[1] = np.subtract(shape, 1) - ends[0]
    elif rng.random() < 0.3:  # on an axis, or either side of the border of a strip
        ends[1] = np.clip(ends[0] + 64 * rng.integers(-2, 3, 2) + rng.integers(-2, 3, 2), 0, np.subtract(shape, 1))
    FAMILIES[rng.integers(len(FAMILIES))](rng, grid, ends[0], ends[1])
    for row, col in ends:  # or most would be shut in at once
        grid[max(0, row - 1) : row + 2, max(0, col - 1) : col + 2] = RESET if resets > 0.01 else ROAD
    grid[tuple(ends[1:].T)], grid[tuple(ends[0])] = EXIT, START
    return VIEWS[rng.integers(len(VIEWS))](grid)
