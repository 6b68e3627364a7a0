"""The shortest route between two cells by detours: guess a margin, and widen it if that proves too narrow.

A route with K detours never has a row or a column that, plus its level, is over K beyond the goal's. So a margin of K
or more cuts off no such route.
"""

from libc.stdint cimport int64_t

from nightmare._kernels.common cimport (
    HANDED_ON, MAX_CELLS, NO_MEMORY, NO_ROUTE, NO_TIMER, PAST_BOUND, REFILLS, UNDECIDED, Point, Trip, full_timer,
    is_failure, is_steps, magnitude, manhattan, timer_on_start,
)
from nightmare._kernels.detours.state cimport LONGEST_WAY, Detours
from nightmare._kernels.memory cimport expect_on
from nightmare._kernels.names cimport AUTO
from nightmare._kernels.strain cimport Shares, likely_detours
from nightmare._kernels.workspace cimport Workspace


cdef inline void aim(Detours* search, const Trip* trip, Point start, Point goal) noexcept nogil:
    """With a full timer."""
    search.grid, search.start = trip.grid, start
    search.facing = Point(1 if goal.row >= start.row else -1, 1 if goal.col >= start.col else -1)
    search.goal = Point(magnitude(goal.row - start.row), magnitude(goal.col - start.col))
    search.waves, search.start_wave = full_timer(trip.timer) - 1, 0
    search.is_timed = trip.timer.full != NO_TIMER


cdef inline int64_t glance_back(Workspace* work, const Trip* trip, Point start, Point exit) noexcept nogil:
    """Give NO_ROUTE if a short search from the exit dies out; or else a failure, or some other outcome."""
    cdef Detours* search = &work.detours
    cdef Py_ssize_t margin = work.tuning.glance_margin + manhattan(start, exit) // 64
    aim(search, trip, exit, start)
    search.limit, search.last_level = Point(margin, margin), margin
    search.is_glance, search.keeps_entered = True, False
    return work.kernels.run_passes(search, &work.watch, 0)


cdef inline bint is_lost(const Workspace* work, int64_t margin, int64_t last_gap) noexcept nogil:
    """Whether a margin that proved too narrow was wide already, or brought the search no nearer than the last."""
    cdef int64_t way = work.detours.goal.row + work.detours.goal.col
    if 100 * margin > work.tuning.widest_margin * (way + 100):
        return True
    return margin > way // 16 and 16 * work.detours.gap > 15 * last_gap


cdef inline int64_t search_by_detours(Workspace* work, const Trip* trip, Shares shares) noexcept nogil:
    """From the trip's one start to its one exit. Give an answer, PAST_BOUND, HANDED_ON or a failure."""
    cdef Detours* search = &work.detours
    cdef Point start = trip.starts.at[0], exit = trip.exits.at[0]
    cdef int64_t way = manhattan(start, exit), widest = (trip.bound - way) >> 1, gap = way, margin, outcome
    if widest < 0:
        return PAST_BOUND
    if way > LONGEST_WAY:
        return HANDED_ON
    if way == 0:
        return 0
    if way >= work.tuning.glance_way:
        outcome = glance_back(work, trip, start, exit)
        if outcome == NO_ROUTE or is_failure(outcome):
            return outcome
    aim(search, trip, start, exit)
    search.start_wave = full_timer(trip.timer) - timer_on_start(&trip.grid, trip.timer, start)
    search.is_glance, search.keeps_entered = False, trip.notes == REFILLS
    if search.keeps_entered:  # about what it will take, since a large pile is slow to move
        search.entered.used = 0
        if not expect_on(&search.entered, min(<int64_t>4 * search.goal.row * search.goal.col, <int64_t>MAX_CELLS)):
            return NO_MEMORY
    margin = 1 + likely_detours(shares, trip.timer.full, search.goal) * work.tuning.first_margin // 100
    while True:
        margin = search.last_level = min(margin, widest, <int64_t>LONGEST_WAY)
        search.limit = Point(search.goal.row + margin, search.goal.col + margin)
        outcome = work.kernels.run_passes(search, &work.watch, work.tuning.chunk_lines)
        if outcome != UNDECIDED and outcome <= way + 2 * margin:
            return outcome
        if margin == widest:
            return PAST_BOUND
        if margin == LONGEST_WAY or (work.forced == AUTO and not is_steps(outcome) and is_lost(work, margin, gap)):
            return HANDED_ON
        margin, gap = (outcome - way) // 2 if is_steps(outcome) else 3 * margin, search.gap
