"""Bytes, lines and numbers from a stream of chunks."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy, memmove, memset

from nightmare._intake.bytearrays cimport PyByteArray_Resize
from nightmare._formats.tokens cimport is_break, is_quote, is_space

cdef enum:
    FARTHEST_LINE = 1 << 20  # bytes ahead

LONGEST_PEEK = LONGEST_LINE


class Fault(Exception):
    """Something unreadable: its kind, line, column and details, which faults.py puts into words."""


class Starved(Exception):
    """More input is needed, but finished cases must be answered before waiting for it."""


@cython.final
cdef class Stream:
    def __cinit__(self, chunks):
        self.chunks = iter(chunks)
        self.storage = bytearray(PADDING)
        self.data = <const uint8_t*>PyByteArray_AS_STRING(self.storage)
        self.may_wait = True
        self.cursor.line = 1
        self.punctuate(b",;")

    cdef int punctuate(self, bytes separators) except -1:
        cdef int byte
        for byte in range(256):
            self.marks[byte] = is_space(byte) or is_quote(byte)
        for byte in separators:
            self.marks[byte] = SEPARATOR
        return 0

    cdef int refill(self) except -1:
        """Add a chunk, dropping what has been read; False at the end of the input."""
        if self.exhausted:
            return False
        if not self.may_wait:
            raise Starved
        cdef bytes chunk = next(self.chunks, None)
        if chunk is None:
            self.exhausted = True
            return False
        PyErr_CheckSignals()
        cdef Py_ssize_t dropped = self.cursor.at
        if self.cursor.line_start >= 0 and self.cursor.at - self.cursor.line_start < LONGEST_LINE:
            dropped = self.cursor.line_start
        cdef Py_ssize_t kept = self.end - dropped, size = kept + len(chunk)
        if size + PADDING > len(self.storage):
            PyByteArray_Resize(self.storage, size + size // 8 + PADDING)
        cdef char* text = PyByteArray_AS_STRING(self.storage)
        if dropped:
            memmove(text, text + dropped, kept)
        memcpy(text + kept, <const char*>chunk, len(chunk))
        memset(text + size, 0, PADDING)
        self.data, self.end = <const uint8_t*>text, size
        self.has_spaces = memchr(text, c" ", size) or memchr(text, c"\t", size)
        self.cursor.at -= dropped
        self.cursor.line_start -= dropped
        return True

    cdef fault(self, kind, int64_t line=0, int64_t column=0, tuple details=()):
        """It is at the cursor, unless a place is given."""
        return Fault(kind, line or self.cursor.line, column or self.column(), details)

    cdef unexpected(self, kind):
        """A fault that quotes the input from here to the next gap."""
        cdef Py_ssize_t length = 1
        if self.peek(0) == END:
            return self.fault("cut short")
        while length < 24 and not self.ends_cell(length) and self.peek(length) > c" ":  # or a legend's stand-in
            length += 1
        return self.fault(kind, 0, 0, (self.data[self.cursor.at : self.cursor.at + length],))

    cdef int rest_of_break(self, Py_ssize_t ahead) except -1:
        """The bytes there that belong to a CR just before. CR CR LF is what a second conversion makes of CR LF."""
        if self.peek(ahead) == c"\r" and self.peek(ahead + 1) == c"\n":
            return 2
        return self.peek(ahead) == c"\n"

    cdef Py_ssize_t next_line(self, Py_ssize_t ahead) except -1:
        """How far ahead the line after that one begins, or the input ends."""
        while self.peek(ahead) != END and not is_break(self.peek(ahead)):
            ahead += 1
        if self.peek(ahead) == c"\r":
            return ahead + 1 + self.rest_of_break(ahead + 1)
        return ahead + (self.peek(ahead) != END)

    cpdef int skip_line(self) except -1:
        """Move past the next line end, with no look beyond it."""
        self.begin_line()
        while self.peek(0) != END and not is_break(self.peek(0)):
            self.cursor.at += 1
        if self.peek(0) != END:
            self.cursor.after_cr = self.peek(0) == c"\r"
            self.cursor.at += 1
            self.cursor.line, self.cursor.line_start = self.cursor.line + 1, self.cursor.at
        return 0

    cpdef int skip_gaps(self, bint with_marks=True) except -2:
        """Move past spaces, line ends, comments and, if asked, separators and quotes. Give the next byte, or -1."""
        cdef int byte
        while True:
            self.begin_line()
            byte = self.peek(0)
            if self.marks[<uint8_t>byte] and (with_marks or is_space(byte)):
                self.cursor.at += 1
            elif byte != END and self.ends_line(0):
                self.skip_line()
            else:
                return byte

    def read_count(self):
        self.skip_gaps()
        return self.read_number("count", NULL)

    @property
    def line(self):
        return self.cursor.line

    def rewind_line(self):
        """Go back to the start of this line; False if that is too far back."""
        if self.cursor.line_start < 0 or self.cursor.at - self.cursor.line_start >= LONGEST_LINE:
            return False
        self.cursor.at = self.cursor.line_start
        return True

    def peek_bytes(self, Py_ssize_t least):
        """Give what has arrived, up to LONGEST_PEEK bytes, after waiting for `least` of them."""
        self.peek(max(least, 1) - 1)
        return self.data[self.cursor.at : self.cursor.at + min(self.end - self.cursor.at, LONGEST_LINE)]

    def peek_lines(self):
        """Give the lines from here on, with their numbers and whether their ends were seen. None is consumed."""
        cdef Py_ssize_t first = 0, last
        number = self.line
        self.begin_line()
        while self.peek(first) != END:
            last = first
            while last - first < LONGEST_LINE and self.peek(last) != END and not is_break(self.peek(last)):
                last += 1
            is_whole = is_break(self.peek(last))
            yield self.data[self.cursor.at + first : self.cursor.at + last], number, is_whole
            if not is_whole or last > FARTHEST_LINE:
                return
            first, number = self.next_line(last), number + 1
