"""The one door into the compiled searches. Callers word the errors; this side checks all that memory safety needs."""

cimport cython
from cpython.buffer cimport (
    PyBUF_FORMAT, PyBUF_SIMPLE, PyBUF_STRIDES, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer,
)
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport strcmp

from nightmare._kernels.auto cimport find_min_timer, map_distances, pose_marked, search_auto, solve_grid
from nightmare._kernels.batch cimport solve_mixed, solve_stack
from nightmare._kernels.best_timer cimport tidy_plane
from nightmare._kernels.common cimport (
    AUTO, BAD_GRID, GRID_CHANGED, MAX_CELLS, NOTHING, NO_MEMORY, NO_ROUTE, OVER_BUDGET, POLL_WORK, REFILLS, STOPPED,
    Dice, Ends, Entry, Found, Grid, Map, Point, Points, Query, Stack, Timer, Watch, cpu_level, is_answer, is_open,
    is_packed, magnitude, manhattan, must_stop, no_timer,
)
from nightmare._kernels.memory cimport SPARE_BYTES
from nightmare._kernels.trace cimport replay_timer, trace_route
from nightmare._kernels.tuning cimport Tuning, measured_tuning
from nightmare._kernels.workspace cimport Kernels, Workspace, bytes_held, release_workspace

import os

from nightmare import _rules
from nightmare._rules import InputError, shown

ISAS = ("portable", "avx2", "avx512")  # by cpu_level()
KERNELS = (*_rules.METHODS, "word-lanes", "row-lanes", "bit-tiles", "byte-tiles", "short-tiles")

cdef tuple METHODS = _rules.METHODS
cdef int64_t max_timer = _rules.MAX_TIMER

cdef const Kernels* kernels = NULL
cdef Tuning tuning
cdef int forced = AUTO
cdef unsigned ran = 0


def available_isas():
    return ISAS[: cpu_level() + 1]


def use_isa(name):
    """Choose the vector build. One is imported only once the CPU is known to run it."""
    global kernels, tuning
    if name not in available_isas():
        cause = "is not available on this CPU" if name in ISAS else "is unknown"
        raise InputError(f"NIGHTMARE_ISA: {shown(name)} {cause}; choose from {', '.join(available_isas())}")
    build = __import__(f"nightmare._kernels.{name}", fromlist=["kernels"])
    kernels = <const Kernels*>PyCapsule_GetPointer(build.kernels, "nightmare.kernels")
    tuning = measured_tuning(kernels.vector_bytes)


def isa():
    return kernels.name.decode()


use_isa(os.environ.get("NIGHTMARE_ISA") or available_isas()[len(available_isas()) - 1])


def force_kernel(name):
    """For tests and benchmarks: have `auto` use this kernel on every grid that it has room for."""
    global forced
    forced = KERNELS.index(name)


def kernels_run():
    """For tests and benchmarks: the kernels that have been given a stack, or settled a grid, since the last call."""
    global ran
    names = {KERNELS[kernel] for kernel in range(1, len(KERNELS)) if ran >> kernel & 1}
    ran = 0
    return names


def retune(**changes):
    """For tests and benchmarks: change some of the numbers in tuning.pxd, and give all as they were."""
    global tuning
    before = <dict>tuning
    if not all(name in before and 0 < value < 2**31 for name, value in changes.items()):
        raise ValueError("a name is unknown, or a value is out of range")
    tuning = before | changes
    return before


@cython.final
@cython.internal
@cython.freelist(8)
@cython.no_gc
cdef class Borrowed:
    """A buffer, held until this object is dropped. Typed memoryviews would slow the command's start."""

    cdef Py_buffer view

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef Borrowed borrow(source, int flags, Py_ssize_t count=0, Py_ssize_t item_size=1):
    """Hold a buffer with room for `count` items."""
    cdef Borrowed borrowed = Borrowed.__new__(Borrowed)
    PyObject_GetBuffer(source, &borrowed.view, flags)
    if not 0 <= count <= borrowed.view.len // item_size:
        raise ValueError("the buffer is too small")
    return borrowed


cdef inline bint is_valid_shape(int64_t rows, int64_t cols) noexcept nogil:
    return 0 < rows <= MAX_CELLS and 0 < cols <= MAX_CELLS and rows * cols <= MAX_CELLS


