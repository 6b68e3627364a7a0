"""What the calls accept, and what they say about the rest."""

import contextlib
import ctypes
import io
import itertools
import mmap
import os
import sys
import time
import tracemalloc
from fractions import Fraction
from functools import partial

import numpy as np
import oracle
import pytest
from support import meanwhile, random_grids, run

import nightmare
from nightmare import InputError, LimitError
from nightmare._kernels import cpu

CALLS = [nightmare.solve, nightmare.route, nightmare.distances, nightmare.min_timer, nightmare.reference.solve]


def frozen(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "lists": lambda array: array.tolist(),
    "float lists": lambda array: array.astype(float).tolist(),
    "list of arrays": list,
    "memoryview": memoryview,
    "fortran": np.asfortranarray,
    "transposed": lambda array: array.swapaxes(-1, -2),
    "reversed": lambda array: array[..., ::-1, ::-1],
    "every other": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "cropped": lambda array: np.concatenate([array, array + 9], axis=-1)[..., : array.shape[-1]],
    "read-only": frozen,
    **{code: lambda array, code=code: array.astype(code) for code in [*"bBhHiIlLqQefdgO", ">i4", ">f8", ">f2"]},
    "tuples": lambda array: tuple(map(tuple, array.tolist())),
    "NumPy scalars": lambda array: [list(row) for row in array.astype(np.int16)],
    "strided int32": lambda array: np.asfortranarray(array, np.int32),
    "unaligned": lambda array: np.frombuffer(b"." + array.astype("i8").tobytes(), "i8", offset=1).reshape(array.shape),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("shape", [(5, 7), (30, 41)], ids=str)
def test_every_form_gives_the_same_answers(form, shape):
    stack = random_grids(1, 6, *shape)
    before, expected = stack.copy(), [oracle.solve(grid) for grid in stack]
    assert [nightmare.solve(FORMS[form](grid)) for grid in stack] == expected
    assert nightmare.solve_many(FORMS[form](stack)).tolist() == expected
    assert nightmare.solve_many(FORMS[form](grid) for grid in stack).tolist() == expected
    assert (stack == before).all()


@pytest.mark.parametrize("dtype", [*"bhHiIqQefdg", ">i2", ">u8", ">f4", ">g"])
def test_no_wide_value_passes_for_a_cell(dtype):
    kind, bits = np.dtype(dtype).kind, 8 * np.dtype(dtype).itemsize
    bad = [0.5, -1, 4.01, 5, 257, np.nan, np.inf] if kind == "f" else [5, (1 << bits - 2) + 1, *[-1] * (kind == "i")]
    stack = np.ones((3, 30, 40), dtype)
    stack[:, 0, :3] = 2, 3, -0.0
    assert nightmare.solve_many(stack).tolist() == [1, 1, 1]
    for stack[1, 29, 38] in bad + [257] * (bits > 8):
        for grids in (stack, list(stack), stack.tolist(), [list(grid) for grid in stack]):
            with pytest.raises(InputError, match=r"^grid 1: cell \(29, 38\) is"):
                nightmare.solve_many(grids)


@pytest.mark.parametrize("meddle", [list.clear, lambda grid: grid[0].clear(), lambda grid: grid[1].extend([1] * 999)])
def test_a_list_that_changes_as_a_cell_is_read(meddle):
    class Meddler:
        def __index__(self):
            meddle(grid)
            return 1

    grid = [[2, Meddler(), 1], [1, 1, 3]]
    with pytest.raises(InputError, match=r"changed while it was being read|row 1 has 1002 cells"):
        nightmare.solve(grid)


def test_a_list_that_another_thread_changes():
    rows = [[4] * 400 for _ in range(400)]
    rows[0][0], rows[0][-1], outcomes = 2, 3, set()

    def meddle():
        rows[300].clear()
        last = rows.pop()
        time.sleep(0)
        rows[300].extend([4] * 400)
        rows.append(last)

    with meanwhile(meddle):
        for _ in range(100):
            try:
                outcomes.add(nightmare.solve(rows))
            except InputError:
                outcomes.add("refused")
    assert outcomes and outcomes <= {399, "refused"}


def test_result_types():
    assert type(nightmare.solve(np.array([[2, 3]], np.uint8))) is int
    for empty in ([], iter([]), np.empty((0, 4, 4), np.uint8), np.empty((0, 0, 0))):
        answers = nightmare.solve_many(empty)
        assert (answers.shape, answers.dtype) == ((0,), np.int64)


def test_an_iterator_may_reuse_its_array():
    def refilled(grid=np.empty((1, 3), np.uint8)):  # noqa: B008
        for grid[0] in ([2, 3, 1], [2, 1, 3], [2, 0, 3]):
            yield grid

    assert nightmare.solve_many(refilled()).tolist() == [1, 2, -1]


BAD_GRIDS = [
    ([[2, 1], [3]], "row 1 has 1 cells?, but row 0 has 2"),
    ([2, 1, 3], "2 dimensions"),
    ([[[2, 3]]], "2 dimensions"),
    ([{2, 1, 3}], "row 0 is {1, 2, 3}"),
    ([np.ma.array([2, 1, 3], mask=[0, 1, 0])], "row 0 has masked"),
    (["213"], "is '2'; as text, cells are # wall"),
    (np.ones(3), r"shape \(3,\)"),
    (None, "not NoneType"),
    ([], "empty"),
    ([[]], "empty"),
    *(([[2, 3], [1, bad]], rf"cell \(1, 1\) is {bad}") for bad in (5, 257, -1, 1.5, 2**64 + 1, None, np.nan, np.inf)),
    ([[2, "3"]], r"cell \(0, 1\) is '3'"),
    ([[2, [3]]], r"cell \(0, 1\) is \[3\]"),
    ([[2, Fraction(3, 2)]], r"cell \(0, 1\)"),
    (np.array([[2, 259]], np.uint16), r"cell \(0, 1\) is 259"),
    (np.array([[2, -1]], np.int8), r"cell \(0, 1\) is -1"),
    (np.array([["2", "3"]]), r"cell \(0, 0\) is '2'"),
    (np.ma.array([[2, 1, 3]], mask=[[0, 1, 0]], dtype=np.uint8), "masked"),
    ([[1, 3]], "no start"),
    ([[2, 3], [1, 2]], r"several starts, at \(0, 0\), \(1, 1\)"),
]


@pytest.mark.parametrize(("grid", "cause"), BAD_GRIDS, ids=range(len(BAD_GRIDS)))
def test_bad_grids(grid, cause):
    for call in CALLS:
        with pytest.raises(InputError, match=cause):
            call(grid)
    for call in (nightmare.solve_many, nightmare.route_many, nightmare.min_timer_many):
        with pytest.raises(InputError, match=f"^grid 1: .*{cause}"):
            call([[[2, 3]], grid, [[9]]])


@pytest.mark.parametrize("shape", [(3, 3), (8, 8), (9, 9), (13, 21), (64, 64), (140, 141)], ids=str)
def test_every_kernel_notices_every_bad_cell(isa, shape):
    good = np.ones((20, *shape), np.uint8)
    good[:, 1, 1], good[:, 1, 2] = 2, 3
    assert nightmare.solve_many(good).tolist() == [1] * 20
    spots = [(0, 0), (0, 1), (1, 0), (shape[0] - 1, shape[1] - 1), (shape[0] - 1, shape[1] - 2)]
    faults = [(spot, value) for spot in spots for value in (2, 5, 6, 7, 8, 9, 10, 12, 129, 130, 255)] + [((1, 1), 1)]
    for (row, col), value in faults:
        stack = good.copy()
        stack[[17, 19], row, col] = value
        cause = {1: "no start", 2: "several starts"}.get(value, rf"cell \({row}, {col}\) is {value}")
        with pytest.raises(InputError, match=f"^grid 17: .*{cause}"):
            nightmare.solve_many(stack)
        with pytest.raises(InputError, match=cause):
            nightmare.solve(stack[17])


@pytest.mark.parametrize("dtype", [np.uint8, np.int32])
def test_the_first_bad_grid_is_named_whatever_the_threads(dtype):
    stack = np.tile(random_grids(0, 1, 8, 8).astype(dtype), (200_000, 1, 1))
    stack[150_001:, 0, 0], stack[150_000] = 77, 1
    with pytest.raises(InputError, match=r"^grid 150000: the grid has no start"):
        nightmare.solve_many(stack, threads=4)


@pytest.mark.parametrize("timer", [0, -1, 2**31, 10**5000, 1.5, "6", True, np.nan, [6]], ids=lambda _: "")
def test_bad_timers(timer):
    grid = np.array([[2, 3]], np.uint8)
    for call in (nightmare.solve, nightmare.route, nightmare.distances, nightmare.Maze, nightmare.reference.solve):
        with pytest.raises(InputError, match="timer must be a whole number from 1 to 2147483647"):
            call(grid, timer=timer)


@pytest.mark.parametrize(("timer", "start_timer"), [(6, 0), (6, 7), (6, 1.5), (6, True), (6, "3"), (None, 1)])
def test_bad_start_timers(timer, start_timer):
    grid, maze = [[2, 3]], nightmare.Maze([[1, 1]], timer=timer)
    singles = [nightmare.solve, nightmare.route, nightmare.distances, nightmare.draw, nightmare.reference.solve]
    for call in [
        *(partial(call, grid, timer=timer) for call in singles),
        *(
            partial(call, [], timer=timer)
            for call in (nightmare.solve_many, nightmare.route_many, nightmare.distances_many)
        ),
        *(partial(call, (0, 0), (0, 1)) for call in (maze.solve, maze.route, maze.solve_many)),
        partial(maze.distances, (0, 0)),
    ]:
        with pytest.raises(InputError, match=r"^start_timer (must be a whole number from 1 to 6|needs a timer)"):
            call(start_timer=start_timer)


@pytest.mark.parametrize("name", ["solve", "route", "distances", "min_timer"])
def test_a_stack_is_pointed_to_its_own_bulk_call(name):
    for stack in (np.ones((2, 2, 2)), [[[2, 3]]]):
        with pytest.raises(InputError, match=f"use {name}_many"):
            getattr(nightmare, name)(stack)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"grids": np.ones((2, 2))}, "put a single grid in a list"),
        ({"grids": 7}, "not int"),
        ({"grids": np.ones((2, 0, 3))}, "grid 0: the grid is empty"),
        ({"grids": [], "threads": 0}, "threads must be"),
        ({"grids": [], "method": "fast"}, "method must be one of auto, best-timer"),
    ],
)
def test_bad_batches(arguments, cause):
    with pytest.raises(InputError, match=cause):
        nightmare.solve_many(**arguments)


