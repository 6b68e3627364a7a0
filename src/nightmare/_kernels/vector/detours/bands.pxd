"""The grid as detours see it: a word for each diagonal of each band, read a block at a time when a pass needs it.

Bit i of a word is the cell in row i of the band. A band has four planes: its open cells on even diagonals and on odd,
and then its resets that have not fired. So the diagonals that the levels of a pass are on lie side by side.
"""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset

from nightmare._kernels.common cimport LINE, Grid, Point
from nightmare._kernels.detours.state cimport STRIP, Bands, Detours, Span
from nightmare._kernels.memory cimport note_touched, reserve_scattered, rounded_up
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, Vector, bytes_fill, bytes_to_diagonals, columns_from, rows_to_bits, v_and, v_xor,
)
from nightmare._kernels.vector.staging cimport Patch, is_in_reach, stage_patch

cdef enum:
    LANES = VECTOR_BYTES >> 3  # levels in a pass
    CHUNK = 2 * LANES  # steps, and so diagonals
    BLOCK_CHUNKS = 4  # a block has a diagonal for each byte of a vector
    OPEN = 0  # this plane and the next
    UNFIRED = 2
    # A chunk runs only beside a cell that was reached, but its words may lie so far beyond all such cells.
    SPARE_BANDS = 3
    SPARE_DIAGONALS = 256


cdef inline bint open_bands(Detours* search) noexcept nogil:
    """Begin with no block read. False if there is no memory."""
    cdef Bands* bands = &search.bands
    cdef const Grid* grid = &search.grid
    cdef Point start = search.start, facing = search.facing
    cdef Py_ssize_t above = start.row if facing.row > 0 else grid.rows - 1 - start.row
    cdef Py_ssize_t before = start.col if facing.col > 0 else grid.cols - 1 - start.col
    cdef Py_ssize_t behind = search.last_level + (LANES << search.stage_shift), left = min(before, behind)
    cdef Py_ssize_t right = min(grid.cols - before, search.limit.col + STRIP + CHUNK)
    bands.start_row = above - (max(0, above - behind) & -8)  # rows are read in eights, and the grid's first begins one
    bands.rows = bands.start_row + min(grid.rows - above, search.limit.row + LANES)
    bands.start_chunk = (bands.start_row + left + SPARE_DIAGONALS) // CHUNK
    # Chunk 0 begins with the step onto diagonal 1, and its last level is 2 * (LANES - 1) diagonals behind that.
    cdef Py_ssize_t first_diagonal = 3 - CHUNK * (bands.start_chunk + 1)
    bands.corner.row = start.row - facing.row * bands.start_row
    bands.corner.col = start.col + facing.col * (first_diagonal + bands.start_row)
    bands.width = ((left + right + 2 * SPARE_DIAGONALS + STRIP) // 16 + 1 | 1) * 8  # an odd count of lines
    bands.pitch = 4 * bands.width - STRIP // 2
    cdef Py_ssize_t count = bands.rows // STRIP + 2 * SPARE_BANDS, spans = (count * sizeof(Span) + LINE) & -LINE
    cdef uint64_t size = spans + <uint64_t>count * 4 * bands.width * sizeof(uint64_t)
    if not reserve_scattered(&bands.memory, rounded_up(size) if size > bands.memory.size else size):
        return False
    bands.read = <Span*>memset(bands.memory.data, 0, spans) + <int>SPARE_BANDS
    bands.origin = <uint64_t*>(bands.memory.data + spans) + SPARE_BANDS * 4 * bands.width
    return True


cdef inline void read_eight_rows(const Grid* grid, Patch patch, Vector* open, Vector* resets) noexcept nogil:
    """Give a byte for each column of the patch, with a bit for each row."""
    cdef Vector staged[8]
    cdef Vector inside
    if not is_in_reach(grid, patch, 8, VECTOR_BYTES):
        stage_patch(grid, patch, 8, VECTOR_BYTES, 1, <uint8_t*>staged)
        rows_to_bits(<uint8_t*>staged, VECTOR_BYTES, open, resets)
        return
    cdef const uint8_t* cells = grid.cells + patch.row * grid.row_stride + patch.col
    rows_to_bits(cells, patch.down * grid.row_stride + patch.skew, open, resets)
    inside = v_xor(columns_from(patch.col, patch.skew), columns_from(patch.col - grid.cols, patch.skew))
    open[0], resets[0] = v_and(open[0], inside), v_and(resets[0], inside)


cdef inline void read_block(Detours* search, Py_ssize_t band, Py_ssize_t block) noexcept nogil:
    cdef const Bands* bands = &search.bands
    cdef Grid grid = search.grid  # a copy, which no store can change
    cdef Point facing = search.facing
    cdef uint64_t* words = bands.origin + band * bands.pitch + block * (VECTOR_BYTES // 2)
    cdef Py_ssize_t width = bands.width, row = band * STRIP, group, plane
    cdef Py_ssize_t groups = 0 if band < 0 else min(8, (bands.rows - row + 7) >> 3)
    cdef Vector eights[2][8]
    cdef Patch patch = Patch(
        row=bands.corner.row + facing.row * row, down=facing.row, skew=-facing.col,
        col=bands.corner.col + facing.col * (block * VECTOR_BYTES - row) - (VECTOR_BYTES - 1) * (facing.col < 0),
    )
    if groups <= 0:
        for plane in range(4):
            memset(words + plane * width, 0, 4 * VECTOR_BYTES)
        return
    for group in range(8):
        if group < groups and -VECTOR_BYTES - 8 < patch.col < grid.cols + 8:
            read_eight_rows(&grid, patch, &eights[0][group], &eights[1][group])
        else:
            eights[0][group] = eights[1][group] = bytes_fill(0)
        patch.row, patch.col = patch.row + 8 * patch.down, patch.col + 8 * patch.skew
    bytes_to_diagonals(eights[0], facing.col < 0, words + OPEN * width, width)
    bytes_to_diagonals(eights[search.is_timed], facing.col < 0, words + UNFIRED * width, width)


cdef inline void read_blocks(Detours* search, Py_ssize_t band, Span blocks) noexcept nogil:
    """Widen what has been read of a band, to take in these."""
    cdef Span* read = search.bands.read + band
    if read.first == read.last:
        read[0] = Span(blocks.first, blocks.first)
    while read.first > blocks.first or read.last < blocks.last:
        note_touched(&search.bands.memory, 16 * VECTOR_BYTES)
        read_block(search, band, read.first - 1 if read.first > blocks.first else read.last)
        if read.first > blocks.first:
            read.first -= 1
        else:
            read.last += 1
