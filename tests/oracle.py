"""The rules, followed literally: every (row, col, timer) state is searched, and nothing is pruned.

This shares no code with the package.
"""

from collections import deque
from itertools import count


def _find(grid, code):
    return [(row, col) for row, cells in enumerate(grid) for col, cell in enumerate(cells) if cell == code]


def _lists(grid):
    return grid.tolist() if hasattr(grid, "tolist") else grid


def _timer_on(grid, start, timer, start_timer):
    return timer if grid[start[0]][start[1]] == 4 else start_timer or timer


def _arrivals(grid, timer, start, start_timer):
    """Yield (row, col, steps) for every state that can be reached alive, nearest first."""
    first = (*start, _timer_on(grid, start, timer, start_timer))
    seen, queue = {first}, deque([(*first, 0)])
    while queue:
        row, col, left, steps = queue.popleft()
        yield row, col, steps
        if left == 1:
            continue
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] != 0:
                state = (r, c, timer if timer is None or grid[r][c] == 4 else left - 1)
                if state not in seen:
                    seen.add(state)
                    queue.append((*state, steps + 1))


def solve(grid, timer=6, start_timer=None):
    grid = _lists(grid)
    (start,) = _find(grid, 2)
    arrivals = _arrivals(grid, timer, start, start_timer)
    return next((steps for row, col, steps in arrivals if grid[row][col] == 3), -1)


def distances(grid, timer=6, start=None, start_timer=None):
    grid = _lists(grid)
    fewest = [[-1] * len(grid[0]) for _ in grid]
    for row, col, steps in _arrivals(grid, timer, start or _find(grid, 2)[0], start_timer):
        if fewest[row][col] < 0:
            fewest[row][col] = steps
    return fewest


def min_timer(grid):
    if solve(grid, None) < 0:
        return -1
    return next(timer for timer in count(2) if solve(grid, timer) >= 0)


def replay(grid, route, timer=6, start=None, exit=None, start_timer=None):
    """Assert that `route` is a legal walk from the start to an exit, with the timer that it claims."""
    grid, cells = _lists(grid), [tuple(cell) for cell in route.cells.tolist()]
    assert len(cells) == route.steps + 1
    assert cells[0] == (start or _find(grid, 2)[0])
    assert cells[-1] == exit if exit else grid[cells[-1][0]][cells[-1][1]] == 3
    timers = [_timer_on(grid, cells[0], timer, start_timer)]
    for (row, col), (r, c) in zip(cells, cells[1:], strict=False):  # noqa: RUF007
        assert abs(row - r) + abs(col - c) == 1
        assert 0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] != 0
        if timer is not None:
            assert timers[-1] > 1
            timers.append(timer if grid[r][c] == 4 else timers[-1] - 1)
    assert route.timer_left is None if timer is None else route.timer_left.tolist() == timers


def steps_to(grid, exits, timer=6, start_timer=None):
    """A search of its own from every cell."""
    grid, exits = _lists(grid), set(exits)

    def from_cell(cell):
        return next((steps for *place, steps in _arrivals(grid, timer, cell, start_timer) if tuple(place) in exits), -1)

    return [[from_cell((row, col)) if cell else -1 for col, cell in enumerate(cells)] for row, cells in enumerate(grid)]


def steps_to_exit(grid, timer=6, start_timer=None):
    return steps_to(grid, _find(_lists(grid), 3), timer, start_timer)


def crossing(grid, timer=6, start_timer=None):
    """From each open cell of the first column to the last."""
    grid = _lists(grid)
    starts = [(row, 0) for row in range(len(grid)) if grid[row][0]]
    lengths = [row[-1] for start in starts for row in distances(grid, timer, start, start_timer)]
    return min((length for length in lengths if length >= 0), default=-1)
