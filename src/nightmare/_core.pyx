"""The one door into the compiled searches. Callers word the errors; this side checks all that memory safety needs."""

cimport cython
from cpython.buffer cimport (
    PyBUF_FORMAT, PyBUF_SIMPLE, PyBUF_STRIDES, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer,
)
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport INT64_MAX, int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove, memset, strcmp

from nightmare._kernels.common cimport *

import os

from nightmare import _rules
from nightmare._rules import InputError, shown

cdef tuple METHODS = _rules.METHODS
cdef int64_t max_cells = _rules.MAX_CELLS, max_timer = _rules.MAX_TIMER
cdef int64_t queue_budget = _rules.QUEUE_BUDGET, visit_budget = _rules.VISIT_BUDGET

include "_kernels/dispatch/isa.pxi"
include "_kernels/scalar/workspace.pxi"
include "_kernels/scalar/best_timer.pxi"
include "_kernels/scalar/reset_bfs.pxi"
include "_kernels/scalar/memo_dfs.pxi"
include "_kernels/scalar/walls.pxi"
include "_kernels/scalar/trace.pxi"
include "_kernels/scalar/min_timer.pxi"
include "_kernels/dispatch/single.pxi"
include "_kernels/dispatch/batch.pxi"
include "_kernels/dispatch/buffers.pxi"
include "_kernels/dispatch/answer_lines.pxi"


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


cdef inline void aim(Query* query, Point start, Point exit) noexcept nogil:
    query.ends.start, query.ends.exits[0] = start, exit
    query.ends.start_count = query.ends.exit_count = 1
    query.ends.marked = False


