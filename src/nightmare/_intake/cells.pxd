from libc.stdint cimport int64_t, uint8_t

from nightmare._intake.narrowing cimport Numbers
from nightmare._kernels.common cimport MAX_CELLS, Grid


cdef class Borrowed:
    cdef Py_buffer view
    cdef object original  # the array that this is a converted copy of, or None


cdef Borrowed borrow(source, int flags, Py_ssize_t count=*, Py_ssize_t item_size=*)
cdef Borrowed borrow_numbers(source, Numbers* numbers)
cdef void narrow_cells(const Numbers* numbers, Py_ssize_t first, Py_ssize_t count, uint8_t* cells) noexcept nogil
cdef object hold_grid(grid, Grid* cells, str bulk_call, uint8_t* room=*)


cdef inline bint is_valid_shape(int64_t rows, int64_t cols) noexcept nogil:
    return 0 < rows <= MAX_CELLS and 0 < cols <= MAX_CELLS and rows * cols <= MAX_CELLS
