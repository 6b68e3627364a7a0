"""The compiled side trusts no size that Python hands it."""

from types import SimpleNamespace

import numpy as np
import pytest

from nightmare._core import RandomGrids, Refused, Searcher, ask
from nightmare._formats.scanner import answer_lines
from nightmare._intake.batch import Batch
from nightmare._intake.cells import checked_stack
from nightmare._intake.questions import Question, Results
from nightmare._kernels import hooks
from nightmare._kernels.index.storage import Index

STEPS, ROUTE, MAPS = (Question(name, 6) for name in ("steps", "route", "distances"))
PAIR = Batch(bytes([2, 3, 2, 3]), 2, (1, 2))
GRID = np.array([[2, 3]], np.uint8)


def room(*shape):
    return np.zeros(shape, np.int64)


def mixed(*entry):
    return Batch(bytes([2, 3]), 1, None, np.array(entry, np.int64))


def random_grids(shape, walls=0, resets=0):
    return RandomGrids(shape, seed=0, walls=walls, resets=resets, ends="random", exact=False)


def answer(question, batch, first, last, answers, maps=None):
    results = Results(answers, maps=maps)
    Searcher().answer(question, batch, first, last, results)
    return results


def answer_pairs(pairs, answers, seconds=np.inf):
    return Searcher().answer_pairs(STEPS, GRID, None, pairs, answers, seconds)


def unfold(offsets, cells, timers):
    [(_, trail)] = answer(ROUTE, PAIR, 0, 2, room(2)).trails
    Searcher().unfold(ROUTE, trail, np.int64(offsets), cells, timers)


def test_the_same_calls_work_with_enough_room():
    answers, maps, cells = room(2), room(2, 1, 2), room(4, 2)
    answer(MAPS, PAIR, 0, 2, answers, maps)
    answer(STEPS, mixed(0, 1, 2, 0), 0, 1, answers)
    assert [answer_pairs(np.int64([[0, 0, 0, 1, 6]] * 2), answers, seconds) for seconds in (0, np.inf)] == [1, 2]
    unfold([0, 2, 4], cells, room(4))
    assert (answers.tolist(), maps.ravel().tolist(), cells[:, 1].tolist()) == ([1, 1], [0, 1, 0, 1], [0, 1, 0, 1])


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: answer(STEPS, PAIR, 0, 2, room(1)), "buffer is too small"),
        (lambda: answer(STEPS, PAIR, 0, 3, room(3)), "stack is invalid"),
        (lambda: answer(STEPS, PAIR, -1, 1, room(2)), "range is invalid"),
        (lambda: answer(STEPS, PAIR, 2, 1, room(2)), "range is invalid"),
        (lambda: answer(STEPS, SimpleNamespace(shape=(0, 2), stack=np.ones((1, 0, 2))), 0, 1, room(1)), "stack is"),
        (lambda: answer(STEPS, SimpleNamespace(shape=(1, 1), stack=[[[2]]]), 0, 1, room(1)), "stack is invalid"),
        (lambda: answer(MAPS, PAIR, 0, 2, room(2), room(3)), "maps are too small"),
        (lambda: answer(MAPS, PAIR, 0, 2, room(2), np.zeros(4, "S3")), "of the wrong type"),
        (lambda: answer(MAPS, mixed(0, 1, 2, 0), 0, 1, room(1), room(2)), "table is invalid"),
        (lambda: answer(STEPS, mixed(1, 1, 2, 0), 0, 1, room(1)), "table is invalid"),
        (lambda: answer(STEPS, mixed(-1, 1, 2, 0), 0, 1, room(1)), "table is invalid"),
        (lambda: answer(STEPS, mixed(0, 0, 2, 0), 0, 1, room(1)), "table is invalid"),
        (lambda: answer(STEPS, mixed(0, -1, -2, 0), 0, 1, room(1)), "table is invalid"),
        (lambda: answer(STEPS, mixed(0, 2**32, 2**32, 0), 0, 1, room(1)), "table is invalid"),
        (lambda: answer(STEPS, mixed(0, 1, 2), 0, 1, room(1)), "buffer is too small"),
        (lambda: Index(GRID, 6, np.intp([[0, 2]])), "resets are invalid"),
        (lambda: Searcher().fill_table(Index(GRID, 6, b""), 0), "no such block"),
        (lambda: Searcher().answer_pairs(STEPS, GRID, Index(GRID, 6, b""), room(1, 5), room(1), 1), "unfinished"),
        (lambda: answer_pairs(room(2, 5), room(1)), "buffer is too small"),
        (lambda: unfold([0, 2, 4], room(4, 2), room(3)), "buffer is too small"),
        (lambda: ask("distances", GRID, 6, None, "auto", None, lambda shape: room(1)), "maps are too small"),
        (lambda: Question("route", 6, method="memo-dfs"), "only count steps"),
        (lambda: random_grids((1, 2)).draw(Searcher(), bytearray(5), 0, bytes(8)), "does not hold whole grids"),
        (lambda: random_grids((1, 1)), "shape is invalid"),
        (lambda: random_grids((2, 2), walls=2**32, resets=1), "shares are invalid"),
        (lambda: hooks.retune(allowance_share=0), "out of range"),
        (lambda: checked_stack(np.ones((1, 0, 1))), "within the size limit"),
        (lambda: answer_lines(bytearray(15), 2), "buffer is too small"),
    ],
)
def test_a_wrong_size_is_refused(misuse, cause):
    with pytest.raises(ValueError, match=cause):
        misuse()


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: answer_pairs(np.int64([[0, 0, 0, 2, 6]]), room(1)),
        lambda: answer_pairs(np.int64([[0, 0, 0, 1, 7]]), room(1)),
        lambda: ask("route", GRID, 6, None, "auto", None, lambda shape: room(1)),
        lambda: unfold([0, 2], room(4, 2), room(4)),
        lambda: unfold([0, 2, 4], room(3, 2), room(4)),
        lambda: unfold([-2, 0, 2], room(4, 2), room(4)),
        lambda: unfold([0, 2, 99], room(99, 2), room(99)),
    ],
)
def test_a_kernel_refuses_a_place_that_is_out_of_range(misuse):
    with pytest.raises(Refused) as refusal:
        misuse()
    assert (refusal.value.index, refusal.value.error) == (0, None)


def test_answers_need_a_buffer_that_can_be_written():
    with pytest.raises(BufferError, match="not writable"):
        answer(STEPS, PAIR, 0, 2, bytes(16))
