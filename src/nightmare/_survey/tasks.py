"""The unit of work: make a range of grids, solve them, and keep only whole-number totals.

Those add up to the same in any order and any grouping, which is why no result depends on the engine.
"""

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
from nightmare._intake.batch import Batch

LANE_SIDE = 96  # grids with no longer side are made whole and solved side by side
THINNEST_ON_DEMAND = 32  # a thinner grid fills too little of its tiles
GRIDS_AT_A_TIME = 4096

Answers = tuple[int, NDArray[np.int64]]  # which timer, and the steps of some grids at it


@dataclass(frozen=True)
class Task:
    """Grids `first` to `last - 1` of one point of a study."""

    point: int
    recipe: Recipe
    timers: tuple[int | None, ...]
    first: int
    last: int

    @property
    def count(self) -> int:
        return self.last - self.first


class Tally(NamedTuple):
    """Totals over the grids that were solved. The extremes mean nothing while `solved` is 0."""

    solved: int = 0
    steps: int = 0
    fewest: int = 0
    most: int = 0

    def plus(self, other: "Tally") -> "Tally":
        if not (self.solved and other.solved):
            return self if self.solved else other
        fewest, most = min(self.fewest, other.fewest), max(self.most, other.most)
        return Tally(self.solved + other.solved, self.steps + other.steps, fewest, most)


class Result(NamedTuple):
    tallies: list[Tally]  # one for each timer
    seconds: float


Record = Callable[[Task, Result], None]


def tally_of(answers: NDArray[np.int64]) -> Tally:
    unsolved = int(np.count_nonzero(answers < 0))
    if unsolved == len(answers):
        return Tally()
    # Picking out the solved answers would cost a good part of solving them. Read as unsigned, -1 is never the least.
    fewest = int(answers.view(np.uint64).min())
    return Tally(len(answers) - unsolved, int(answers.sum()) + unsolved, fewest, int(answers.max()))


def run_task(task: Task, searcher: Searcher) -> Result:
    began = time.perf_counter()
    questions = [Question("steps", timer) for timer in task.timers]
    shape = task.recipe.rows, task.recipe.cols
    is_small = max(shape) <= LANE_SIDE or min(shape) < THINNEST_ON_DEMAND
    solve = _solve_stacks if is_small and task.recipe.ends != "none" else _solve_on_demand
    tallies = [Tally()] * len(task.timers)
    for at, answers in solve(task, questions, searcher):
        tallies[at] = tallies[at].plus(tally_of(answers))
    return Result(tallies, time.perf_counter() - began)


def _solve_stacks(task: Task, questions: list[Question], searcher: Searcher) -> Iterator[Answers]:
    for stack in stacks(task.recipe, task.count, task.first):
        batch = Batch(stack.reshape(-1), len(stack), (task.recipe.rows, task.recipe.cols))
        answers = np.empty(len(stack), np.int64)
        for at, question in enumerate(questions):
            answer_batch(question, batch, Results(answers), threads=1, searcher=searcher)
            yield at, answers


def _solve_on_demand(task: Task, questions: list[Question], searcher: Searcher) -> Iterator[Answers]:
    """Only the cells that a search needs are drawn. Grids with no ends are crossed from edge to edge."""
    grids = task.recipe.random_grids()
    for first in range(task.first, task.last, GRIDS_AT_A_TIME):
        answers = np.empty((len(questions), min(GRIDS_AT_A_TIME, task.last - first)), np.int64)
        grids.answer(searcher, questions, first, answers)
        yield from enumerate(answers)
