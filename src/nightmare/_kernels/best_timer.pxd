from libc.stdint cimport int64_t

from nightmare._kernels.common cimport UNBOUNDED, Found, Grid, Point, Trip, Timer
from nightmare._kernels.workspace cimport Plane, Workspace

# When a search gives up: PAST_BOUND after `bound` steps, and UNDECIDED after `budget` states or with `widest` queued.
cdef struct Limits:
    int64_t bound, budget, widest

cdef Found best_timer(Workspace* work, const Trip* trip, Limits limits) noexcept nogil
cdef bint plane_refilled_at(const Plane* plane, const Grid* grid, Timer timer, Point point, int64_t step) noexcept nogil
cdef void tidy_plane(Plane* plane) noexcept nogil


cdef inline Limits no_limits() noexcept nogil:
    return Limits(bound=UNBOUNDED, budget=UNBOUNDED, widest=UNBOUNDED)
