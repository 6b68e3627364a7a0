from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Found, Point, Trip
from nightmare._kernels.routes.recall cimport Half
from nightmare._kernels.workspace cimport Plane, Workspace

cdef Found best_timer(Workspace* work, const Trip* trip) noexcept nogil
cdef int recall_plane(Workspace* work, const Half* half, Point cell, int64_t step) noexcept nogil
cdef void tidy_plane(Plane* plane) noexcept nogil
