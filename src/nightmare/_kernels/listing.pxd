"""Finding ends in a grid, however many there are. The lists last until the workspace makes another."""

from libc.stdint cimport uint64_t

from nightmare._kernels.common cimport (
    EXIT, NO_MEMORY, STOPPED, WALL, Grid, Point, Points, Trip, cell_at, must_stop, rarely, sort_by_colour,
)
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.workspace cimport Workspace


cdef inline Py_ssize_t find_exits(Workspace* work, const Grid* grid, Py_ssize_t room) noexcept nogil:
    """List as many as there is room for. Give how many there are, or STOPPED."""
    cdef Grid cells = grid[0]  # a copy, which no store to the list can change
    cdef Py_ssize_t row, col, count = 0
    for row in range(cells.rows):
        for col in range(cells.cols):
            if rarely(cell_at(&cells, row, col) == EXIT):
                if count < room:
                    (<Point*>work.listed.data)[count] = Point(row, col)
                count += 1
            if rarely(col % 4096 == 0) and must_stop(&work.watch, min(cells.cols, 4096)):
                return STOPPED
    return count


cdef inline int list_exits(Workspace* work, const Grid* grid, Points* exits) noexcept nogil:
    """Give 0 or a failure."""
    cdef Py_ssize_t room = 4096, count
    while True:
        if not reserve(&work.listed, <uint64_t>room * sizeof(Point), False):
            return NO_MEMORY
        count = find_exits(work, grid, room)
        if count == STOPPED:
            return STOPPED
        if count <= room:
            break
        room = count
    sort_by_colour(<Point*>work.listed.data, count)
    exits[0] = Points(<Point*>work.listed.data, count)
    return 0


cdef inline int list_edges(Workspace* work, Trip* trip) noexcept nogil:
    """Make a trip a crossing of its grid. Give 0 or a failure."""
    cdef const Grid* grid = &trip.grid
    cdef Py_ssize_t side, parity, row, col, count
    cdef Point* points
    if not reserve(&work.listed, 2 * <uint64_t>grid.rows * sizeof(Point), False):
        return NO_MEMORY
    for side in range(2):
        points, col, count = <Point*>work.listed.data + side * grid.rows, side * (grid.cols - 1), 0
        for parity in range(2):  # a colour at a time
            for row in range(parity, grid.rows, 2):
                points[count] = Point(row, col)
                count += cell_at(grid, row, col) != WALL
                if must_stop(&work.watch, 1):
                    return STOPPED
        (&trip.exits if side else &trip.starts)[0] = Points(points, count)
    trip.is_crossing = True
    return 0
