"""Slices of a series of grids, as one array or as a stream."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nightmare._core import Searcher
from nightmare._generators.recipe import DEFAULT_RESETS, MAX_WORD, Recipe, check_recipe
from nightmare._generators.solvable import redraw_unsolvable
from nightmare._rules import DEFAULT_TIMER, LimitError, whole_number
from nightmare._threads import THREAD_CELLS, share_out, thread_count

STACKS_PER_THREAD = 4  # that are made before any is written
SHARED_CELLS = 1 << 28  # the most in all of those


def generate(
    count: int,
    shape: Sequence[int],
    *,
    seed: int,
    family: str = "random",
    walls: float | None = None,
    resets: float = DEFAULT_RESETS,
    ends: str = "random",
    first: int = 0,
    solvable: bool = False,
    timer: int | None = DEFAULT_TIMER,
    exact_shares: bool = False,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Make grids `first` to `first + count - 1` of a seeded series, as an array of shape (count, rows, cols).

    A grid depends only on its number and on the arguments other than `count` and `first`, on every machine and in
    every release.

    Args:
        count: How many grids; 0 or more.
        shape: (rows, cols), with from 2 to 2^30 cells.
        seed: From 0 to 2^64 - 1.
        family: "random" (independent cells), "maze" (a perfect maze), "rooms", "serpentine" (one long corridor)
            or "revisit" (solvable, but only by repeating cells; needs a timer of at least 4).
        walls: The share of cells that are walls. Only "random" takes it; by default 0.2.
        resets: The share of cells that are resets; in the other families, the share of open cells.
        ends: "random" for a start and an exit anywhere; "corners" for the top left and the bottom right; or, in the
            random family, "none" for the same cells with neither written over them.
        first: The number of the first grid. Earlier grids are not made.
        solvable: Draw each grid again until it can be solved at `timer`.
        timer: Used by `solvable`, and to space the resets of "serpentine" and "revisit".
        exact_shares: For "random": every share good to 2^-32, on a stream of its own. Without it, a share of 1/128 or
            more is rounded to 1/65536, which moves it by under 0.1%.
        threads: The most threads to use; by default, the cores that the process may use. The grids are the same.

    Raises:
        InputError: The parameters are impossible.
        LimitError: The grids do not fit in memory, or solvable ones are too rare to find.

    Time is O(count * rows * cols); with `solvable`, divided by the share of draws that are solvable.

    >>> generate(1, (3, 5), seed=1, ends="corners")[0].tolist()
    [[2, 1, 1, 1, 4], [1, 0, 1, 1, 4], [1, 1, 1, 4, 3]]
    >>> bool((generate(10, (8, 8), seed=1)[7:] == generate(3, (8, 8), seed=1, first=7)).all())
    True
    """
    count, first = check_slice(count, first)
    recipe = check_recipe(
        shape,
        seed=seed,
        walls=walls,
        resets=resets,
        ends=ends,
        exact_shares=exact_shares,
        family=family,
        solvable=solvable,
        timer=timer,
    )
    threads = thread_count(threads)
    try:
        grids = recipe.empty(count)
    except (MemoryError, ValueError):
        asked = f"{count:,} grids of {recipe.rows}x{recipe.cols}"
        raise LimitError(f"{asked} do not fit in memory; make them in slices, with `first`") from None
    fill(recipe, grids, first, threads)
    return grids


def stacks(recipe: Recipe, count: int, first: int, threads: int) -> Iterator[NDArray[np.uint8]]:
    """Yield the grids a stack at a time. Each stack overwrites the one before."""
    most = recipe.stack_count
    if threads > 1:
        most = max(most, min(STACKS_PER_THREAD * threads * most, SHARED_CELLS // recipe.size))
    buffer = recipe.empty(min(count, most))
    for at in range(0, count, most):
        stack = buffer[: min(count - at, most)]
        fill(recipe, stack, first + at, threads)
        yield stack


def check_slice(count: object, first: object) -> tuple[int, int]:
    count, first = whole_number("count", count, 0), whole_number("first", first, 0)
    if first + count > MAX_WORD:
        raise LimitError("a series has 2^64 - 1 grids, and first + count is past its end")
    return count, first


def fill(recipe: Recipe, grids: NDArray[np.uint8], first: int, threads: int) -> None:
    """If several grids are given up on, the error is for the first of them."""
    errors: dict[int, LimitError] = {}

    def fill_part(searcher: Searcher, begin: int, end: int) -> bool:
        recipe.draw(searcher, grids[begin:end], first + begin)
        try:
            if recipe.solvable:
                redraw_unsolvable(recipe, searcher, grids[begin:end], first + begin)
        except LimitError as error:
            errors[begin] = error
        return bool(errors)

    threads = max(1, min(threads, grids.size // THREAD_CELLS // 2))
    # Threads take several stacks at a time where there are many, or they would wait for the GIL and for huge pages.
    chunk = min(STACKS_PER_THREAD * recipe.stack_count, len(grids) // (STACKS_PER_THREAD * threads))
    share_out(fill_part, len(grids), chunk=max(1, chunk) if threads > 1 else recipe.stack_count, threads=threads)
    if errors:
        raise errors[min(errors)]
