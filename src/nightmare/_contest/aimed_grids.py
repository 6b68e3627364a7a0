"""Grids chosen for what they test. Each is legal for the judge: within its limit, with one start and one exit."""

from nightmare._contest.grids import Grid, area, drawn, painted, shape, transposed
from nightmare._contest.judges import Judge
from nightmare._rules import EXIT, RESET, ROAD, START, WALL

# For each size, the longest route that simulated annealing found; none is proven the longest. Sizes that a smaller
# one beats are left out. Tried in order, these break a step bound with few cells, which shrinking alone cannot.
LONG_ROUTES = (
    "S.#E/#.#R/R...",  # 9
    "E#R#R#S/.......",  # 12
    "S..R#/##.#E/R....",  # 13
    "S.#R/#.../E#.#/...R",  # 14
    "........./S#R#R#R#E",  # 16
    "S..R#E/##.##R/R....R",  # 15
    "#R.#R/E#.../...#./#R#S.",  # 17
    "R.....R/R#R#.##/.S#R..E",  # 19
    ".......R/R##R#.##/.RS#R..E",  # 21
    "E..R#/##.#R/R..../###.#/S...R",  # 22
    "R.......R/##.#R#.##/S..R#R..E",  # 26
    ".S#R.#R/.#...../...##.#/R#.R#.E",  # 24
    ".E#S../.#R#.R/...#../.#...#/R#R#.R",  # 26
    "R.....#R/#.#R#.../...##R#./R#.RE#S.",  # 28
    ".S#E.#R/.#R#.../....##./.##..../R#R.#R#",  # 30
    "#R.#.R..R/##...##.#/...#R#.../E#.R#S.#R",  # 31
    "...R#.S#/.#.#R.#R/E#.R#.../#..#R#.#/R......R",  # 36
    "#R#R#R#.E/#.#.#.#.#/........./.#.#.#.#R/S#R#R#R#.",  # 40
    "R......R/#.#R#.##/...#R.#R/R#.R#.../##.#E#.#/R....#.S",  # 44
    "R..S#R.#R/#.##E#.../...#...../R#.R#R#../##.#R#R#R/R........",  # 48
    "R#.R#.R#/.##...#R/....#.../.#R#R.#./.R#R##R./.#...E#./R..###S.",  # 48
    "R.R#R.#R./.#RR#...#/.S#...#../##R#R#.../E..##R.#R/##.#R#.##/R.......R",  # 53
    "#.E#R.#R/R.#S#.../#.#...#./...#R#R./R#.R#R#./#R.#..../##.#.##./R....R#R",  # 58
    "R.......R/.#R##R#.#/.R#.S#.../..#.#R.#R/.##.R#..#/.R#.#R#.R/.#....#.#/E#R##...R",  # 61
    "E.#R#.R#R/#R....#../R####..../.....#R#./.#R#.R#R./.R#R.#R#./.#S#.#.../...#...#./R##R.#R#R",  # 72
)


def long_routes(judge: Judge) -> list[Grid]:
    """Smallest first."""
    return sorted((grid for grid in map(drawn, LONG_ROUTES) if max(shape(grid)) <= judge.max_side), key=area)


def edge_sizes(judge: Judge) -> dict[str, Grid]:
    side = judge.max_side
    row = drawn("S....R".ljust(side - 1, ".") + "E")
    return {
        "1x2": drawn("SE"),
        "2x1": drawn("E/S"),
        f"1x{side}": row,
        f"{side}x1": transposed(row)[::-1],
        "last-moment": drawn("E....S"),
        "near-exit": painted(_filled(side, ROAD), {(-1, -1): START, (-1, -2): EXIT}),
        "all-resets": painted(_filled(side, RESET), {(0, 0): START, (-1, -1): EXIT}),
        "all-resets-backwards": painted(_filled(side, RESET), {(-1, 0): START, (0, -1): EXIT}),
    }


def unsolvable(judge: Judge) -> dict[str, Grid]:
    corners = {(0, 0): START, (-1, -1): EXIT}
    return {
        "diagonal": drawn("S#/#E"),
        "wrap-around": drawn("##S/E##"),  # neighbours in a flat array
        "reset-loop": drawn("SRR#E"),
        "all-walls": painted(_filled(judge.max_side, WALL), corners),
        "no-resets": painted(_filled(judge.max_side, ROAD), corners),
        "sealed-exit": painted(_filled(judge.max_side, RESET), {**corners, (-1, -2): WALL, (-2, -1): WALL}),
    }


def _filled(side: int, code: int) -> Grid:
    return ((code,) * side,) * side
