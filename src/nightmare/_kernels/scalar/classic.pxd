from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Trip
from nightmare._kernels.workspace cimport Workspace

cdef int64_t reset_bfs(Workspace* work, const Trip* trip) noexcept nogil
cdef int64_t memo_dfs(Workspace* work, const Trip* trip) noexcept nogil
