"""Bytes, lines and numbers from a stream of chunks, and the batch that cases are read into."""

from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memmove, memset

from nightmare._formats.tokens cimport is_break, is_quote, is_space

LONGEST_PEEK = LONGEST_LINE


class Fault(Exception):
    """Something unreadable. `kind` and `details` are for `text.py` to put into words."""

    def __init__(self, kind, line, column, details):
        super().__init__(kind, line, column, details)
        self.kind, self.line, self.column, self.details = kind, line, column, details


class Starved(Exception):
    """More input is needed, but finished cases must be answered before waiting for it."""


cdef class Stream:
    def __cinit__(self, chunks):
        self.chunks = iter(chunks)
        self.storage = bytearray(PADDING)
        self.text = <const uint8_t*>PyByteArray_AS_STRING(self.storage)
        self.may_wait = True
        self.cursor.line = 1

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
        self.text, self.end = <const uint8_t*>text, size
        self.cursor.at -= dropped
        self.cursor.line_start -= dropped
        return True

    cdef fault(self, kind, Py_ssize_t back, tuple details):
        return Fault(kind, self.cursor.line, self.column() - back, details)

    cdef unexpected(self, kind):
        """A fault that quotes the input from here to the next gap."""
        cdef Py_ssize_t length = 1
        if self.peek(0) == END:
            return self.fault("cut short", 0, ())
        while length < 24 and self.peek(length) > c" " and not self.ends_number(length):
            length += 1
        return self.fault(kind, 0, (self.text[self.cursor.at : self.cursor.at + length],))

    cdef int begin_line(self) except -1:
        """Finish a line end that began with CR. CR CR LF is what a second conversion makes of CR LF."""
        if self.cursor.after_cr:
            if self.peek(0) == c"\n":
                self.cursor.at += 1
            elif self.peek(0) == c"\r" and self.peek(1) == c"\n":
                self.cursor.at += 2
            self.cursor.after_cr, self.cursor.line_start = False, self.cursor.at
        return 0

    cpdef int skip_line(self) except -1:
        """Move past the next line end, with no look beyond it."""
        self.begin_line()
        while self.peek(0) != END and not is_break(self.peek(0)):
            self.cursor.at += 1
        if self.peek(0) != END:
            self.cursor.after_cr = self.peek(0) == c"\r"
            self.cursor.at += 1
            self.cursor.line += 1
            self.cursor.line_start = self.cursor.at
        return 0

    cpdef int skip_gaps(self, bint separators=True) except -2:
        """Move past spaces, line ends, comments and, if asked, what spreadsheets add. Give the next byte, or -1."""
        cdef int byte
        while True:
            self.begin_line()
            byte = self.peek(0)
            if is_space(byte) or separators and (byte == c"," or byte == c";" or is_quote(byte)):
                self.cursor.at += 1
            elif byte != END and self.ends_line(0):
                self.skip_line()
            else:
                return byte

    @property
    def line(self):
        return self.cursor.line

    def rewind_line(self):
        """Go back to the start of this line; False if that is too far back."""
        if self.cursor.line_start < 0 or self.column() > LONGEST_LINE:
            return False
        self.cursor.at = self.cursor.line_start
        return True

    def peek_line(self, Py_ssize_t offset=0, int64_t most=LONGEST_LINE):
        """Give the line that begins `offset` bytes ahead, and the offset of its line end.

        The line is None past the end of the input. The offset is None if no line end was seen.
        """
        cdef Py_ssize_t length = 0
        if offset < 0:
            raise ValueError("the offset is negative")
        self.begin_line()
        if self.peek(offset) == END:
            return None, None
        while length < most and self.peek(offset + length) != END and not is_break(self.peek(offset + length)):
            length += 1
        ended = is_break(self.peek(offset + length))
        line = self.text[self.cursor.at + offset : self.cursor.at + offset + length]
        return line, offset + length if ended else None

    def past_break(self, Py_ssize_t offset):
        """The offset of the line after the line end at `offset`."""
        if offset >= 0 and self.peek(offset) == c"\r":
            if self.peek(offset + 1) == c"\n":
                return offset + 2
            if self.peek(offset + 1) == c"\r" and self.peek(offset + 2) == c"\n":
                return offset + 3
        return offset + 1


cdef class Cases(Stream):
    """Gathers cases into batches. A subclass reads one case."""

    cdef int read_case(self) except -1:
        """Read one case or more; False if there are no more."""
        raise NotImplementedError

    def read_batch(self):
        """Give (cells, count, common shape or None, table) for the cases that are to hand, or None at the end.

        Only the first case may wait for input or raise a Fault. A later one is left for the next call.
        """
        cdef Cursor before = self.cursor
        cdef Py_ssize_t index
        cdef int64_t differences = 0
        self.cells, self.table = bytearray(), bytearray()
        self.used = self.case_start = self.count = 0
        self.make_room((self.end - self.cursor.at) // 2)
        try:
            while True:
                before, self.opening = self.cursor, True
                if not self.read_case():
                    break
                self.may_wait = False
        except (Fault, Starved):
            if not self.count:
                raise
            self.cursor = before
        finally:
            self.may_wait = True
        if not self.count:
            return None
        for index in range(self.count):
            differences |= self.entries[index].rows ^ self.entries[0].rows
            differences |= self.entries[index].cols ^ self.entries[0].cols
        shape = None if differences else (self.entries[0].rows, self.entries[0].cols)
        PyByteArray_Resize(self.cells, self.case_start)
        batch = self.cells, self.count, shape, self.table
        self.cells = self.table = None
        return batch
