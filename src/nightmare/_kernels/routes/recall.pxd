"""All that tracing a route asks of a kernel: what its last search did on a cell at a step."""

from libc.stdint cimport int64_t

from nightmare._kernels.common cimport NO_TIMER, RESET, Point, Trip, cell_at
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    MISSED  # the route is not there then; to say so only saves time
    MAY_PASS
    REFILL  # a walker came there then, and refilled. Every refill of the route that was found must be owned up to.

# One search's part of a route.
cdef struct Half:
    Trip trip  # reversed, for a search from the exits
    int front  # 0 from the starts, or else Found.front_back

# It is asked about cells of the grid, walls too, at steps above 0 that never rise within a half.
ctypedef int (*Recall)(Workspace* work, const Half* half, Point cell, int64_t step) noexcept nogil


cdef inline bint can_refill(const Trip* trip, Point cell) noexcept nogil:
    return trip.timer.full == NO_TIMER or cell_at(&trip.grid, cell.row, cell.col) == RESET
