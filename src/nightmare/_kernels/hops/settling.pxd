"""Settling a node: a side's first arrival there is its best, and it may meet the other side's."""

from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from nightmare._kernels.common cimport lowest_bit, rarely
from nightmare._kernels.hops.planes cimport UNSETTLED, HopSearch, Layout, bit_of, word_of
from nightmare._kernels.hops.queue cimport Buckets, Hop, Hops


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


cdef inline void settle_bucket(HopSearch* hops, int side, Py_ssize_t slot) noexcept nogil:
    """Move a bucket to its side's log, which has room, but for the nodes that the side has settled before."""
    cdef Buckets* queue = &hops.sides[side].queue
    cdef Hops* log = &hops.sides[side].log
    cdef Layout layout = hops.planes.layout
    cdef Py_ssize_t ring = queue.ring, to_other = layout.width * (1 - 2 * side)
    cdef const Hop* hop = queue.slots + slot
    cdef const Hop* end = queue.slots + queue.ends[slot]
    cdef Hop* settled = log.at + log.count
    cdef uint32_t* word
    cdef uint32_t fresh
    layout.origin += (UNSETTLED + side) * layout.width
    queue.waiting -= queue.ends[slot] >> lowest_bit(ring)
    queue.ends[slot] = slot
    while hop != end:
        word = word_of(layout, 0, hop[0])
        fresh = word[0] & bit_of(hop[0])
        word[0] ^= fresh
        if rarely(fresh & ~word[to_other]):
            meet(hops, side, hop[0])
        memcpy(settled, hop, sizeof(Hop))
        settled += fresh != 0
        hop += ring
    log.count = settled - log.at
