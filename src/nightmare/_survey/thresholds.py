"""`thresholds`: each random grid's own critical share of resets."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nightmare._core import Searcher
from nightmare._generators.recipe import DEFAULT_WALLS, check_recipe, check_share
from nightmare._generators.series import check_slice
from nightmare._generators.shares import least_halves, least_shares
from nightmare._intake.questions import Question
from nightmare._rules import DEFAULT_TIMER, LimitError
from nightmare._survey.study import check_running_timer
from nightmare._threads import THREAD_CELLS, share_out, thread_count

CHUNKS_PER_THREAD = 8  # so that threads finish together
LARGEST_CHUNK = 4096  # grids


def thresholds(
    count: int,
    shape: Sequence[int],
    *,
    seed: int,
    walls: float = DEFAULT_WALLS,
    timer: int = DEFAULT_TIMER,
    first: int = 0,
    threads: int | None = None,
) -> NDArray[np.float64]:
    """Give the least share of resets at which each of some random grids can be crossed from edge to edge.

    Entry i is for grid `first + i` of `generate(..., ends="none")`. It is 0 if the grid needs no resets, and inf if
    none would do. So `(thresholds(...) <= share).sum()` is what `survey` finds solved with `ends="edges"`, at any
    share. The entries are independent, so their mean has the usual standard error.

    Args:
        count, shape, seed, walls, first: As for `generate`.
        timer: The full timer, from 1 to 2^31 - 1.
        threads: The most threads to use; by default, the cores that the process may use.

    Raises:
        InputError: An argument is invalid.

    A grid takes up to about twice as long as a crossing at its threshold, and only the cells that are needed are drawn.
    A timer above 1024, or as large as the count of columns, takes up to 34, as does a huge, thin grid: one of
    millions of cells that is under 7 wide, or of 100 million that is under 100.

    >>> thresholds(3, (64, 64), seed=1).round(4).tolist()
    [0.0973, 0.0738, 0.0827]
    """
    count, first = check_slice(count, first)
    recipe = check_recipe(shape, seed=seed, walls=check_share("walls", walls), resets=0, ends="none")
    question, grids = Question("steps", check_running_timer(timer)), recipe.random_grids()
    threads = max(1, min(thread_count(threads), count * recipe.size // THREAD_CELLS))
    try:
        shares = np.empty(count)
    except (MemoryError, ValueError):
        raise LimitError(f"{count:,} thresholds do not fit in memory; find them in slices, with `first`") from None

    def find(searcher: Searcher, begin: int, end: int) -> None:
        parts = np.empty(end - begin, np.int64)
        grids.thresholds(searcher, question, first + begin, parts)
        shares[begin:end] = least_shares(least_halves(parts))

    chunk = count if threads == 1 else count // (CHUNKS_PER_THREAD * threads)
    share_out(find, count, chunk=min(max(chunk, 1), LARGEST_CHUNK), threads=threads)
    return shares
