from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Found, Grid, Point, Query, Timer
from nightmare._kernels.workspace cimport Plane, Workspace

cdef Found best_timer(Workspace* work, const Query* query, int64_t bound, int64_t budget) noexcept nogil
cdef bint plane_refilled_at(const Plane* plane, const Grid* grid, Timer timer, Point point, int64_t step) noexcept nogil
cdef void tidy_plane(Plane* plane) noexcept nogil
