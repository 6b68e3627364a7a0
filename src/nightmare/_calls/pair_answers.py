"""Answering many queries on one map: by its index, or each group by one map, or else by a search a query."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightmare._calls.pair_costs import PairCosts, Stopwatch
from nightmare._calls.pairs import CELL_BITS, CELL_MASK, EXITS, Fans, Indices, group_pairs, table_shape, ungrouped_pairs
from nightmare._calls.routes import int64_array
from nightmare._core import Flag, Searcher, ask_between, take_searcher
from nightmare._intake.questions import Question
from nightmare._kernels.index.storage import Index
from nightmare._rules import LimitError
from nightmare._threads import share_out

LOOKUPS = 1 << 14  # that a thread takes at a time
WINDOW_SIDE = 128  # of the part of the grid that is mapped to forecast the cost of a whole map


class PairAnswers:
    """The work of one call of `Maze.solve_many`, on these cells and with these idle searchers."""

    def __init__(self, cells: NDArray[np.uint8], timer: int | None, index: Index | None, idle: list[Searcher]) -> None:
        self._question = Question("steps", timer)
        self._cells, self._timer, self._index, self._idle = cells, timer, index, idle

    def table(self, starts: Indices, exits: Indices, left: Indices, threads: int) -> NDArray[np.int64]:
        """The answers for checked ends, whose shapes (..., 2) broadcast with that of the timers left."""
        table = int64_array(table_shape(starts, exits, left))
        self._answers = table.reshape(-1)
        if not table.size:
            return table
        if self._index is not None:
            look_up = partial(self._look_up, ungrouped_pairs(starts, exits, left, table.shape, self._cells.shape[1]))
            share_out(look_up, table.size, chunk=LOOKUPS, threads=threads)
        else:
            for fans in group_pairs(starts, exits, left, table.shape, self._cells.shape[1]):
                self._answer_fans(fans, threads)
        return table

    def _look_up(self, fans: Fans, fresh: Searcher, first: int, last: int) -> None:
        pairs, places = fans.spell_out(first, last, self._cells.shape[1])
        self._answer_pairs(pairs, places, math.inf, fresh.flag)

    def _answer_pairs(self, pairs: Indices, places: Indices, seconds: float, flag: Flag | None) -> tuple[int, float]:
        """Answer as many as there is time for. Give how many, and the seconds that they took."""
        found, searcher = int64_array(len(pairs)), take_searcher(self._idle, flag)
        with Stopwatch() as watch:
            done = searcher.answer_pairs(self._question, self._cells, self._index, pairs, found, seconds)
        self._idle.append(searcher)
        self._answers[places[:done]] = found[:done]
        return done, watch.seconds

    def _answer_fans(self, fans: Fans, threads: int) -> None:
        borders = fans.group_borders()
        groups = len(borders) - 1
        costs = PairCosts(partial(self._forecast_map, fans))

        def answer_groups(fresh: Searcher, first: int, last: int) -> None:
            query, end = int(borders[first]), int(borders[last])
            while query < end:
                group_end = int(borders[borders.searchsorted(query, "right")])
                if costs.does_map_pay(group_end - query):
                    self._answer_by_map(fans, query, group_end, costs, fresh.flag)
                    query = group_end
                else:
                    query += self._answer_by_searches(fans, query, end, costs, fresh.flag)

        share_out(
            answer_groups, groups, chunk=groups if threads == 1 else 1 + groups // (16 * threads), threads=threads
        )

    def _answer_by_searches(self, fans: Fans, first: int, end: int, costs: PairCosts, flag: Flag | None) -> int:
        """Answer a run of the queries from `first` to `end`, and give how many it had."""
        most, seconds = costs.next_run()
        pairs, places = fans.spell_out(first, min(first + most, end), self._cells.shape[1])
        done, seconds = self._answer_pairs(pairs, places, seconds, flag)
        costs.note_run(done, seconds)
        return done

    def _answer_by_map(self, fans: Fans, first: int, end: int, costs: PairCosts, flag: Flag | None) -> None:
        hub, left = self._hub(fans, first // fans.width)
        with Stopwatch() as watch:
            fewest = self._map(self._cells, fans.side, hub, left, self._idle, flag)
        for tips, places in fans.blocks(first, end):
            self._answers[places] = fewest.take(tips).astype(np.int64)
        costs.note_map(watch.seconds)

    def _forecast_map(self, fans: Fans) -> float:
        """The seconds that a map will take, going by a window around a hub."""
        (row, col), timer_left = self._hub(fans, 0)
        top, left = max(0, row - WINDOW_SIDE // 2), max(0, col - WINDOW_SIDE // 2)
        window = self._cells[top : top + WINDOW_SIDE, left : left + WINDOW_SIDE].copy()
        idle: list[Searcher] = []
        for _ in range(2):  # the first also pays for its memory
            with Stopwatch() as watch:
                self._map(window, fans.side, (row - top, col - left), timer_left, idle, None)
        return watch.seconds * self._cells.size / window.size

    def _hub(self, fans: Fans, fan: int) -> tuple[tuple[int, int], int | None]:
        """Its cell, and the timer left on its starts."""
        number = int(fans.hubs[fan])
        return divmod(number & CELL_MASK, self._cells.shape[1]), number >> CELL_BITS or None

    def _map(
        self,
        cells: NDArray[np.uint8],
        side: int,
        hub: tuple[int, int],
        left: int | None,
        idle: list[Searcher],
        flag: Flag | None,
    ) -> Any:
        question = "steps-to-exit" if side == EXITS else "distances"
        ask = partial(ask_between, question, cells, self._timer, left, hub, hub)
        try:
            return ask(partial(np.empty, dtype=np.int32), idle, flag)
        except LimitError:
            return ask(int64_array, idle, flag)
