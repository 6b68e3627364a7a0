"""Families on which one fast idea or another goes wrong."""

import numpy as np


def serpentine(rows, cols, reset_every=5):
    grid = np.zeros((rows, cols), np.uint8)
    path = []
    for row in range(0, rows, 2):
        if row:
            path.append((row - 1, path[-1][1]))
        path += [(row, col) for col in range(cols)[:: 1 if row % 4 == 0 else -1]]
    for step, cell in enumerate(path):
        grid[cell] = 4 if step % reset_every == 0 else 1
    grid[path[0]], grid[path[-1]] = 2, 3
    return grid


def h_tree(side):
    """Every leaf is reached on the same step, so the frontier holds a fixed share of the cells."""
    grid = np.zeros((side, side), np.uint8)

    def branch(row, col, arm):
        if arm < 2:
            return row, col
        grid[row, col - arm : col + arm + 1] = grid[row - arm : row + arm + 1, [col - arm, col + arm]] = 4
        return [branch(row + down, col + right, arm // 2) for down in (-arm, arm) for right in (-arm, arm)][-1]

    grid[branch(side // 2, side // 2, side // 4)] = 3
    grid[side // 2, side // 2] = 2
    return grid


def comb(teeth, depth):
    """With a timer of 2 * depth + 3 every tooth must be walked in and out: more steps than cells."""
    grid = np.zeros((depth + 1, 2 * teeth + depth + 3), np.uint8)
    grid[0] = 1
    grid[1:, 2 : 2 * teeth + 1 : 2] = 1
    grid[-1, 2 : 2 * teeth + 1 : 2] = 4
    grid[0, 0], grid[0, -1] = 2, 3
    return grid


def waves(side):
    """Resets along the top send ever later and ever fresher waves through one open room."""
    grid = np.ones((side, side), np.uint8)
    grid[0, ::3] = 4
    grid[1, :-1:2] = 0
    grid[0, 0], grid[-1, 0] = 2, 3
    return grid


def spiral(side):
    """The exit is close as the crow flies, and far by any route."""
    grid = np.full((side, side), 4, np.uint8)
    for ring, edge in enumerate(range(6, side // 2 - 2, 7)):
        grid[[edge, -edge - 1], edge:-edge] = grid[edge:-edge, [edge, -edge - 1]] = 0
        grid[side // 2, edge if ring % 2 else -edge - 1] = 1
    grid[side // 2, side // 2], grid[side // 2, 0] = 2, 3
    return grid
