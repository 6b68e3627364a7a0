"""The checked parameters of a survey."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

from nightmare._generators.recipe import MAX_WORD, Recipe, check_recipe, check_shape, check_share, check_switch
from nightmare._generators.shares import as_first_drawn
from nightmare._rules import InputError, check_choice, check_timer, shown, whole_number

SURVEY_ENDS = ("random", "corners", "edges")


@dataclass(frozen=True)
class Study:
    """Grids 0 to `count - 1` of every point, each solved at every timer. Make one with `check_study`."""

    count: int
    shapes: tuple[tuple[int, int], ...]
    walls: tuple[float, ...]
    resets: tuple[float, ...]
    timers: tuple[int | None, ...]
    seed: int
    ends: str
    exact_shares: bool = False
    question: str = "steps"  # or "thresholds", which sets the ends and the resets itself
    rounded: bool = False  # begun by a release that rounded rare shares

    @cached_property
    def points(self) -> list[Recipe]:
        ends = "none" if self.ends == "edges" else self.ends
        points = [
            check_recipe(shape, seed=self.seed, walls=walls, resets=resets, ends=ends, exact_shares=self.exact_shares)
            for shape, walls, resets in product(self.shapes, self.walls, self.resets)
        ]
        if self.rounded:
            return [replace(p, walls=as_first_drawn(p.walls), resets=as_first_drawn(p.resets)) for p in points]
        return points

    def work(self, point: int, grids: int) -> int:
        """The cells in so many grids of a point, counted once for each timer."""
        return grids * self.points[point].size * len(self.timers)


def check_study(
    count: object,
    *,
    shapes: Any,
    walls: Any,
    resets: Any,
    timers: Any,
    seed: object,
    ends: str,
    exact_shares: object = False,
) -> Study:
    study = Study(
        count=whole_number("count", count, 1, MAX_WORD),
        shapes=tuple(check_shape(shape) for shape in listed("shapes", shapes)),
        walls=tuple(check_share("walls", share) for share in listed("walls", walls)),
        resets=tuple(check_share("resets", share) for share in listed("resets", resets)),
        timers=tuple(check_timer(timer) for timer in listed("timers", timers)),
        seed=whole_number("seed", seed, 0, MAX_WORD),
        ends=check_choice("ends", ends, SURVEY_ENDS),
        exact_shares=check_switch("exact_shares", exact_shares),
    )
    _ = study.points  # an impossible combination is refused before any work
    return study


def check_threshold_study(count: object, *, shapes: Any, walls: Any, timers: Any, seed: object) -> Study:
    timers = [check_running_timer(timer) for timer in listed("timers", timers)]
    study = check_study(count, shapes=shapes, walls=walls, resets=[0], timers=timers, seed=seed, ends="edges")
    return replace(study, question="thresholds")


def check_running_timer(timer: object) -> int:
    if (checked := check_timer(timer)) is None:
        raise InputError(
            "with no timer, resets make no difference, so there is no threshold of them; "
            "for that of plain site percolation, use timer 2 with walls 0, on L rows of L + 2 columns"
        )
    return checked


def listed(name: str, values: Any) -> list[Any]:
    try:
        items = [] if isinstance(values, str | bytes) else list(values)
    except TypeError:
        items = []
    if not items:
        raise InputError(f"{name} must be a list of one or more values, not {shown(values)}")
    return items
