"""Floods: the steps from a hop to each unsettled node within its reach, by spreading bits in a window round it.

Each takes some hops of a log, and queues an arrival on every cell that it touches in `plane`.
It gives 0, NO_MEMORY, or HANDED_ON if resets prove too dense.
"""

from libc.stdint cimport uint32_t, uint64_t

from nightmare._kernels.common cimport (
    HANDED_ON, NO_MEMORY, USUAL_TIMER, count_bits, load64, low_bits, lowest_bit, magnitude,
)
from nightmare._kernels.hops.planes cimport NARROW_REACH, WORD_REACH, Flood, Layout, Planes, read_near
from nightmare._kernels.hops.queue cimport Hop, enqueue, key_of
from nightmare._kernels.hops.window cimport LANES, Corner, corner_of, hop_to
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, VECTOR_SHIFT, Vector, lanes_double, lanes_fill, lanes_halve, lanes_left, lanes_right, lanes_set,
    lanes_shift, turned_rows, turned_words, v_and, v_andnot, v_load, v_or, v_slide,
)

cdef enum:
    WORDS = VECTOR_BYTES >> 3  # windows in a vector
    GROUP = 8  # windows whose steps have a bit each in one word


cdef inline int take_bit(uint64_t* words, uint64_t* filled) noexcept nogil:
    """Clear the first bit of some words, and give its place. `filled` has a bit for each word that is not zero."""
    cdef int at = lowest_bit(filled[0])
    cdef uint64_t word = words[at]
    words[at] = word & (word - 1)
    filled[0] &= filled[0] - (word & (word - 1) == 0)
    return 64 * at + lowest_bit(word)


cdef inline Vector spread_words(Vector reached, int colour) noexcept nogil:
    if colour:
        reached = v_or(reached, lanes_halve(reached, 8))
        return v_or(reached, lanes_right(reached, lanes_shift(8, 8), 8))
    reached = v_or(reached, lanes_double(reached, 8))
    return v_or(reached, lanes_left(reached, lanes_shift(8, 8), 8))


cdef inline int flood_group(Planes* planes, const Flood* flood, int first, int count, int reach) noexcept nogil:
    cdef Vector open[2][64 >> VECTOR_SHIFT]
    cdef Vector sought[2][64 >> VECTOR_SHIFT]
    cdef Vector touched[WORD_REACH + 1][64 >> VECTOR_SHIFT]
    cdef Vector reached
    cdef const Hop* log = flood.log
    cdef Layout layout = planes.layout
    cdef Py_ssize_t to_sought = 2 * flood.plane * layout.half
    cdef uint64_t filled = 0
    cdef int index, step, colour, at
    cdef Corner corner
    for index in range(count):
        if not read_near(planes, log[first + index], WORD_REACH):
            return HANDED_ON
        corner = corner_of(layout, log[first + index], 8)
        for colour in range(2):
            turned_words(
                corner.words[colour], corner.words[colour] + to_sought, layout.pitch, corner.shift + colour,
                <uint64_t*>open[colour] + index, <uint64_t*>sought[colour] + index,
            )
    for at in range((count + WORDS - 1) // WORDS):
        reached = lanes_fill(<uint64_t>1 << (8 * 4 + 4), 8)
        for step in range(1, WORD_REACH + 1):
            if step > reach:
                break
            reached = v_and(spread_words(reached, step & 1), open[step & 1][at])
            touched[step][at] = v_and(reached, sought[step & 1][at])
            sought[step & 1][at] = v_andnot(sought[step & 1][at], reached)
            filled |= <uint64_t>lanes_set(touched[step][at]) << (GROUP * step + WORDS * at)
        touched[0][at] = reached
    filled &= low_bits(count) * 0x0101010101010101ULL
    planes.balance += count * (count_bits(load64(touched)) - (reach + 1) * planes.step_cost)
    cdef Hop hit
    while filled:
        at = take_bit(<uint64_t*>touched, &filled)
        hit = hop_to(log, first + (at >> 6 & 7), 8, at >> 9 & 1, at >> 3 & 7, at & 7, at >> 9)
        if not enqueue(flood.queue, key_of(flood.queue, hit), hit):
            return NO_MEMORY
    return 0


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
    cdef Corner corner = corner_of(layout, hop, size)
    for row in range(size):
        middle[row] = (row == size // 2) << size // 2
    for at in range(count):
        reached[0][at] = now[at] = v_load(middle + at * LANES)
        for colour in range(2):
            row = at * LANES
            open[colour][at] = turned_rows(corner.words[colour] + row, layout.pitch, corner.shift + colour + row, size)
            touched[colour][at] = turned_rows(
                corner.words[colour] + 2 * flood.plane * layout.half + row, layout.pitch, corner.shift + colour + row, size
            )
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
        at = take_bit(<uint64_t*>touched, &filled)
        row = at >> 5 & 31
        hit = hop_to(flood.log, index, size, at >> 10, row, at & 31, 0)
        step = magnitude(hit.row - hop.row) + magnitude(hit.col - hop.col)
        while not (<uint32_t*>reached[step])[row] >> (at & 31) & 1:
            step += 2
        hit.steps += step
        if not enqueue(flood.queue, key_of(flood.queue, hit), hit):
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