def test_past_the_largest_grid_nothing_is_copied():
    for grid in (
        np.broadcast_to(np.uint8(1), (32768, 32769)),
        np.broadcast_to(1.0, (10**6, 10**6)) if sys.maxsize > 2**32 else np.broadcast_to(np.int8(1), (40_000, 40_000)),
        [[1] * 10**5] * 10**5,
    ):
        for call in (*CALLS, nightmare.Maze, lambda grid: nightmare.solve_many([grid])):
            with pytest.raises(LimitError, match=r"2\^30"):
                call(grid)


@pytest.mark.skipif(sys.platform != "linux", reason="uses mprotect")
@pytest.mark.parametrize("shape", [(1, 2), (3, 3), (8, 8), (9, 9), (11, 13), (33, 31), (64, 64), (16, 144), (139, 133)])
def test_nothing_is_read_outside_the_array(isa, shape):
    page, pages = mmap.PAGESIZE, 1 + 19 * shape[0] * shape[1] // mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, (pages + 2) * page), np.uint8)
    for guard in (0, pages + 1):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + guard * page), page, 0) == 0
    stack = random_grids(4, 19, *shape, resets=0.3)
    expected = nightmare.solve_many(stack, method="best-timer").tolist()
    for offset in (page, (pages + 1) * page - stack.size):
        fenced = memory[offset : offset + stack.size].reshape(stack.shape)
        fenced[:] = stack
        assert nightmare.solve_many(fenced).tolist() == expected
        assert [nightmare.solve(grid[::-1]) for grid in fenced] == expected
        assert nightmare.route_many(fenced).steps.tolist() == expected
        assert (nightmare.distances_many(fenced) == nightmare.distances_many(stack)).all()
        assert [nightmare.solve(grid) for grid in fenced] == expected
        assert [getattr(nightmare.route(grid), "steps", -1) for grid in fenced] == expected
        assert (nightmare.min_timer_many(fenced) == nightmare.min_timer_many(stack)).all()
        fenced[np.isin(fenced, (1, 4))] = 0  # so that bisection runs out of grids
        assert (nightmare.min_timer_many(fenced) > 0).tolist() == (nightmare.solve_many(fenced) > 0).tolist()


