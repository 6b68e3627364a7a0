from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Entry, Stack, Timer
from nightmare._kernels.workspace cimport Workspace

cdef Py_ssize_t solve_stack(
    Workspace* work, const Stack* stack, Timer timer, int method, int64_t* answers
) noexcept nogil
cdef Py_ssize_t solve_mixed(
    Workspace* work, const Stack* source, const Entry* entries, Timer timer, int method, int64_t* answers
) noexcept nogil