cdef bint read_grid(const Py_buffer* view, Grid* grid) noexcept:
    """False unless the buffer is a 2-D array of bytes, of a size that the kernels take."""
    if view.ndim != 2 or view.itemsize != 1 or not is_valid_shape(view.shape[0], view.shape[1]):
        return False
    grid[0] = Grid(<const uint8_t*>view.buf, view.shape[0], view.shape[1], view.strides[0], view.strides[1])
    return True


cdef Borrowed borrow_grid(source, Grid* grid):
    cdef Borrowed borrowed = borrow(source, PyBUF_STRIDES)
    if not read_grid(&borrowed.view, grid):
        raise ValueError("expected a 2-D array of bytes within the size limit")
    return borrowed


cdef bint entries_fit(const Entry* entries, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t index
    cdef const Entry* entry
    for index in range(count):
        entry = &entries[index]
        if not (is_valid_shape(entry.rows, entry.cols) and 0 <= entry.offset <= size - entry.rows * entry.cols):
            return False
    return True


cdef Timer read_timer(timer) except *:
    if timer is None:
        return no_timer()
    if not 1 <= <int64_t>timer <= max_timer:
        raise ValueError("the timer is out of range")
    return Timer(timer, timer)


class Stopped(Exception):
    """The searcher's flag was raised."""


class Refused(Exception):
    """Grid `index` is invalid, or the method reached its budget on it. The grids before it are answered."""

    def __init__(self, index, over_budget):
        super().__init__(index, over_budget)
        self.index, self.over_budget = index, over_budget


@cython.final
cdef class Flag:
    """Raised by one thread to stop the searchers of the others."""

    cdef public bint raised


cdef bint poll_searcher(void* searcher) noexcept with gil:
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        (<Searcher>searcher).interruption = error
        return True
    return (<Searcher>searcher).flag is not None and (<Searcher>searcher).flag.raised


cdef Point read_point(const Grid* grid, point) except *:
    cdef Point cell = Point(point[0], point[1])
    if not is_open(grid, cell.row, cell.col):
        raise ValueError("an end is not on an open cell")
    return cell


cdef inline Found search_between(Workspace* work, const Query* query) noexcept nogil:
    if not query.marked and not manhattan(query.starts.at[0], query.exits.at[0]):
        return Found(0, AUTO, query.timer, query.starts.at[0])
    return search_auto(work, query)


@cython.final
cdef class Searcher:
    """A workspace and the searches that use it, for one thread at a time. Every search releases the GIL."""

    cdef Workspace work
    cdef public Flag flag
    cdef object interruption

    def __cinit__(self, Flag flag=None):
        self.flag = flag
        self.work.watch = Watch(POLL_WORK, poll_searcher, <void*>self)

    def __dealloc__(self):
        release_workspace(&self.work)

    cdef Workspace* ready(self) noexcept:
        self.work.kernels, self.work.tuning, self.work.forced = kernels, &tuning, forced
        return &self.work

    cdef int64_t checked(self, int64_t outcome, Py_ssize_t index=0) except -2:
        """Give the answer, or raise the failure that it stands for."""
        global ran
        ran, self.work.ran = ran | self.work.ran, 0
        if is_answer(outcome):
            return outcome
        if outcome == NO_MEMORY:
            raise MemoryError("there is not enough memory to search this grid")
        if outcome in (BAD_GRID, GRID_CHANGED, OVER_BUDGET):
            raise Refused(index, outcome == OVER_BUDGET)
        if outcome != STOPPED:
            raise SystemError(f"internal error: a search ended with outcome {outcome}")
        error, self.interruption = self.interruption, None
        try:
            raise Stopped() if error is None else error
        finally:
            error = None

    cdef int pose(self, Query* query, Ends* ends, const Grid* grid, timer, start, exit) except -1:
        """Make a query: between the given cells, or else the grid's own start and exits."""
        cdef Workspace* work = self.ready()
        cdef Timer rules = read_timer(timer)
        cdef int failure
        if start is not None:
            ends.start, ends.exits[0] = read_point(grid, start), read_point(grid, exit)
            query[0] = Query(grid[0], rules, Points(&ends.start, 1), Points(&ends.exits[0], 1), False, NOTHING, NULL)
            return 0
        with nogil:
            failure = pose_marked(work, query, ends, grid, rules)
        return self.checked(failure)

    cdef int64_t solve_view(self, Grid grid, Timer timer, int method) except -2:
        self.ready()
        cdef int64_t answer
        if magnitude(grid.row_stride) < magnitude(grid.col_stride) and method == AUTO:
            grid = Grid(grid.cells, grid.cols, grid.rows, grid.col_stride, grid.row_stride)  # read in memory order
        cdef Stack stack = Stack(grid.cells, NULL, 1, grid.rows, grid.cols)
        with nogil:
            if is_packed(&grid):
                stack.end = grid.cells + grid.rows * grid.cols
                solve_stack(&self.work, &stack, timer, method, &answer)
            else:
                answer = solve_grid(&self.work, &grid, timer, method)
        return self.checked(answer)

    def solve(self, cells, timer, method):
        cdef Grid grid
        _held = borrow_grid(cells, &grid)
        return self.solve_view(grid, read_timer(timer), METHODS.index(method))

    def solve_stack(self, cells, Py_ssize_t rows, Py_ssize_t cols, timer, method, answers, Py_ssize_t first,
                    Py_ssize_t last):
        """Answer grids `first` to `last` - 1 of a contiguous stack."""
        if not (is_valid_shape(rows, cols) and 0 <= first <= last):
            raise ValueError("the shape or the range is invalid")
        cdef Borrowed source = borrow(cells, PyBUF_SIMPLE, last, rows * cols)
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE, last, sizeof(int64_t))
        cdef const uint8_t* data = <const uint8_t*>source.view.buf
        cdef Stack stack = Stack(data + first * rows * cols, data + source.view.len, last - first, rows, cols)
        cdef int64_t* results = <int64_t*>target.view.buf + first
        cdef Timer full = read_timer(timer)
        self.ready()
        cdef int choice = METHODS.index(method)
        cdef Py_ssize_t done
        with nogil:
            done = solve_stack(&self.work, &stack, full, choice, results)
        self.checked(results[done] if done < stack.count else 0, first + done)

    def solve_mixed(self, cells, table, timer, method, answers, Py_ssize_t first, Py_ssize_t last):
        """Answer grids `first` to `last` - 1; `table` holds an Entry for each."""
        cdef Borrowed source = borrow(cells, PyBUF_SIMPLE), listing = borrow(table, PyBUF_SIMPLE, last, sizeof(Entry))
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE, last, sizeof(int64_t))
        cdef const Entry* entries = <const Entry*>listing.view.buf
        if not (0 <= first <= last and entries_fit(entries + first, last - first, source.view.len)):
            raise ValueError("the table or the range is invalid")
        cdef const uint8_t* data = <const uint8_t*>source.view.buf
        cdef Stack stack = Stack(data, data + source.view.len, last - first, 0, 0)
        cdef int64_t* results = <int64_t*>target.view.buf + first
        cdef Timer full = read_timer(timer)
        self.ready()
        cdef int choice = METHODS.index(method)
        cdef Py_ssize_t done
        with nogil:
            done = solve_mixed(&self.work, &stack, entries + first, full, choice, results)
        self.checked(results[done] if done < stack.count else 0, first + done)

    def solve_between(self, cells, timer, start, exit):
        cdef Grid grid
        cdef Ends ends
        cdef Query query
        cdef int64_t answer
        _held = borrow_grid(cells, &grid)
        self.pose(&query, &ends, &grid, timer, start, exit)
        with nogil:
            answer = search_between(&self.work, &query).steps
        return self.checked(answer)

    def solve_pairs(self, cells, timer, pairs, answers, Py_ssize_t first, Py_ssize_t last):
        """Answer queries `first` to `last` - 1; `pairs` holds four int64 for each: the start, then the exit."""
        cdef Grid grid
        cdef Ends ends
        cdef Query query
        _held = borrow_grid(cells, &grid)
        cdef Borrowed source = borrow(pairs, PyBUF_SIMPLE, last, 4 * sizeof(int64_t))
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE, last, sizeof(int64_t))
        cdef const int64_t* pair
        cdef int64_t answer = 0
        query = Query(grid, read_timer(timer), Points(&ends.start, 1), Points(&ends.exits[0], 1), False, NOTHING, NULL)
        self.ready()
        cdef Py_ssize_t index = first
        with nogil:
            for index in range(max(first, 0), last):
                pair = <const int64_t*>source.view.buf + 4 * index
                ends.start, ends.exits[0] = Point(pair[0], pair[1]), Point(pair[2], pair[3])
                if not (is_open(&query.grid, pair[0], pair[1]) and is_open(&query.grid, pair[2], pair[3])):
                    answer = BAD_GRID
                else:
                    answer = STOPPED if must_stop(&self.work.watch, 256) else search_between(&self.work, &query).steps
                if not is_answer(answer):
                    break
                (<int64_t*>target.view.buf)[index] = answer
        self.checked(answer, index)

    def route(self, cells, timer, start=None, exit=None):
        """Give None, or the route's cells and timers as bytes of int64; the timers are None with no timer."""
        cdef Grid grid
        cdef Ends ends
        cdef Query query
        cdef Found found
        cdef int failure
        _held = borrow_grid(cells, &grid)
        self.pose(&query, &ends, &grid, timer, start, exit)
        query.notes = REFILLS
        with nogil:
            found = search_between(&self.work, &query)
        cdef int64_t steps = self.checked(found.steps)
        if steps == NO_ROUTE:
            return None
        walked = PyByteArray_FromStringAndSize(NULL, (steps + 1) * 2 * sizeof(int64_t))
        timers = None if timer is None else PyByteArray_FromStringAndSize(NULL, (steps + 1) * sizeof(int64_t))
        cdef int64_t* points = <int64_t*>PyByteArray_AS_STRING(walked)
        cdef int64_t* timer_left = NULL if timer is None else <int64_t*>PyByteArray_AS_STRING(timers)
        with nogil:
            failure = trace_route(&self.work, &query, &found, points)
            if timer_left and not failure:
                failure = replay_timer(&grid, query.timer, points, steps, timer_left, &self.work.watch)
        self.checked(failure)
        return walked, timers

    def distances(self, cells, timer, out, start=None):
        """Fill `out`, an int64 for each cell."""
        cdef Grid grid
        cdef Ends ends
        cdef Query query
        _held = borrow_grid(cells, &grid)
        cdef Borrowed target = borrow(out, PyBUF_WRITABLE, grid.rows * grid.cols, sizeof(int64_t))
        cdef Map map = Map(target.view.buf, sizeof(int64_t), True, False)
        cdef int64_t outcome
        self.pose(&query, &ends, &grid, timer, start, start)
        with nogil:
            outcome = map_distances(&self.work, &query, &map)
        self.checked(outcome)

    def min_timer(self, cells):
        """Give the smallest timer, or -1."""
        cdef Grid grid
        cdef Ends ends
        cdef Query query
        cdef int64_t timer
        _held = borrow_grid(cells, &grid)
        self.pose(&query, &ends, &grid, None, None, None)
        with nogil:
            timer = find_min_timer(&self.work, &query)
        return self.checked(timer)

    def tidy(self):
        """Clean up now, so that the next search does not pay for the last."""
        with nogil:
            tidy_plane(&self.work.plane)


