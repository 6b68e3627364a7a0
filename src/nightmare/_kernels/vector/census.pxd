"""The one pass over a large grid: check every cell, and find the ends."""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport (
    BAD_GRID, EXIT, LINE, LISTED_EXITS, RESET, ROAD, START, STOPPED, WALL, Ends, Grid, Point, Watch, is_packed,
    lowest_bit, must_stop, prefetch,
)
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, Vector, bytes_differing, bytes_fill, bytes_max_unsigned, bytes_min_unsigned, numbers_equal, v_any,
    v_load, v_or, v_or_and, v_select, v_xor,
)

cdef enum:
    CENSUS_BLOCK = 256
    CENSUS_RUN = 1024


cdef inline bint is_plain_block(const uint8_t* cells, bint with_exits) noexcept nogil:
    """Whether the block has no bad cell, no start and, if they still matter, no exit."""
    cdef Vector largest = bytes_fill(0), nearest = bytes_fill(255), some
    cdef int part
    for part in range(CENSUS_BLOCK // VECTOR_BYTES):
        some = v_load(cells + part * VECTOR_BYTES)
        largest = bytes_max_unsigned(largest, some)
        nearest = bytes_min_unsigned(nearest, v_xor(some, bytes_fill(START)))  # 0 on a start, 1 on an exit
    cdef Vector highest = bytes_fill(RESET), least = bytes_fill(1 + with_exits)
    return not v_any(
        v_or(v_xor(bytes_max_unsigned(largest, highest), highest), v_xor(bytes_min_unsigned(nearest, least), least))
    )


cdef inline Py_ssize_t count_plain(const uint8_t* cells, Py_ssize_t length) noexcept nogil:
    """How many cells come before the first run that has an end or a bad cell, or is cut short."""
    cdef Vector largest, bits, highest = bytes_fill(RESET)
    cdef Py_ssize_t done = 0, part
    while done + CENSUS_RUN <= length:
        largest = bits = highest
        for part in range(CENSUS_RUN // LINE):
            prefetch(cells, done + 4096 + part * LINE)
        for part in range(CENSUS_RUN // VECTOR_BYTES):
            largest = bytes_max_unsigned(largest, v_load(cells + done + part * VECTOR_BYTES))
            bits = v_or(bits, v_load(cells + done + part * VECTOR_BYTES))
        if v_any(v_or_and(v_xor(largest, highest), bits, bytes_fill(START))):  # an exit has that bit too
            break
        done += CENSUS_RUN
    return done


cdef inline bint note_cell(const Grid* grid, uint8_t cell, Py_ssize_t index, Ends* ends) noexcept nogil:
    """Note a cell that may be an end; False if it is no cell code."""
    if cell == START and ends.start_count < 2:
        ends.start = Point(index // grid.cols, index % grid.cols)
        ends.start_count += 1
    elif cell == EXIT and ends.exit_count <= LISTED_EXITS:
        if ends.exit_count < LISTED_EXITS:
            ends.exits[ends.exit_count] = Point(index // grid.cols, index % grid.cols)
        ends.exit_count += 1
    return cell <= RESET


cdef inline bint note_block(const Grid* grid, const uint8_t* cells, Py_ssize_t first, Ends* ends) noexcept nogil:
    cdef Vector some, usual
    cdef uint64_t unusual
    cdef int part, at
    for part in range(CENSUS_BLOCK // VECTOR_BYTES):
        some = v_load(cells + part * VECTOR_BYTES)
        usual = v_select(numbers_equal(some, bytes_fill(RESET), 1), some, bytes_min_unsigned(some, bytes_fill(ROAD)))
        unusual = bytes_differing(some, usual)
        while unusual:
            at = part * VECTOR_BYTES + lowest_bit(unusual)
            unusual &= unusual - 1
            if not note_cell(grid, cells[at], first + at, ends):
                return False
    return True


cdef inline int census(const Grid* grid, Ends* ends, Watch* watch) noexcept nogil:
    """Fill `ends`, and give 0, BAD_GRID for a cell outside 0-4, or STOPPED."""
    cdef Py_ssize_t rows = grid.rows, length = grid.cols
    cdef Py_ssize_t row, first, count, at
    cdef uint8_t gathered[CENSUS_BLOCK]
    cdef const uint8_t* cells
    ends.start_count = ends.exit_count = 0
    if is_packed(grid):  # read as one long row
        rows, length = 1, rows * length
    for row in range(rows):
        first = 0
        while first < length:
            cells = grid.cells + row * grid.row_stride + first * grid.col_stride
            count = 0
            if grid.col_stride == 1 and first % CENSUS_RUN == 0:
                count = count_plain(cells, min(length - first, 1 << 20))
            if count:
                if must_stop(watch, count // 16):
                    return STOPPED
                first += count
                continue
            count = min(<Py_ssize_t>CENSUS_BLOCK, length - first)
            if count < CENSUS_BLOCK or grid.col_stride != 1:
                memset(gathered, WALL, CENSUS_BLOCK)
                if grid.col_stride == 1:
                    memcpy(gathered, cells, count)
                else:
                    for at in range(count):
                        gathered[at] = cells[at * grid.col_stride]
                cells = gathered
            for at in range(0, <int>CENSUS_BLOCK, 64):
                prefetch(cells, 4096 + at)
            if not is_plain_block(cells, ends.exit_count <= LISTED_EXITS):
                if not note_block(grid, cells, row * grid.cols + first, ends):
                    return BAD_GRID
            if must_stop(watch, 16):
                return STOPPED
            first += count
    return 0
