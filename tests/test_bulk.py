"""What the bulk calls share, and what each gives back. tests/kernels has their answers on every kernel."""

import io
import pickle

import numpy as np
import oracle
import pytest
from support import random_grids

import nightmare
from nightmare import InputError
from nightmare import _threads as sharing
from nightmare._intake import stacks as stacking

CALLS = [nightmare.solve_many, nightmare.route_many, nightmare.distances_many, nightmare.min_timer_many]
CALLS += [nightmare.steps_to_exit_many]


@pytest.fixture
def small_parts(monkeypatch):
    """So that a few hundred grids make many batches, chunks and threads."""
    for module, name in [(stacking, "CACHED_CELLS"), (stacking, "SHARED_CELLS"), (sharing, "CHUNK_CELLS")]:
        monkeypatch.setattr(module, name, 2000)
    monkeypatch.setattr(sharing, "THREAD_CELLS", 100)


def saved(grids, format="hdu"):
    nightmare.write(grids, file := io.BytesIO(), format=format)
    return nightmare.read(io.BytesIO(file.getvalue()))


@pytest.mark.parametrize("threads", [1, 3])
def test_mixed_shapes(isa, small_parts, threads):
    shapes = [(1, 2), (3, 7), (8, 8), (9, 10), (13, 20), (33, 17), (2, 140)]
    grids = [grid for group in zip(*(random_grids(2, 12, *shape) for shape in shapes), strict=True) for grid in group]
    routes = nightmare.route_many(iter(grids), start_timer=4, threads=threads)
    assert routes.steps.tolist() == [oracle.solve(grid, 6, 4) for grid in grids]
    for grid, route in zip(grids, routes, strict=True):
        if route is not None:
            oracle.replay(grid, route, start_timer=4)
    assert nightmare.min_timer_many(grids, threads=threads).tolist() == [oracle.min_timer(grid) for grid in grids]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("form", [np.asarray, np.float32, list, iter, np.ndarray.tolist, saved])
def test_every_source_of_one_shape(small_parts, form, threads):
    stack = random_grids(3, 300, 5, 6)
    maps = nightmare.distances_many(form(stack), dtype=np.int8, threads=threads)
    assert (maps.dtype, maps.tolist()) == (np.int8, [oracle.distances(grid) for grid in stack])
    routes = nightmare.route_many(form(stack), threads=threads)
    assert routes.steps.tolist() == [oracle.solve(grid) for grid in stack]
    assert routes.cells[routes.offsets[:-1][routes.steps >= 0]].tolist() == [
        np.argwhere(grid == 2)[0].tolist() for grid in stack[routes.steps >= 0]
    ]


def test_routes():
    routes = nightmare.route_many([[[2, 4, 3]], [[2, 0, 3]], [[3], [2]]], timer=3)
    for twin in (routes, pickle.loads(pickle.dumps(routes))):
        assert (len(twin), twin.steps.tolist(), twin.offsets.tolist()) == (3, [2, -1, 1], [0, 3, 3, 5])
        assert (twin.cells.shape, twin.timer_left.tolist()) == ((5, 2), [3, 3, 2, 3, 2])
        assert twin[1] is None and twin[np.int8(-1)].cells.tolist() == [[1, 0], [0, 0]]
    assert {array.dtype for array in vars(routes).values()} == {np.dtype(np.int64)}
    with pytest.raises(IndexError):
        routes[3]
    untimed = nightmare.route_many([[[2, 3]]], timer=None)
    assert untimed.timer_left is None and untimed[0].timer_left is None


@pytest.mark.parametrize("timer", [6, None])
@pytest.mark.parametrize(
    "index",
    [slice(3, 11), slice(None, None, -3), slice(5, 2), [7, -1, 7], [], np.arange(20) % 3 == 0, np.uint8([4])],
    ids=range(7),
)
def test_some_of_the_routes(index, timer):
    def plain(routes):
        return [route and (route.cells.tolist(), timer and route.timer_left.tolist()) for route in routes]

    routes = nightmare.route_many(random_grids(1, 20, 5, 6, walls=0.35), timer=timer)
    some = routes[index]
    assert plain(some) == [plain(routes)[at] for at in np.arange(20)[index]] and None in plain(routes)
    assert some.offsets.tolist() == [0, *np.cumsum(some.steps + 1)] and len(some.cells) == some.offsets[-1]


@pytest.mark.parametrize(
    ("index", "error"),
    [([0, 5], IndexError), ([True], IndexError), ((0, 1), TypeError), ([[0]], TypeError), (0.0, TypeError)],
)
def test_a_bad_choice_of_routes(index, error):
    with pytest.raises(error):
        nightmare.route_many([[[2, 3]]] * 2)[index]


@pytest.mark.parametrize(("grids", "shape"), [([], (0, 0, 0)), (np.empty((0, 4, 5)), (0, 4, 5))])
def test_no_grids(grids, shape):
    routes = nightmare.route_many(grids)
    assert (list(routes), routes.offsets.tolist(), routes.cells.shape, routes.timer_left.shape) == (
        [],
        [0],
        (0, 2),
        (0,),
    )
    assert (nightmare.distances_many(grids).shape, nightmare.min_timer_many(grids).shape) == (shape, (0,))


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("form", [np.asarray, np.int64, list, saved])
def test_the_first_bad_grid_is_named(small_parts, call, form):
    stack = random_grids(4, 400, 5, 6)
    stack[[250, 390]], cause = (7, "is 7") if call is nightmare.steps_to_exit_many else (1, "the grid has no start")
    with pytest.raises(InputError, match=rf"^grid 250: .*{cause}"):
        call(form(stack), threads=3)


def test_maps_need_one_shape(small_parts):
    grids = [*random_grids(5, 200, 5, 6), [[2]]]
    with pytest.raises(InputError, match=r"^grid 200: the maps need one shape, \(5, 6\), but this is \(1, 1\)"):
        nightmare.distances_many(grids)
    grids[199][:] = 0
    with pytest.raises(InputError, match=r"^grid 199: the grid has no start"):
        nightmare.distances_many(grids)


@pytest.mark.parametrize("dtype", [np.uint8, float, bool, None, "nonsense", 7])
def test_a_map_needs_a_signed_integer_dtype(dtype):
    with pytest.raises(InputError, match="dtype must be int8"):
        nightmare.distances_many([], dtype=dtype)


@pytest.mark.parametrize("format", ["hdu", "npy"])
def test_a_reader_is_an_iterator_that_a_bulk_call_takes_whole(monkeypatch, format):
    stack = random_grids(6, 5000, 4, 5)
    reader = saved(stack, format)
    assert iter(reader) is reader and next(reader).tolist() == stack[0].tolist()
    monkeypatch.setattr(nightmare._calls.read, "_apart", None)
    assert nightmare.solve_many(reader).tolist() == nightmare.solve_many(stack[1:]).tolist()
    assert list(reader) == []


def test_a_reader_can_be_closed():
    reader = saved(random_grids(6, 3, 4, 5))
    next(reader)
    reader.close()
    assert list(reader) == []
