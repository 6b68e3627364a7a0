cimport cython

from nightmare._intake.cells cimport Borrowed
from nightmare._kernels.common cimport Job, Point


@cython.final
cdef class Question:
    cdef Job job
    cdef Point start, exit


@cython.final
cdef class Results:
    cdef readonly object answers, maps
    cdef readonly list trails


cdef Job read_job(str question, timer, start_timer, method, ends) except *
cdef Borrowed lend_maps(Job* job, maps, Py_ssize_t count, Py_ssize_t cells)
