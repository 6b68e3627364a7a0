"""Routes packed to a byte a step, until it is known how much room they need as int64.

A trail is one Track after another, in any order of grids. Each is followed by a byte for every time from 0 to
its steps: the heading of the move that led there, with REFILLED if that cell is a reset.
"""

from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t, uint8_t
from libc.string cimport memcpy

from nightmare._kernels.common cimport BAD_GRID, STOPPED, Point, Timer, Watch, must_stop, rarely
from nightmare._kernels.memory cimport Buffer, grow

cdef enum:
    REFILLED = 4

cdef packed struct Track:
    int32_t number, row, col  # of the grid, and of its start

cdef struct Walker:
    int64_t row, col, left  # of the timer

cdef struct Trail:
    Buffer memory
    size_t size
    # The number of the grid at index i is first + i, or if there are `numbers`, first + numbers[i].
    Py_ssize_t first
    const int16_t* numbers


cdef inline uint8_t* add_track(Trail* trail, Py_ssize_t index, Point start, int64_t steps) noexcept nogil:
    """Give the room for its moves, or NULL if there is no memory."""
    cdef uint64_t size = trail.size + sizeof(Track) + steps + 1
    if rarely(size > trail.memory.size) and not grow(&trail.memory, size + trail.size + 256):
        return NULL
    cdef Track* track = <Track*>(trail.memory.data + trail.size)
    track[0] = Track(trail.first + (trail.numbers[index] if trail.numbers else index), start.row, start.col)
    trail.size = size
    return <uint8_t*>(track + 1)


cdef inline const uint8_t* read_track(const uint8_t* place, const uint8_t* end, Track* track) noexcept nogil:
    """Give its moves, or NULL at the end of the trail."""
    if end - place <= <Py_ssize_t>sizeof(Track):
        return NULL
    memcpy(track, place, sizeof(Track))
    return place + sizeof(Track)


cdef inline Walker walker_on_start(const uint8_t* moves, Timer timer) noexcept nogil:
    cdef Track track
    memcpy(&track, moves - sizeof(Track), sizeof(Track))
    return Walker(track.row, track.col, timer.full if moves[0] & REFILLED else timer.first)


cdef inline void make_move(Walker* walker, uint8_t move, Timer timer) noexcept nogil:
    cdef int64_t[4] down = [-1, 0, 1, 0], right = [0, 1, 0, -1]
    walker.row += down[move & 3]
    walker.col += right[move & 3]
    walker.left = timer.full if move & REFILLED else walker.left - 1


cdef inline int unfold_trail(
    const uint8_t* trail, size_t size, const int64_t* offsets, Py_ssize_t count, int64_t room, Timer timer,
    int64_t* cells, int64_t* timers, Watch* watch,
) noexcept nogil:
    """Write each route's cells, and timers unless NULL, from its grid's offset on. Give 0 or a failure.

    There are `count` + 1 offsets, and `room` for so many cells.
    """
    cdef const uint8_t* moves = trail
    cdef const uint8_t* end = trail + size
    cdef int64_t first, last, at
    cdef Track track
    cdef Walker walker
    while moves := read_track(moves, end, &track):
        if not 0 <= track.number < count:
            return BAD_GRID
        first, last = offsets[track.number], offsets[track.number + 1]
        if not (0 <= first < last <= room and last - first <= end - moves):
            return BAD_GRID
        walker = walker_on_start(moves, timer)
        for at in range(first, last):
            if at > first:
                make_move(&walker, moves[at - first], timer)
            cells[2 * at], cells[2 * at + 1] = walker.row, walker.col
            if timers:
                timers[at] = walker.left
            if rarely(at % 65536 == 65535) and must_stop(watch, 65536):
                return STOPPED
        moves += last - first
    return 0
