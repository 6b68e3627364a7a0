cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_GET_SIZE
from libc.stdint cimport int64_t, uint8_t

from nightmare._bytearrays cimport PyByteArray_Resize
from nightmare._formats.tokens cimport is_break, is_digit, is_quote, is_space, whole_value
from nightmare._kernels.common cimport MAX_CELLS, Entry, rarely

cdef enum:
    END = -1  # of the input
    PADDING = 32
    LONGEST_NUMBER = 64
    LONGEST_LINE = 1 << 16  # that can be looked at ahead, or again

# Everything that has to be put back if a case is abandoned.
cdef struct Cursor:
    Py_ssize_t at, line_start  # in the buffer; the line may have begun before it
    int64_t line
    bint after_cr  # a line feed that follows belongs to the line before
    bint in_list  # of JSON grids
    bint in_call  # such as array(...)


cdef class Stream:
    cdef object chunks
    cdef bytearray storage
    cdef const uint8_t* text
    cdef Py_ssize_t end
    cdef bint exhausted, may_wait
    cdef Cursor cursor
    cdef public bint decimal_comma

    cdef int refill(self) except -1
    cdef fault(self, kind, Py_ssize_t back, tuple details)
    cdef unexpected(self, kind)
    cdef int begin_line(self) except -1
    cpdef int skip_line(self) except -1
    cpdef int skip_gaps(self, bint separators=*) except -2

    @cython.final
    cdef inline int peek(self, Py_ssize_t ahead) except -2:
        while rarely(self.cursor.at + ahead >= self.end):
            if not self.refill():
                return END
        return self.text[self.cursor.at + ahead]

    @cython.final
    cdef inline int64_t column(self) noexcept:
        return self.cursor.at - self.cursor.line_start + 1

    @cython.final
    cdef inline int ends_line(self, Py_ssize_t ahead) except -1:
        cdef int byte = self.peek(ahead)
        return byte == END or is_break(byte) or byte == c"/" and self.peek(ahead + 1) == c"/"

    @cython.final
    cdef inline bint is_separator(self, int byte) noexcept:
        return byte == c";" or byte == c"," and not self.decimal_comma

    @cython.final
    cdef inline int ends_number(self, Py_ssize_t ahead) except -1:
        cdef int byte = self.peek(ahead)
        return is_space(byte) or self.is_separator(byte) or is_quote(byte) or byte == c"]" or self.ends_line(ahead)

    @cython.final
    cdef inline int64_t read_number(self, int64_t most, str kind) except -1:
        """Read a whole number from 0 to `most`; anything else is a fault of that kind."""
        cdef Py_ssize_t length = 0
        cdef int64_t value
        while not self.ends_number(length):
            length += 1
            if length > LONGEST_NUMBER:
                raise self.unexpected("long number" if is_digit(self.peek(0)) else kind)
        value = whole_value(self.text + self.cursor.at, length) if length else -1
        if not 0 <= value <= most:
            raise self.unexpected(kind)
        self.cursor.at += length
        return value


cdef class Cases(Stream):
    cdef bytearray cells, table
    cdef uint8_t* out
    cdef Entry* entries
    cdef Py_ssize_t used, case_start, count
    cdef public int64_t cases  # read so far, in all batches
    cdef readonly bint opening  # nothing has been read of this case beyond its first line

    cdef int read_case(self) except -1

    @cython.final
    cdef inline int make_room(self, Py_ssize_t more) except -1:
        if rarely(self.used + more + 8 > PyByteArray_GET_SIZE(self.cells)):
            if self.used - self.case_start > MAX_CELLS:
                raise self.fault("too large", 0, ())
            PyByteArray_Resize(self.cells, self.used + self.used // 8 + more + 64)
            self.out = <uint8_t*>PyByteArray_AS_STRING(self.cells)
        return 0

    @cython.final
    cdef inline int add_cell(self, uint8_t cell) except -1:
        self.make_room(1)
        self.out[self.used] = cell
        self.used += 1
        return 0

    @cython.final
    cdef inline int add_case(self, int64_t rows, int64_t cols, int64_t line) except -1:
        if rarely(rows * cols > MAX_CELLS):
            raise self.fault("too large", 0, ())
        if rarely((self.count + 1) * sizeof(Entry) > <size_t>PyByteArray_GET_SIZE(self.table)):
            PyByteArray_Resize(self.table, (2 * self.count + 64) * sizeof(Entry))
            self.entries = <Entry*>PyByteArray_AS_STRING(self.table)
        self.entries[self.count] = Entry(self.case_start, rows, cols, line)
        self.count += 1
        self.cases += 1
        self.case_start = self.used
        return 0
