"""Answering large random grids without making them: cells are drawn when a search first needs them."""

from libc.stdint cimport int64_t

from nightmare._kernels.answers cimport answer_trip
from nightmare._kernels.choice cimport can_hop, tiles_for
from nightmare._kernels.common cimport (
    DRAWN_WHOLE, NO_MEMORY, STEPS, STOPPED, CellStream, Grid, Job, Point, Points, Series, Trip, is_answer, is_failure,
    must_stop, no_timer, packed_grid, plain_job, trip_between,
)
from nightmare._kernels.listing cimport list_edges
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.names cimport AUTO, BEST_TIMER, HOPS
from nightmare._kernels.random.dice cimport open_grid_stream, straight_between, stream_for
from nightmare._kernels.random.thresholds cimport threshold_by_bisection, threshold_by_invasion
from nightmare._kernels.workspace cimport Workspace


cdef inline int draw_whole(Workspace* work, const Series* series, Py_ssize_t index, Trip* trip) noexcept nogil:
    """Put the trip's grid in memory. Give 0 or a failure."""
    cdef Py_ssize_t size = series.rows * series.cols
    cdef Series one = series[0]
    one.first, one.count, one.straight = series.first + index, 1, NULL
    work.ran.ways |= 1 << DRAWN_WHOLE
    if not reserve(&work.narrowed, size, True):
        return NO_MEMORY
    trip.grid = packed_grid(work.narrowed.data, series.rows, series.cols)
    return work.kernels.random_cells(&one, work.narrowed.data, &work.watch)


cdef inline bint is_for_scalar_search(const Workspace* work, const Trip* trip) noexcept nogil:
    """It draws its cells one by one, which is too slow for any search that takes a step."""
    return trip.timer.full != 1 and tiles_for(work, trip.grid.rows, trip.grid.cols, trip.timer) == BEST_TIMER


cdef int answer_series(Workspace* work, const Series* series, int64_t* answers) noexcept nogil:
    """Write the steps of every grid at the first timer, then at the second, and so on. Give 0 or a failure."""
    cdef CellStream stream = stream_for(&series.dice)
    cdef Py_ssize_t rows = series.rows, cols = series.cols, index, at
    cdef Point start, exit
    cdef Grid drawn = packed_grid(NULL, rows, cols)
    cdef Job job = plain_job(STEPS, no_timer())
    cdef Trip trip = trip_between(&drawn, job.timer, Points(&start, 1), Points(&exit, 1))
    cdef int64_t outcome
    drawn.stream = &stream
    for index in range(series.count):
        open_grid_stream(&stream, &series.dice, series.first + index, rows * cols)
        trip.grid = drawn
        if not series.dice.bare:
            start = Point(stream.ends[0] // cols, stream.ends[0] % cols)
            exit = Point(stream.ends[1] // cols, stream.ends[1] % cols)
        elif outcome := list_edges(work, &trip):
            return outcome
        series.straight[index] = straight_between(series, stream.ends[0], stream.ends[1])
        for at in range(series.timer_count):
            trip.timer = series.timers[at]
            if trip.grid.stream and is_for_scalar_search(work, &trip):
                if outcome := draw_whole(work, series, index, &trip):
                    return outcome
            outcome = STOPPED if must_stop(&work.watch, 256) else answer_trip(work, &trip, &job, 0)
            if not is_answer(outcome):
                return outcome
            answers[at * series.count + index] = outcome
    return 0


cdef int find_thresholds(Workspace* work, const Series* series, int64_t* thresholds) noexcept nogil:
    """At the series' first timer, with NO_ROUTE where no share would do. Give 0 or a failure."""
    cdef CellStream stream = stream_for(&series.dice)
    cdef Grid grid = packed_grid(NULL, series.rows, series.cols)
    grid.stream = &stream
    cdef Trip trip = trip_between(&grid, series.timers[0], Points(NULL, 0), Points(NULL, 0))
    cdef int64_t timer = trip.timer.full, outcome
    cdef int64_t ceiling = (<int64_t>1 << 32) * work.tuning.first_ceiling // 100 // timer // timer + 1
    cdef Py_ssize_t index
    for index in range(series.count):
        open_grid_stream(&stream, &series.dice, series.first + index, grid.rows * grid.cols)
        if outcome := list_edges(work, &trip):
            return outcome
        if can_hop(&trip) and work.forced in (AUTO, HOPS):
            work.ran.kernels |= 1 << HOPS
            outcome = threshold_by_invasion(work, &trip, &stream, series.dice, ceiling)
        else:
            outcome = threshold_by_bisection(work, &trip, &stream, series.dice)
        if is_failure(outcome):
            return outcome
        thresholds[index] = outcome
        if outcome > 0:  # a low ceiling saves work, so it follows the thresholds that are seen
            ceiling = max(outcome, (7 * ceiling + outcome * work.tuning.ceiling_room // 100) // 8)
    return 0
