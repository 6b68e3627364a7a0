"""Grids chosen for what they test. Each is legal for the judge: within its limits, with one start and one exit."""

import tomllib
from importlib.resources import files

from nightmare._contest.grids import Grid, area, drawn, painted, shape, squared, transposed, turned
from nightmare._contest.judges import Judge
from nightmare._contest.mistakes import ONE_CASE_MISTAKES
from nightmare._rules import EXIT, RESET, ROAD, START, WALL

FOUND = tomllib.loads((files("nightmare._contest") / "found_grids.toml").read_text("ascii"))


def aimed_grids(judge: Judge) -> dict[str, Grid]:
    """By a name that says what each is for."""
    grids = {f"edge-{name}": grid for name, grid in (_edge_sizes(judge) | far_edges(judge) | _rims(judge)).items()}
    grids |= {f"unsolvable-{name}": grid for name, grid in _unsolvable(judge).items()}
    grids |= {"longest-{}x{}".format(*shape(grid)): grid for grid in long_routes(judge)[-3:]}
    against = {mistake.key: mistake.pictures for mistake in ONE_CASE_MISTAKES}
    for key, pictures in (against | FOUND["against"]).items():
        group = list(filter(judge.allows, map(drawn, pictures)))
        if len(group) == 1:
            grids[f"against-{key}"] = group[0]
        else:
            grids |= {f"against-{key}-{number}": grid for number, grid in enumerate(group, 1)}
    return grids


def long_routes(judge: Judge) -> list[Grid]:
    """Smallest first."""
    return sorted(filter(judge.allows, map(drawn, FOUND["longest"])), key=area)


def far_edges(judge: Judge) -> dict[str, Grid]:
    """Short corridors in the far corner of the largest grid. A missing check of bounds does no harm on these."""
    corridors = [
        turned(squared(drawn(picture), judge.max_side)) for picture in ("S.E", "E...S", "..S/.##/E##", "....S/E####")
    ]
    return {f"far-{number}": grid for number, grid in enumerate([*corridors, *map(transposed, corridors)], 1)}


def _rims(judge: Judge) -> dict[str, Grid]:
    """Routes along the edges of the largest grid, where a step too far lands in another row or another array."""
    side = judge.max_side
    top, down = "S...R".ljust(side - 1, ".") + "R", "...R".ljust(side - 2, ".") + "E"
    bend = drawn("/".join([top, *(cell.rjust(side, "#") for cell in down)]))
    rims = [
        bend,
        turned(bend),
        bend[::-1],
        squared(drawn("S#E"), side)[::-1],
        squared(drawn("R.S.R.R./########/E#######"), side)[::-1],
    ]
    return {f"rim-{number}": grid for number, grid in enumerate([*rims, *map(transposed, rims)], 1)}


def _edge_sizes(judge: Judge) -> dict[str, Grid]:
    side = judge.max_side
    row = drawn("S....R".ljust(side - 1, ".") + "E")
    return {
        "1x2": drawn("SE"),
        "2x1": drawn("E/S"),
        f"1x{side}": row,
        f"{side}x1": transposed(row)[::-1],
        "last-moment": drawn("E....S"),
        "near-exit": painted(_filled(side, ROAD), {(-1, -1): START, (-1, -2): EXIT}),
        "all-resets": painted(_most_resets(judge), {(0, 0): START, (-1, -1): EXIT}),
        "all-resets-backwards": painted(_most_resets(judge)[::-1], {(-1, 0): START, (0, -1): EXIT}),
    }


def _unsolvable(judge: Judge) -> dict[str, Grid]:
    corners = {(0, 0): START, (-1, -1): EXIT}
    return {
        "diagonal": drawn("S#/#E"),
        "wrap-around": drawn("##S/E##"),  # neighbours in a flat array
        "reset-loop": drawn("SRR#E"),
        "all-walls": painted(_filled(judge.max_side, WALL), corners),
        "no-resets": painted(_filled(judge.max_side, ROAD), corners),
        "sealed-exit": painted(_most_resets(judge), {**corners, (-1, -2): WALL, (-2, -1): WALL}),
        # A step off the edge may find the start's own row or column in memory, and take that 3 for an exit.
        "sealed-exit-2": painted(_most_resets(judge), {(3, 3): START, (0, 0): EXIT, (0, 1): WALL, (1, 0): WALL}),
    }


def _most_resets(judge: Judge) -> Grid:
    if judge.max_resets is None:
        return _filled(judge.max_side, RESET)
    return painted(_filled(judge.max_side, ROAD), dict.fromkeys([(2, 2), (2, 3), (2, 6), (5, 2), (5, 5)], RESET))


def _filled(side: int, code: int) -> Grid:
    return ((code,) * side,) * side