cdef inline int64_t search_between(Workspace* work, Query* query) noexcept nogil:
    if not query.ends.marked and not manhattan(query.ends.start, query.ends.exits[0]):
        work.arrival = query.ends.start
        return 0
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

    cdef int64_t checked(self, int64_t answer, Py_ssize_t index=0) except -2:
        """Give the answer, or raise the failure that it stands for."""
        if answer >= NO_ROUTE:
            return answer
        if answer == NO_MEMORY:
            raise MemoryError("there is not enough memory to search this grid")
        if answer != STOPPED:
            raise Refused(index, answer == OVER_BUDGET)
        error, self.interruption = self.interruption, None
        try:
            raise Stopped() if error is None else error
        finally:
            error = None

    cdef int pose(self, Query* query, int64_t timer, start, exit) except -1:
        """Complete a query: between the given cells, or else the grid's own start and exits."""
        cdef int failure
        query.timer, query.stamped = timer, False
        if start is not None:
            aim(query, read_point(&query.grid, start), read_point(&query.grid, exit))
            return 0
        with nogil:
            failure = prepare_query(&self.work, query, &query.grid, timer)
        return self.checked(failure)

    cdef int64_t solve_view(self, Grid grid, int64_t timer, int method) except -2:
        cdef int64_t answer
        if max(grid.row_stride, -grid.row_stride) < max(grid.col_stride, -grid.col_stride) and method == AUTO:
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
        cdef int64_t full = read_timer(timer)
        cdef int choice = METHODS.index(method)
        cdef Py_ssize_t done
        with nogil:
            done = solve_stack(&self.work, &stack, full, choice, results)
        if done < stack.count:
            self.checked(results[done], first + done)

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
        cdef int64_t full = read_timer(timer)
        cdef int choice = METHODS.index(method)
        cdef Py_ssize_t done
        with nogil:
            done = solve_mixed(&self.work, &stack, entries + first, full, choice, results)
        if done < stack.count:
            self.checked(results[done], first + done)

    def solve_between(self, cells, timer, start, exit):
        cdef Query query
        cdef int64_t answer
        _held = borrow_grid(cells, &query.grid)
        self.pose(&query, read_timer(timer), start, exit)
        with nogil:
            answer = search_between(&self.work, &query)
        return self.checked(answer)

    def solve_pairs(self, cells, timer, pairs, answers, Py_ssize_t first, Py_ssize_t last):
        """Answer queries `first` to `last` - 1; `pairs` holds four int64 for each: the start, then the exit."""
        cdef Query query
        _held = borrow_grid(cells, &query.grid)
        cdef Borrowed source = borrow(pairs, PyBUF_SIMPLE, last, 4 * sizeof(int64_t))
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE, last, sizeof(int64_t))
        cdef const int64_t* pair
        cdef int64_t full = read_timer(timer), answer = 0
        cdef Py_ssize_t index = first
        with nogil:
            for index in range(max(first, 0), last):
                pair = <const int64_t*>source.view.buf + 4 * index
                query.timer, query.stamped = full, False
                aim(&query, Point(pair[0], pair[1]), Point(pair[2], pair[3]))
                if not (is_open(&query.grid, pair[0], pair[1]) and is_open(&query.grid, pair[2], pair[3])):
                    answer = BAD_GRID
                else:
                    answer = STOPPED if must_stop(&self.work.watch, 256) else search_between(&self.work, &query)
                if answer < NO_ROUTE:
                    break
                (<int64_t*>target.view.buf)[index] = answer
        self.checked(answer, index)

    def route(self, cells, timer, start=None, exit=None):
        """Give None, or the route's cells and timers as bytes of int64; the timers are None with no timer."""
        cdef Query query
        cdef int64_t full = read_timer(timer), steps
        cdef int failure
        _held = borrow_grid(cells, &query.grid)
        self.pose(&query, full, start, exit)
        query.stamped = True
        with nogil:
            steps = search_between(&self.work, &query)
        if self.checked(steps) == NO_ROUTE:
            return None
        walked = PyByteArray_FromStringAndSize(NULL, (steps + 1) * 2 * sizeof(int64_t))
        timers = None if timer is None else PyByteArray_FromStringAndSize(NULL, (steps + 1) * sizeof(int64_t))
        cdef int64_t* points = <int64_t*>PyByteArray_AS_STRING(walked)
        cdef int64_t* timer_left = NULL if timer is None else <int64_t*>PyByteArray_AS_STRING(timers)
        with nogil:
            failure = trace_route(&self.work, &query, steps, points)
            if timer_left and not failure:
                failure = replay_timer(&query.grid, full, points, steps, timer_left, &self.work.watch)
        self.checked(failure)
        return walked, timers

    def distances(self, cells, timer, out, start=None):
        """Fill `out`, an int64 for each cell."""
        cdef Query query
        _held = borrow_grid(cells, &query.grid)
        cdef Borrowed target = borrow(out, PyBUF_WRITABLE, query.grid.rows * query.grid.cols, sizeof(int64_t))
        cdef int64_t outcome
        self.pose(&query, read_timer(timer), start, start)
        with nogil:
            outcome = map_distances(&self.work, &query, <int64_t*>target.view.buf)
        self.checked(outcome)

    def min_timer(self, cells):
        """Give the smallest timer, or -1."""
        cdef Query query
        cdef int64_t timer
        _held = borrow_grid(cells, &query.grid)
        self.pose(&query, NO_TIMER, None, None)
        with nogil:
            timer = find_min_timer(&self.work, &query)
        return self.checked(timer)

    def tidy(self):
        """Clean up now, so that the next search does not pay for the last."""
        with nogil:
            tidy(&self.work)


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
    cdef Stack stack = Stack(grid.cells, grid.cells + held.view.len, 1, grid.rows, grid.cols)
    cdef int64_t answer
    if held.view.len <= WORD_CELLS and is_packed(&grid) and lanes_pay(&stack, full):
        kernels.word_lanes(&stack, full, &answer)  # over sooner than a workspace could be made or the GIL released
        return None if answer == UNDECIDED else answer
    try:
        return (<Searcher>Searcher.__new__(Searcher)).solve_view(grid, full, AUTO)
    except Refused:
        return None


def random_cells(out, Py_ssize_t size, uint64_t seed, uint64_t first, uint64_t attempt, uint32_t walls,
                 uint32_t resets, bint corners):
    """Fill `out` with grids of `size` independent cells; `walls` and `resets` are out of 65536."""
    cdef Borrowed target = borrow(out, PyBUF_WRITABLE)
    cdef Dice dice = Dice(seed, attempt, walls, resets, corners)
    if not 2 <= size <= max_cells or target.view.len % size or <uint64_t>walls + resets > 65536:
        raise ValueError("the size or the shares are invalid")
    with nogil:
        kernels.random_cells(&dice, first, target.view.len // size, size, <uint8_t*>target.view.buf)
