"""Solvable grids only, by drawing again.

Grid i is draw i of attempt 0 if that is solvable, and otherwise the first solvable draw of attempt i + 1.
So it does not depend on which other grids are asked for, and nor does giving up on it.
"""

import numpy as np
from numpy.typing import NDArray

from nightmare._core import Searcher
from nightmare._generators.recipe import Recipe
from nightmare._intake.batch import ArrayBatch
from nightmare._intake.questions import Question, Results
from nightmare._rules import LimitError


def redraw_unsolvable(recipe: Recipe, searcher: Searcher, grids: NDArray[np.uint8], first: int) -> None:
    """Replace the unsolvable ones among `grids`, which are numbered from `first`."""
    limit = min(max(2**27 // recipe.size, 100), 1_000_000)
    # Each entry is some places in `grids`, and how often those have been redrawn. The lowest places are seen
    # through first, so a hopeless recipe costs the limit of one grid and not of all.
    waiting = [(np.flatnonzero(~are_solvable(recipe, searcher, grids)), 0)]
    room = recipe.empty(max(recipe.stack_count, len(grids)))
    while waiting:
        places, tried = waiting.pop()
        if not len(places):
            continue
        if tried == limit:
            raise give_up(recipe, first + int(places[0]), limit)
        each = min(max(tried, 1), len(room), limit - tried)
        places, later = places[: len(room) // each], places[len(room) // each :]

        draws = room[: len(places) * each]
        recipe.draw(searcher, draws, tried, places.astype(np.uint64) + np.uint64(first + 1))
        solvable = are_solvable(recipe, searcher, draws).reshape(-1, each)
        found = solvable.any(axis=1)
        grids[places[found]] = draws[np.flatnonzero(found) * each + solvable.argmax(axis=1)[found]]
        waiting += [(later, tried), (places[~found], tried + each)]


def are_solvable(recipe: Recipe, searcher: Searcher, grids: NDArray[np.uint8]) -> NDArray[np.bool_]:
    steps = np.empty(len(grids), np.int64)
    searcher.answer(Question("steps", recipe.timer), ArrayBatch(grids), 0, len(grids), Results(steps))
    return steps >= 0


def give_up(recipe: Recipe, number: int, limit: int) -> LimitError:
    wanted, advice = "was solvable", "more resets or a larger timer"
    if recipe.family == "revisit":
        wanted, advice = "had a route that must revisit cells", "a larger grid or a smaller timer"
    elif recipe.family == "random":
        advice = f"fewer walls, {advice}"
    draws = f"{limit:,} draws of {recipe.rows}x{recipe.cols}"
    return LimitError(f"gave up on grid {number}: none of {draws} {wanted} at timer {recipe.timer}; try {advice}")
