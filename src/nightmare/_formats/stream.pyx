"""A cursor in UTF-8 that arrives in chunks. It counts lines, and waits for no more input than it must."""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy, memmove, memset, strcspn

from nightmare._intake.bytearrays cimport PyByteArray_Resize
from nightmare._kernels.common cimport MAX_CELLS

from nightmare._rules import LimitError


@cython.final
cdef class Stream:
    def __cinit__(self, chunks):
        self.chunks = iter(chunks)
        self.storage = bytearray(PADDING)
        self.data = <const uint8_t*>PyByteArray_AS_STRING(self.storage)
        self.line, self.held = 1, PY_SSIZE_T_MAX

    cdef int refill(self) except -1:
        """Add a chunk, and drop what is neither ahead nor held. False at the end of the input."""
        cdef bytes chunk = next(self.chunks, None)
        if chunk is None:
            return False
        PyErr_CheckSignals()
        cdef Py_ssize_t length = len(chunk), spent = min(self.at, self.held), kept = self.end - spent
        if kept + length + PADDING > len(self.storage):
            PyByteArray_Resize(self.storage, kept + kept // 8 + length + PADDING)
        cdef char* text = PyByteArray_AS_STRING(self.storage)
        if spent:
            memmove(text, text + spent, kept)
        memcpy(text + kept, <const char*>chunk, length)
        memset(text + kept + length, 0, PADDING)
        self.data, self.end = <const uint8_t*>text, kept + length
        self.dropped += spent
        self.at -= spent
        self.line_start -= spent
        if self.held != PY_SSIZE_T_MAX:
            self.held -= spent
        return True

    cdef int begin_line(self) except -1:
        """Finish a line end that began with CR. CR CR LF is what a second conversion makes of CR LF."""
        if self.after_cr:
            if byte_at(self, 0) == c"\r" and byte_at(self, 1) == c"\n":
                self.at += 2
            elif byte_at(self, 0) == c"\n":
                self.at += 1
            self.after_cr, self.line_start = False, self.at
        return 0

    cdef Py_ssize_t distance_to(self, bytes stops) except -1:
        """How far ahead the first of `stops` is, or else the end of the input."""
        cdef Py_ssize_t ahead = 0
        cdef int byte
        self.begin_line()
        while (byte := byte_at(self, ahead)) != END and not is_among(byte, stops):
            ahead += max(1, <Py_ssize_t>strcspn(<const char*>self.data + self.at + ahead, stops))
            if ahead // 2 > MAX_CELLS + PADDING:
                raise LimitError(f"line {self.line}: the row is past the limit of {MAX_CELLS} (2^30) cells")
        return ahead

    def until(self, bytes stops not None):
        """Read up to the first of `stops`, which must include the line ends. Bad UTF-8 becomes U+FFFD."""
        return take(self, self.distance_to(stops))

    def read_line(self):
        """Read the rest of this line; None at the end of the input."""
        text = self.until(b"\r\n")
        if self.at == self.end:
            return text or None
        self.move_to_line(self.data + self.at + 1, self.line + 1)
        return text

    def read_brackets(self):
        """As `read_line`, but stop after the first `]`, if that comes before any comment."""
        cdef Py_ssize_t length = self.distance_to(b"]/\r\n")
        return take(self, length + 1) if self.data[self.at + length] == c"]" else self.read_line()

    def skip(self, bytes gaps not None):
        """Move past any of `gaps`, and give the next byte as a character, or "" at the end of the input."""
        cdef int byte
        self.begin_line()
        while is_among(byte := byte_at(self, 0), gaps):
            self.at += 1
            if byte == c"\r" or byte == c"\n":
                self.move_to_line(self.data + self.at, self.line + 1)
                self.begin_line()
        return "" if byte == END else chr(byte)

    def peek(self, Py_ssize_t least, Py_ssize_t most):
        """Look at up to `most` bytes, but wait for only `least` of them."""
        if least > 0:
            byte_at(self, least - 1)
        return self.data[self.at : self.at + max(0, min(most, self.end - self.at))]

    def column(self):
        return self.at - self.line_start + 1

    def mark(self):
        """Give this place, for `go_to`. The text from here on is held until `release`."""
        self.held = min(self.held, self.at)
        return self.dropped + self.at, self.dropped + self.line_start, self.line, self.after_cr

    def go_to(self, place):
        cdef int64_t at, line_start
        at, line_start, self.line, self.after_cr = place
        if not 0 <= at - self.dropped <= self.end:
            raise ValueError("that place is no longer held")
        self.at, self.line_start = at - self.dropped, line_start - self.dropped

    def release(self):
        self.held = PY_SSIZE_T_MAX


cdef str take(Stream stream, Py_ssize_t length):
    stream.at += length
    return (<const char*>stream.data)[stream.at - length : stream.at].decode("utf-8", "replace")


cdef inline int byte_at(Stream stream, Py_ssize_t ahead) except -2:
    while stream.at + ahead >= stream.end:
        if not stream.refill():
            return END
    return stream.data[stream.at + ahead]


cdef inline bint is_among(int byte, bytes choices) noexcept:
    return byte != END and memchr(<const char*>choices, byte, len(choices)) != NULL
