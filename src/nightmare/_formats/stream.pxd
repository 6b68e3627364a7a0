cimport cython
from libc.stdint cimport int64_t, uint8_t

cdef enum:
    END = -1  # of the input
    PADDING = 32  # zero bytes after the text, so that a vector may be loaded anywhere in it


@cython.final
cdef class Stream:
    cdef object chunks
    cdef bytearray storage
    cdef const uint8_t* data
    cdef int64_t dropped  # bytes that came before `data`
    cdef Py_ssize_t at, end, line_start  # in `data`; the line may have begun before it
    cdef Py_ssize_t held  # nothing from here on may be dropped
    cdef bint after_cr  # a line feed that follows belongs to the line before
    cdef readonly int64_t line

    cdef int refill(self) except -1
    cdef int begin_line(self) except -1
    cdef Py_ssize_t distance_to(self, bytes stops) except -1

    cdef inline void move_to_line(self, const uint8_t* start, int64_t line) noexcept:
        self.at = self.line_start = start - self.data
        self.line, self.after_cr = line, (start - 1)[0] == c"\r"
