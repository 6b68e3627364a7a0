"""Answering large random grids without making them: a tile's cells are drawn when a search first needs them."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from nightmare._kernels.answers cimport answer_trip
from nightmare._kernels.choice cimport tiles_for
from nightmare._kernels.common cimport (
    BEST_TIMER, NO_MEMORY, STEPS, STOPPED, CellStream, Dice, Grid, Job, Point, Points, Timer, Trip, is_answer,
    manhattan, must_stop, no_timer, packed_grid, plain_job, trip_between,
)
from nightmare._kernels.listing cimport list_edges
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.random.dice cimport open_grid_stream, pick_two, series_key, stream_for
from nightmare._kernels.random.splitmix cimport draw
from nightmare._kernels.workspace cimport Workspace

# Some grids of a series, each to be solved at every timer. One with no ends is crossed from edge to edge.
cdef struct Series:
    Dice dice
    Py_ssize_t rows, cols, count, timer_count
    uint64_t first
    const Timer* timers


cdef inline int draw_whole(Workspace* work, const Series* series, Py_ssize_t index, Trip* trip) noexcept nogil:
    """Put the trip's grid in memory. Give 0 or a failure."""
    cdef Py_ssize_t size = series.rows * series.cols
    if not reserve(&work.narrowed, size, True):
        return NO_MEMORY
    trip.grid = packed_grid(work.narrowed.data, series.rows, series.cols)
    return work.kernels.random_cells(&series.dice, series.first + index, 1, size, work.narrowed.data, &work.watch)


cdef inline bint is_for_scalar_search(const Workspace* work, const Trip* trip) noexcept nogil:
    """It draws its cells one by one, which is too slow for any search that takes a step."""
    return trip.timer.full != 1 and tiles_for(work, trip.grid.rows, trip.grid.cols, trip.timer) == BEST_TIMER


cdef inline int answer_series(Workspace* work, const Series* series, int64_t* answers) noexcept nogil:
    """Write the steps of every grid at the first timer, then at the second, and so on. Give 0 or a failure.

    Each search draws its cells anew. So once they read most of a grid between them, it is cheaper to draw it whole.
    """
    cdef CellStream stream = stream_for(&series.dice)
    cdef Py_ssize_t rows = series.rows, cols = series.cols, index, at
    cdef Point start, exit
    cdef Grid drawn = packed_grid(NULL, rows, cols)
    cdef Job job = plain_job(STEPS, no_timer())
    cdef Trip trip = trip_between(&drawn, job.timer, Points(&start, 1), Points(&exit, 1))
    cdef int64_t outcome, affordable = 0
    drawn.stream = &stream
    work.cells_read = 0
    for index in range(series.count):
        open_grid_stream(&stream, &series.dice, series.first + index, rows * cols)
        trip.grid = drawn
        if not series.dice.bare:
            start = Point(stream.ends[0] // cols, stream.ends[0] % cols)
            exit = Point(stream.ends[1] // cols, stream.ends[1] % cols)
        elif outcome := list_edges(work, &trip):
            return outcome
        affordable += <int64_t>rows * cols * work.tuning.demand_share // 100
        for at in range(series.timer_count):
            trip.timer = series.timers[at]
            if trip.grid.stream and (work.cells_read > affordable or is_for_scalar_search(work, &trip)):
                if outcome := draw_whole(work, series, index, &trip):
                    return outcome
            outcome = STOPPED if must_stop(&work.watch, 256) else answer_trip(work, &trip, &job, 0)
            if not is_answer(outcome):
                return outcome
            answers[at * series.count + index] = outcome
    return 0


cdef inline void measure_straight_ways(const Series* series, int64_t* steps) noexcept nogil:
    """Between each grid's ends, if there were no walls and no timer."""
    cdef uint64_t key = series_key(&series.dice), start, exit
    cdef uint32_t cols = series.cols
    cdef Py_ssize_t size = series.rows * cols, index
    if series.dice.bare or series.dice.corners:
        for index in range(series.count):
            steps[index] = cols - 1 + (0 if series.dice.bare else series.rows - 1)
        return
    for index in range(series.count):
        pick_two(draw(key, series.first + index), size, &start, &exit)
        steps[index] = manhattan(
            Point(<uint32_t>start // cols, <uint32_t>start % cols), Point(<uint32_t>exit // cols, <uint32_t>exit % cols)
        )
