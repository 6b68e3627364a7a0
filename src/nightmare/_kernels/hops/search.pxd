"""The shortest route by hops: Dijkstra's search from both ends, in which only resets and ends are nodes.

A route is a chain of legs, each shorter than the timer, and a flood finds every leg from one node. A side settles
its nodes in the order of their keys: the steps so far, less the progress towards the other side's end. A step
makes at most one of progress, so keys never fall along a route, and a node's first arrival is its best.

Say that both sides have settled one node. Every node of a shorter route has then been settled by one side or the
other. So on that route, the first node that the starts' side has not settled waits in its queue with its true steps,
and the exits' side has settled it. One look through that queue ends the search.
"""

from libc.stdint cimport int64_t

from nightmare._kernels.common cimport (
    HANDED_ON, HOPS, NO_MEMORY, NO_ROUTE, UNBOUNDED, Found, Point, Trip, is_steps, only_outcome, timer_on_start,
)
from nightmare._kernels.hops.edges cimport find_first_legs
from nightmare._kernels.hops.planes cimport UNSETTLED, HopSearch, Planes, bit_of, is_too_dense, word_of
from nightmare._kernels.hops.queue cimport (
    Buckets, Hop, Hops, end_of, enqueue, lowest_bucket, make_room_for, open_buckets,
)
from nightmare._kernels.hops.sides cimport (
    FROM_EXITS, FROM_STARTS, flood_some, hop_on, meet, open_search, settle, settle_ends,
)
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    MOST_STEPS = 1 << 30  # of one side, so that a hop's steps never overflow

# Progress is made only within the box that has a side's end and the other's at opposite corners.
cdef struct Aim:
    int top, bottom, left, right
    int down, across  # 1 or -1: the way to the other side


cdef inline Aim aim_between(Point own, Point other) noexcept nogil:
    return Aim(
        min(own.row, other.row), max(own.row, other.row), min(own.col, other.col), max(own.col, other.col),
        1 if own.row < other.row else -1, 1 if own.col < other.col else -1,
    )


cdef inline int64_t key_of(Hop hop, Aim aim) noexcept nogil:
    cdef int row = min(max(hop.row, aim.top), aim.bottom), col = min(max(hop.col, aim.left), aim.right)
    return <int64_t>hop.steps - row * aim.down - col * aim.across


cdef inline int queue_hops(Buckets* queue, const Hops* hops, Aim aim) noexcept nogil:
    """Give 0 or NO_MEMORY."""
    cdef const Hop* hop = hops.at
    cdef const Hop* end = hop + hops.count
    while hop != end:
        if not enqueue(queue, key_of(hop[0], aim), hop[0]):
            return NO_MEMORY
        hop += 1
    return 0


