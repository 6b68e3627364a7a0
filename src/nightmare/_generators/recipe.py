"""The checked parameters of a series of grids, and the kernels that draw from it."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmare._core import RandomGrids, Searcher
from nightmare._generators.families import draw_family
from nightmare._generators.shares import parts_of, parts_of_both
from nightmare._rules import MAX_CELLS, InputError, check_choice, check_size, check_timer, shown, whole_number

FAMILIES = ("random", "maze", "rooms", "serpentine", "revisit")
ENDS = ("random", "corners", "none")
DEFAULT_WALLS, DEFAULT_RESETS = 0.2, 0.15

MAX_WORD = 2**64 - 1  # seeds and grid numbers are 64-bit
STACK_CELLS = 2**20  # grids are made this many cells at a time, so that they are still in the cache when used

Attempts = NDArray[np.uint64]  # each has a series of draws that is independent of the others
FIRST_ATTEMPT = np.zeros(1, np.uint64)


@dataclass(frozen=True)
class Recipe:
    """Everything but its number that decides a grid. Make one with `check_recipe`."""

    rows: int
    cols: int
    seed: int
    family: str
    walls: float
    resets: float
    ends: str
    solvable: bool
    timer: int | None
    exact_shares: bool

    @property
    def size(self) -> int:
        return self.rows * self.cols

    @property
    def stack_count(self) -> int:
        """How many grids to handle at a time."""
        return max(1, STACK_CELLS // self.size)

    def empty(self, count: int) -> NDArray[np.uint8]:
        return np.empty((count, self.rows, self.cols), np.uint8)

    def draw(self, searcher: Searcher, out: NDArray[np.uint8], first: int, attempts: Attempts = FIRST_ATTEMPT) -> None:
        """Fill an equal part of `out` for each attempt, with its draws from `first` on, solvable or not."""
        if self.family == "random":
            self.random_grids().draw(searcher, out.reshape(-1), first, attempts)
            return
        for attempt, part in zip(attempts.tolist(), out.reshape(len(attempts), -1, self.rows, self.cols), strict=True):
            draw_family(
                self.family,
                part,
                seed=self.seed,
                first=first,
                attempt=attempt,
                resets=parts_of(self.resets),
                corners=self.ends == "corners",
                timer=self.timer or 0,
                poll=searcher.poll,
            )

    def random_grids(self) -> RandomGrids:
        walls, resets = parts_of_both(self.walls, self.resets, self.exact_shares)
        return RandomGrids(
            (self.rows, self.cols),
            seed=self.seed,
            walls=walls,
            resets=resets,
            ends=self.ends,
            exact=self.exact_shares,
        )


def check_recipe(
    shape: object,
    *,
    seed: object,
    walls: object,
    resets: object,
    ends: object,
    exact_shares: object = False,
    family: object = "random",
    solvable: object = False,
    timer: object = None,
) -> Recipe:
    rows, cols = check_shape(shape)
    family = check_choice("family", family, FAMILIES)
    if walls is not None and family != "random":
        raise InputError(f"walls is for the random family alone; leave it out, since {family} lays its own walls")
    recipe = Recipe(
        rows=rows,
        cols=cols,
        seed=whole_number("seed", seed, 0, MAX_WORD),
        family=family,
        walls=check_share("walls", DEFAULT_WALLS if walls is None else walls),
        resets=check_share("resets", resets),
        ends=check_choice("ends", ends, ENDS),
        solvable=check_switch("solvable", solvable) or family == "revisit",  # which leaves a failed draw with no exit
        timer=check_timer(timer),
        exact_shares=check_switch("exact_shares", exact_shares),
    )
    refuse_impossible(recipe)
    return recipe


def check_shape(shape: Any) -> tuple[int, int]:
    try:
        rows, cols = () if isinstance(shape, str | bytes | set | dict) else shape  # type: ignore[misc]
    except (TypeError, ValueError):
        raise InputError(f"a shape must be a pair (rows, cols), not {shown(shape)}") from None
    rows, cols = whole_number("rows", rows, 1, MAX_CELLS), whole_number("cols", cols, 1, MAX_CELLS)
    check_size(rows, cols)
    if rows * cols < 2:
        raise InputError("a random grid needs at least two cells, whatever its ends, so it cannot be 1x1")
    return rows, cols


def check_share(name: str, share: Any) -> float:
    if isinstance(share, bool) or not isinstance(share, Real) or not (share <= 1 and not share < 0):
        raise InputError(f"{name} must be a share from 0 to 1, not {shown(share)}")
    return abs(float(share))  # -0.0 would be printed with its sign


def check_switch(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {shown(value)}")
    return bool(value)


def refuse_impossible(recipe: Recipe) -> None:
    if recipe.exact_shares and recipe.family != "random":
        raise InputError(f"exact shares are for the random family alone, not {recipe.family}")
    if recipe.ends == "none" and recipe.family != "random":
        raise InputError(f"grids with no ends are for the random family alone, not {recipe.family}")
    if recipe.ends == "none" and recipe.solvable:
        raise InputError("a grid with no ends cannot be solvable; choose other ends, or leave solvable out")
    # The slack lets through a sum of 1 that was rounded up, even in float32.
    if recipe.family == "random" and recipe.walls + recipe.resets > 1 + 1e-7:
        raise InputError(f"walls ({recipe.walls}) and resets ({recipe.resets}) add up to more than 1")
    if recipe.family == "revisit":
        if recipe.timer is None or recipe.timer < 4:
            raise InputError(f"the revisit family needs a timer of at least 4, not {recipe.timer}")
        if min(recipe.rows, recipe.cols) < 2 or recipe.size < recipe.timer + 2:
            shape = f"{recipe.rows}x{recipe.cols}"
            raise InputError(f"a {shape} grid has no room for a route that must revisit cells at timer {recipe.timer}")
    if recipe.solvable and recipe.timer == 1:
        raise InputError("no grid is solvable at timer 1: the first step is fatal")
