"""Number tiles: best-timer search with a byte or a short for each cell.

Invariant: after t steps, a cell's number is the most further steps that any walk of at most t steps can have left
on it. A step gives each cell the largest number among its neighbours, less one. Only one colour can change in a step,
so it is updated in place from the other. A wall is the lowest number, and a reset that has not been reached is
minus what it will become; neither offers anything to its neighbours. An exit is a reset to the highest number.

A record is the two planes, then two of stamps for REFILLS.
"""

from libc.stdint cimport int16_t, int64_t, int8_t, uint16_t, uint32_t, uint64_t, uint8_t

from nightmare._kernels.common cimport (
    ARRIVALS, BYTE_TIMER, EXIT, NO_TIMER, REFILLS, SHORT_TIMER, WALL, Trip, full_timer, low_bits, lowest_bit, rarely,
)
from nightmare._kernels.maps cimport number_at
from nightmare._kernels.names cimport BYTE_TILES, SHORT_TILES
from nightmare._kernels.tiles.state cimport Front
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, VECTOR_SHIFT, Vector, bytes_differing, bytes_fill, bytes_max_unsigned, numbers_abs, numbers_equal,
    numbers_fill, numbers_greater, numbers_less_one, numbers_max, numbers_max_unsigned, numbers_min_unsigned,
    numbers_sub, rows_split, shorts_right, v_and, v_andnot, v_any, v_load, v_or, v_or_and, v_select, v_xor,
)
from nightmare._kernels.vector.tiles.layout cimport (
    HAS_EXIT, Sources, note_activity, number_bytes, plane_bytes, plane_vectors, sources_of, spread, stamps_of,
)

cdef enum:
    MOST_VECTORS = 256 >> VECTOR_SHIFT  # in a plane


cdef inline int highest_number(int kind) noexcept nogil:
    return BYTE_TIMER if kind == BYTE_TILES else SHORT_TIMER


cdef inline bint code_number_tile(const Trip* trip, const uint8_t* staged, Vector* record, int kind) noexcept nogil:
    """Fill a record; True if the tile has a marked exit."""
    cdef int width = number_bytes(kind), count = plane_vectors(kind), at, colour
    cdef Vector zero = bytes_fill(0), any_exits = zero, walls, resets, exits, coded
    cdef Vector wall = numbers_fill(highest_number(kind) + 1, width), exit = numbers_fill(-highest_number(kind), width)
    cdef Vector unlit = numbers_fill(1 - full_timer(trip.timer), width)
    cdef Vector last_plain = numbers_fill(WALL if trip.timer.full == NO_TIMER else EXIT, width)
    cdef Vector marked = bytes_fill(-trip.marked)
    cdef Vector cells[2]
    for at in range(count):
        if kind == BYTE_TILES:
            rows_split(staged + 2 * at * VECTOR_BYTES, 16, &cells[0], &cells[1])
        else:
            cells[0] = v_load(staged + at * VECTOR_BYTES)
            cells[0], cells[1] = v_and(cells[0], numbers_fill(0xFF, 2)), shorts_right(cells[0], 8)
        for colour in range(2):
            walls, resets = numbers_equal(cells[colour], zero, width), numbers_greater(cells[colour], last_plain, width)
            exits = v_and(marked, numbers_equal(cells[colour], numbers_fill(EXIT, width), width))
            coded = v_or_and(v_and(walls, wall), resets, unlit)
            record[colour * count + at], any_exits = v_select(exits, exit, coded), v_or(any_exits, exits)
            if trip.notes == REFILLS:
                record[(2 + colour) * count + at] = zero
    return v_any(any_exits)


cdef inline void put_number(Vector* record, size_t index, int number, int kind) noexcept nogil:
    if kind == BYTE_TILES:
        (<int8_t*>record)[index] = number
    else:
        (<int16_t*>record)[index] = number


cdef inline bint is_number_exit(const Vector* record, size_t index, int kind) noexcept nogil:
    if kind == BYTE_TILES:
        return (<const int8_t*>record)[index] == -BYTE_TIMER
    return (<const int16_t*>record)[index] == -SHORT_TIMER


cdef inline bint number_refilled_at(const Vector* record, size_t index, int64_t step, int kind) noexcept nogil:
    cdef int width = number_bytes(kind)
    return (
        0 < number_at(record, width, index) <= <uint64_t>highest_number(kind)
        and number_at(record + 2 * plane_vectors(kind), width, index) == step >> 1 & low_bits(8 * width)
    )


