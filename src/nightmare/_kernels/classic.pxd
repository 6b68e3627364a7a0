from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Query
from nightmare._kernels.workspace cimport Workspace

cdef int64_t reset_bfs(Workspace* work, const Query* query) noexcept nogil
cdef int64_t memo_dfs(Workspace* work, const Query* query) noexcept nogil
