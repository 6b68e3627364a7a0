"""The per-byte half of reading text. `_formats` decides what a file is, and words the faults.

No memory is ever sized by what the text claims: the cells grow as they are read.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_GET_SIZE
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from nightmare._kernels.common cimport RESET, Entry, rarely

from nightmare import _rules

cdef extern from "Python.h":
    int PyByteArray_Resize(object array, Py_ssize_t size) except -1

cdef int64_t max_cells = _rules.MAX_CELLS

include "vector/simd.pxi"
include "text/clean.pxi"
include "text/repeats.pxi"
include "text/stream.pxi"
include "text/cases.pxi"
include "text/rows.pxi"
include "text/headed.pxi"
include "text/lists.pxi"

LONGEST_PEEK = LONGEST_LINE

cdef enum:
    BLOCKS, HEADED, SIZED, LISTS


@cython.final
cdef class Scanner(Lists):
    """Reads cases from an iterable of bytes. Look ahead with `peek_line`, say what to expect, then take batches."""

    cdef int layout
    cdef bytes heading
    cdef int64_t rows, cols

    def expect_blocks(self, bytes heading=None, gap=" "):
        """Grids parted by blank lines. A line that equals `heading` is skipped before each."""
        self.layout, self.heading, self.gap = BLOCKS, heading, ord(gap)

    def expect_rows(self, int64_t rows, int64_t cols):
        """One grid, whose size has been read."""
        self.layout, self.rows, self.cols, self.order = SIZED, rows, cols, ROWS_FIRST

    def expect_headers(self, order, bint by_line, bint may_close, promised):
        """Cases with a size. `order` is one of ORDERS; `promised` is their count, if known."""
        self.layout, self.order, self.by_line, self.may_close = HEADED, ORDERS.index(order), by_line, may_close
        self.promised = -1 if promised is None else promised

    def expect_lists(self):
        self.layout = LISTS

    cdef int read_case(self) except -1:
        if self.layout == HEADED:
            return self.read_headed()
        if self.layout == LISTS:
            return self.read_listed()
        if self.layout == BLOCKS:
            return self.read_block(self.heading)
        if self.cases:
            return False
        line, self.opening = self.cursor.line, False
        self.read_by_line([self.rows, self.cols])
        self.add_case(self.rows, self.cols, line)
        return True
