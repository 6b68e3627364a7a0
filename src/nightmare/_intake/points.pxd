"""Ends as the kernels take them. The usual spellings are accepted here, and ends.py judges any other."""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_GET_SIZE
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.number cimport PyIndex_Check

from nightmare._intake.bytearrays cimport new_bytearray
from nightmare._kernels.common cimport Grid, Point, Points, are_open, sort_by_colour

cdef enum:
    SMALL_ARRAY = 64  # numbers; as a list, so few are read sooner than NumPy could check them


cdef inline bint is_integer(number) except -1:
    """Python's or NumPy's, but no truth value and no array."""
    return type(number) is int or (type(number) is not bool and PyIndex_Check(number) and hasattr(number, "numerator"))


cdef inline bint read_pair(end, Point* point) except -1:
    cdef int overflow  # gives -1, which is outside any grid
    if (type(end) is not tuple and type(end) is not list) or len(end) != 2:
        return False
    row, col = end
    if not (is_integer(row) and is_integer(col)):
        return False
    point[0] = Point(PyLong_AsLongAndOverflow(row, &overflow), PyLong_AsLongAndOverflow(col, &overflow))
    return True


cdef inline Points as_points(bytearray points) noexcept:
    return Points(<const Point*>PyByteArray_AS_STRING(points), PyByteArray_GET_SIZE(points) // sizeof(Point))


cdef inline bytearray plain_points(ends):
    """A pair of integers, a list of such pairs or a small array of them; or None for anything else."""
    cdef Point point
    cdef bytearray points
    cdef Py_ssize_t index
    if type(ends) is not tuple and type(ends) is not list and hasattr(ends, "tolist"):
        size = getattr(ends, "size", None)
        if type(size) is int and size <= SMALL_ARRAY:
            ends = ends.tolist()
    if read_pair(ends, &point):
        points = new_bytearray(sizeof(Point))
        (<Point*>PyByteArray_AS_STRING(points))[0] = point
        return points
    if type(ends) is not list:
        return None
    cdef tuple listed = tuple(ends)
    points = new_bytearray(len(listed) * sizeof(Point))
    for index in range(len(listed)):
        if not read_pair(listed[index], <Point*>PyByteArray_AS_STRING(points) + index):
            return None
    return points


cdef inline bytearray checked_points(str name, ends, cells, const Grid* grid):
    """One end or several, each on an open cell of `grid`, which describes `cells`."""
    cdef bytearray points = plain_points(ends)
    if points is None or not are_open(grid, as_points(points)):
        from nightmare._intake.ends import end_array

        points = bytearray(end_array(name, ends, cells))
        if not are_open(grid, as_points(points)):
            raise ValueError("the map has changed")
    sort_by_colour(<Point*>PyByteArray_AS_STRING(points), as_points(points).count)
    return points
