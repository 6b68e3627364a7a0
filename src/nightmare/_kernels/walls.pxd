"""Whether walls alone part two cells, found by walking and not by flooding.

Walk an L-shaped line from one cell to the other. Where a wall blocks it, follow the edge of that
obstacle (walls that touch, diagonally too, and the outside of the grid). If the two cells are
connected, the line leaves the obstacle for the last time through this same edge, so the walk meets
the line again further on. A walk that comes full circle without doing so proves them parted.
"""

from libc.stdint cimport int64_t

from nightmare._kernels.common cimport (
    NO_ROUTE, STOPPED, UNDECIDED, Grid, Point, Watch, ahead, is_open, manhattan, must_stop,
)


cdef inline bint can_go(const Grid* grid, Point point, int heading) noexcept nogil:
    point = ahead(point, heading)
    return is_open(grid, point.row, point.col)


cdef inline bint is_further_on(Point point, Point blocked, Point goal) noexcept nogil:
    """Whether `point` is on the rest of the line: along the row of `blocked`, then the column of `goal`."""
    cdef Py_ssize_t walked = manhattan(blocked, point)
    return (
        (point.row == blocked.row or point.col == goal.col)
        and walked > 0
        and walked + manhattan(point, goal) == manhattan(blocked, goal)
    )


cdef inline int heading_to(Point here, Point goal) noexcept nogil:
    """Along the row first, and then the column."""
    if here.col != goal.col:
        return 1 if here.col < goal.col else 3
    return 2 if here.row < goal.row else 0


cdef inline int walk_to(const Grid* grid, Point here, Point goal, int64_t budget, Watch* watch) noexcept nogil:
    """Give 0 if the cells are connected, NO_ROUTE if not, UNDECIDED after `budget` steps, or STOPPED."""
    cdef Point blocked
    cdef int heading, wall
    while manhattan(here, goal):
        heading = heading_to(here, goal)
        if can_go(grid, here, heading):
            here, budget = ahead(here, heading), budget - 1
            if budget < 0:
                return UNDECIDED
            if must_stop(watch, 2):
                return STOPPED
            continue
        blocked, wall = here, heading
        while not is_further_on(here, blocked, goal):
            if can_go(grid, here, wall):  # an outer corner
                here, wall = ahead(here, wall), (wall - 1) & 3
            elif can_go(grid, here, wall + 1):
                here = ahead(here, wall + 1)
            else:  # an inner corner
                wall = (wall + 1) & 3
            if wall == heading and not manhattan(here, blocked):
                return NO_ROUTE
            budget -= 1
            if budget < 0:
                return UNDECIDED
            if must_stop(watch, 2):
                return STOPPED
    return 0
