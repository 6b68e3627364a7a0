from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Found, Grid, Point, Timer, Trip
from nightmare._kernels.workspace cimport Plane, Workspace

cdef Found best_timer(Workspace* work, const Trip* trip) noexcept nogil
cdef bint plane_refilled_at(const Plane* plane, const Grid* grid, Timer timer, Point point, int64_t step) noexcept nogil
cdef void tidy_plane(Plane* plane) noexcept nogil
