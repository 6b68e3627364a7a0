"""Reading one block of the grid into the planes."""

from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport Grid, count_bits, load64
from nightmare._kernels.hops.planes cimport BLOCK, OPEN, PLANES, UNSETTLED, Planes, word_at
from nightmare._kernels.vector.simd cimport VECTOR_BYTES, VECTOR_SHIFT, Vector, bytes_to_words, rows_to_bits
from nightmare._kernels.vector.staging cimport PATCH_CELLS, Patch, is_wholly_inside, stage_patch


cdef inline Py_ssize_t cells_within(const Grid* grid, Patch patch) noexcept nogil:
    cdef Py_ssize_t count = 0, row
    if is_wholly_inside(grid, patch, BLOCK, BLOCK):
        return BLOCK * BLOCK
    for row in range(max(0, -patch.row), min(<Py_ssize_t>BLOCK, grid.rows - patch.row)):
        count += max(0, min(patch.col - row + BLOCK, grid.cols) - max(patch.col - row, 0))
    return count


cdef inline void read_block(Planes* planes, Py_ssize_t strip, Py_ssize_t block) noexcept nogil:
    cdef Vector staged[(PATCH_CELLS >> VECTOR_SHIFT) + 1]  # a load of the last row may run over
    cdef Vector eights[2][4]  # the open cells, and the resets; a byte holds eight rows
    cdef Patch patch = Patch(row=strip * BLOCK, col=(block - strip) * BLOCK, down=1, skew=-1)
    cdef uint32_t* words = word_at(planes.layout, OPEN, strip * BLOCK, block * BLOCK)
    cdef Py_ssize_t width = planes.layout.width, cells = cells_within(&planes.grid, patch), count = 0
    cdef uint32_t* resets = words + UNSETTLED * width
    cdef int part, group, at
    if not cells:
        for part in range(PLANES):
            memset(words + part * width, 0, BLOCK * sizeof(uint32_t))
        return
    stage_patch(&planes.grid, patch, BLOCK, BLOCK, 1, <uint8_t*>staged)
    for part in range((BLOCK + VECTOR_BYTES - 1) // VECTOR_BYTES):
        at = part * VECTOR_BYTES
        for group in range(4):
            rows_to_bits(<uint8_t*>staged + 8 * group * BLOCK + at, BLOCK, &eights[0][group], &eights[1][group])
        bytes_to_words(eights[0], words + at)
        bytes_to_words(eights[1], resets + at)
    memcpy(resets + width, resets, BLOCK * sizeof(uint32_t))
    for part in range(BLOCK // 2):
        count += count_bits(load64(resets + 2 * part))
    planes.resets += count
    planes.cells += cells