@pytest.mark.parametrize("name", ["c_uint8", "c_int", "c_double"])
def test_ctypes_arrays_have_no_strides(name):
    row = getattr(ctypes, name) * 3
    rows = [row(2, 0, 3), row(1, 1, 1)]
    assert nightmare.solve(rows) == nightmare.solve((row * 2)(*rows)) == nightmare.solve_many([rows])[0] == 4


def test_an_array_that_is_another_each_time_it_is_asked_for():
    class Fickle:
        kinds = itertools.cycle([np.uint8, np.uint8, object])

        def __array__(self, dtype=None, copy=None):
            return np.array([[1, 1, 3]], next(self.kinds))

    for _ in range(3):
        with pytest.raises(InputError, match="no start"):
            nightmare.solve(Fickle())


def test_a_copy_is_checked_and_not_its_source():
    grid = np.ones((250, 250), np.uint8)
    again = np.lib.stride_tricks.as_strided(grid, (40, 250, 250), (0, 250, 1))
    values = np.resize(np.uint8([200, 1]), 40)[:, None, None]
    with meanwhile(lambda: np.copyto(again, values)):
        for _ in range(5000):
            with contextlib.suppress(InputError):
                assert nightmare.Maze(grid)._cells.max() == 1


def test_the_forced_instruction_set_is_the_one_loaded(isa):
    assert nightmare.isa() == isa
    status, out, err = run("--version", env={**os.environ, "NIGHTMARE_ISA": isa, "PYTHONVERBOSE": "1"})
    assert (status, out) == (0, f"nightmare {nightmare.__version__} ({isa})\n")
    assert [name for name in cpu.ISAS if f"nightmare._kernels.vector.{name}'" in err] == [isa]


