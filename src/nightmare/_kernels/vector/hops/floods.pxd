"""Floods: the steps from a hop to each unsettled node within its reach, by spreading bits in a window round it.

Each takes some hops of a log, and queues an arrival on every cell that it touches in `plane`.
It gives 0, NO_MEMORY, or HANDED_ON if resets prove too dense.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from nightmare._kernels.common cimport HANDED_ON, NO_MEMORY, USUAL_TIMER, count_bits, load64, lowest_bit
from nightmare._kernels.hops.planes cimport NARROW_REACH, OPEN, WORD_REACH, Flood, Layout, Planes, read_near
from nightmare._kernels.hops.queue cimport FINE, Buckets, Hop, enqueue, key_of, put_in_bucket, straight_steps
from nightmare._kernels.vector.hops.window cimport LANES, corner_of, hop_to, shift_of, take_bit
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, VECTOR_SHIFT, Vector, fours_split, lanes_double, lanes_fill, lanes_halve, lanes_left, lanes_right,
    lanes_set, lanes_shift, turned_rows, turned_words, v_and, v_andnot, v_load, v_or, v_slide,
)

cdef enum:
    WORDS = VECTOR_BYTES >> 3  # windows in a vector
    GROUP = 8  # windows whose steps have a bit each in one word

# What the arrivals from each hop of a group share.
cdef struct Origins:
    uint64_t places[GROUP]  # a Hop's first two fields
    uint64_t rests[GROUP]  # and its last two
    uint32_t keys[GROUP]


cdef inline Vector spread_words(Vector reached, int colour) noexcept nogil:
    if colour:
        reached = v_or(reached, lanes_halve(reached, 8))
        return v_or(reached, lanes_right(reached, lanes_shift(8, 8), 8))
    reached = v_or(reached, lanes_double(reached, 8))
    return v_or(reached, lanes_left(reached, lanes_shift(8, 8), 8))


cdef inline int queue_words(
    const Planes* planes, const Origins* origins, uint64_t* touched, uint64_t filled, Buckets* shared
) noexcept nogil:
    """Queue an arrival for each bit of `touched`, which has a word for each step and origin. Give 0 or NO_MEMORY."""
    cdef Buckets queue = shared[0]  # a copy, which no store to a slot can change
    cdef uint64_t halves[2]  # of a hop, so that one sum moves two of its fields
    cdef size_t word, bit, step
    cdef uint32_t key
    cdef int outcome = 0
    cdef Hop hit
    while filled:
        word = <unsigned>lowest_bit(filled)
        bit, step = take_bit(touched, word, &filled), word // GROUP
        key = origins.keys[word % GROUP] + step * FINE - step % 2 * queue.down + shared.word_keys[bit]
        halves[0] = origins.places[word % GROUP] + step % 2 + planes.moves[bit]
        halves[1] = origins.rests[word % GROUP] + step
        memcpy(&hit, halves, sizeof(Hop))
        if not put_in_bucket(&queue, &shared.memory, key >> queue.shift, hit):
            outcome = NO_MEMORY
            break
    shared.slots, shared.depth, shared.room, shared.waiting = queue.slots, queue.depth, queue.room, queue.waiting
    return outcome


cdef inline int flood_group(Planes* planes, const Flood* flood, int first, int count, int reach) noexcept nogil:
    cdef uint64_t windows[GROUP][4]  # the open cells of each colour, and then the sought
    cdef Vector touched[WORD_REACH + 1][64 >> VECTOR_SHIFT]
    cdef Vector some[4]
    cdef Vector reached
    cdef Origins origins
    cdef const Hop* hop = flood.log + first
    cdef Layout layout = planes.layout
    cdef uint64_t filled = 0
    cdef int index, step, at
    for index in range(count):
        if not read_near(planes, hop[index], 8):
            return HANDED_ON
        turned_words(
            corner_of(layout, OPEN, hop[index], 8), flood.plane * layout.width, layout.pitch, shift_of(hop[index], 8),
            windows[index],
        )
        origins.places[index], origins.keys[index] = load64(hop + index), key_of(flood.queue, hop[index])
        origins.rests[index] = <uint64_t>(first + index) << 32 | <uint32_t>hop[index].steps
    for at in range(GROUP // WORDS):
        if at and at * WORDS >= count:
            break
        fours_split(windows[at * WORDS], some)
        reached = lanes_fill(<uint64_t>1 << (8 * 4 + 4), 8)
        for step in range(1, WORD_REACH + 1):
            if step > reach:
                break
            reached = v_and(spread_words(reached, step & 1), some[step & 1])
            touched[step][at] = v_and(reached, some[2 + step % 2])
            some[2 + step % 2] = v_andnot(some[2 + step % 2], reached)
            filled |= <uint64_t>lanes_set(touched[step][at]) << (GROUP * step + WORDS * at)
        touched[0][at] = reached
    planes.balance += count * (count_bits(load64(touched)) - (reach + 1) * planes.step_cost)
    filled &= ((1U << count) - 1) * 0x0101010101010101ULL
    return queue_words(planes, &origins, <uint64_t*>touched, filled, flood.queue)


cdef inline int flood_words(Planes* planes, const Flood* flood) noexcept nogil:
    """A window of 8 rows is one word, so a vector floods several at once."""
    cdef int first = flood.first, outcome = 0
    while first < flood.last and not outcome:
        if flood.reach == USUAL_TIMER - 1:
            outcome = flood_group(planes, flood, first, min(flood.last - first, <int>GROUP), USUAL_TIMER - 1)
        else:
            outcome = flood_group(planes, flood, first, min(flood.last - first, <int>GROUP), flood.reach)
        first += GROUP
    return outcome


cdef inline void spread_rows(Vector* reached, const Vector* open, int colour, int size) noexcept nogil:
    cdef int count = size // LANES, index, at
    cdef Vector beside = lanes_fill(0, 4), rows
    for index in range(count):
        at = count - 1 - index if colour else index
        rows = v_or(reached[at], lanes_halve(reached[at], 4) if colour else lanes_double(reached[at], 4))
        reached[at] = v_and(v_or(rows, v_slide(rows, beside, 4, colour)), open[at])
        beside = rows


cdef inline int flood_rows(Planes* planes, const Flood* flood, int index, int size) noexcept nogil:
    cdef Vector reached[NARROW_REACH + 1][128 >> VECTOR_SHIFT]
    cdef Vector open[2][128 >> VECTOR_SHIFT]
    cdef Vector touched[2][128 >> VECTOR_SHIFT]
    cdef Vector now[128 >> VECTOR_SHIFT]
    cdef uint32_t middle[32]
    cdef int count = size // LANES, reach = flood.reach, at, step, colour, row
    cdef uint64_t filled = 0
    cdef Hop hop = flood.log[index], hit
    if not read_near(planes, hop, size - 1):
        return HANDED_ON
    cdef Layout layout = planes.layout
    cdef const uint32_t* corner = corner_of(layout, OPEN, hop, size)
    cdef const uint32_t* words
    for row in range(size):
        middle[row] = (row == size // 2) << size // 2
    for at in range(count):
        reached[0][at] = now[at] = v_load(middle + at * LANES)
        words, row = corner + 2 * at * LANES, shift_of(hop, size) + at * LANES
        turned_rows(words, layout.pitch, row, size, &open[0][at], &open[1][at])
        turned_rows(words + flood.plane * layout.width, layout.pitch, row, size, &touched[0][at], &touched[1][at])
    for step in range(1, reach + 1, 2):
        for colour in range(1, -1, -1):
            if colour or step < reach:
                spread_rows(now, open[colour], colour, size)
                for at in range(count):
                    reached[step + 1 - colour][at] = now[at]
    for colour in range(2):
        for at in range(count):
            touched[colour][at] = v_and(touched[colour][at], reached[reach - ((reach ^ colour) & 1)][at])
            filled |= lanes_set(touched[colour][at]) << (16 * colour + at * WORDS)
    cdef int cells = 0
    for at in range(size // 2):
        cells += count_bits(load64(<uint64_t*>reached[reach] + at))
    planes.balance += cells - (reach + 1) * planes.step_cost
    while filled:
        at = lowest_bit(filled)
        at = 64 * at + take_bit(<uint64_t*>touched, at, &filled)
        row = at >> 5 & 31
        hit = hop_to(flood.log, index, size, at >> 10, row, at & 31, 0)
        step = straight_steps(hit, hop)
        while not (<uint32_t*>reached[step])[row] >> (at & 31) & 1:
            step += 2
        hit.steps += step
        if not enqueue(flood.queue, hit):
            return NO_MEMORY
    return 0


cdef inline int flood_narrow(Planes* planes, const Flood* flood) noexcept nogil:
    """A window of 16 or 32 rows stays in registers. Each step is kept, and a node is looked up in them afterwards."""
    cdef int index, outcome
    for index in range(flood.first, flood.last):
        outcome = flood_rows(planes, flood, index, 16) if planes.reach < 16 else flood_rows(planes, flood, index, 32)
        if outcome:
            return outcome
    return 0
