cimport cython

from nightmare._kernels.index.lists cimport ResetIndex
from nightmare._kernels.memory cimport Buffer, Ledger


@cython.final
cdef class Index:
    cdef ResetIndex index
    cdef object cells  # held, for `index.grid`
    cdef bytearray resets
    cdef Ledger ledger
    cdef Buffer firsts, entries, table
    cdef readonly Py_ssize_t blocks  # of the table's columns
