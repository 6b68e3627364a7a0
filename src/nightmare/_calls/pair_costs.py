"""Whether a group of queries is answered sooner by a search each or by one map, going by what each was seen to cost.

Searches may die at once or cross the whole map, and no property of the map says which. Both ways give the same
answers, so the clock decides only how soon they come.
"""

import time
from collections.abc import Callable
from typing import Self

SHORTEST_RUN = 1e-4  # seconds of searches; setting up a run takes a fraction of this
RUN_SHARE = 1 / 8  # of a map's time, which a run may take before it is judged
FIRST_RUN_QUERIES, MOST_RUN_QUERIES = 64, 1 << 14
MOST_TRUSTED_MAPS = 64
FORECAST_MARGIN = 2  # a map often costs more than a small part of it suggests


class Stopwatch:
    """Times a block, leaving out the time that other threads and programs took, where the system can tell it."""

    def __enter__(self) -> Self:
        self._wall, self._cpu = time.perf_counter(), time.thread_time()
        return self

    def __exit__(self, *_: object) -> None:
        wall, cpu = time.perf_counter() - self._wall, time.thread_time() - self._cpu
        self.seconds = min(wall, cpu or wall)  # on some systems the CPU's clock ticks only every 10 ms or so


class PairCosts:
    """What one call has seen so far. Threads share it with no lock, since a lost update only costs a little time."""

    def __init__(self, forecast_map: Callable[[], float]) -> None:
        self._forecast_map = forecast_map
        self._map_seconds = 0.0  # until it matters
        self._search_seconds = 0.0  # each, in the latest run
        self._has_searched = self._has_mapped = False
        self._maps_in_a_row = 0
        self._trusted_maps = 0  # that may be made before searches are tried again

    def does_map_pay(self, queries: int) -> bool:
        searches = queries * self._search_seconds
        if self._trusted_maps <= 0 or queries < 2 or not searches:
            return False
        if not self._map_seconds:
            self._map_seconds = FORECAST_MARGIN * self._forecast_map()
        return searches > self._map_seconds

    def next_run(self) -> tuple[int, float]:
        """The most queries and seconds for the next run of searches."""
        seconds = max(SHORTEST_RUN, RUN_SHARE * self._map_seconds)
        if not self._search_seconds:
            return FIRST_RUN_QUERIES, seconds
        return min(MOST_RUN_QUERIES, 1 + int(seconds / self._search_seconds)), seconds

    def note_run(self, queries: int, seconds: float) -> None:
        """The longer that maps have paid, the more are made on trust, so a change at most doubles their cost."""
        if self._has_searched:  # the first run also pays for its memory
            self._search_seconds = seconds / queries
        self._has_searched = True
        if self._trusted_maps > 0:  # the last run was judged the cheaper way
            self._maps_in_a_row = 0
        self._trusted_maps = min(1 + self._maps_in_a_row, MOST_TRUSTED_MAPS)

    def note_map(self, seconds: float) -> None:
        self._map_seconds = (self._map_seconds + seconds) / 2 if self._has_mapped else seconds
        self._has_mapped = True
        self._maps_in_a_row += 1
        self._trusted_maps -= 1
