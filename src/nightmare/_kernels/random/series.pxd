from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Series
from nightmare._kernels.workspace cimport Workspace

cdef int answer_series(Workspace* work, const Series* series, int64_t* answers) noexcept nogil
cdef int find_thresholds(Workspace* work, const Series* series, int64_t* thresholds) noexcept nogil
