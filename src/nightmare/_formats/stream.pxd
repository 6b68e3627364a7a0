cimport cython
from libc.stdint cimport int64_t, uint8_t

from nightmare._formats.tokens cimport is_break, is_digit, is_space, whole_value
from nightmare._kernels.common cimport rarely

cdef enum:
    END = -1  # of the input
    PADDING = 32
    SEPARATOR = 2
    LONGEST_NUMBER = 64
    LONGEST_LINE = 1 << 16  # that can be looked at ahead, or again

# Everything that has to be put back if a case is abandoned.
cdef struct Cursor:
    Py_ssize_t at, line_start  # in the buffer; the line may have begun before it
    int64_t line
    bint after_cr  # a line feed that follows belongs to the line before
    bint in_list  # of JSON grids
    int64_t calls  # that are open, such as array(...)


@cython.final
cdef class Stream:
    cdef object chunks
    cdef bytearray storage
    cdef const uint8_t* data
    cdef Py_ssize_t end
    cdef bint exhausted, may_wait, has_spaces
    cdef uint8_t marks[256]  # for each byte: SEPARATOR, 1 for a space or a quote, or else 0
    cdef Cursor cursor

    cdef int punctuate(self, bytes separators) except -1
    cdef int refill(self) except -1
    cdef fault(self, kind, int64_t line=*, int64_t column=*, tuple details=*)
    cdef unexpected(self, kind)
    cdef int rest_of_break(self, Py_ssize_t ahead) except -1
    cdef Py_ssize_t next_line(self, Py_ssize_t ahead) except -1
    cpdef int skip_line(self) except -1
    cpdef int skip_gaps(self, bint with_marks=*) except -2

    cdef inline int peek(self, Py_ssize_t ahead) except -2:
        while rarely(self.cursor.at + ahead >= self.end):
            if not self.refill():
                return END
        return self.data[self.cursor.at + ahead]

    cdef inline int begin_line(self) except -1:
        """Finish a line end that began with CR."""
        cdef Py_ssize_t rest
        if self.cursor.after_cr:
            rest = self.rest_of_break(0)  # which may move the buffer
            self.cursor.at += rest
            self.cursor.after_cr, self.cursor.line_start = False, self.cursor.at
        return 0

    cdef inline int64_t column(self) noexcept:
        return self.cursor.at - self.cursor.line_start + 1

    cdef inline Py_ssize_t past_spaces(self, Py_ssize_t ahead) except -1:
        while is_space(self.peek(ahead)):
            ahead += 1
        return ahead

    cdef inline int ends_line(self, Py_ssize_t ahead) except -1:
        cdef int byte = self.peek(ahead)
        return byte == END or is_break(byte) or byte == c"/" and self.peek(ahead + 1) == c"/"

    cdef inline int ends_cell(self, Py_ssize_t ahead) except -1:
        return self.marks[<uint8_t>self.peek(ahead)] or self.peek(ahead) == c"]" or self.ends_line(ahead)

    cdef inline int is_fence(self, Py_ssize_t ahead) except -1:
        """Whether a Markdown code block ends there."""
        return self.peek(ahead) in b"`~" and self.peek(ahead + 1) == self.peek(ahead) == self.peek(ahead + 2)

    cdef inline int64_t read_number(self, str kind, const uint8_t* codes) except -1:
        """Read a whole number, or with `codes` the cell that it stands for. Anything else is a fault of that kind."""
        cdef Py_ssize_t length = 0
        while not self.ends_cell(length):
            length += 1
            if length > LONGEST_NUMBER:
                raise self.unexpected("long number" if is_digit(self.peek(0)) else kind)
        cdef int64_t value = whole_value(self.data + self.cursor.at, length) if length else -1
        if value < 0 or codes and (value > 9 or codes[c"0" + value] > 9):
            raise self.unexpected(kind)
        self.cursor.at += length
        return codes[c"0" + value] if codes else value
