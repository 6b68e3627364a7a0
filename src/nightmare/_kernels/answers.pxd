from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Grid, Job, Trip
from nightmare._kernels.workspace cimport Workspace

cdef int64_t answer_trip(Workspace* work, const Trip* trip, const Job* job, Py_ssize_t index) noexcept nogil
cdef int64_t answer_grid(Workspace* work, const Grid* grid, const Job* job, Py_ssize_t index) noexcept nogil
cdef int64_t search_within_bound(Workspace* work, const Trip* trip) noexcept nogil
