"""Making a failing input as small and as plain as it can be, while it stays legal and still fails."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from nightmare._contest.grids import Cases, Grid, area, painted, places, transposed
from nightmare._rules import EXIT, RESET, ROAD, START, WALL

SHRINK_SECONDS = 30  # each try of a program that times out costs a whole time limit

Move = Callable[[Grid], Iterator[Grid]]


def shrink(
    cases: Cases, fails: Callable[[Cases], bool], substitutes: Sequence[Grid] = (), seconds: float = SHRINK_SECONDS
) -> tuple[Cases, bool]:
    """Give a smaller input that `fails`, and whether it is minimal (it is not if time ran out).

    Minimal means that the failure goes if any case, row or column is removed, any road or reset is walled up,
    or any reset becomes a road. Small `substitutes` are tried in place of whole grids, to jump further than that.
    """
    deadline = time.monotonic() + seconds

    def substituted(grid: Grid) -> Iterator[Grid]:
        return (other for other in sorted(substitutes, key=area) if area(other) < area(grid))

    def on_each_grid(move: Move) -> Callable[[Cases], Iterator[Cases]]:
        return lambda cases: (
            (*cases[:index], simpler, *cases[index + 1 :]) for index, grid in enumerate(cases) for simpler in move(grid)
        )

    # Every move lowers (cases, cells, open cells, resets), so this ends.
    stages = [_fewer_cases, *map(on_each_grid, (substituted, _cropped, _ends_drawn_in, _plainer))]
    before = None
    while cases != before:
        before = cases
        for stage in stages:
            candidates, refused = stage(cases), 0
            while (candidate := next(candidates, None)) is not None:
                if time.monotonic() > deadline:
                    return cases, False
                if fails(candidate):  # go on from the same point: what was refused waits for the next round
                    cases, candidates = candidate, islice(stage(candidate), refused, None)
                else:
                    refused += 1
    return cases, True


def _fewer_cases(cases: Cases) -> Iterator[Cases]:
    """Drop a half, then a quarter, and so on down to a single case."""
    size = len(cases)
    while size > 1:
        size = (size + 1) // 2
        yield from (cases[:first] + cases[first + size :] for first in range(0, len(cases), size))


def _cropped(grid: Grid) -> Iterator[Grid]:
    """Remove a row or a column. If it holds the start or the exit, that moves to the one beside it."""
    yield from _without_a_row(grid)
    yield from map(transposed, _without_a_row(transposed(grid)))


def _without_a_row(grid: Grid) -> Iterator[Grid]:
    for gone, cells in enumerate(grid):
        rest = grid[:gone] + grid[gone + 1 :]
        ends = {col: cell for col, cell in enumerate(cells) if cell in (START, EXIT)}
        if not ends:
            yield rest
            continue
        for row in (gone - 1, gone):
            if 0 <= row < len(rest) and not any(rest[row][col] in (START, EXIT) for col in ends):
                yield painted(rest, {(row, col): cell for col, cell in ends.items()})


def _ends_drawn_in(grid: Grid) -> Iterator[Grid]:
    """Move the start or the exit one step, and leave a wall behind it."""
    open_places = places(grid, ROAD, RESET)
    for row, col in places(grid, START, EXIT):
        for place in open_places:
            if abs(place[0] - row) + abs(place[1] - col) == 1:
                yield painted(grid, {(row, col): WALL, place: grid[row][col]})


def _plainer(grid: Grid) -> Iterator[Grid]:
    for spots, code in ((places(grid, ROAD, RESET), WALL), (places(grid, RESET), ROAD)):
        for place in spots:
            yield painted(grid, {place: code})
