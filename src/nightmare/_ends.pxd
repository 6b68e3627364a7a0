"""The ends of a question on a Maze, from Python objects."""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize, PyByteArray_GET_SIZE
from cpython.long cimport PyLong_AsLongAndOverflow

from nightmare._bytearrays cimport new_bytearray
from nightmare._kernels.common cimport Grid, Point, Points, is_open


cdef inline bint read_plain_end(end, const Grid* grid, Point* point) except -1:
    """False unless this is a tuple or list of two ints, on an open cell."""
    cdef int overflow  # gives -1, which is outside the grid
    if (type(end) is not tuple and type(end) is not list) or len(end) != 2:
        return False
    row, col = end
    if type(row) is not int or type(col) is not int:
        return False
    point[0] = Point(PyLong_AsLongAndOverflow(row, &overflow), PyLong_AsLongAndOverflow(col, &overflow))
    return is_open(grid, point.row, point.col)


cdef inline bytearray read_ends(ends, const Grid* grid):
    """Give one end or a list of them as Points, with those of one colour first; or None if any is not plain."""
    cdef Point point
    cdef Py_ssize_t front = 0, back, colour
    if read_plain_end(ends, grid, &point):
        return PyByteArray_FromStringAndSize(<char*>&point, sizeof(Point))
    if type(ends) is not list:
        return None
    cdef tuple listed = tuple(ends)
    back = len(listed)
    cdef bytearray points = new_bytearray(back * sizeof(Point))
    for end in listed:
        if not read_plain_end(end, grid, &point):
            return None
        colour = (point.row + point.col) & 1
        (<Point*>PyByteArray_AS_STRING(points))[back - 1 if colour else front] = point
        front, back = front + 1 - colour, back - colour
    return points


cdef inline Points as_points(bytearray points) noexcept:
    return Points(<const Point*>PyByteArray_AS_STRING(points), PyByteArray_GET_SIZE(points) // sizeof(Point))
