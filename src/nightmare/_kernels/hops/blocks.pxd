"""Reading one block of the grid into the planes."""

from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport BIT_TILES, EXIT, WALL, Grid, count_bits, load64
from nightmare._kernels.hops.planes cimport BLOCK, OPEN, PLANES, UNSETTLED, Planes, word_at
from nightmare._kernels.tiles.cells cimport has_cells, stage_cells
from nightmare._kernels.tiles.layout cimport TILE_CELLS, row_position
from nightmare._kernels.tiles.state cimport Tile
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, VECTOR_SHIFT, Vector, bytes_fill, bytes_to_words, numbers_greater, numbers_sub, shorts_left, v_load,
)


cdef inline void gather_bits(const uint8_t* staged, int code, uint32_t* words) noexcept nogil:
    """Make the words of the cells that are above `code`, for as many values of u as a vector has bytes."""
    cdef Vector eights[4]  # a byte holds eight rows
    cdef Vector cells
    cdef int part, row
    for part in range(4):
        eights[part] = bytes_fill(0)
        for row in range(7, -1, -1):
            cells = v_load(staged + row_position(8 * part + row, BIT_TILES) * BLOCK)
            eights[part] = numbers_sub(shorts_left(eights[part], 1), numbers_greater(cells, bytes_fill(code), 1), 1)
    bytes_to_words(eights, words)


cdef inline Py_ssize_t cells_within(const Grid* grid, const Tile* tile) noexcept nogil:
    cdef Py_ssize_t count = 0, row
    if tile.top + BLOCK <= grid.rows and BLOCK <= tile.left - tile.top <= grid.cols - BLOCK:
        return TILE_CELLS
    for row in range(tile.top, min(tile.top + BLOCK, grid.rows)):
        count += max(0, min(tile.left - row + BLOCK, grid.cols) - max(tile.left - row, 0))
    return count


cdef inline void read_block(Planes* planes, Py_ssize_t strip, Py_ssize_t block) noexcept nogil:
    cdef Vector staged[(TILE_CELLS >> VECTOR_SHIFT) + 1]  # a load of the last row may run over
    cdef Tile tile = Tile(0, strip * BLOCK, block * BLOCK, 0, 0)
    cdef uint32_t* words = word_at(planes.layout, OPEN, strip * BLOCK, block * BLOCK)
    cdef Py_ssize_t width = planes.layout.width, count = 0
    cdef uint32_t* resets = words + UNSETTLED * width
    cdef int part
    if not has_cells(&planes.grid, &tile, BIT_TILES):
        for part in range(PLANES):
            memset(words + part * width, 0, BLOCK * sizeof(uint32_t))
        return
    stage_cells(&planes.grid, &tile, False, BIT_TILES, <uint8_t*>staged)
    for part in range((BLOCK + VECTOR_BYTES - 1) // VECTOR_BYTES):
        gather_bits(<uint8_t*>staged + part * VECTOR_BYTES, WALL, words + part * VECTOR_BYTES)
        gather_bits(<uint8_t*>staged + part * VECTOR_BYTES, EXIT, resets + part * VECTOR_BYTES)
    memcpy(resets + width, resets, BLOCK * sizeof(uint32_t))
    for part in range(BLOCK // 2):
        count += count_bits(load64(resets + 2 * part))
    planes.resets += count
    planes.cells += cells_within(&planes.grid, &tile)
