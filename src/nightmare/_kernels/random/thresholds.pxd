"""Each random grid's threshold: the least share of resets, out of 2^32, at which it can be crossed."""

from libc.stdint cimport int64_t, uint64_t

from nightmare._kernels.answers cimport answer_trip
from nightmare._kernels.common cimport (
    NO_ROUTE, STEPS, CellStream, Dice, Job, Timer, Trip, is_failure, is_steps, no_timer, plain_job,
)
from nightmare._kernels.hops.invasion cimport invade
from nightmare._kernels.random.dice cimport stream_for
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
        fails, ceiling = ceiling, ceiling + ceiling * work.tuning.ceiling_rise // 100 + 1