cdef list spares = []


cdef Searcher spare_searcher():
    try:
        return spares.pop()
    except IndexError:
        return Searcher.__new__(Searcher)


cdef keep_spare(Searcher searcher):
    """Fresh pages cost more than a small search does, so one small workspace is kept for the next call."""
    if not spares and bytes_held(&searcher.work) <= SPARE_BYTES:
        spares.append(searcher)


def solve_if_plain(cells, timer):
    """`auto` with no Python overhead, for a valid 2-D uint8 array and an int timer. Otherwise None."""
    cdef Grid grid
    cdef Borrowed held
    try:
        held = borrow(cells, PyBUF_STRIDES | PyBUF_FORMAT)
        if type(timer) is not int or strcmp(held.view.format, "B") or not read_grid(&held.view, &grid):
            return None
        full = read_timer(timer)
    except (BufferError, OverflowError, TypeError, ValueError):
        return None
    cdef Searcher searcher = spare_searcher()
    try:
        answer = searcher.solve_view(grid, full, AUTO)
    except Refused:
        return None
    keep_spare(searcher)
    return answer


def random_cells(out, Py_ssize_t size, uint64_t seed, uint64_t first, uint64_t attempt, uint32_t walls,
                 uint32_t resets, bint corners):
    """Fill `out` with grids of `size` independent cells; `walls` and `resets` are out of 65536."""
    cdef Borrowed target = borrow(out, PyBUF_WRITABLE)
    cdef Dice dice = Dice(seed, attempt, walls, resets, corners)
    if not 2 <= size <= MAX_CELLS or target.view.len % size or <uint64_t>walls + resets > 65536:
        raise ValueError("the size or the shares are invalid")
    with nogil:
        kernels.random_cells(&dice, first, target.view.len // size, size, <uint8_t*>target.view.buf)
