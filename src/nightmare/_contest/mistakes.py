"""The mistakes that posted solutions make, each with small grids that expose it."""

from dataclasses import dataclass
from itertools import permutations, product
from typing import Any

from nightmare._contest.faulty_search import MOVES
from nightmare._contest.grids import Cases, drawn


@dataclass(frozen=True)
class Mistake:
    key: str  # names its test file
    name: str
    advice: str
    pictures: tuple[str, ...]
    variants: tuple[dict[str, Any], ...] = ()  # the ways to make it, as fields of `Faults`

    @property
    def witnesses(self) -> Cases:
        return tuple(map(drawn, self.pictures))


VISITED_FLAG = Mistake(
    "visited-flag",
    "a visited flag per cell",
    "A later arrival matters if it has more time left. Keep the best timer for each cell, not a flag.",
    # Their routes enter no cell twice, which tells this mistake from the next. No order of moves is lucky on both of
    # the first two. The third tells it from a flag per edge.
    ("E#S/.#./.../#R.", "...S#/R.###/#...E", "S.....E/####R.#"),
    tuple(
        {"memory": memory, "moves": moves}
        for memory, moves in product(("cell", "tried", "layer", "marked", "sooner"), permutations(MOVES))
    ),
)
NO_REVISIT = Mistake(
    "no-revisit",
    "never revisiting a cell on a path",
    "A route may step aside to a reset and come back over its own cells.",
    ("S#R#E/.....",),
    ({"memory": "path"},),
)
REFILL_BEFORE_DEATH = Mistake(
    "refill-before-death",
    "refilling before checking for death",
    "Arriving on a reset with the timer at 0 is death. Check first, then refill.",
    ("S.....RE",),
    ({"survives_zero_on_reset": True},),
)
EXIT_AT_ZERO = Mistake(
    "exit-at-zero",
    "reaching the exit at 0",
    "Arriving on the exit with the timer at 0 is death. Check the timer before the exit.",
    ("S.....E",),
    ({"survives_zero_on_exit": True},),
)
REFILL_TO_FIVE = Mistake(
    "refill-to-5",
    "refilling to 5",
    "The timer is 6 on a reset. Take the step's 1 before the refill, not after.",
    ("SR....E",),
    ({"refill_to": 5},),
)
REFILL_BY_ONE = Mistake(
    "refill-by-1",
    "refilling by 1",
    "A reset fills the timer to 6, whatever was left.",
    ("S...R..E", "S.../###R/E..."),
    ({"refill_by": 1}, {"refill_by": 2}),  # with and without paying for the step
)
START_WITH_FIVE = Mistake(
    "start-with-5",
    "starting with 5",
    "The timer is 6 on the start, so the first reset or the exit may be five steps away.",
    ("S....E",),
    ({"start_with": 5},),
)
STEP_SHORT = Mistake(  # which no grid tells from both starting with 5 and refilling to 5
    "step-short",
    "a timer that runs out a step early",
    "The timer is 6 on the start and on a reset, and only 0 is death. So five steps are allowed between them.",
    ("S....R/#####./##E...",),
    ({"start_with": 5, "refill_to": 5},),
)
STEP_BOUND = Mistake(
    "step-bound",
    "a step bound that is too small",
    "Detours to resets make routes nearly as long as the grid has cells. The search ends without a bound.",
    ("S.R.R/####./E.R.R",),  # long, but right under every other mistake
    tuple(
        {"step_bound": bound}
        for bound in (
            *((constant, 0, 0) for constant in range(6, 81)),
            *((constant, per_side, 0) for constant in range(-3, 4) for per_side in (1, 2, 3)),
            *((constant, 0, 0.5) for constant in (-1, 0, 1)),
        )
    ),
)
SWAPPED = Mistake(
    "rows-cols-swapped",
    "rows and columns swapped",
    "hdu and luogu give `rows cols`, and zoj gives `width height`. Check the reading and the bounds.",
    ("S#E/...", "S./#./E."),
    ({"swaps_bounds": True},),
)
WRAPS = Mistake(
    "index-wraps",
    "index -1 wrapping round an edge",
    "In Python, row -1 is the last row and column -1 the last column. Check for 0 or more before you index.",
    ("S#E", "S/#/E"),
)
SMALL_ARRAYS = Mistake(
    "small-arrays",
    "arrays too small for the largest grid",
    "Only grids of 8 or more a side fail. Check each array's size and the loops over it; counting from 1 needs more.",
    (),
)
LEFTOVER_STATE = Mistake(
    "leftover-state",
    "state left over from the previous case",
    "Each of these cases passes alone. Clear the marks, the queue, the grid and the best answer between cases.",
    # In turn: stale marks, a stale best answer, a stale queue, and stale cells beside and below a smaller grid.
    ("SE", "SE", "S.E", "S#E", ".R./RSR/.RE", "S#E", "S/#/E", ".R./RSR/.RE", "S/#/E", "S#/#E", "E.S"),
)

TIMER_MISTAKES = (REFILL_BEFORE_DEATH, EXIT_AT_ZERO, REFILL_TO_FIVE, REFILL_BY_ONE, START_WITH_FIVE, STEP_SHORT)
ONE_CASE_MISTAKES = (VISITED_FLAG, NO_REVISIT, *TIMER_MISTAKES, STEP_BOUND, SWAPPED, WRAPS)
# What may be named together. A step bound could be fitted to too much, and two slips in the timer can add up to
# just what some third slip does.
PAIRS = (
    (REFILL_BEFORE_DEATH, EXIT_AT_ZERO),
    *product((VISITED_FLAG, NO_REVISIT), (*TIMER_MISTAKES, SWAPPED)),
    *product(TIMER_MISTAKES, (SWAPPED,)),
)
WITNESSES = tuple(grid for mistake in ONE_CASE_MISTAKES for grid in mistake.witnesses)
