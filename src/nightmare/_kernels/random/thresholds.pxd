"""Each random grid's threshold: the least share of resets, out of 2^32, at which it can be crossed."""

from libc.stdint cimport int64_t, uint64_t

from nightmare._kernels.answers cimport answer_trip
from nightmare._kernels.choice cimport can_hop
from nightmare._kernels.common cimport (
    AUTO, HOPS, NO_ROUTE, STEPS, CellStream, Dice, Grid, Job, Points, Series, Timer, Trip, is_failure, is_steps,
    no_timer, packed_grid, plain_job, trip_between,
)
from nightmare._kernels.hops.invasion cimport invade
from nightmare._kernels.listing cimport list_edges
from nightmare._kernels.random.dice cimport open_grid_stream, stream_for
from nightmare._kernels.workspace cimport Workspace


cdef inline void redraw(CellStream* stream, Dice dice, int64_t resets) noexcept nogil:
    cdef uint64_t key = stream.key
    dice.resets = resets
    stream[0] = stream_for(&dice)
    stream.key = key


cdef inline int64_t cross(Workspace* work, const Trip* trip, Timer timer) noexcept nogil:
    cdef Job job = plain_job(STEPS, timer)
    cdef Trip timed = trip[0]
    timed.timer = timer
    return answer_trip(work, &timed, &job, 0)


cdef inline int64_t threshold_by_bisection(
    Workspace* work, const Trip* trip, CellStream* stream, Dice dice
) noexcept nogil:
    """For the shapes and timers that hops do not take."""
    cdef int64_t fails = -1, works = (<int64_t>1 << 32) - dice.walls, resets = works, outcome
    while True:
        redraw(stream, dice, resets)
        outcome = cross(work, trip, trip.timer)
        if is_failure(outcome) or outcome == NO_ROUTE and resets == works:
            return outcome
        fails, works = (resets, works) if outcome == NO_ROUTE else (fails, resets)
        if works == fails + 1:
            return works
        resets = (fails + works) // 2 if fails >= 0 else 0


cdef inline int64_t threshold_by_invasion(
    Workspace* work, const Trip* trip, CellStream* stream, Dice dice, int64_t ceiling
) noexcept nogil:
    cdef int64_t most = (<int64_t>1 << 32) - dice.walls, fails = 0, outcome
    while True:
        ceiling = min(ceiling, most)
        redraw(stream, dice, ceiling)
        outcome = invade(work, trip, fails)
        if outcome != NO_ROUTE or ceiling == most:
            return outcome
        if not fails and not is_steps(outcome := cross(work, trip, no_timer())):  # or the ceiling would rise in vain
            return outcome
        fails, ceiling = ceiling, ceiling * work.tuning.ceiling_rise // 100 + 1


cdef inline int find_thresholds(Workspace* work, const Series* series, int64_t* thresholds) noexcept nogil:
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
        if timer <= grid.cols and can_hop(&trip) and work.forced in (AUTO, HOPS):
            work.ran |= 1 << HOPS
            outcome = threshold_by_invasion(work, &trip, &stream, series.dice, ceiling)
        else:
            outcome = threshold_by_bisection(work, &trip, &stream, series.dice)
        if is_failure(outcome):
            return outcome
        thresholds[index] = outcome
        if outcome > 0:  # a low ceiling saves work, so it follows the thresholds that are seen
            ceiling = max(outcome, (7 * ceiling + outcome * work.tuning.ceiling_room // 100) // 8)
    return 0
