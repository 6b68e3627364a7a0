from libc.stdint cimport int64_t

from nightmare._kernels.index.lists cimport ResetIndex
from nightmare._kernels.workspace cimport Workspace

cdef int64_t list_rows(
    Workspace* work, const ResetIndex* index, Py_ssize_t top, Py_ssize_t bottom, int64_t room
) noexcept nogil
