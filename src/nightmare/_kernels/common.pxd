"""The types and small helpers that every kernel shares."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t, uintptr_t

cdef extern from "platform.h" nogil:
    bint rarely(bint condition)
    void prefetch(const void* base, Py_ssize_t offset)
    int lowest_bit(uint64_t bits)
    int count_bits(uint64_t bits)
    uint64_t load64(const void* source)
    void store64(void* target, uint64_t word)
    int cpu_level()
    void* pages_new(size_t size, bint dense)
    void pages_free(void* pages, size_t size)

cdef enum:
    WALL, ROAD, START, EXIT, RESET

# What a search gives in place of a step count.
cdef enum:
    NO_ROUTE = -1
    BAD_GRID = -2
    OVER_BUDGET = -3
    NO_MEMORY = -4
    STOPPED = -5
    UNDECIDED = -6  # this kernel leaves the grid to another
    PAST_BOUND = -7  # no route within the bound on steps
    TOO_SPARSE = -8  # tiles would lose to the scalar search

cdef enum:
    MAX_CELLS = 1 << 30  # as in _rules.py
    NO_TIMER = 0
    LISTED_EXITS = 8
    WORD_CELLS = 128  # the most cells for word lanes
    ROW_CELLS = 128  # the longest side for row lanes
    LANE_TIMER = 64  # the largest timer for either
    TILE_TIMER = 128  # the largest timer for tiles
    POLL_WORK = 1 << 21  # about 10 ms, in units of one scalar state

cdef struct Point:
    Py_ssize_t row, col

cdef struct Grid:
    const uint8_t* cells
    Py_ssize_t rows, cols, row_stride, col_stride

# Grids of one shape, back to back. Memory is readable up to `end`, and no further.
cdef struct Stack:
    const uint8_t* cells
    const uint8_t* end
    Py_ssize_t count, rows, cols

# One grid in a batch of mixed shapes; `line` is where its file has it.
cdef struct Entry:
    int64_t offset, rows, cols, line

cdef struct Ends:
    Point start
    Point exits[LISTED_EXITS]
    int start_count, exit_count  # counting stops at 2, and at LISTED_EXITS + 1
    bint marked  # the exits are the EXIT cells; otherwise those are roads, and only exits[0] counts

cdef struct Query:
    Grid grid
    Ends ends
    int64_t timer
    bint stamped  # note when each refill happened, so that the route can be traced

# Long searches report their work here, and stop when told to.
cdef struct Watch:
    int64_t credit
    bint (*poll)(void* owner) noexcept nogil
    void* owner

cdef struct Buffer:
    uint8_t* data  # aligned to a cache line
    void* pages
    size_t size

cdef struct Tiles:
    uint8_t* planes[2]
    uint8_t* flags
    Py_ssize_t height, width  # in tiles, with a border of one all round
    Py_ssize_t stamp_offset
    uint32_t* loaded
    Py_ssize_t loaded_count

# One sweep of the tile search: its bound on steps, and what it learned.
cdef struct Sweep:
    int64_t bound
    int64_t beam  # if not 0, the bound rises so as to stay this far above the most hopeful tile
    int64_t least_skipped  # no route through a tile that the bound shut out is shorter than this
    int64_t work  # in steps of one tile
    Point arrival

# The parameters of independent random cells; the two shares are out of 65536.
cdef struct Dice:
    uint64_t seed, attempt
    uint32_t walls, resets
    bint corners

# The vector kernels of one instruction set.
cdef struct Kernels:
    const char* name
    int vector_bytes
    void (*word_lanes)(const Stack*, int timer, int64_t* answers) noexcept nogil
    int (*row_lanes)(const Stack*, int timer, int64_t cap, Buffer* scratch, int64_t* answers) noexcept nogil
    int (*census)(const Grid*, Ends*, Watch*) noexcept nogil
    int64_t (*sweep_tiles)(const Query*, Tiles*, Buffer* scratch, Sweep*, Watch*) noexcept nogil
    void (*random_cells)(const Dice*, uint64_t first, Py_ssize_t count, Py_ssize_t size, uint8_t*) noexcept nogil


cdef inline uint8_t cell_at(const Grid* grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return grid.cells[row * grid.row_stride + col * grid.col_stride]


cdef inline bint is_packed(const Grid* grid) noexcept nogil:
    return grid.col_stride == 1 and grid.row_stride == grid.cols


cdef inline bint is_open(const Grid* grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return <size_t>row < <size_t>grid.rows and <size_t>col < <size_t>grid.cols and cell_at(grid, row, col) != WALL


cdef inline bint is_exit(const Query* query, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    if query.ends.marked:
        return cell_at(&query.grid, row, col) == EXIT
    return query.ends.exit_count > 0 and row == query.ends.exits[0].row and col == query.ends.exits[0].col


cdef inline Py_ssize_t manhattan(Point a, Point b) noexcept nogil:
    return max(a.row - b.row, b.row - a.row) + max(a.col - b.col, b.col - a.col)


cdef inline int64_t full_timer(int64_t timer) noexcept nogil:
    """Kernels run "no timer" as a timer of 2 with a reset on every open cell."""
    return 2 if timer == NO_TIMER else timer


cdef inline bint must_stop(Watch* watch, int64_t work) noexcept nogil:
    watch.credit -= work
    if watch.credit >= 0:
        return False
    watch.credit = POLL_WORK
    return watch.poll(watch.owner)


cdef inline void release(Buffer* buffer) noexcept nogil:
    if buffer.pages:
        pages_free(buffer.pages, buffer.size + 64)
    buffer.data = buffer.pages = NULL
    buffer.size = 0


cdef inline bint reserve(Buffer* buffer, uint64_t size, bint dense) noexcept nogil:
    """Make room for `size` bytes. A buffer that has to grow comes back zeroed."""
    if size <= buffer.size:
        return True
    release(buffer)
    if size > (<size_t>-1) // 2:
        return False
    buffer.pages = pages_new(size + 64, dense)
    if not buffer.pages:
        return False
    buffer.data = <uint8_t*>buffer.pages + (-<uintptr_t>buffer.pages & 63)
    buffer.size = size
    return True


cdef inline uint8_t* tile_cell(const Tiles* tiles, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return tiles.planes[(row + col) & 1] + 64 * ((col // 16 + 1) * tiles.height + 1) + 8 * row + col % 16 // 2
