cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_GET_SIZE
from libc.stdint cimport int64_t, uint8_t

from nightmare._intake.bytearrays cimport PyByteArray_Resize
from nightmare._formats.stream cimport Stream
from nightmare._kernels.common cimport MAX_CELLS, Entry, rarely

cdef enum:
    NO_SYMBOL = 255

cdef struct Row:
    int64_t line
    int64_t lead  # empty fields before its first cell
    int64_t tabs  # between each two cells, or 0 if it has other gaps
    int64_t end, excess  # columns: after its last cell, and of its first cell too many
    uint8_t gap  # the last between its cells, for the fast scanner to try


@cython.final
cdef class Scanner:
    cdef Stream text
    # The dialect, which never changes.
    cdef tuple size
    cdef uint8_t codes[256]  # the cell that each byte stands for, where a space is none
    cdef uint8_t floor_codes[256]  # and where it is one
    cdef bint numeric, has_usual_digits, is_space_named, is_headless, is_listed, by_line, may_close, has_rim
    cdef uint8_t label_end
    cdef bytes heading
    cdef int64_t promised
    # What has been read.
    cdef readonly int64_t cases
    cdef readonly bint opening  # nothing has been read of this case beyond its first line
    cdef readonly bint closed  # by `0 0`
    cdef bint is_ordered  # the order of a size's two numbers is known
    cdef readonly bint is_width_first
    cdef readonly dict doubts  # the first line at which each kind of note is due
    cdef str doubt  # about this case
    cdef int64_t doubt_line
    cdef Row row
    # The batch.
    cdef bytearray cells, table
    cdef uint8_t* out
    cdef Entry* entries
    cdef Py_ssize_t used, case_start, count

    cdef int grow(self, Py_ssize_t more) except -1
    cdef Py_ssize_t take_run(self, const uint8_t* codes, Py_ssize_t most) except -1

    cdef inline int is_symbol(self, Py_ssize_t ahead) except -1:
        return self.codes[<uint8_t>self.text.peek(ahead)] != NO_SYMBOL

    cdef inline int make_room(self, Py_ssize_t more) except -1:
        return self.grow(more) if rarely(self.used + more + 8 > PyByteArray_GET_SIZE(self.cells)) else 0

    cdef inline int take_number(self) except -1:
        self.make_room(1)
        self.out[self.used] = self.text.read_number("cell", self.codes)
        self.used += 1
        return 0

    cdef inline int add_case(self, int64_t rows, int64_t cols, int64_t line) except -1:
        if rarely(rows * cols > MAX_CELLS):
            raise self.text.fault("too large")
        if rarely((self.count + 1) * sizeof(Entry) > <size_t>PyByteArray_GET_SIZE(self.table)):
            PyByteArray_Resize(self.table, (2 * self.count + 64) * sizeof(Entry))
            self.entries = <Entry*>PyByteArray_AS_STRING(self.table)
        self.entries[self.count] = Entry(self.case_start, rows, cols, line)
        self.count += 1
        self.cases += 1
        self.case_start = self.used
        return 0