cdef inline Py_ssize_t step_number_tile(
    Front* front, uint32_t tile_id, int colour, int notes, bint ends_round, int kind
) noexcept nogil:
    """Take one step onto `colour`. Give the index in that plane of an exit that was entered, or -1."""
    cdef int width = number_bytes(kind), count = plane_vectors(kind), at
    cdef Sources sources = sources_of(front, tile_id, colour, kind)
    cdef Vector* targets = <Vector*>sources.own + (2 * colour - 1) * count
    cdef Vector* stamps = targets + 2 * count
    cdef Vector zero = bytes_fill(0), lowest = numbers_fill(highest_number(kind) + 1, width), before, offered, fresh
    cdef Vector now = numbers_fill(front.step >> 1 & 0xFFFF, width)
    cdef Vector too_few = numbers_fill(front.trip.timer.spare - 1, width)
    cdef Vector had_too_few = numbers_max(too_few, zero, width)
    cdef Vector near[MOST_VECTORS]
    cdef uint64_t exits, early
    if notes == ARRIVALS:  # shorts hold both colours' stamps, and bytes have a plane for each
        stamps = stamps_of(front, tile_id, kind) + (colour * count if kind == BYTE_TILES else 0)
        early = front.tiles.stamp_ends[front.tiles.offsets[tile_id].order] - front.step
        now = numbers_fill(early << (8 * colour if kind == SHORT_TILES else 0), width)

    spread(&sources, colour, kind, near)
    for at in range(count):
        before = targets[at]
        # With no neighbour to come from, the offer is the lowest number, which changes nothing below.
        offered = numbers_min_unsigned(numbers_less_one(near[at], width), lowest, width)
        offered = numbers_max_unsigned(offered, numbers_abs(before, width), width)
        if notes == REFILLS:
            fresh = v_andnot(numbers_greater(zero, before, width), numbers_greater(zero, offered, width))
            stamps[at] = v_or_and(stamps[at], fresh, now)
        elif notes == ARRIVALS:  # a cell that stays at 0 is stamped again and again; the earliest stamp is the largest
            fresh = v_andnot(numbers_greater(offered, too_few, width), numbers_greater(before, had_too_few, width))
            stamps[at] = bytes_max_unsigned(stamps[at], v_and(fresh, now))
        targets[at] = offered = numbers_max(before, offered, width)
        near[at] = v_xor(before, offered)

    if ends_round:
        note_activity(front, tile_id, near, kind)
    if rarely(front.tiles.flags[tile_id] & HAS_EXIT):
        for at in range(count):
            exits = bytes_differing(numbers_equal(targets[at], numbers_fill(highest_number(kind), width), width), zero)
            if exits:
                return (at * VECTOR_BYTES + lowest_bit(exits)) // width
    return -1


cdef inline Py_ssize_t meet_number_tiles(const Vector* ours, const Vector* theirs, int most, int kind) noexcept nogil:
    """Give the index of a cell that two fronts can hand over on, or -1. `most` is the number on a refill.

    The steps that one has left must cover those that the other has used. A 0 may be a cell that was never reached.
    """
    cdef int width = number_bytes(kind), at
    cdef Vector zero = bytes_fill(0), full = numbers_fill(most, width), reached, lacking
    cdef uint64_t shared
    for at in range(plane_vectors(kind)):
        reached = v_and(numbers_greater(ours[at], zero, width), numbers_greater(theirs[at], zero, width))
        lacking = numbers_greater(numbers_sub(full, theirs[at], width), ours[at], width)
        shared = bytes_differing(v_andnot(reached, lacking), zero)
        if rarely(shared != 0):
            return (at * VECTOR_BYTES + lowest_bit(shared)) // width
    return -1


cdef inline void unpack_byte_stamps(const Vector* stamps, uint8_t* times) noexcept nogil:
    """Write a byte for each cell, with rows in the order of a plane. The stamps of shorts are like that already."""
    cdef const uint8_t* planes = <const uint8_t*>stamps
    cdef int at, size = plane_bytes(BYTE_TILES)
    for at in range(size):
        (<uint16_t*>times)[at] = planes[at] | planes[size + at] << 8