def test_an_unknown_instruction_set_is_an_error():
    status, out, err = run(stdin="1 2\n2 3\n", env={**os.environ, "NIGHTMARE_ISA": "mmx"})
    assert (status, out) == (2, "")
    assert err.startswith("nightmare: NIGHTMARE_ISA: 'mmx' is unknown")


def test_an_iterator_of_grids_is_pointed_to_the_bulk_call():
    with pytest.raises(InputError, match="not an iterator; use route_many"):
        nightmare.route(iter([[[2, 3]]]))


ROWS = ["S.#", "R.E"]


@pytest.mark.parametrize(
    "grid",
    [
        ROWS,
        tuple(ROWS),
        [*map(list, ROWS)],
        np.array(ROWS),
        np.array([*map(list, ROWS)]),
        ["S.#", [4, ".", 3]],
        np.array(ROWS, object),
    ],
    ids=range(7),
)
def test_rows_of_symbols(grid):
    assert nightmare.solve(grid) == nightmare.reference.solve(grid) == nightmare.route(grid).steps == 3
    assert nightmare.solve_many([grid, grid]).tolist() == [3, 3]
    assert nightmare.Maze(grid, timer=2).distances((0, 0)).tolist() == [[0, 1, -1], [1, 2, -1]]


def test_an_array_of_grids_of_symbols():
    assert nightmare.solve_many(np.array([ROWS, ROWS])).tolist() == [3, 3]


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        (["S.", "xE"], r"cell \(1, 0\) is 'x'; as text, cells are # wall"),
        (["S E"], r"cell \(0, 1\) is ' '"),
        (["S\u2588E"], r"cell \(0, 1\) is '\u2588'"),
        ([["S", "..", "E"]], r"cell \(0, 1\) is '\.\.'"),
        (["S..", "E"], "row 1 has 1 cell, but row 0 has 3"),
        ([""], "the grid is empty"),
        ("S.E", "must have 2 dimensions"),
    ],
)
def test_bad_rows_of_symbols(grid, cause):
    with pytest.raises(InputError, match=cause):
        nightmare.solve(grid)


