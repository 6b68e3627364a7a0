"""The unit of work: make a range of grids, answer them, and keep only their tally."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nightmare._core.questions import Question, Results
from nightmare._core.searcher import Searcher
from nightmare._core.threads import answer_batch
from nightmare._generators.recipe import Recipe
from nightmare._generators.series import stacks
from nightmare._generators.shares import least_halves
from nightmare._intake.batch import Batch
from nightmare._survey.tally import Tally, tally_of

LANE_CELLS = 96 * 96  # grids of no more are made whole and solved side by side
THINNEST_ON_DEMAND = 32  # a thinner grid fills too little of its tiles
GRIDS_AT_A_TIME = 4096

Answers = NDArray[np.int64]  # of some grids, in a row for each timer; -1 where there is none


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
    ends = "edges" if task.recipe.ends == "none" else None
    questions = [Question("steps", timer, ends=ends) for timer in task.timers]
    if task.question == "thresholds":
        answer = _find_thresholds
    else:
        answer = _solve_stacks if _is_best_whole(task.recipe) else _solve_on_demand
    grids, tallies, first = task.recipe.random_grids(), [Tally()] * len(task.timers), task.first
    for answers in answer(task, questions, searcher):
        straight = np.empty(answers.shape[1], np.int64)
        grids.straight_ways(first, straight)
        tallies = [tally.plus(tally_of(row, straight)) for tally, row in zip(tallies, answers, strict=True)]
        first += len(straight)
    return Result(tallies, time.perf_counter() - began)


def _is_best_whole(recipe: Recipe) -> bool:
    return recipe.size <= LANE_CELLS or min(recipe.rows, recipe.cols) < THINNEST_ON_DEMAND


def _solve_stacks(task: Task, questions: list[Question], searcher: Searcher) -> Iterator[Answers]:
    for stack in stacks(task.recipe, task.count, task.first):
        batch = Batch(stack.reshape(-1), len(stack), (task.recipe.rows, task.recipe.cols))
        answers = np.empty((len(questions), len(stack)), np.int64)
        for question, row in zip(questions, answers, strict=True):
            answer_batch(question, batch, Results(row), threads=1, searcher=searcher)
        yield answers


def _parts(task: Task) -> Iterator[tuple[int, Answers]]:
    """The first grid of each part of a task, with room for its answers."""
    for first in range(task.first, task.last, GRIDS_AT_A_TIME):
        yield first, np.empty((len(task.timers), min(GRIDS_AT_A_TIME, task.last - first)), np.int64)


def _solve_on_demand(task: Task, questions: list[Question], searcher: Searcher) -> Iterator[Answers]:
    """Only the cells that a search needs are drawn."""
    for first, answers in _parts(task):
        task.recipe.random_grids().answer(searcher, questions, first, answers)
        yield answers


def _find_thresholds(task: Task, questions: list[Question], searcher: Searcher) -> Iterator[Answers]:
    for first, answers in _parts(task):
        for question, row in zip(questions, answers, strict=True):
            task.recipe.random_grids().thresholds(searcher, question, first, row)
        yield least_halves(answers)
