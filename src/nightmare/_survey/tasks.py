"""The unit of work: make a range of grids, answer them, and keep only their tally."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nightmare._core import Searcher
from nightmare._generators.recipe import FIRST_ATTEMPT, Recipe
from nightmare._generators.shares import least_halves
from nightmare._intake.batch import Batch
from nightmare._intake.questions import Question, Results
from nightmare._kernels.cpu import tuning
from nightmare._survey.tally import Tally
from nightmare._survey.totals import totals_of
from nightmare._threads import answer_batch

GRIDS_AT_A_TIME = 15_000  # their answers are not so large that each part takes fresh pages


@dataclass(frozen=True)
class Task:
    """Grids `first` to `last - 1` of one point of a study."""

    point: int
    recipe: Recipe
    question: str
    timers: tuple[int | None, ...]
    first: int
    last: int

    @property
    def count(self) -> int:
        return self.last - self.first


class Result(NamedTuple):
    tallies: list[Tally]  # one for each timer
    seconds: float


Record = Callable[[Task, Result], None]


def run_task(task: Task, searcher: Searcher) -> Result:
    began = time.perf_counter()
    recipe, grids = task.recipe, task.recipe.random_grids()
    questions = [Question("steps", timer, ends="edges" if recipe.ends == "none" else None) for timer in task.timers]
    is_whole = task.question == "steps" and _is_best_whole(recipe, task.timers)
    at_a_time = min(task.count, GRIDS_AT_A_TIME, recipe.stack_count if is_whole else task.count)
    cells = recipe.empty(at_a_time if is_whole else 0)
    tallies = [Tally()] * len(questions)
    for first in range(task.first, task.last, at_a_time):
        count = min(at_a_time, task.last - first)
        answers, straight = np.empty((len(questions), count), np.int64), np.zeros(count, np.int64)
        if task.question == "thresholds":
            for question, row in zip(questions, answers, strict=True):
                grids.thresholds(searcher, question, first, row)
            answers = least_halves(answers)
        elif is_whole:
            grids.draw(searcher, cells[:count].reshape(-1), first, FIRST_ATTEMPT, straight)
            batch = Batch(cells[:count].reshape(-1), count, (recipe.rows, recipe.cols))
            for question, row in zip(questions, answers, strict=True):
                answer_batch(question, batch, Results(row), threads=1, searcher=searcher)
        else:  # only the cells that a search needs are drawn
            grids.answer(searcher, questions, first, answers, straight)
        tallies = [tally.plus(Tally(*totals_of(row, straight))) for tally, row in zip(tallies, answers, strict=True)]
    return Result(tallies, time.perf_counter() - began)


def _is_best_whole(recipe: Recipe, timers: tuple[int | None, ...]) -> bool:
    limits = tuning()
    if None in timers and max(recipe.rows, recipe.cols) <= limits["whole_side"]:
        return True
    return recipe.size <= limits["whole_cells"] or min(recipe.rows, recipe.cols) < limits["thinnest_drawn"]
