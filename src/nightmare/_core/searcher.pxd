cimport cython
from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Job
from nightmare._kernels.routes.trail cimport Trail
from nightmare._kernels.workspace cimport Workspace


@cython.final
cdef class Flag:
    cdef public bint raised


@cython.final
cdef class Searcher:
    cdef Workspace work
    cdef public Flag flag
    cdef object interruption

    cdef Workspace* ready(self) noexcept
    cdef int check(self, int64_t outcome, const Job* job, Py_ssize_t index=*) except -1
    cdef Py_ssize_t answer_table(self, batch, Py_ssize_t first, Py_ssize_t last, const Job* job) except -1
    cdef Py_ssize_t answer_array(self, batch, Py_ssize_t first, Py_ssize_t last, Job* job, maps) except -1
    cdef int write_routes(
        self, const Trail* trail, const Job* job, const int64_t* offsets, Py_ssize_t count, cells, timers
    ) except -1
