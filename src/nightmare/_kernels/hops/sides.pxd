"""What every search by hops does, whatever it orders its queue by: opening the planes, settling and flooding."""

from libc.stdint cimport int64_t, uint32_t

from nightmare._kernels.common cimport (
    HANDED_ON, NO_MEMORY, STOPPED, UNBOUNDED, Point, Points, Trip, fetch_ahead, must_stop, rarely,
)
from nightmare._kernels.hops.planes cimport (
    FLOODS_AT_ONCE, NARROW_REACH, UNSETTLED, HopSearch, Planes, bit_of, open_planes, read_around, word_of,
)
from nightmare._kernels.hops.queue cimport Hop, Hops, append, make_room_for
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    FROM_STARTS, FROM_EXITS


cdef inline Hop hop_on(Point end) noexcept nogil:
    return Hop(end.row, end.col, 0, -1)


cdef inline void mark_sought(const Planes* planes, int side, Hop hop) noexcept nogil:
    word_of(planes, UNSETTLED + side, hop)[0] |= bit_of(hop)


cdef inline void meet(HopSearch* hops, int side, Hop hop) noexcept nogil:
    """Note the route through a node that the other side has settled, as a rule not long ago."""
    cdef const Hops* log = &hops.sides[1 - side].log
    cdef Py_ssize_t at = log.count - 1
    if hop.steps >= hops.fewest:
        return
    while at >= 0 and (log.at[at].row != hop.row or log.at[at].col != hop.col):
        at -= 1
    if at >= 0 and <int64_t>hop.steps + log.at[at].steps < hops.fewest:
        hops.fewest = <int64_t>hop.steps + log.at[at].steps
        hops.meeting[side], hops.meeting[1 - side] = hop, log.at[at]


cdef inline bint settle(HopSearch* hops, const Planes* planes, int side, Hop hop) noexcept nogil:
    """False if this side has settled the node before."""
    cdef uint32_t* word = word_of(planes, UNSETTLED + side, hop)
    cdef uint32_t fresh = word[0] & bit_of(hop)
    word[0] ^= fresh
    if rarely(fresh & ~word[2 * planes.half * (1 - 2 * side)]):
        meet(hops, side, hop)
    return fresh != 0


cdef inline int settle_ends(Workspace* work, Points ends, int side) noexcept nogil:
    """Give 0, HANDED_ON or a failure.

    An exit becomes a node for the starts' side. A start is none for the other, since it may have only part of the timer.
    """
    cdef HopSearch* hops = &work.hops
    cdef Py_ssize_t at
    cdef Hop end
    if not make_room_for(&hops.sides[side].log, ends.count):
        return NO_MEMORY
    for at in range(ends.count):
        end = hop_on(ends.at[at])
        if not read_around(&hops.planes, end, 0):
            return HANDED_ON
        if side == FROM_EXITS:
            mark_sought(&hops.planes, FROM_STARTS, end)
        settle(hops, &hops.planes, side, end)
        append(&hops.sides[side].log, end)
        if must_stop(&work.watch, 16):
            return STOPPED
    return 0


cdef inline int open_search(Workspace* work, const Trip* trip, int64_t density) noexcept nogil:
    """Settle the exits, and give 0, HANDED_ON or a failure. `density` is as in tuning.pxd, or 0 never to hand on."""
    cdef HopSearch* hops = &work.hops
    cdef Planes* planes = &hops.planes
    cdef int64_t timer = trip.timer.full
    hops.fewest, hops.sides[0].log.count, hops.sides[1].log.count = UNBOUNDED, 0, 0
    planes.read_block, planes.spare_resets = work.kernels.read_block, work.tuning.spare_resets
    planes.sparseness, planes.balance, planes.step_cost = 0, UNBOUNDED, work.tuning.flood_step_cost
    if density:
        planes.sparseness = max(1, 16 * 100 * timer * timer // density)
        planes.balance = work.tuning.grace + timer * timer // 8
    if not open_planes(planes, &trip.grid, timer - 1):
        return NO_MEMORY
    return settle_ends(work, trip.exits, FROM_EXITS)


cdef inline Py_ssize_t floods_at_once(int64_t reach) noexcept nogil:
    """Wider ones go one by one, so that Ctrl-C is soon seen."""
    return FLOODS_AT_ONCE if reach <= NARROW_REACH else 1


cdef inline int flood_some(Workspace* work, int side, Py_ssize_t* first, Py_ssize_t last, int reach) noexcept nogil:
    """Fill the hits from the next few hops of a side's log, and move `first` on. Give 0, HANDED_ON or a failure."""
    cdef HopSearch* hops = &work.hops
    cdef Py_ssize_t count = min(last - first[0], floods_at_once(hops.planes.reach))
    if hops.planes.balance < 0:
        return HANDED_ON
    if must_stop(&work.watch, count * reach * reach + hops.hits.count):
        return STOPPED
    fetch_ahead(&work.watch, count * reach * work.tuning.lines_ahead // 16)
    hops.hits.count = 0
    first[0] += count
    return work.kernels.flood(hops, hops.sides[side].log.at, first[0] - count, first[0], UNSETTLED + side, reach)
