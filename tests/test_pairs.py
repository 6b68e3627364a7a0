"""Tables of pairs on a Maze. Where the choice between searches and maps is tested, the clock is made up."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from support import random_grids

import nightmare
from nightmare._calls import pair_answers, pairs
from nightmare._calls.pair_answers import PairAnswers
from nightmare._calls.pair_costs import PairCosts

(GRID,) = random_grids(4, 1, 40, 50, resets=0.25)
CELLS = np.random.default_rng(0).permutation(np.argwhere(GRID))


@pytest.fixture
def prices(monkeypatch):
    """Charge `map` seconds for each map and `search(start)` for each search, and record what was done."""
    prices = SimpleNamespace(map=1.0, search=lambda start: 1.0, maps=[], searches=0, total=0.0)
    ask_between, take_searcher = pair_answers.ask_between, pair_answers.take_searcher

    class Stopwatch:
        def __enter__(self):
            self.before = prices.total
            return self

        def __exit__(self, *_):
            self.seconds = prices.total - self.before

    class Searcher:
        def answer_pairs(self, question, cells, index, queries, answers, seconds):
            done, deadline = 0, prices.total + seconds
            while done < len(queries) and prices.total < deadline:
                prices.total += prices.search(tuple(queries[done, :2]))
                done += 1
            prices.searches += done
            return take_searcher([], None).answer_pairs(question, cells, index, queries[:done], answers, np.inf)

    def make_map(question, cells, timer, start_timer, start, exit, allocate, idle, flag):
        prices.total += prices.map
        prices.maps.append(question)
        return ask_between(question, cells, timer, start_timer, start, exit, allocate, [], flag)

    monkeypatch.setattr(pair_answers, "Stopwatch", Stopwatch)
    monkeypatch.setattr(pair_answers, "take_searcher", lambda *_: Searcher())
    monkeypatch.setattr(pair_answers, "ask_between", make_map)
    monkeypatch.setattr(PairAnswers, "_forecast_map", lambda *_: prices.map)
    return prices


def one_by_one(starts, exits, **options):
    maze, (starts, exits) = nightmare.Maze(GRID), np.broadcast_arrays(starts, exits)
    steps = [maze.solve(*pair, **options) for pair in zip(starts.reshape(-1, 2), exits.reshape(-1, 2), strict=True)]
    return np.reshape(steps, starts.shape[:-1]).tolist()


def solve_many(starts, exits, threads=1, **options):
    return nightmare.Maze(GRID).solve_many(starts, exits, threads=threads, **options).tolist()


@pytest.mark.parametrize("share_mapped", [0, 0.5, 1])
@pytest.mark.parametrize("seed", range(40))
def test_any_broadcast_and_any_choice_give_the_same_answers(monkeypatch, seed, share_mapped):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(PairCosts, "does_map_pay", lambda *_: rng.random() < share_mapped)
    monkeypatch.setattr(PairCosts, "next_run", lambda _: (int(rng.integers(1, 9)), rng.choice([0, np.inf])))
    monkeypatch.setattr(pairs, "BLOCK_QUERIES", 7)
    shape = rng.integers(1, 6, rng.integers(1, 5))
    sizes = [np.where(rng.random(len(shape)) < 0.4, 1, shape) for _ in range(2)]
    sizes[seed % 2] = sizes[seed % 2][rng.integers(len(shape)) :]
    starts, exits = (CELLS[rng.integers(rng.choice([2, 5, 500]), size=size)] for size in sizes)
    if seed % 3 == 0:
        starts = np.broadcast_to(starts, (*shape, 2))
    start_timer = [None, 3][seed % 4 // 2]
    expected = one_by_one(starts, exits, start_timer=start_timer)
    assert solve_many(starts, exits, threads=1 + seed % 3, start_timer=start_timer) == expected


def test_cheap_searches_get_no_maps(prices):
    prices.search = lambda _: 0.001
    assert solve_many(CELLS[:50, None], CELLS[:50]) == one_by_one(CELLS[:50, None], CELLS[:50])
    assert (prices.maps, prices.searches) == ([], 2500)


def test_dear_searches_are_hardly_tried(prices):
    prices.search = lambda _: 0.5
    assert solve_many(CELLS[:50, None], CELLS[:50]) == one_by_one(CELLS[:50, None], CELLS[:50])
    assert len(prices.maps) == 50 and prices.searches < 10


@pytest.mark.parametrize("is_dear", [lambda row: row < 8, lambda row: row >= 32], ids=["first", "last"])
def test_a_change_of_cost_is_noticed(prices, is_dear):
    prices.search = lambda start: 0.5 if is_dear(start[0]) else 0.0001
    solve_many(CELLS[:100, None], CELLS[:200])
    least = sum(min(prices.map, 200 * prices.search(start)) for start in CELLS[:100])
    assert least <= prices.total < 2.5 * least


@pytest.mark.parametrize("start_timer", [None, 3])
def test_queries_share_maps_in_any_order(prices, start_timer):
    queries = [(CELLS[0], exit) for exit in CELLS[2:150]] + [(start, CELLS[1]) for start in CELLS[150:300]]
    queries = np.random.default_rng(0).permutation([*queries, *zip(CELLS[300:306:2], CELLS[301:306:2], strict=True)])
    starts, exits = queries[:, 0], queries[:, 1]
    assert solve_many(starts, exits, start_timer=start_timer) == one_by_one(starts, exits, start_timer=start_timer)
    assert sorted(prices.maps) == ["distances", "steps-to-exit"]


def test_a_table_takes_maps_along_its_shorter_side(prices):
    starts, exits = CELLS[:90, None], CELLS[None, :5]
    assert solve_many(starts, exits, start_timer=4) == one_by_one(starts, exits, start_timer=4)
    assert prices.maps == ["steps-to-exit"] * 5


@pytest.mark.parametrize("is_expanded", [False, True])
def test_a_table_takes_little_more_memory_than_its_answers(is_expanded):
    maze, ends = nightmare.Maze(GRID), (CELLS[:1000, None], CELLS[None, :1000])
    tracemalloc.start()
    try:
        table = maze.solve_many(*(np.broadcast_arrays(*ends) if is_expanded else ends), threads=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert table.flags.c_contiguous and peak < 1.3 * table.nbytes
    assert table[::111].tolist() == [maze.distances(cell)[*CELLS[:1000].T].tolist() for cell in CELLS[:1000:111]]
