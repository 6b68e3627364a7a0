"""Getting a tile's cells: from the grid in memory, or straight from its random stream."""

from libc.stdint cimport uint16_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport FIRST_CELL_WORD, LINE, ROAD, WALL, CellStream, Grid, magnitude, prefetch, store64
from nightmare._kernels.random.cells cimport cells_from, draw_words, has_boundary_draw, settle_boundaries
from nightmare._kernels.random.splitmix cimport draw
from nightmare._kernels.tiles.layout cimport TILE_CELLS, row_position, tile_cols, tile_rows
from nightmare._kernels.tiles.state cimport Tile
from nightmare._kernels.vector.simd cimport VECTOR_BYTES, VECTOR_SHIFT, Vector, bytes_fill, copy_between


cdef inline bint has_cells(const Grid* grid, const Tile* tile, int kind) noexcept nogil:
    cdef Py_ssize_t last_row = min(<Py_ssize_t>tile.top + tile_rows(kind), grid.rows) - 1
    return 0 <= tile.top <= last_row and tile.top < tile.left + tile_cols(kind) and tile.left < last_row + grid.cols


cdef inline void copy_edge(const Grid* grid, const Tile* tile, int kind, uint8_t* staged) noexcept nogil:
    cdef Py_ssize_t width = tile_cols(kind), col = tile.left - tile.top, row, at, offset
    cdef const uint8_t* cells = grid.cells + tile.top * grid.row_stride
    cdef uint8_t* target
    # Row r of the tile has cells from `first` + r up to `last` + r.
    cdef Py_ssize_t first = max(-col, -tile_rows(kind)), last = min(grid.cols - col, width)
    # Where rows touch in memory, a read may run over into the rows around, and be masked.
    cdef bint touching = grid.col_stride == 1 and magnitude(grid.row_stride) == grid.cols
    cdef Py_ssize_t lowest = min(0, (grid.rows - 1) * grid.row_stride) - tile.top * grid.row_stride
    cdef size_t safe_offsets = max(0, grid.rows * grid.cols - width + 1) if touching else 0
    for at in range(tile_rows(kind) * width // VECTOR_BYTES):
        (<Vector*>staged)[at] = bytes_fill(WALL)
    for row in range(max(0, 1 - last), min(tile_rows(kind), grid.rows - tile.top, width - first)):
        target = staged + row_position(row, kind) * width
        offset = row * grid.row_stride + (col - row) * grid.col_stride
        if <size_t>(offset - lowest) < safe_offsets:
            copy_between(target, cells + offset, first + row, last + row, width)
        elif grid.col_stride == 1:
            at = max(0, first + row)
            memcpy(target + at, cells + (offset + at), min(width, last + row) - at)
        else:
            for at in range(max(0, first + row), min(width, last + row)):
                target[at] = cells[offset + at * grid.col_stride]


cdef inline void copy_cells(const Grid* grid, const Tile* tile, int kind, uint8_t* staged) noexcept nogil:
    cdef Py_ssize_t height = tile_rows(kind), width = tile_cols(kind), col = tile.left - tile.top, row
    if not (grid.col_stride == 1 and tile.top + height <= grid.rows and height - 1 <= col <= grid.cols - width):
        copy_edge(grid, tile, kind, staged)
        return
    cdef const uint8_t* cells = grid.cells + tile.top * grid.row_stride + col
    for row in range(height):
        copy_between(staged + row_position(row, kind) * width, cells + row * (grid.row_stride - 1), 0, width, width)
        prefetch(cells, row * (grid.row_stride - 1) + width - 1 + LINE)  # for the tiles that come next


cdef inline void draw_rows(
    const CellStream* stream, Py_ssize_t place, Py_ssize_t stride, int kind, int width, uint8_t* staged
) noexcept nogil:
    """Draw a whole tile, whose rows begin at `place` and every `stride` cells on. A draw is `width` bytes."""
    cdef Vector words[(32 * 192) >> VECTOR_SHIFT]
    cdef Vector draws[(4 * TILE_CELLS) >> VECTOR_SHIFT]
    cdef int size = tile_cols(kind) * width, vectors = max(1, size // VECTOR_BYTES), row, at
    cdef int per_word = 8 // width, word_shift = 2 if width == 2 else 1
    cdef Py_ssize_t word
    cdef Vector* row_words
    # A row seldom begins with a word, so it takes one more than its vectors hold.
    for row in range(tile_rows(kind)):
        word, row_words = FIRST_CELL_WORD + ((place + row * stride) >> word_shift), words + row * (vectors + 1)
        draw_words(stream.key, word, vectors, row_words)
        store64(row_words + vectors, draw(stream.key, word + vectors * VECTOR_BYTES // 8))
    for row in range(tile_rows(kind)):
        at = ((place + row * stride) & (per_word - 1)) * width
        memcpy(<uint8_t*>draws + row_position(row, kind) * size, <uint8_t*>(words + row * (vectors + 1)) + at, size)
    cells_from(stream, draws, tile_rows(kind) * tile_cols(kind), width, staged)
    if width == 2 and stream.is_fine and has_boundary_draw(stream, draws, tile_rows(kind) * tile_cols(kind)):
        for row in range(tile_rows(kind)):
            at = row_position(row, kind) * tile_cols(kind)
            settle_boundaries(stream, <uint16_t*>draws + at, place + row * stride, tile_cols(kind), staged + at)


cdef inline void draw_cells(
    const Grid* grid, const Tile* tile, bint mirrored, int kind, uint8_t* staged
) noexcept nogil:
    cdef const CellStream* stream = grid.stream
    cdef Py_ssize_t rows = grid.rows, cols = grid.cols, width = tile_cols(kind), row, at
    cdef Py_ssize_t col = tile.left - tile.top, down = -1 if mirrored else 1
    cdef Py_ssize_t top = rows - 1 - tile.top if mirrored else tile.top
    cdef uint8_t* cells
    cdef int end
    if stream.width == 2:
        draw_rows(stream, top * cols + col, down * cols - 1, kind, 2, staged)
    else:
        draw_rows(stream, top * cols + col, down * cols - 1, kind, 4, staged)
    for end in range(2):
        row = (stream.ends[end] // cols - top) * down
        at = stream.ends[end] % cols - (col - row)
        if stream.ends[end] >= 0 and 0 <= row < tile_rows(kind) and 0 <= at < width:
            staged[row_position(row, kind) * width + at] = ROAD
    if tile.top + tile_rows(kind) <= rows and tile_rows(kind) - 1 <= col <= cols - width:
        return
    for row in range(tile_rows(kind)):
        cells = staged + row_position(row, kind) * width
        if tile.top + row < rows and -width < col - row < cols:
            copy_between(cells, cells, max(0, row - col), min(width, cols - col + row), width)
        else:
            memset(cells, WALL, width)


cdef inline void stage_cells(
    const Grid* grid, const Tile* tile, bint mirrored, int kind, uint8_t* staged
) noexcept nogil:
    """Write a tile's cells, with its rows in the order of a plane and walls beyond the grid."""
    if grid.stream:
        draw_cells(grid, tile, mirrored, kind, staged)
    else:
        copy_cells(grid, tile, kind, staged)
