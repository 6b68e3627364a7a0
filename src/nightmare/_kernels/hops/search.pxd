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
    HANDED_ON, NO_MEMORY, NO_ROUTE, UNBOUNDED, Found, Point, Trip, is_steps, magnitude, manhattan, only_outcome, rarely,
    timer_on_start,
)
from nightmare._kernels.hops.edges cimport find_first_legs
from nightmare._kernels.hops.planes cimport HopSearch, Side
from nightmare._kernels.hops.queue cimport (
    FINE, FINE_BITS, Buckets, Hop, Hops, enqueue, key_of, lowest_bucket, make_room_for, open_buckets, straight_steps,
)
from nightmare._kernels.hops.settling cimport meet
from nightmare._kernels.hops.sides cimport (
    FROM_EXITS, FROM_STARTS, flood_from, hop_on, is_unsettled, open_search, settle_ends,
)
from nightmare._kernels.names cimport HOPS
from nightmare._kernels.routes.recall cimport MAY_PASS, MISSED, REFILL, Half
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    MOST_STEPS = 1 << 30  # of one side, so that a hop's steps never overflow


cdef inline void aim(Buckets* queue, int side, Point own, Point other, bint are_single) noexcept nogil:
    """Between one start and one exit, two arrivals on a cell differ by two steps or more, so a bucket spans two.

    The bias makes the two sides round in opposite ways, so that their buckets have the same sum all along a route.
    """
    cdef int64_t down = other.row - own.row, across = other.col - own.col
    cdef int64_t longer = max(magnitude(down), magnitude(across), 1)
    cdef int bit
    queue.down, queue.across = down * FINE // longer, across * FINE // longer
    queue.shift, queue.bias = FINE_BITS + are_single, 0
    if side == FROM_EXITS:
        queue.bias = (1 << queue.shift) - 1 - (manhattan(own, other) & are_single) * FINE
    queue.lowest = key_of(queue, hop_on(own)) >> queue.shift
    for bit in range(64):
        queue.word_keys[bit] = (8 - bit // 8 - bit % 8) * queue.down + (bit % 8 - bit // 8) * queue.across


cdef inline int advance(Workspace* work, int side) noexcept nogil:
    """Settle the nodes with a side's lowest key, and flood from them. Give 0, HANDED_ON or a failure."""
    cdef Buckets* queue = &work.hops.sides[side].queue
    cdef Hops* log = &work.hops.sides[side].log
    cdef Py_ssize_t slot = lowest_bucket(queue), first = log.count
    if not make_room_for(log, queue.waiting):
        return NO_MEMORY
    if queue.slots[slot].steps > MOST_STEPS:
        return HANDED_ON
    work.kernels.settle_bucket(&work.hops, side, slot)
    return flood_from(work, side, first, log.count, work.hops.planes.reach, queue)


cdef inline bint suits_a_beam(const Workspace* work, const Hops* log) noexcept nogil:
    """Whether a side is wide, and has yet to make any detour. Hops would settle every reset between the ends."""
    cdef Hop end = log.at[0], latest = log.at[log.count - 1]
    if not rarely(log.count > work.tuning.straight_hops * (latest.steps + work.tuning.spare_steps)):
        return False
    return latest.steps == straight_steps(end, latest)


cdef inline void meet_in_queue(HopSearch* hops) noexcept nogil:
    cdef const Buckets* queue = &hops.sides[FROM_STARTS].queue
    cdef Py_ssize_t bucket, slot
    cdef Hop hop
    for bucket in range(queue.ring):
        slot = bucket
        while slot < queue.ends[bucket]:
            hop, slot = queue.slots[slot], slot + queue.ring
            if not is_unsettled(&hops.planes, FROM_EXITS, hop):
                meet(hops, FROM_STARTS, hop)


cdef inline int leave_edge(Workspace* work, const Trip* trip) noexcept nogil:
    """Queue the first legs of a crossing. Give 0, HANDED_ON or a failure."""
    cdef Buckets* queue = &work.hops.sides[FROM_STARTS].queue
    cdef const Hops* legs = &work.hops.legs
    cdef Py_ssize_t at
    cdef int outcome = find_first_legs(work, trip)
    for at in range(0 if outcome else legs.count):
        if not enqueue(queue, legs.at[at]):
            return NO_MEMORY
    return outcome


cdef inline int leave_ends(Workspace* work, const Trip* trip) noexcept nogil:
    """Queue the first legs from each start, with its timer, and from each exit. Give 0, HANDED_ON or a failure."""
    cdef Side* sides = work.hops.sides
    cdef Py_ssize_t at
    cdef int reach, outcome = settle_ends(work, trip.starts, FROM_STARTS)
    for at in range(trip.starts.count):
        reach = timer_on_start(&trip.grid, trip.timer, trip.starts.at[at]) - 1
        outcome = outcome or flood_from(work, FROM_STARTS, at, at + 1, reach, &sides[FROM_STARTS].queue)
    if outcome or not sides[FROM_STARTS].queue.waiting:
        return outcome
    return flood_from(work, FROM_EXITS, 0, trip.exits.count, trip.timer.full - 1, &sides[FROM_EXITS].queue)


cdef inline int64_t hop_until_met(Workspace* work, const Trip* trip, int64_t density) noexcept nogil:
    cdef HopSearch* hops = &work.hops
    cdef Point ends[2]
    cdef bint are_single = trip.starts.count == trip.exits.count == 1 and not trip.is_crossing
    cdef int side, outcome
    ends[FROM_STARTS] = ends[FROM_EXITS] = Point(0, 0)  # with several ends there is no aim
    if trip.is_crossing:
        ends[FROM_EXITS].col = trip.grid.cols - 1
    elif are_single:
        ends[FROM_STARTS], ends[FROM_EXITS] = trip.starts.at[0], trip.exits.at[0]
    if outcome := open_search(work, trip, density):
        return outcome
    for side in range(2):
        if not open_buckets(&hops.sides[side].queue, trip.timer.full if are_single else 2 * trip.timer.full - 1):
            return NO_MEMORY
        aim(&hops.sides[side].queue, side, ends[side], ends[1 - side], are_single)
    outcome = leave_edge(work, trip) if trip.is_crossing else leave_ends(work, trip)
    while not outcome and hops.fewest == UNBOUNDED:
        side = not trip.is_crossing and hops.sides[FROM_EXITS].queue.waiting < hops.sides[FROM_STARTS].queue.waiting
        if not hops.sides[side].queue.waiting:
            break
        outcome = advance(work, side)
        if not outcome and density and are_single and suits_a_beam(work, &hops.sides[side].log):
            return HANDED_ON
    if outcome:
        return outcome
    meet_in_queue(hops)
    return NO_ROUTE if hops.fewest == UNBOUNDED else hops.fewest


cdef inline Found search_by_hops(Workspace* work, const Trip* trip, int64_t density) noexcept nogil:
    """Give an answer, a failure or HANDED_ON. `density` is as for open_search."""
    cdef Found found = only_outcome(hop_until_met(work, trip, density), HOPS)
    cdef Hop meeting = work.hops.meeting[FROM_EXITS]
    if is_steps(found.steps):
        found.arrival, found.steps_back, found.front_back = Point(meeting.row, meeting.col), meeting.steps, FROM_EXITS
        work.hops.traced[FROM_STARTS], work.hops.traced[FROM_EXITS] = work.hops.meeting[FROM_STARTS], meeting
    return found


cdef inline int recall_hops(Workspace* work, const Half* half, Point cell, int64_t step) noexcept nogil:
    """The log has the chain itself, so a leg's goal is known, and only cells that can still get to it are passed."""
    cdef Hop* goal = &work.hops.traced[half.front]
    while goal.steps > step:
        goal[0] = work.hops.sides[half.front].log.at[goal.last]
    if manhattan(cell, Point(goal.row, goal.col)) > step - goal.steps:
        return MISSED
    return REFILL if step == goal.steps else MAY_PASS
