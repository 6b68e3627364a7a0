"""Where the results of a bulk call go, a batch at a time. Each kind of question has a class."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from nightmare._calls.routes import Routes, int64_array
from nightmare._core import Searcher
from nightmare._intake.batch import AnyBatch
from nightmare._intake.questions import Question, Results
from nightmare._rules import InputError
from nightmare._threads import THREAD_CELLS, share_out


class GrowingArray:
    """An array with an entry for each grid, when their number may not be known until the last has come."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.expected, self._dtype = 0, dtype
        self._blocks: list[NDArray[Any]] = []
        self._used = 0  # of the last block

    def room(self, count: int, shape: tuple[int, ...] = ()) -> NDArray[Any]:
        """The next `count` entries, each of this shape."""
        if not self._blocks or self._used + count > len(self._blocks[-1]):
            self._trim()
            self._blocks.append(np.empty((max(count, self.expected), *shape), self._dtype))
            self._used = 0
        self._used += count
        self.expected -= count
        return self._blocks[-1][self._used - count : self._used]

    def whole(self, empty_shape: tuple[int, ...] = ()) -> NDArray[Any]:
        self._trim()
        if len(self._blocks) == 1:
            return self._blocks[0]
        end = sum(map(len, self._blocks))
        whole = np.empty((end, *(self._blocks[0].shape[1:] if self._blocks else empty_shape)), self._dtype)
        while self._blocks:  # each is freed as it is moved, so that the results are never held twice
            block = self._blocks.pop()
            whole[end - len(block) : end] = block
            end -= len(block)
        return whole

    def _trim(self) -> None:
        if self._blocks and self._used < len(self._blocks[-1]):
            self._blocks[-1] = self._blocks[-1][: self._used]


class Answers:
    """A number for each grid."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.outcomes = GrowingArray(np.int64)
        self.done = 0  # grids

    def room_for(self, batch: AnyBatch) -> Results:
        return Results(self.outcomes.room(batch.count))


class RouteAnswers(Answers):
    """The routes stay packed until all are known, so that their arrays can be made once."""

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self._batches: list[tuple[int, Results]] = []

    def room_for(self, batch: AnyBatch) -> Results:
        results = super().room_for(batch)
        self._batches.append((self.done, results))
        return results

    def routes(self, steps: NDArray[np.int64], *, is_timed: bool, threads: int) -> Routes:
        trails = [(done + first, trail) for done, results in self._batches for first, trail in results.trails]
        self._batches.clear()
        offsets = np.zeros(len(steps) + 1, np.int64)
        np.add(steps, 1, out=offsets[1:])
        np.cumsum(offsets, out=offsets)
        cells = int64_array((offsets[-1], 2))
        timer_left = int64_array(offsets[-1]) if is_timed else None

        def unfold(searcher: Searcher, index: int, _: int) -> None:
            first, trail = trails[index]
            searcher.unfold(self.question, trail, offsets[first:], cells, timer_left)

        share_out(unfold, len(trails), chunk=1, threads=min(threads, cells.size // THREAD_CELLS))
        return Routes(steps, offsets, cells, timer_left)


class MapAnswers(Answers):
    """A map for each grid, all of the first one's shape."""

    def __init__(self, question: Question, dtype: DTypeLike) -> None:
        super().__init__(question)
        self.maps = GrowingArray(dtype)
        self._shape: tuple[int, ...] = ()

    def room_for(self, batch: AnyBatch) -> Results:
        self._shape = self._shape or np.shape(batch.grid(0))
        if batch.shape != self._shape:
            raise self._shape_error(batch)
        return Results(self.outcomes.room(batch.count), maps=self.maps.room(batch.count, self._shape))

    def _shape_error(self, batch: AnyBatch) -> InputError:
        odd = next(index for index in range(batch.count) if batch.grid(index).shape != self._shape)
        Searcher().answer(Question("steps", 1), batch, 0, odd, Results(int64_array(odd)))  # an earlier grid may be bad
        found = batch.grid(odd).shape
        return InputError(f"grid {self.done + odd}: the maps need one shape, {self._shape}, but this is {found}")
