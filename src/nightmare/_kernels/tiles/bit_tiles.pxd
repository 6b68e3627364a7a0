"""Bit tiles: the waves of word_lanes.pxd on a tile of 32 x 32 cells, for small timers.

Invariant: after t steps, wave k is the set of cells on which the walker can stand at exactly time t, having last
refilled at most k steps ago. Waves die out by themselves, so only an awake tile has any, in a slot that is still in
the cache from the tile before. What lasts is two bits a cell.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from nightmare._kernels.common cimport ARRIVALS, BIT_TILES, NO_TIMER, REFILLS, Trip, load64, lowest_bit, rarely
from nightmare._kernels.tiles.layout cimport (
    HAS_EXIT, TILE_CELLS, Sources, note_activity, record_of, sources_of, spread, stamps_of,
)
from nightmare._kernels.tiles.state cimport Front
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, VECTOR_SHIFT, Vector, bytes_fill, cell_planes, transpose_shorts, v_and, v_andnot, v_any, v_or, v_or3,
    v_or_and, v_xor,
)

cdef enum:
    BIT_VECTORS = 64 >> VECTOR_SHIFT  # in a plane
    STAMP_BITS = 8

# The planes of a record, each of them one for each colour. A slot has the waves, likewise.
cdef enum:
    OPEN_PLANES = 0  # exits are not open, since the search ends on them
    SPECIAL_PLANES = 2  # resets that have not fired, where open; exits elsewhere
    NOTE_PLANES = 4  # for REFILLS, the stamps a bit at a time; for ARRIVALS, the cells not yet reached


cdef inline int bit_record_planes(int notes) noexcept nogil:
    if notes == REFILLS:
        return NOTE_PLANES + 2 * STAMP_BITS
    return NOTE_PLANES + 2 if notes == ARRIVALS else NOTE_PLANES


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
        passable = v_andnot(v_or3(ones, twos, fours), exits)
        record[OPEN_PLANES * BIT_VECTORS + at] = passable
        record[SPECIAL_PLANES * BIT_VECTORS + at] = v_or(exits, passable if trip.timer.full == NO_TIMER else fours)
        if trip.notes == ARRIVALS:
            record[NOTE_PLANES * BIT_VECTORS + at] = passable
        any_exits = v_or(any_exits, exits)
    if trip.notes == REFILLS:
        for at in range(2 * STAMP_BITS * BIT_VECTORS):
            record[NOTE_PLANES * BIT_VECTORS + at] = zero
    return v_any(any_exits)


cdef inline void put_bit(Vector* planes, int plane, size_t index, bint value) noexcept nogil:
    cdef uint8_t* byte = <uint8_t*>(planes + plane * BIT_VECTORS) + index // 8
    byte[0] = byte[0] & ~(1 << index % 8) | value << index % 8


cdef inline bint get_bit(const Vector* planes, int plane, size_t index) noexcept nogil:
    return (<const uint8_t*>(planes + plane * BIT_VECTORS))[index // 8] >> index % 8 & 1


cdef inline void put_bit_exit(Vector* record, size_t index) noexcept nogil:
    put_bit(record, OPEN_PLANES, index, False)
    put_bit(record, SPECIAL_PLANES, index, True)


cdef inline bint is_bit_exit(const Vector* record, size_t index) noexcept nogil:
    return get_bit(record, SPECIAL_PLANES, index) and not get_bit(record, OPEN_PLANES, index)


cdef inline void put_bit_start(Vector* record, Vector* slot, int waves, size_t index, int timer) noexcept nogil:
    """A start with part of the timer is a refill that happened earlier."""
    cdef int wave
    for wave in range(waves + 1 - timer, waves):
        put_bit(slot, 2 * wave, index, True)
    if timer > waves:
        put_bit(record, SPECIAL_PLANES, index, False)


cdef inline bint bit_refilled_at(const Vector* record, size_t index, int64_t step) noexcept nogil:
    cdef int bit, stamp = 0
    for bit in range(STAMP_BITS):
        stamp |= get_bit(record, NOTE_PLANES + 2 * bit, index) << bit
    return stamp == step >> 1 & 255 and not get_bit(record, SPECIAL_PLANES, index)


cdef inline void stamp_bits(Vector* stamps, const Vector* cells, unsigned time) noexcept nogil:
    cdef Vector* plane
    cdef int at
    while time:
        plane = stamps + 2 * BIT_VECTORS * lowest_bit(time)
        for at in range(BIT_VECTORS):
            plane[at] = v_or(plane[at], cells[at])
        time &= time - 1


cdef inline void note_arrivals(
    const Front* front, uint32_t tile_id, int colour, const Vector* entered, Vector* unseen
) noexcept nogil:
    cdef Vector fresh[BIT_VECTORS]
    cdef int at
    for at in range(BIT_VECTORS):
        fresh[at] = v_and(entered[at], unseen[at])
        unseen[at] = v_xor(unseen[at], fresh[at])
    stamp_bits(stamps_of(front, tile_id, BIT_TILES) + colour * BIT_VECTORS, fresh, 255 - <uint64_t>front.step % 255)


cdef inline Py_ssize_t step_bit_tile(
    Front* front, uint32_t tile_id, int colour, int waves, int notes, bint ends_round
) noexcept nogil:
    """Take one step onto `colour`. Give the index in that plane of an exit that was entered, or -1."""
    cdef Sources sources = sources_of(front, tile_id, colour, BIT_TILES)
    cdef Vector* targets = <Vector*>sources.own + (2 * colour - 1) * BIT_VECTORS
    cdef Vector* record = record_of(front, tile_id) + colour * BIT_VECTORS
    cdef Vector* special = record + SPECIAL_PLANES * BIT_VECTORS
    cdef Vector* noted = record + NOTE_PLANES * BIT_VECTORS
    cdef Vector near[BIT_VECTORS]
    cdef Vector fired[BIT_VECTORS]
    cdef Vector passable[BIT_VECTORS]
    cdef Py_ssize_t at, wave, pitch = 2 * BIT_VECTORS, spare = front.trip.timer.spare
    cdef uint64_t exits

    spread(&sources, (waves - 1) * pitch, colour, BIT_TILES, near)
    for at in range(BIT_VECTORS):
        passable[at], fired[at] = record[at], v_and(near[at], special[at])
        special[at], targets[at] = v_xor(special[at], fired[at]), fired[at]
    if notes == REFILLS:
        stamp_bits(noted, fired, front.step >> 1 & 255)
    elif notes == ARRIVALS and not spare:
        note_arrivals(front, tile_id, colour, near, noted)
    for wave in range(1, waves):
        spread(&sources, (wave - 1) * pitch, colour, BIT_TILES, near)
        for at in range(BIT_VECTORS):
            targets[wave * pitch + at] = v_or_and(fired[at], near[at], passable[at])
    if notes == ARRIVALS and spare:
        note_arrivals(front, tile_id, colour, targets + (waves - spare) * pitch, noted)

    if ends_round:
        note_activity(front, tile_id, targets + (waves - 1) * pitch, BIT_TILES)
    if rarely(front.tiles.flags[tile_id] & HAS_EXIT):
        for at in range(8):
            exits = load64(<uint64_t*>targets + at) & ~load64(<uint64_t*>record + at)
            if exits:
                return 64 * at + lowest_bit(exits)
    return -1


cdef inline Py_ssize_t meet_bit_tiles(const Vector* ours, const Vector* theirs, int waves) noexcept nogil:
    """Give the index of a cell that two fronts can hand over on, or -1. Each is its first wave of the current colour.

    One refilled at most k steps ago, and the other's refill is at most `waves` - k steps on.
    """
    cdef Vector shared[BIT_VECTORS]
    cdef Vector anywhere = bytes_fill(0)
    cdef int at, wave, other, pitch = 2 * BIT_VECTORS
    for at in range(BIT_VECTORS):
        shared[at] = bytes_fill(0)
        for wave in range(waves):
            other = min(waves - wave, waves - 1)
            shared[at] = v_or_and(shared[at], ours[wave * pitch + at], theirs[other * pitch + at])
        anywhere = v_or(anywhere, shared[at])
    if rarely(v_any(anywhere)):
        for at in range(8):
            if load64(<uint64_t*>shared + at):
                return 64 * at + lowest_bit(load64(<uint64_t*>shared + at))
    return -1


cdef inline void unpack_bit_stamps(const Vector* stamps, int64_t end, uint8_t* times) noexcept nogil:
    """Write a byte for each cell, with rows in the order of a plane.

    These stamps count down round one clock, so that a step writes the same planes of every tile. Turn them to `end`.
    """
    cdef uint8_t turn = <uint64_t>end % 255, room = 255 - <int>turn
    cdef Vector planes[16]
    cdef int at, bit, lane, place, lanes = VECTOR_BYTES // 2
    for at in range(BIT_VECTORS):
        for bit in range(16):
            planes[bit] = stamps[(bit % 8 * 2 + bit // 8) * BIT_VECTORS + at]
        transpose_shorts(planes)
        for lane in range(lanes):
            for place in range(16):
                (<uint16_t*>times)[(at * lanes + lane) * 16 + place] = (<uint16_t*>planes)[place * lanes + lane]
    for at in range(TILE_CELLS):
        times[at] = <uint8_t>(times[at] + turn + (times[at] > room)) & -<uint8_t>(times[at] != 0)
