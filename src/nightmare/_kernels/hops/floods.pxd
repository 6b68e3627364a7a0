"""Floods: the steps from one hop to each unsettled reset within its reach, by spreading bits in a window round it.

The window is turned by 45 degrees, so that the cells within reach fill a square of `size` rows for each chessboard
colour. Colour 0 is the hop's own, and the hop is at its middle. Bit j of row i is the cell that lies
i + j - size + colour rows down from the hop, and i - j columns to its right. So a step onto colour 1 reaches the
same row and the one before, at the same bit and the one below; a step onto colour 0 goes the other way.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from nightmare._kernels.common cimport HANDED_ON, NO_MEMORY, USUAL_TIMER, count_bits, load64, lowest_bit, magnitude
from nightmare._kernels.hops.planes cimport FLOODS_AT_ONCE, NARROW_REACH, OPEN, WORD_REACH, HopSearch, Planes, read_near
from nightmare._kernels.hops.queue cimport Hop, Hops, append, make_room_for
from nightmare._kernels.hops.wide_flood cimport flood_wide
from nightmare._kernels.hops.window cimport LANES, hop_to, window_rows, window_word
from nightmare._kernels.vector.simd cimport (
    VECTOR_SHIFT, Vector, lanes_double, lanes_fill, lanes_halve, lanes_set, v_and, v_load, v_or, v_slide,
)

# The resets that one step of a flood in a word came to.
cdef struct Touch:
    uint64_t bits
    int32_t hop, step


cdef inline int flood_words(HopSearch* hops, const Hop* log, int first, int last, int plane, int reach) noexcept nogil:
    """A window of 8 rows is one word. No branch depends on a cell, since none could be predicted."""
    cdef Touch touches[FLOODS_AT_ONCE * WORD_REACH + 1]
    cdef Touch* end = touches
    cdef uint64_t open[2]
    cdef uint64_t sought[2]
    cdef uint64_t reached
    cdef int index, step, colour, cells = 0
    cdef Planes planes
    for index in range(first, last):
        if not read_near(&hops.planes, log[index], WORD_REACH):
            return HANDED_ON
    planes = hops.planes  # a copy, which no store can change
    for index in range(first, last):
        for colour in range(2):
            open[colour] = window_word(&planes, OPEN, log[index], colour)
            sought[colour] = window_word(&planes, plane, log[index], colour)
        reached = <uint64_t>1 << (8 * 4 + 4)
        for step in range(1, WORD_REACH + 1):
            if step > reach:
                break
            colour = step & 1
            reached |= reached >> 1 if colour else reached << 1
            reached |= reached >> 8 if colour else reached << 8
            reached &= open[colour]
            end[0] = Touch(reached & sought[colour], index, step)
            end += reached & sought[colour] != 0
            sought[colour] &= ~reached
        cells += count_bits(reached)
    hops.planes.balance += cells - (last - first) * (reach + 1) * planes.step_cost
    if not make_room_for(&hops.hits, 2 * 64 * (last - first)):
        return NO_MEMORY
    cdef Hops hits = hops.hits
    cdef Touch* touch = touches
    cdef int bit
    while touch != end:
        bit = lowest_bit(touch.bits)
        append(&hits, hop_to(log, touch.hop, 8, touch.step & 1, bit >> 3, bit & 7, touch.step))
        touch.bits &= touch.bits - 1
        touch += touch.bits == 0
    hops.hits.count = hits.count
    return 0


cdef inline void spread_rows(const Vector* before, const Vector* open, int colour, int size, Vector* after) noexcept nogil:
    cdef int count = size // LANES, index, at
    cdef Vector beside = lanes_fill(0, 4), rows
    for index in range(count):
        at = count - 1 - index if colour else index
        rows = v_or(before[at], lanes_halve(before[at], 4) if colour else lanes_double(before[at], 4))
        after[at] = v_and(v_or(rows, v_slide(rows, beside, 4, colour)), open[at])
        beside = rows


cdef inline int flood_narrow(HopSearch* hops, const Hop* log, int index, int plane, int reach, int size) noexcept nogil:
    """A window of 16 or 32 rows stays in registers. Each step is kept, and a reset is looked up in them afterwards."""
    cdef Vector reached[NARROW_REACH + 1][128 >> VECTOR_SHIFT]
    cdef Vector open[2][128 >> VECTOR_SHIFT]
    cdef Vector touched[2][128 >> VECTOR_SHIFT]
    cdef Vector now[128 >> VECTOR_SHIFT]
    cdef uint32_t middle[32]
    cdef int count = size // LANES, at, step, colour, bit, row
    cdef uint32_t pairs = 0  # a bit for each two rows of `touched` that are not empty
    cdef Hop hop = log[index], hit
    if not read_near(&hops.planes, hop, size - 1):
        return HANDED_ON
    if not make_room_for(&hops.hits, 2 * size * size):
        return NO_MEMORY
    for row in range(size):
        middle[row] = (row == size // 2) << size // 2
    for at in range(count):
        reached[0][at] = now[at] = v_load(middle + at * LANES)
        for colour in range(2):
            open[colour][at] = window_rows(&hops.planes, OPEN, hop, size, colour, at * LANES, 0)
    for step in range(1, reach + 1, 2):
        for colour in range(1, -1, -1):
            if colour or step < reach:
                spread_rows(now, open[colour], colour, size, now)
                for at in range(count):
                    reached[step + 1 - colour][at] = now[at]
    for colour in range(2):
        step = reach - ((reach ^ colour) & 1)
        for at in range(count):
            touched[colour][at] = v_and(reached[step][at], window_rows(&hops.planes, plane, hop, size, colour, at * LANES, 0))
            pairs |= lanes_set(touched[colour][at]) << (16 * colour + at * LANES // 2)
    hops.planes.balance -= (reach + 1) * hops.planes.step_cost
    for at in range(size // 2):
        hops.planes.balance += count_bits(load64(<uint64_t*>reached[reach] + at))
    cdef uint64_t* words = <uint64_t*>touched
    while pairs:
        at = lowest_bit(pairs)
        bit = lowest_bit(words[at])
        words[at] &= words[at] - 1
        pairs &= pairs - (words[at] == 0)
        colour, at = at >> 4, at & 15
        hit = hop_to(log, index, size, colour, 2 * at + (bit >> 5), bit & 31, 0)
        step = magnitude(hit.row - hop.row) + magnitude(hit.col - hop.col)
        while not (<uint64_t*>reached[step])[at] >> bit & 1:
            step += 2
        hit.steps += step
        append(&hops.hits, hit)
    return 0


cdef inline int flood(HopSearch* hops, const Hop* log, int first, int last, int plane, int reach) noexcept nogil:
    """Add to the hits what is set in `plane` within `reach` steps of each of some hops, FLOODS_AT_ONCE at the most.

    Give 0, NO_MEMORY, or HANDED_ON if resets prove too dense.
    """
    cdef int index, outcome = 0
    if hops.planes.reach <= WORD_REACH:
        if reach == USUAL_TIMER - 1:
            return flood_words(hops, log, first, last, plane, USUAL_TIMER - 1)
        return flood_words(hops, log, first, last, plane, reach)
    for index in range(first, last):
        if hops.planes.reach < 16:
            outcome = flood_narrow(hops, log, index, plane, reach, 16)
        elif hops.planes.reach <= NARROW_REACH:
            outcome = flood_narrow(hops, log, index, plane, reach, 32)
        else:
            outcome = flood_wide(hops, log, index, plane, reach)
        if outcome:
            break
    return outcome