@pytest.mark.parametrize("grid", [["S.", "#E"], [list("S.."), list("#.E")]])
def test_one_grid_of_symbols_is_not_taken_for_many(grid, tmp_path):
    with pytest.raises(InputError, match="put a single grid in a list"):
        nightmare.solve_many(grid)
    with pytest.raises(InputError, match="put a single grid in a list"):
        nightmare.write(grid, tmp_path / "grids.txt")
    assert nightmare.solve_many([grid, list("S.E")])[1] == 2  # a column


STRING_TYPES = ["U1", ">U1", "U2", "U9", object, *["T"] * hasattr(np.dtypes, "StringDType")]


@pytest.mark.parametrize("dtype", STRING_TYPES)
def test_an_array_of_symbols_is_one_grid(dtype):
    grid = np.array([list("S.E"), list("E#S")], dtype)
    for call in (nightmare.solve_many, nightmare.steps_to_exit_many, partial(nightmare.write, target=io.BytesIO())):
        for grids in (grid, list(grid[:, 1:])):
            with pytest.raises(InputError, match="put a single grid in a list"):
                call(grids)
    grid[1] = list("R#.")
    assert nightmare.solve(grid) == nightmare.solve(grid.T) == nightmare.solve(list(grid)) == 2
    assert nightmare.solve_many(np.stack([grid, grid[::-1]])).tolist() == [2, 2]


@pytest.mark.parametrize("bad", ["x", "", "..", ".\0.", "\u012e", "\U0010ffff"])
def test_no_other_string_passes_for_a_symbol(bad):
    stack = np.full((3, 200, 300), ".", f"U{max(1, len(bad))}")
    stack[:, 0, :2], stack[1, 199, 298] = ["S", "E"], bad
    for grids in (stack, list(stack), [list(grid) for grid in stack]):
        with pytest.raises(InputError, match=r"^grid 1: cell \(199, 298\) is '.*as text"):
            nightmare.solve_many(grids)


@pytest.mark.parametrize("dtype", ["e", "g", ">i4", "U1"])
def test_a_rare_type_is_converted_a_part_at_a_time(dtype):
    grid = np.array([list("S.RE")] if dtype == "U1" else [[2, 1, 4, 3]], dtype).repeat([1, 3, 95, 1], axis=1)
    stack = np.broadcast_to(grid, (50_000, 1, 100))
    nightmare.solve_many(stack[:1])
    tracemalloc.start()
    try:
        assert (nightmare.solve_many(stack, threads=1) == 99).all()
        assert tracemalloc.get_traced_memory()[1] < stack.size / 2
    finally:
        tracemalloc.stop()


def test_rows_of_text_past_the_limit_are_not_copied():
    rows = np.broadcast_to(np.array("R" * 40_000), (40_000,)) if sys.maxsize > 2**32 else ["R" * 40_000] * 40_000
    tracemalloc.start()
    try:
        for call in (nightmare.solve, nightmare.Maze, lambda grid: nightmare.solve_many([grid])):
            with pytest.raises(LimitError, match="40000x40000"):
                call(rows)
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_a_file_is_pointed_to_read(tmp_path):
    np.savez(path := tmp_path / "a.npz", [[2, 3]])
    with np.load(path) as archive, path.open("rb") as file:
        for source in (archive, file, path):
            for call in (nightmare.solve, nightmare.solve_many, partial(nightmare.write, target=io.BytesIO())):
                with pytest.raises(InputError, match=r"use nightmare.read\(path\)"):
                    call(source)
        assert nightmare.solve_many(archive.values()).tolist() == [1]


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
@pytest.mark.parametrize("shape", [(70, 9, 67), (8, 8, 8), (3, 130, 65), (9, 1, 13)], ids=str)
@pytest.mark.parametrize("axes", list(itertools.permutations(range(3))), ids=str)
def test_a_stack_in_any_order_of_its_axes(axes, shape, dtype):
    grids = random_grids(1, *shape)
    turned = np.ascontiguousarray(grids.transpose(axes), dtype).transpose(np.argsort(axes))
    assert np.array_equal(nightmare.distances_many(turned[:, ::-1]), nightmare.distances_many(grids)[:, ::-1])
    assert nightmare.Maze(turned[1]).__getstate__() == nightmare.Maze(grids[1]).__getstate__()
    turned[2, 0, 5], turned[1, -1, 7] = 7, 9
    with pytest.raises(InputError, match=rf"grid 1: cell \({shape[1] - 1}, 7\) is 9"):
        nightmare.solve_many(turned)
