# Bytes, lines and numbers from a stream of chunks.

cdef enum:
    END = -1  # of the input
    PADDING = 32
    LONGEST_NUMBER = 64
    LONGEST_LINE = 1 << 16  # that can be looked at ahead, or again
    HUGE = 1 << 30  # this squared stands for any larger number

# Everything that has to be put back if a case is abandoned.
cdef struct Cursor:
    Py_ssize_t at, line_start  # in the buffer; the line may have begun before it
    int64_t line
    bint after_cr  # a line feed that follows belongs to the line before
    bint in_list  # of JSON grids


class Fault(Exception):
    """Something unreadable. `kind` and `details` are for `_formats.faults` to put into words."""

    def __init__(self, kind, line, column, details):
        super().__init__(kind, line, column, details)
        self.kind, self.line, self.column, self.details = kind, line, column, details


class Starved(Exception):
    """More input is needed, but finished cases must be answered before waiting for it."""


cdef inline bint is_space(int byte) noexcept:
    return byte == c" " or byte == c"\t" or byte == c"\v" or byte == c"\f" or byte == 0x1A  # DOS's end of file


cdef inline bint is_break(int byte) noexcept:
    return byte == c"\n" or byte == c"\r"


cdef inline bint is_quote(int byte) noexcept:
    return byte == c'"' or byte == c"'"


cdef inline bint is_digit(int byte) noexcept:
    return c"0" <= byte <= c"9"


cdef int64_t whole_value(const uint8_t* text, Py_ssize_t length) noexcept:
    """The exact value of a decimal such as 3, +3, 3.0 or 3e0, or -1 if it is no whole number of 0 or more."""
    cdef Py_ssize_t at = text[0] == c"+" or text[0] == c"-", digits = 0
    cdef int64_t value = 0, zeros = 0, scale = 0, exponent = 0, most = <int64_t>HUGE * HUGE
    cdef bint past_point = False, shrinks
    while at < length and (is_digit(text[at]) or not past_point and (text[at] == c"." or text[at] == c",")):
        if is_digit(text[at]):
            digits, scale, zeros = digits + 1, scale - past_point, zeros + 1
            if text[at] != c"0":
                while zeros:
                    value, zeros = min(value, most // 10) * 10, zeros - 1
                value += text[at] - c"0"
        else:
            past_point = True
        at += 1
    if at + 1 < length and (text[at] == c"e" or text[at] == c"E"):
        shrinks = text[at + 1] == c"-"
        at += 1 + (at + 2 < length and (shrinks or text[at + 1] == c"+"))
        while at < length and is_digit(text[at]):
            exponent, at = min(10 * exponent + text[at] - c"0", 1000), at + 1
        scale += -exponent if shrinks else exponent
    scale += zeros
    if at < length or not digits or value and (scale < 0 or text[0] == c"-"):
        return -1
    while value and scale:
        value, scale = min(value, most // 10) * 10, scale - 1
    return value


cdef class Stream:
    cdef object chunks
    cdef bytearray storage
    cdef const uint8_t* text
    cdef Py_ssize_t end
    cdef bint exhausted, may_wait
    cdef Cursor cursor
    cdef public bint decimal_comma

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

    @cython.final
    cdef inline int peek(self, Py_ssize_t ahead) except -2:
        while rarely(self.cursor.at + ahead >= self.end):
            if not self.refill():
                return END
        return self.text[self.cursor.at + ahead]

    @cython.final
    cdef inline int64_t column(self) noexcept:
        return self.cursor.at - self.cursor.line_start + 1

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

    @property
    def line(self):
        return self.cursor.line

    def rewind_line(self):
        """Go back to the start of this line; False if that is too far back."""
        if self.cursor.line_start < 0 or self.column() > LONGEST_LINE:
            return False
        self.cursor.at = self.cursor.line_start
        return True

    def peek_line(self, Py_ssize_t offset=0):
        """Give the line that begins `offset` bytes ahead, and the offset of its line end.

        The line is None past the end of the input. The offset is None if no line end was seen.
        """
        cdef Py_ssize_t length = 0
        if offset < 0:
            raise ValueError("the offset is negative")
        self.begin_line()
        if self.peek(offset) == END:
            return None, None
        while length < LONGEST_LINE and self.peek(offset + length) != END and not is_break(self.peek(offset + length)):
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
