"""What every search by hops does, whatever it orders its queue by: opening the planes, settling and flooding."""

from libc.stdint cimport int64_t

from nightmare._kernels.common cimport (
    HANDED_ON, HOP_TIMER, NO_MEMORY, STOPPED, UNBOUNDED, Point, Points, Trip, fetch_ahead, has_few_exits, is_sound,
    must_stop, require,
)
from nightmare._kernels.hops.planes cimport (
    NARROW_REACH, UNSETTLED, WORD_REACH, Flood, HopSearch, Planes, bit_of, open_planes, read_around, word_of,
)
from nightmare._kernels.hops.queue cimport Buckets, Hop, append, make_room_for
from nightmare._kernels.hops.settling cimport meet
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    FROM_STARTS, FROM_EXITS


cdef inline Hop hop_on(Point end) noexcept nogil:
    return Hop(end.row, end.col, 0, -1)


cdef inline void mark_sought(const Planes* planes, int side, Hop hop) noexcept nogil:
    word_of(planes.layout, UNSETTLED + side, hop)[0] |= bit_of(hop)


cdef inline void mark_settled(const Planes* planes, int side, Hop hop) noexcept nogil:
    word_of(planes.layout, UNSETTLED + side, hop)[0] &= ~bit_of(hop)


cdef inline bint is_unsettled(const Planes* planes, int side, Hop hop) noexcept nogil:
    return word_of(planes.layout, UNSETTLED + side, hop)[0] & bit_of(hop) != 0


cdef inline int settle_ends(Workspace* work, Points ends, int side) noexcept nogil:
    """Give 0, HANDED_ON or a failure.

    An exit becomes a node for the starts' side. The reverse is not so, since a start may have only part of the timer.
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
        elif is_unsettled(&hops.planes, FROM_STARTS, end) and not is_unsettled(&hops.planes, FROM_EXITS, end):
            meet(hops, side, end)
        mark_settled(&hops.planes, side, end)
        append(&hops.sides[side].log, end)
        if must_stop(&work.watch, 16):
            return STOPPED
    return 0


cdef inline int open_search(Workspace* work, const Trip* trip, int64_t density) noexcept nogil:
    """Settle the exits, and give 0, HANDED_ON or a failure. `density` is as in tuning.pxd, or 0 never to hand on."""
    cdef HopSearch* hops = &work.hops
    cdef Planes* planes = &hops.planes
    cdef int64_t timer = trip.timer.full
    require(is_sound(trip) and 2 <= trip.timer.first and timer <= HOP_TIMER and trip.bound == UNBOUNDED)
    require(has_few_exits(trip) or not trip.marked)
    hops.fewest, hops.sides[0].log.count, hops.sides[1].log.count = UNBOUNDED, 0, 0
    planes.read_block, planes.spare_resets = work.kernels.read_block, work.tuning.spare_resets
    planes.sparseness, planes.slot_cells, planes.balance = 0, 0, UNBOUNDED
    planes.step_cost = work.tuning.flood_step_cost
    if density:
        planes.sparseness = max(1, 16 * 100 * timer * timer // density)
        planes.slot_cells = work.tuning.slot_cells
        planes.balance = work.tuning.allowance + timer * timer // 8
    if timer - 1 > NARROW_REACH:
        hops.flood = work.kernels.flood_wide
    else:
        hops.flood = work.kernels.flood_narrow if timer - 1 > WORD_REACH else work.kernels.flood_words
    if not open_planes(planes, &trip.grid, timer - 1):
        return NO_MEMORY
    return settle_ends(work, trip.exits, FROM_EXITS)


cdef inline int flood_from(
    Workspace* work, int side, Py_ssize_t first, Py_ssize_t last, int reach, Buckets* queue
) noexcept nogil:
    """Flood from some hops of a side's log. Give 0, HANDED_ON or a failure."""
    cdef HopSearch* hops = &work.hops
    cdef Flood flood = Flood(hops.sides[side].log.at, first, first, UNSETTLED + side, reach, queue)
    cdef bint is_crowded
    cdef int at_once = 1 if reach > NARROW_REACH else 64, outcome = 0
    require(0 <= first and last <= hops.sides[side].log.count and 1 <= reach <= hops.planes.reach)
    while flood.last < last and not outcome:
        flood.first, flood.last = flood.last, min(last, flood.last + at_once)
        # In one clump of resets each touches all the rest, however sparse they are on the whole.
        is_crowded = (queue.depth - work.tuning.spare_slots) * hops.planes.slot_cells > hops.planes.cells
        if is_crowded or hops.planes.balance < 0:
            return HANDED_ON
        if must_stop(&work.watch, (flood.last - flood.first) * (16 + reach * reach)):
            return STOPPED
        fetch_ahead(&work.watch, (flood.last - flood.first) * reach * work.tuning.lines_ahead // 8)
        outcome = hops.flood(&hops.planes, &flood)
    return outcome
