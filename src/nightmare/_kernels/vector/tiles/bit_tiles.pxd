"""Bit tiles: a plain flood on a tile of 32 x 32 cells, for no timer, or a timer of 2, which is a flood of the resets.

Invariant: after t steps, a cell's bit is set if a walk of at most t steps has come to it, and can go on.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t

from nightmare._kernels.common cimport NO_TIMER, REFILLS, Trip, load64, lowest_bit, rarely
from nightmare._kernels.names cimport BIT_TILES
from nightmare._kernels.tiles.state cimport Front
from nightmare._kernels.vector.simd cimport (
    VECTOR_SHIFT, Vector, bytes_fill, cell_planes, v_and, v_any, v_or, v_or3, v_xor,
)
from nightmare._kernels.vector.tiles.layout cimport HAS_EXIT, Sources, note_activity, sources_of, spread

cdef enum:
    BIT_VECTORS = 64 >> VECTOR_SHIFT  # in a plane
    STAMP_BITS = 8

# The planes of a record, each of them one for each colour.
cdef enum:
    REACHED_PLANES = 0
    UNSEEN_PLANES = 2  # the cells that can still be reached
    EXIT_PLANES = 4
    STAMP_PLANES = 6  # for REFILLS, a bit at a time


cdef inline int bit_record_planes(int notes) noexcept nogil:
    return STAMP_PLANES + 2 * STAMP_BITS if notes == REFILLS else STAMP_PLANES


cdef inline bint code_bit_tile(const Trip* trip, const uint8_t* staged, Vector* record) noexcept nogil:
    """Fill a record; True if the tile has a marked exit."""
    cdef Vector bits[6 * BIT_VECTORS]
    cdef Vector zero = bytes_fill(0), any_exits = zero, ones, twos, fours, exits, passable
    cdef int at
    for at in range(16):
        cell_planes(staged + 64 * at, <uint8_t*>bits + 4 * at, 64)
    for at in range(2 * BIT_VECTORS):
        ones, twos, fours = bits[at], bits[2 * BIT_VECTORS + at], bits[4 * BIT_VECTORS + at]
        exits = v_and(ones, twos) if trip.marked else zero
        passable = v_or3(ones, twos, fours) if trip.timer.full == NO_TIMER else fours
        record[REACHED_PLANES * BIT_VECTORS + at] = zero
        record[UNSEEN_PLANES * BIT_VECTORS + at] = v_or(exits, passable)
        record[EXIT_PLANES * BIT_VECTORS + at] = exits
        any_exits = v_or(any_exits, exits)
    for at in range(STAMP_PLANES * BIT_VECTORS, bit_record_planes(trip.notes) * BIT_VECTORS):
        record[at] = zero
    return v_any(any_exits)


cdef inline void put_bit(Vector* planes, int plane, size_t index, bint value) noexcept nogil:
    cdef uint8_t* byte = <uint8_t*>(planes + plane * BIT_VECTORS) + index // 8
    byte[0] = byte[0] & ~(1 << index % 8) | value << index % 8


cdef inline bint get_bit(const Vector* planes, int plane, size_t index) noexcept nogil:
    return (<const uint8_t*>(planes + plane * BIT_VECTORS))[index // 8] >> index % 8 & 1


cdef inline void put_bit_exit(Vector* record, size_t index) noexcept nogil:
    put_bit(record, UNSEEN_PLANES, index, True)
    put_bit(record, EXIT_PLANES, index, True)


cdef inline void put_bit_start(Vector* record, size_t index, int timer) noexcept nogil:
    put_bit(record, REACHED_PLANES, index, timer > 1)
    put_bit(record, UNSEEN_PLANES, index, False)


cdef inline bint bit_refilled_at(const Vector* record, size_t index, int64_t step) noexcept nogil:
    cdef int bit, stamp = 0
    for bit in range(STAMP_BITS):
        stamp |= get_bit(record, STAMP_PLANES + 2 * bit, index) << bit
    return stamp == step >> 1 & 255 and get_bit(record, REACHED_PLANES, index)


cdef inline void stamp_bits(Vector* stamps, const Vector* cells, unsigned time) noexcept nogil:
    cdef Vector* plane
    cdef int at
    while time:
        plane = stamps + 2 * BIT_VECTORS * lowest_bit(time)
        for at in range(BIT_VECTORS):
            plane[at] = v_or(plane[at], cells[at])
        time &= time - 1


cdef inline Py_ssize_t first_shared_bit(const Vector* one, const Vector* other) noexcept nogil:
    """Give the index of a cell that is in both planes, or -1."""
    cdef Vector shared = bytes_fill(0)
    cdef uint64_t word
    cdef int at
    for at in range(BIT_VECTORS):
        shared = v_or(shared, v_and(one[at], other[at]))
    if rarely(v_any(shared)):
        for at in range(8):
            if word := load64(<const uint64_t*>one + at) & load64(<const uint64_t*>other + at):
                return 64 * at + lowest_bit(word)
    return -1


cdef inline Py_ssize_t step_bit_tile(
    Front* front, uint32_t tile_id, int colour, int notes, bint ends_round
) noexcept nogil:
    """Take one step onto `colour`. Give the index in that plane of an exit that was entered, or -1."""
    cdef Sources sources = sources_of(front, tile_id, colour, BIT_TILES)
    cdef Vector* reached = <Vector*>sources.own + (2 * colour - 1) * BIT_VECTORS
    cdef Vector* unseen = reached + UNSEEN_PLANES * BIT_VECTORS
    cdef Vector fresh[BIT_VECTORS]
    cdef int at
    spread(&sources, colour, BIT_TILES, fresh)
    for at in range(BIT_VECTORS):
        fresh[at] = v_and(fresh[at], unseen[at])
        reached[at], unseen[at] = v_or(reached[at], fresh[at]), v_xor(unseen[at], fresh[at])
    if notes == REFILLS:
        stamp_bits(reached + STAMP_PLANES * BIT_VECTORS, fresh, front.step >> 1 & 255)
    if ends_round:
        note_activity(front, tile_id, fresh, BIT_TILES)
    if rarely(front.tiles.flags[tile_id] & HAS_EXIT):
        return first_shared_bit(reached, reached + EXIT_PLANES * BIT_VECTORS)
    return -1
