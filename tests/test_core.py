"""The compiled side trusts no size that Python hands it."""

from types import SimpleNamespace

import numpy as np
import pytest

from nightmare import _core, _intake
from nightmare._batch import Batch
from nightmare._formats.scanner import answer_lines

STEPS, ROUTE, MAPS = (_core.Question(name, 6) for name in ("steps", "route", "distances"))
PAIR = Batch(bytes([2, 3, 2, 3]), 2, (1, 2))
GRID = np.array([[2, 3]], np.uint8)


def room(*shape):
    return np.zeros(shape, np.int64)


def mixed(*entry):
    return Batch(bytes([2, 3]), 1, None, np.array(entry, np.int64))


def random_grids(shape, walls=0, resets=0):
    return _core.RandomGrids(shape, seed=0, attempt=0, walls=walls, resets=resets, ends="random", exact=False)


def trail():
    _core.Searcher().answer(ROUTE, PAIR, 0, 2, room(2), trails := [])
    return trails[0][1]


def test_the_same_calls_work_with_enough_room():
    searcher, answers, maps, cells = _core.Searcher(), room(2), room(2, 1, 2), room(4, 2)
    searcher.answer(MAPS, PAIR, 0, 2, answers, maps)
    searcher.answer(STEPS, mixed(0, 1, 2, 0), 0, 1, answers)
    searcher.answer_pairs(STEPS, GRID, np.int64([[0, 0, 0, 1]] * 2), 1, 2, answers)
    searcher.unfold(ROUTE, trail(), np.int64([0, 2, 4]), cells, room(4))
    assert (answers.tolist(), maps.ravel().tolist(), cells[:, 1].tolist()) == ([1, 1], [0, 1, 0, 1], [0, 1, 0, 1])


@pytest.mark.parametrize(
    "misuse",
    [
        lambda searcher: searcher.answer(STEPS, PAIR, 0, 2, room(1)),
        lambda searcher: searcher.answer(STEPS, PAIR, 0, 3, room(3)),
        lambda searcher: searcher.answer(STEPS, PAIR, -1, 1, room(2)),
        lambda searcher: searcher.answer(STEPS, PAIR, 2, 1, room(2)),
        lambda searcher: searcher.answer(STEPS, PAIR, 0, 2, bytes(16)),
        lambda searcher: searcher.answer(STEPS, SimpleNamespace(shape=(0, 2), stack=np.ones((1, 0, 2))), 0, 1, room(1)),
        lambda searcher: searcher.answer(STEPS, SimpleNamespace(shape=(1, 1), stack=[[[2]]]), 0, 1, room(1)),
        lambda searcher: searcher.answer(MAPS, PAIR, 0, 2, room(2), room(3)),
        lambda searcher: searcher.answer(MAPS, PAIR, 0, 2, room(2), np.zeros(4, "S3")),
        lambda searcher: searcher.answer(MAPS, mixed(0, 1, 2, 0), 0, 1, room(1), room(2)),
        *(
            lambda searcher, entry=entry: searcher.answer(STEPS, mixed(*entry), 0, 1, room(1))
            for entry in [(1, 1, 2, 0), (-1, 1, 2, 0), (0, 0, 2, 0), (0, -1, -2, 0), (0, 2**32, 2**32, 0), (0, 1, 2)]
        ),
        lambda searcher: searcher.answer_pairs(STEPS, GRID, room(1, 3), 0, 1, room(1)),
        lambda searcher: searcher.answer_pairs(STEPS, GRID, room(2, 4), 0, 2, room(1)),
        lambda searcher: searcher.answer_pairs(STEPS, GRID, np.int64([[0, 0, 0, 2]]), 0, 1, room(1)),
        lambda searcher: searcher.unfold(ROUTE, trail(), np.int64([0, 2]), room(4, 2), room(4)),
        lambda searcher: searcher.unfold(ROUTE, trail(), np.int64([0, 2, 4]), room(3, 2), room(4)),
        lambda searcher: searcher.unfold(ROUTE, trail(), np.int64([0, 2, 4]), room(4, 2), room(3)),
        lambda searcher: searcher.unfold(ROUTE, trail(), np.int64([-2, 0, 2]), room(4, 2), room(4)),
        lambda searcher: searcher.unfold(ROUTE, trail(), np.int64([0, 2, 99]), room(99, 2), room(99)),
        lambda _: _core.ask("distances", GRID, 6, None, "auto", lambda shape: room(1)),
        lambda _: _core.ask("route", GRID, 6, None, "auto", lambda shape: room(1)),
        lambda _: _core.Question("route", 6, None, "memo-dfs"),
        lambda _: random_grids((1, 2)).draw(bytearray(5), 0),
        lambda _: random_grids((1, 1)),
        lambda _: random_grids((2, 2), walls=2**16, resets=1),
        lambda _: _core.retune(peek_share=0),
        lambda _: _intake.checked_stack(np.ones((1, 0, 1))),
        lambda _: answer_lines(bytearray(15), 2),
    ],
)
def test_a_wrong_size_is_refused(misuse):
    with pytest.raises((ValueError, BufferError, _core.Refused)):
        misuse(_core.Searcher())
