"""The scalar searches' view of a grid: laid flat, with a wall between rows and all round."""

from libc.stdint cimport int64_t, uint32_t

from nightmare._kernels.common cimport Grid, Point


cdef inline int64_t bordered_size(const Grid* grid) noexcept nogil:
    return (<int64_t>grid.rows + 2) * (grid.cols + 1)


cdef inline Py_ssize_t bordered(const Grid* grid, Point point) noexcept nogil:
    return (point.row + 1) * (grid.cols + 1) + point.col


cdef inline Point unbordered(const Grid* grid, uint32_t at) noexcept nogil:
    cdef uint32_t stride = grid.cols + 1
    return Point(<Py_ssize_t>(at // stride) - 1, at % stride)


cdef inline void list_moves(const Grid* grid, Py_ssize_t* moves) noexcept nogil:
    """The offsets of a position's four neighbours in a bordered plane."""
    moves[0], moves[1], moves[2], moves[3] = grid.cols + 1, 1, -grid.cols - 1, -1


cdef inline size_t without_border(size_t at, size_t stride) noexcept nogil:
    """The place in reading order of the cell at a position."""
    return at - stride + 1 - <uint32_t>at // <uint32_t>stride
