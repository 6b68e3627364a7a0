"""Routes packed to a byte a step, until it is known how much room they need as int64.

A trail is one Track after another, in any order of grids. Each is followed by a byte for every time from 0 to
its steps: the heading of the move that led there, with REFILLED if that cell is a reset.
"""

from libc.stdint cimport SIZE_MAX, int16_t, int32_t, int64_t, uint64_t, uint8_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

from nightmare._kernels.common cimport BAD_GRID, STOPPED, Point, Timer, Watch, must_stop, rarely

cdef enum:
    REFILLED = 4

cdef packed struct Track:
    int32_t number, row, col  # of the grid, and of its start

cdef struct Trail:
    uint8_t* data
    size_t size, capacity
    # The number of the grid at index i is first + i, or if there are `numbers`, first + numbers[i].
    Py_ssize_t first
    const int16_t* numbers


cdef inline uint8_t* add_track(Trail* trail, Py_ssize_t index, Point start, int64_t steps) noexcept nogil:
    """Give the room for its moves, or NULL if there is no memory."""
    cdef uint64_t size = trail.size + sizeof(Track) + steps + 1, capacity = size + trail.size + 256
    cdef void* data
    if rarely(size > trail.capacity):
        data = realloc(trail.data, capacity) if capacity <= SIZE_MAX else NULL
        if not data:
            return NULL
        trail.data, trail.capacity = <uint8_t*>data, capacity
    cdef Track* track = <Track*>(trail.data + trail.size)
    track[0] = Track(trail.first + (trail.numbers[index] if trail.numbers else index), start.row, start.col)
    trail.size = size
    return <uint8_t*>(track + 1)


cdef inline int unfold_trail(
    const Trail* trail, const int64_t* offsets, Py_ssize_t count, int64_t room, Timer timer, int64_t* cells,
    int64_t* timers, Watch* watch,
) noexcept nogil:
    """Write each route's cells, and timers unless NULL, from its grid's offset on. Give 0 or a failure.

    There are `count` + 1 offsets, and `room` for so many cells.
    """
    cdef const uint8_t* moves = trail.data
    cdef const uint8_t* end = moves + trail.size
    cdef int64_t[4] down = [-1, 0, 1, 0], right = [0, 1, 0, -1]
    cdef int64_t at, last, row, col, left
    cdef Track track
    while end - moves > <Py_ssize_t>sizeof(Track):
        memcpy(&track, moves, sizeof(Track))
        moves += sizeof(Track)
        if not 0 <= track.number < count:
            return BAD_GRID
        at, last = offsets[track.number], offsets[track.number + 1]
        if not (0 <= at < last <= room and last - at <= end - moves):
            return BAD_GRID
        row, col, left = track.row - down[moves[0] & 3], track.col - right[moves[0] & 3], timer.first + 1
        while at < last:
            row, col = row + down[moves[0] & 3], col + right[moves[0] & 3]
            left = timer.full if moves[0] & REFILLED else left - 1
            cells[2 * at], cells[2 * at + 1] = row, col
            if timers:
                timers[at] = left
            at, moves = at + 1, moves + 1
            if rarely(at % 65536 == 0) and must_stop(watch, 65536):
                return STOPPED
    return 0
