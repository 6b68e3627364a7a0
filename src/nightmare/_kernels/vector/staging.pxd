"""Getting a slanted patch of a grid's cells: from memory, or straight from its random stream."""

from libc.stdint cimport uint16_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport FIRST_CELL_WORD, LINE, ROAD, WALL, CellStream, Grid, magnitude, prefetch, store64
from nightmare._kernels.random.splitmix cimport draw
from nightmare._kernels.vector.random_cells cimport cells_from, draw_words, has_boundary_draw, settle_boundaries
from nightmare._kernels.vector.simd cimport VECTOR_BYTES, VECTOR_SHIFT, Vector, bytes_fill, copy_between

cdef enum:
    PATCH_CELLS = 1024  # at most

# Its count of `rows`, their `size` in cells and their `fold` are passed beside it, since those must be constants.
cdef struct Patch:
    Py_ssize_t row, col  # where its first row begins; either may be outside the grid
    Py_ssize_t down, skew  # 1 or -1 each: from there to where the next row begins


cdef inline size_t folded(size_t row, int rows, int fold) noexcept nogil:
    """How many rows are staged before this one. Rows 0, `fold`, 2 * `fold` ... come first, and then row 1."""
    return row % fold * (rows // fold) + row // fold


cdef inline bint is_wholly_inside(const Grid* grid, Patch patch, int rows, int size) noexcept nogil:
    cdef Py_ssize_t last_row = patch.row + (rows - 1) * patch.down, last_col = patch.col + (rows - 1) * patch.skew
    return (
        max(<size_t>patch.row, <size_t>last_row) < <size_t>grid.rows
        and 0 <= min(patch.col, last_col) and max(patch.col, last_col) + size <= grid.cols
    )


cdef inline bint is_in_reach(const Grid* grid, Patch patch, int rows, int size) noexcept nogil:
    """Whether its rows may be read whole from memory. Where rows touch, a read may run over into those around."""
    cdef Py_ssize_t last_row = patch.row + (rows - 1) * patch.down
    if grid.stream or grid.col_stride != 1:
        return False
    if grid.row_stride != grid.cols:
        return is_wholly_inside(grid, patch, rows, size)
    cdef Py_ssize_t first = patch.row * grid.cols + patch.col
    cdef Py_ssize_t last = last_row * grid.cols + patch.col + (rows - 1) * patch.skew
    return (
        max(<size_t>patch.row, <size_t>last_row) < <size_t>grid.rows
        and 0 <= min(first, last) and max(first, last) + size <= grid.rows * grid.cols
    )


cdef inline void copy_edge(const Grid* grid, Patch patch, int rows, int size, int fold, uint8_t* staged) noexcept nogil:
    cdef Patch line = patch
    cdef Py_ssize_t index, at, first, last, offset
    cdef uint8_t* target
    for at in range(rows * size // VECTOR_BYTES):
        (<Vector*>staged)[at] = bytes_fill(WALL)
    for index in range(rows):
        line.row, line.col = patch.row + index * patch.down, patch.col + index * patch.skew
        first, last = max(0, -line.col), min(size, grid.cols - line.col)
        if first >= last or <size_t>line.row >= <size_t>grid.rows:
            continue
        target, offset = staged + folded(index, rows, fold) * size, line.row * grid.row_stride
        if is_in_reach(grid, line, 1, size):
            copy_between(target, grid.cells + (offset + line.col), first, last, size)
        elif grid.col_stride == 1:
            memcpy(target + first, grid.cells + (offset + line.col + first), last - first)
        else:
            for at in range(first, last):
                target[at] = grid.cells[offset + (line.col + at) * grid.col_stride]


cdef inline void copy_patch(
    const Grid* grid, Patch patch, int rows, int size, int fold, uint8_t* staged
) noexcept nogil:
    cdef Py_ssize_t stride = patch.down * grid.row_stride + patch.skew, index
    if not (grid.col_stride == 1 and is_wholly_inside(grid, patch, rows, size)):
        copy_edge(grid, patch, rows, size, fold, staged)
        return
    cdef const uint8_t* cells = grid.cells + patch.row * grid.row_stride + patch.col
    for index in range(rows):
        copy_between(staged + folded(index, rows, fold) * size, cells + index * stride, 0, size, size)
        prefetch(cells, index * stride + size - 1 + LINE)  # for the patches that come next


cdef inline void draw_rows(
    const CellStream* stream, Py_ssize_t place, Py_ssize_t stride, int rows, int size, int fold, int width,
    uint8_t* staged,
) noexcept nogil:
    """The rows begin at `place` and every `stride` cells on. A draw is `width` bytes."""
    cdef Vector words[(32 * 192) >> VECTOR_SHIFT]
    cdef Vector draws[(4 * PATCH_CELLS) >> VECTOR_SHIFT]
    cdef int length = size * width, vectors = max(1, length // VECTOR_BYTES), row, at
    cdef int per_word = 8 // width, word_shift = 2 if width == 2 else 1
    cdef Py_ssize_t word
    cdef Vector* row_words
    # A row seldom begins with a word, so it takes one more than its vectors hold.
    for row in range(rows):
        word, row_words = FIRST_CELL_WORD + ((place + row * stride) >> word_shift), words + row * (vectors + 1)
        draw_words(stream.key, word, vectors, row_words)
        store64(row_words + vectors, draw(stream.key, word + vectors * VECTOR_BYTES // 8))
    for row in range(rows):
        at = ((place + row * stride) & (per_word - 1)) * width
        memcpy(<uint8_t*>draws + folded(row, rows, fold) * length, <uint8_t*>(words + row * (vectors + 1)) + at, length)
    cells_from(stream, draws, rows * size, width, staged)
    if width == 2 and stream.is_fine and has_boundary_draw(stream, draws, rows * size):
        for row in range(rows):
            at = folded(row, rows, fold) * size
            settle_boundaries(stream, <uint16_t*>draws + at, place + row * stride, size, staged + at)


cdef inline void draw_patch(
    const Grid* grid, Patch patch, int rows, int size, int fold, uint8_t* staged
) noexcept nogil:
    cdef const CellStream* stream = grid.stream
    cdef Py_ssize_t place = patch.row * grid.cols + patch.col, stride = patch.down * grid.cols + patch.skew
    cdef Py_ssize_t lowest = min(place, place + (rows - 1) * stride), index, col, at
    cdef uint8_t* cells
    cdef int end
    if stream.width == 2:
        draw_rows(stream, place, stride, rows, size, fold, 2, staged)
    else:
        draw_rows(stream, place, stride, rows, size, fold, 4, staged)
    for end in range(2):
        if <size_t>(stream.ends[end] - lowest) < <size_t>((rows - 1) * magnitude(stride) + size):
            for index in range(rows):
                at = stream.ends[end] - place - index * stride
                if <size_t>at < <size_t>size:
                    staged[folded(index, rows, fold) * size + at] = ROAD
    if is_wholly_inside(grid, patch, rows, size):
        return
    for index in range(rows):
        cells, col = staged + folded(index, rows, fold) * size, patch.col + index * patch.skew
        if <size_t>(patch.row + index * patch.down) < <size_t>grid.rows and -size < col < grid.cols:
            copy_between(cells, cells, max(0, -col), min(size, grid.cols - col), size)
        else:
            memset(cells, WALL, size)


cdef inline void stage_patch(
    const Grid* grid, Patch patch, int rows, int size, int fold, uint8_t* staged
) noexcept nogil:
    """Write its cells, with walls beyond the grid."""
    if grid.stream:
        draw_patch(grid, patch, rows, size, fold, staged)
    else:
        copy_patch(grid, patch, rows, size, fold, staged)
