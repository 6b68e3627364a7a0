from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Ends, Found, Grid, Map, Query, Timer
from nightmare._kernels.workspace cimport Workspace

cdef int kernel_for(const Workspace* work, Py_ssize_t rows, Py_ssize_t cols, Timer timer) noexcept nogil
cdef bint looks_like_corridors(const Grid* grid) noexcept nogil
cdef int pose_marked(Workspace* work, Query* query, Ends* ends, const Grid* grid, Timer timer) noexcept nogil
cdef Found search_auto(Workspace* work, const Query* query) noexcept nogil
cdef int64_t solve_grid(Workspace* work, const Grid* grid, Timer timer, int method) noexcept nogil
cdef int map_distances(Workspace* work, const Query* query, Map* map) noexcept nogil
cdef int64_t find_min_timer(Workspace* work, const Query* query) noexcept nogil
