from nightmare._kernels.common cimport Entry, Job, Stack
from nightmare._kernels.workspace cimport Workspace

cdef Py_ssize_t answer_stack(Workspace* work, const Stack* stack, const Job* job, Py_ssize_t first) noexcept nogil
cdef Py_ssize_t answer_mixed(Workspace* work, const Stack* source, const Entry* entries, const Job* job) noexcept nogil
