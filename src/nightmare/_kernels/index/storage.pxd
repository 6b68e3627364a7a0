cimport cython

from nightmare._kernels.index.lists cimport ResetIndex
from nightmare._kernels.memory cimport Buffer


@cython.final
cdef class Index:
    cdef ResetIndex index
    cdef object cells  # held, for `index.grid`
    cdef bytearray resets
    cdef Buffer firsts, entries, table
    cdef readonly Py_ssize_t blocks  # of the table's columns
