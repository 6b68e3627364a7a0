"""Answering large random grids without making them: a tile's cells are drawn when a search first needs them."""

from libc.stdint cimport int64_t, uint64_t

from nightmare._kernels.auto cimport answer_query, kernel_for
from nightmare._kernels.common cimport (
    AUTO, BEST_TIMER, NOTHING, NO_MEMORY, STEPS, STOPPED, CellStream, Dice, Job, Point, Points, Query, Timer, is_answer,
    must_stop, packed_grid,
)
from nightmare._kernels.dice cimport open_grid_stream, stream_for
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.workspace cimport Workspace

# Some grids of a series, each to be solved at every timer.
cdef struct Series:
    Dice dice
    Py_ssize_t rows, cols, count, timer_count
    uint64_t first
    const Timer* timers


cdef inline int draw_whole(Workspace* work, const Series* series, Py_ssize_t index, Query* query) noexcept nogil:
    """Put the query's grid in memory. Give 0 or a failure."""
    cdef Py_ssize_t size = series.rows * series.cols
    if not reserve(&work.narrowed, size, True):
        return NO_MEMORY
    query.grid = packed_grid(work.narrowed.data, series.rows, series.cols)
    return work.kernels.random_cells(&series.dice, series.first + index, 1, size, work.narrowed.data, &work.watch)


cdef inline int answer_series(Workspace* work, const Series* series, int64_t* answers) noexcept nogil:
    """Write the steps of every grid at the first timer, then at the second, and so on. Give 0 or a failure.

    Each search draws its cells anew. So once they read most of a grid between them, it is cheaper to draw it whole.
    """
    cdef CellStream stream = stream_for(&series.dice)
    cdef Py_ssize_t rows = series.rows, cols = series.cols, index, at
    cdef Point start, exit
    cdef Query query
    cdef Job job = Job(STEPS, AUTO, Timer(0, 0), NULL, NULL, 0)
    cdef int64_t outcome, affordable = 0
    cdef bint needs_whole
    query.starts, query.exits, query.marked, query.notes = Points(&start, 1), Points(&exit, 1), False, NOTHING
    work.cells_read = 0
    for index in range(series.count):
        open_grid_stream(&stream, &series.dice, series.first + index, rows * cols)
        start = Point(stream.ends[0] // cols, stream.ends[0] % cols)
        exit = Point(stream.ends[1] // cols, stream.ends[1] % cols)
        query.grid = packed_grid(NULL, rows, cols)
        query.grid.stream = &stream
        affordable += <int64_t>rows * cols * work.tuning.demand_share // 100
        for at in range(series.timer_count):
            query.timer = job.timer = series.timers[at]
            needs_whole = work.cells_read > affordable or (
                query.timer.full != 1 and kernel_for(work, rows, cols, query.timer) == BEST_TIMER
            )
            if needs_whole and query.grid.stream and (outcome := draw_whole(work, series, index, &query)):
                return outcome
            outcome = STOPPED if must_stop(&work.watch, 256) else answer_query(work, &query, &job, 0)
            if not is_answer(outcome):
                return outcome
            answers[at * series.count + index] = outcome
    return 0