cdef inline int flood_and_queue(
    Workspace* work, int side, Aim aim, Py_ssize_t first, Py_ssize_t last, int reach
) noexcept nogil:
    """Give 0, HANDED_ON or a failure."""
    cdef Buckets* queue = &work.hops.sides[side].queue
    cdef int outcome = 0
    while first < last and not outcome:
        outcome = flood_some(work, side, &first, last, reach) or queue_hops(queue, &work.hops.hits, aim)
        if is_too_dense(&work.hops.planes, queue.waiting // 4):  # in one clump, where each reset touches all the rest
            return outcome or HANDED_ON
    return outcome


cdef inline int advance(Workspace* work, int side, Aim aim) noexcept nogil:
    """Settle the nodes with a side's lowest key, and flood from them. Give 0, HANDED_ON or a failure."""
    cdef HopSearch* hops = &work.hops
    cdef Buckets* queue = &hops.sides[side].queue
    cdef Hops* log = &hops.sides[side].log
    cdef Py_ssize_t slot = lowest_bucket(queue), ring = queue.ring, end = end_of(queue, slot)[0]
    cdef Py_ssize_t first = log.count, last = first, waiting = queue.waiting
    cdef Planes planes = hops.planes  # a copy, which no store can change
    if not make_room_for(log, waiting):
        return NO_MEMORY
    cdef const Hop* slots = queue.slots.at
    cdef Hop* settled = log.at
    if slots[slot].steps > MOST_STEPS:
        return HANDED_ON
    end_of(queue, slot)[0] = slot
    while slot < end:
        settled[last] = slots[slot]
        last += settle(hops, &planes, side, slots[slot])
        slot, waiting = slot + ring, waiting - 1
    log.count, queue.waiting = last, waiting
    return flood_and_queue(work, side, aim, first, last, planes.reach)


cdef inline void meet_in_queue(HopSearch* hops) noexcept nogil:
    cdef const Buckets* queue = &hops.sides[FROM_STARTS].queue
    cdef Py_ssize_t bucket, slot
    cdef Hop hop
    for bucket in range(queue.ring):
        slot = bucket
        while slot < end_of(queue, bucket)[0]:
            hop, slot = queue.slots.at[slot], slot + queue.ring
            if not word_of(&hops.planes, UNSETTLED + FROM_EXITS, hop)[0] & bit_of(hop):
                meet(hops, FROM_STARTS, hop)


cdef inline int leave_ends(Workspace* work, const Trip* trip, const Aim* aims) noexcept nogil:
    """Queue the first legs from the starts, and from the exits too unless they are a whole edge."""
    cdef HopSearch* hops = &work.hops
    cdef Py_ssize_t at
    cdef int outcome
    if trip.is_crossing:
        return find_first_legs(work, trip) or queue_hops(&hops.sides[FROM_STARTS].queue, &hops.legs, aims[FROM_STARTS])
    if outcome := settle_ends(work, trip.starts, FROM_STARTS):
        return outcome
    for at in range(trip.starts.count):
        outcome = flood_and_queue(
            work, FROM_STARTS, aims[FROM_STARTS], at, at + 1, timer_on_start(&trip.grid, trip.timer, trip.starts.at[at]) - 1
        )
        if outcome:
            return outcome
    if not hops.sides[FROM_STARTS].queue.waiting:
        return 0
    return flood_and_queue(work, FROM_EXITS, aims[FROM_EXITS], 0, trip.exits.count, hops.planes.reach)


cdef inline int64_t hop_until_met(Workspace* work, const Trip* trip, int64_t density) noexcept nogil:
    cdef HopSearch* hops = &work.hops
    cdef Point ends[2]
    cdef Aim aims[2]
    cdef int side, outcome
    ends[FROM_STARTS] = ends[FROM_EXITS] = Point(0, 0)  # with several ends there is no aim
    if trip.is_crossing:
        ends[FROM_EXITS].col = trip.grid.cols - 1
    elif trip.starts.count == trip.exits.count == 1:
        ends[FROM_STARTS], ends[FROM_EXITS] = trip.starts.at[0], trip.exits.at[0]
    if outcome := open_search(work, trip, density):
        return outcome
    for side in range(2):
        aims[side] = aim_between(ends[side], ends[1 - side])
        if not open_buckets(&hops.sides[side].queue, 2 * trip.timer.full - 1, key_of(hop_on(ends[side]), aims[side])):
            return NO_MEMORY
    outcome = leave_ends(work, trip, aims)
    while not outcome and hops.fewest == UNBOUNDED:
        side = not trip.is_crossing and hops.sides[FROM_EXITS].queue.waiting < hops.sides[FROM_STARTS].queue.waiting
        if not hops.sides[side].queue.waiting:
            break
        outcome = advance(work, side, aims[side])
    if outcome:
        return outcome
    meet_in_queue(hops)
    return NO_ROUTE if hops.fewest == UNBOUNDED else hops.fewest


cdef inline Found search_by_hops(Workspace* work, const Trip* trip, int64_t density) noexcept nogil:
    """Give an answer, a failure or HANDED_ON. The timer on a start is at least 2, and the trip has no bound."""
    cdef Found found = only_outcome(hop_until_met(work, trip, density), HOPS)
    cdef Hop meeting = work.hops.meeting[FROM_EXITS]
    work.cells_read += work.hops.planes.cells
    if is_steps(found.steps):
        found.arrival, found.steps_back, found.front_back = Point(meeting.row, meeting.col), meeting.steps, FROM_EXITS
    return found
