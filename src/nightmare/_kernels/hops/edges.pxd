"""The first legs of a crossing. It has a start in nearly every row, but few resets lie near that edge.

So no start is flooded from. Each of those resets floods instead, and looks for the edge.
"""

from libc.stdint cimport INT32_MAX, uint32_t

from nightmare._kernels.common cimport HANDED_ON, NO_MEMORY, STOPPED, Trip, lowest_bit, must_stop, require
from nightmare._kernels.hops.planes cimport BLOCK, UNSETTLED, HopSearch, Planes, read_strip, word_at
from nightmare._kernels.hops.queue cimport Hop, Hops, append, make_room_for, open_buckets
from nightmare._kernels.hops.sides cimport FROM_EXITS, FROM_STARTS, flood_from, hop_on, mark_sought
from nightmare._kernels.workspace cimport Workspace


cdef inline int list_near_edge(Workspace* work, int reach, Hops* near) noexcept nogil:
    """Add the nodes within `reach` columns of the first. Give 0, HANDED_ON or a failure."""
    cdef Planes* planes = &work.hops.planes
    cdef Py_ssize_t width = reach + BLOCK, strip, top, u, row
    cdef uint32_t bits
    for strip in range((planes.grid.rows + BLOCK - 1) // BLOCK):
        top = strip * BLOCK
        if not read_strip(planes, strip, top, top + width - 1):
            return HANDED_ON
        if not make_room_for(near, BLOCK * width + 1):
            return NO_MEMORY
        for u in range(top, top + width):
            bits = word_at(planes.layout, UNSETTLED + FROM_STARTS, top, u)[0]
            while bits:
                row, bits = top + lowest_bit(bits), bits & (bits - 1)
                near.at[near.count] = Hop(row, u - row, 0, -1)
                near.count += u - row <= reach
        if must_stop(&work.watch, width):
            return STOPPED
    return 0


cdef inline int find_first_legs(Workspace* work, const Trip* trip) noexcept nogil:
    """List in `legs` the arrival on each node that a start can reach. Give 0, HANDED_ON or a failure."""
    cdef HopSearch* hops = &work.hops
    cdef Hops* near = &hops.sides[FROM_EXITS].log  # a crossing has no other use for that side's floods
    cdef Hops* starts = &hops.sides[FROM_STARTS].log
    cdef Py_ssize_t exits = near.count, first, at
    cdef int reach = trip.timer.first - 1, outcome
    cdef Hop hit
    cdef Hop* leg
    require(trip.is_crossing and reach < trip.grid.cols - 1)
    hops.legs.count = 0
    if outcome := list_near_edge(work, reach, near):
        return outcome
    if not make_room_for(&hops.legs, near.count - exits):
        return NO_MEMORY
    for at in range(exits, near.count):
        hops.legs.at[at - exits] = Hop(near.at[at].row, near.at[at].col, INT32_MAX if near.at[at].col else 0, -1)
    for at in range(trip.starts.count):
        mark_sought(&hops.planes, FROM_EXITS, hop_on(trip.starts.at[at]))
        if must_stop(&work.watch, 4):
            return STOPPED
    for first in range(exits, near.count, 64):
        if not open_buckets(&hops.hits, 1):
            return NO_MEMORY
        if outcome := flood_from(work, FROM_EXITS, first, min(first + 64, near.count), reach, &hops.hits):
            return outcome
        if not make_room_for(starts, hops.hits.waiting):
            return NO_MEMORY
        for at in range(hops.hits.waiting):
            hit = hops.hits.slots[at]
            leg = hops.legs.at + (hit.last - exits)
            if hit.col == 0 and hit.steps < leg.steps:
                leg.steps, leg.last = hit.steps, starts.count
                append(starts, Hop(hit.row, 0, 0, -1))
    for at in range(near.count - exits):  # keep those that reached a start, in the same list
        if hops.legs.at[at].steps != INT32_MAX:
            append(&hops.legs, hops.legs.at[at])
    near.count = exits
    return 0
