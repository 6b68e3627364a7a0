"""The fewest resets that let a random grid be crossed, in one pass.

Each open cell has a rank: the least share at which it is drawn as a reset. From the first column, always go on from
the lowest rank that has been touched. No crossing can do with less than the highest rank that this has had to take,
so on touching the last column, that rank is the answer. The planes hold only the ranks up to a ceiling.
"""

from libc.stdint cimport int64_t, uint32_t

from nightmare._kernels.common cimport (
    NO_MEMORY, NO_ROUTE, STOPPED, UNDECIDED, CellStream, Trip, drawn_number, must_stop,
)
from nightmare._kernels.hops.edges cimport find_first_legs
from nightmare._kernels.hops.planes cimport WORD_REACH, HopSearch, Side
from nightmare._kernels.hops.queue cimport Hop, append, make_room_for, open_buckets
from nightmare._kernels.hops.ranks cimport Ranked, add_ranked, take_lowest
from nightmare._kernels.hops.sides cimport FROM_STARTS, flood_from, is_unsettled, mark_settled, open_search
from nightmare._kernels.workspace cimport Workspace


cdef inline int offer(Workspace* work, const Hop* touched, Py_ssize_t count, int64_t level) noexcept nogil:
    """Log the cells that rank up to `level`, and queue the others. Give 0 for a crossing, UNDECIDED or a failure."""
    cdef HopSearch* hops = &work.hops
    cdef const CellStream* stream = hops.planes.grid.stream
    cdef Side* side = &hops.sides[FROM_STARTS]
    cdef Py_ssize_t cols = hops.planes.grid.cols, at
    cdef uint32_t below  # the rank less one
    cdef Hop hop
    if not make_room_for(&side.log, count):
        return NO_MEMORY
    for at in range(count):
        hop = Hop(touched[at].row, touched[at].col, 0, -1)
        if hop.col == cols - 1:
            return 0
        if not is_unsettled(&hops.planes, FROM_STARTS, hop):
            continue
        if must_stop(&work.watch, 8):
            return STOPPED
        mark_settled(&hops.planes, FROM_STARTS, hop)
        below = ~drawn_number(stream, hop.row * cols + hop.col)
        if below < level:
            append(&side.log, hop)
        elif not add_ranked(&hops.ranks, Ranked(below, hop.row * cols + hop.col)):
            return NO_MEMORY
    return UNDECIDED


cdef inline int64_t invade(Workspace* work, const Trip* trip, int64_t level) noexcept nogil:
    """Give the rank, if it is above `level`; NO_ROUTE if it is above the share of the grid's stream; or a failure."""
    cdef HopSearch* hops = &work.hops
    cdef Side* side = &hops.sides[FROM_STARTS]
    cdef Py_ssize_t first
    cdef uint32_t cols = trip.grid.cols
    cdef Ranked lowest
    cdef int outcome = open_search(work, trip, 0) or find_first_legs(work, trip)
    if outcome:
        return outcome
    hops.ranks.count = 0
    side.log.count = 0  # from here on it is a stack, of the hops that are still to be flooded from
    outcome = offer(work, hops.legs.at, hops.legs.count, level)
    while outcome == UNDECIDED:
        if not side.log.count:
            if not hops.ranks.count:
                return NO_ROUTE
            lowest = take_lowest(&hops.ranks)
            append(&side.log, Hop(lowest.place // cols, lowest.place % cols, 0, -1))
            level = <int64_t>lowest.rank + 1
        first = max(0, side.log.count - (8 if hops.planes.reach <= WORD_REACH else 1))
        if not open_buckets(&hops.hits, 1):
            return NO_MEMORY
        if outcome := flood_from(work, FROM_STARTS, first, side.log.count, hops.planes.reach, &hops.hits):
            return outcome
        side.log.count = first
        outcome = offer(work, hops.hits.slots, hops.hits.waiting, level)
    return outcome or level
