"""The state of a search by detours. passes.pxd runs it, and says why it is exact.

The grid is seen from the start, mirrored so that the goal lies down and to the right. A step up or left is a detour,
and a walker's *level* is how many it has made. Its *place* is its row plus its level.
"""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from nightmare._kernels.common cimport Grid, Point, Watch
from nightmare._kernels.memory cimport Buffer, Pile

cdef enum:
    DETOUR_TIMER = 64  # the largest that there is room for
    LONGEST_WAY = 1 << 17  # the most steps between the ends, and the widest margin, so that a key's fields fit
    STRIP = 64  # places in a lane, and rows in a word of the planes
    STAGE_LEVELS = 32  # at most

cdef struct Span:
    int first, last  # the last is not in it

# The part of the grid that the margin lets a search reach, as bits. A band is 64 of its rows.
cdef struct Bands:
    Buffer memory
    uint64_t* origin  # the first word of band 0
    Span* read  # by band: the blocks of diagonals that have been read
    Py_ssize_t width, pitch  # words from one plane to the next, and to the same diagonal of the next band
    Point corner  # the cell of the grid that is bit 0 of that first word
    Py_ssize_t rows  # any beyond these, or before the first, count as walls
    Py_ssize_t start_row, start_chunk  # where the start is among the rows, and time 0 among the diagonals

cdef struct Detours:
    # What is wanted.
    Grid grid
    Point start
    Point facing  # 1 or -1 each: the grid's own step for one down, and for one to the right
    Point goal  # as seen from the start
    Point limit  # the most for a row plus the level, and for a column plus the level
    Py_ssize_t last_level
    int stage_shift  # a stage has 2 to this power of passes
    int waves, start_wave  # the timer less one, and the first wave that holds the start
    bint is_timed
    bint is_glance  # it ends as soon as anything is cut off
    bint keeps_entered  # for tracing a route
    # How far it has come.
    Bands bands
    int lanes  # levels in a pass; a chunk is twice as many steps
    Py_ssize_t first_place  # of strip 0
    bint was_cut  # some walk has gone past a limit
    Py_ssize_t gap  # about the fewest steps to the goal from where the search was given up
    # What each hands on to the next; one pile is read while the other is written.
    Pile stage_logs[2]
    Pile pass_logs[2]
    Pile carries[2]  # of a strip
    Pile entered, entered_keys  # for each chunk: a vector for each step, of the cells that were entered alive
    Py_ssize_t looked_up[8]  # in `entered_keys`, for the chunks round the last one that was asked about
    # These are called through pointers, so that each is compiled by itself.
    void (*read_blocks)(Detours*, Py_ssize_t band, Span blocks) noexcept nogil
    int64_t (*run_strip)(Detours*, void* now, Watch*) noexcept nogil


cdef inline int64_t chunk_key(const Detours* search, int64_t pass_number, int64_t strip, int64_t chunk) noexcept nogil:
    """Chunks are run in the order of their keys: by stage, strip, pass and time."""
    cdef int64_t stage = pass_number >> search.stage_shift
    return stage << 44 | strip << 28 | (pass_number - (stage << search.stage_shift)) << 24 | chunk


cdef inline Py_ssize_t strip_of(int64_t key) noexcept nogil:
    return key >> 28 & 0xFFFF


cdef inline Py_ssize_t chunk_of(int64_t key) noexcept nogil:
    return key & 0xFFFFFF
