# Python buffers as C structs, with their sizes checked. Typed memoryviews would slow the command's start.

@cython.final
@cython.internal
@cython.freelist(8)
@cython.no_gc
cdef class Borrowed:
    """A buffer, held until this object is dropped."""

    cdef Py_buffer view

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef Borrowed borrow(source, int flags, Py_ssize_t count=0, Py_ssize_t item_size=1):
    """Hold a buffer with room for `count` items."""
    cdef Borrowed borrowed = Borrowed.__new__(Borrowed)
    PyObject_GetBuffer(source, &borrowed.view, flags)
    if not 0 <= count <= borrowed.view.len // item_size:
        raise ValueError("the buffer is too small")
    return borrowed


cdef inline bint is_valid_shape(int64_t rows, int64_t cols) noexcept nogil:
    return 0 < rows <= max_cells and 0 < cols <= max_cells and rows * cols <= max_cells


cdef bint read_grid(const Py_buffer* view, Grid* grid) noexcept:
    """False unless the buffer is a 2-D array of bytes, of a size that the kernels take."""
    if view.ndim != 2 or view.itemsize != 1 or not is_valid_shape(view.shape[0], view.shape[1]):
        return False
    grid[0] = Grid(<const uint8_t*>view.buf, view.shape[0], view.shape[1], view.strides[0], view.strides[1])
    return True


cdef Borrowed borrow_grid(source, Grid* grid):
    cdef Borrowed borrowed = borrow(source, PyBUF_STRIDES)
    if not read_grid(&borrowed.view, grid):
        raise ValueError("expected a 2-D array of bytes within the size limit")
    return borrowed


cdef bint entries_fit(const Entry* entries, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t index
    cdef const Entry* entry
    for index in range(count):
        entry = &entries[index]
        if not (is_valid_shape(entry.rows, entry.cols) and 0 <= entry.offset <= size - entry.rows * entry.cols):
            return False
    return True


cdef int64_t read_timer(timer) except -1:
    if timer is None:
        return NO_TIMER
    if not 1 <= <int64_t>timer <= max_timer:
        raise ValueError("the timer is out of range")
    return timer
