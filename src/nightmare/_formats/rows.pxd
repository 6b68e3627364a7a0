cimport cython
from libc.stdint cimport int64_t, uint8_t

from nightmare._formats.stream cimport Cases
from nightmare._formats.tokens cimport is_quote, is_space


cdef class Rows(Cases):
    cdef uint8_t symbols[256]  # the cell that each byte stands for
    cdef readonly bint numeric
    cdef public dict may_use_symbols  # in place of numbers, if the first cell is one of them
    cdef uint8_t gap  # between the cells of the last row, as a guess for the fast scanner
    cdef int64_t lead  # empty fields before the last row's first cell
    cdef int64_t row_end, excess  # columns in the last row: after its last cell, and of its first cell too many
    cdef int64_t row_line
    cdef int64_t tabs  # in the last gap, or -1 if it had anything else
    cdef int64_t row_tabs  # between each two cells of the last row, or 0 if it had other gaps
    cdef int64_t widest_gap  # in this grid
    cdef readonly bint has_dots  # so spaces are not floor
    cdef bint is_headless  # no size is given, so nothing else would show that a cell is missing
    cdef public bint indexed  # each row begins with a label

    @cython.final
    cdef int read_clean_row(self, int64_t cols) except -1
    cdef int settle_symbols(self) except -1
    cdef int read_drawn_row(self, int64_t cols) except -1
    cdef int is_at_fence(self) except -1
    cdef int is_packed(self) except -1
    cdef int read_symbols(self, int64_t most) except -1
    cdef int64_t read_row(self, int64_t cols) except -2
    cdef length_fault(self, int64_t found, int64_t cols)
    cdef int64_t read_next_row(self, int64_t cols) except -2
    cdef int read_block(self, bytes heading) except -1

    @cython.final
    cdef inline int64_t skip_between(self, int* gap) except -1:
        """Move to the next cell or the line's end. Give the separators passed, and note the last in `gap`."""
        cdef int64_t separators = 0
        cdef int byte = self.peek(0)
        gap[0] = c"\t" if byte == c"\t" else c" "
        self.tabs = 0
        while is_space(byte) or is_quote(byte) or self.is_separator(byte):
            if self.is_separator(byte):
                separators, gap[0] = separators + 1, byte
            self.tabs = self.tabs + 1 if byte == c"\t" and self.tabs >= 0 else -1
            self.cursor.at += 1
            byte = self.peek(0)
        return separators
