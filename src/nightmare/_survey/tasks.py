"""The unit of work: make a range of grids, solve them, and keep only whole-number totals.

Those add up to the same in any order and any grouping, which is why no result depends on the engine.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nightmare import _core
from nightmare._batch import Batch
from nightmare._generators.recipe import Recipe
from nightmare._generators.series import stacks
from nightmare._threads import answer_batch


@dataclass(frozen=True)
class Task:
    """Grids `first` to `last - 1` of one point of a study."""

    point: int
    recipe: Recipe
    timers: tuple[int | None, ...]
    first: int
    last: int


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


def tally_of(answers: NDArray[np.int64]) -> Tally:
    unsolved = int(np.count_nonzero(answers < 0))
    if unsolved == len(answers):
        return Tally()
    # Picking out the solved answers would cost a good part of solving them. Read as unsigned, -1 is never the least.
    fewest = int(answers.view(np.uint64).min())
    return Tally(len(answers) - unsolved, int(answers.sum()) + unsolved, fewest, int(answers.max()))


def run_task(task: Task, searcher: _core.Searcher) -> list[Tally]:
    """Give a tally for each timer."""
    tallies = [Tally()] * len(task.timers)
    for stack in stacks(task.recipe, task.last - task.first, task.first):
        batch = Batch(stack.reshape(-1), len(stack), (task.recipe.rows, task.recipe.cols))
        answers = np.empty(len(stack), np.int64)
        for at, timer in enumerate(task.timers):
            answer_batch(_core.Question("steps", timer), batch, answers, searcher=searcher)
            tallies[at] = tallies[at].plus(tally_of(answers))
    return tallies
