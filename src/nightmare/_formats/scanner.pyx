"""The per-byte half of reading text: cases, with or without the size that judges put before each.

The Python beside it decides what a file is, and words the faults. No memory is ever sized by what the text
claims: the cells grow as they are read.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport INT64_MAX, int64_t, uint8_t

from nightmare._bytearrays cimport new_bytearray
from nightmare._formats.answers cimport LONGEST_ANSWER, write_lines
from nightmare._formats.clean cimport past_clean_header, past_clean_rows
from nightmare._formats.lists cimport read_listed
from nightmare._formats.repeats cimport Pattern, learn_pattern, take_repeats
from nightmare._formats.rows cimport Rows
from nightmare._formats.stream cimport END
from nightmare._kernels.common cimport MAX_CELLS, RESET, rarely

from nightmare._formats.stream import Fault

cdef enum:
    BLOCKS, HEADED, SIZED, LISTS

cdef enum:
    UNSETTLED, ROWS_FIRST, WIDTH_FIRST

ORDERS = (None, "rows cols", "width height")


@cython.final
cdef class Scanner(Rows):
    """Reads cases from an iterable of bytes. Look ahead with `peek_line`, say what to expect, then take batches."""

    cdef int layout
    cdef bytes heading
    cdef int64_t rows, cols
    cdef int order
    cdef bint by_line  # otherwise any whitespace separates numbers, as with scanf
    cdef bint may_close  # with `0 0`
    cdef readonly bint closed
    cdef int64_t promised

    def expect_blocks(self, bytes heading=None, gap=" "):
        """Grids parted by blank lines. A line that equals `heading` is skipped before each."""
        self.layout, self.heading, self.gap = BLOCKS, heading, ord(gap)

    def expect_rows(self, int64_t rows, int64_t cols):
        """One grid, whose size has been read."""
        self.layout, self.rows, self.cols, self.order, self.has_dots = SIZED, rows, cols, ROWS_FIRST, True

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
            return read_listed(self)
        if self.layout == BLOCKS:
            return self.read_block(self.heading)
        if self.cases:
            return False
        line, self.opening = self.cursor.line, False
        self.read_by_line([self.rows, self.cols])
        self.add_case(self.rows, self.cols, line)
        return True

    cdef int read_clean_cases(self) except -1:
        """Read as many cases as the fast scanner takes; False if it takes none."""
        cdef const uint8_t* done = self.text + self.cursor.at
        cdef const uint8_t* end = self.text + self.end
        cdef const uint8_t* body
        cdef const uint8_t* text
        cdef int64_t line = self.cursor.line, lines, rows, cols, streak = 0
        cdef int64_t sides[2]
        cdef Pattern pattern
        pattern.rows = pattern.cols = pattern.length = 0
        if self.lead:
            return False
        self.make_room((end - done) // 2)
        while self.cases != self.promised:
            body = past_clean_header(done, self.gap, sides)
            if not body or self.order == UNSETTLED and sides[0] != sides[1]:
                break
            rows, cols = sides[self.order == WIDTH_FIRST], sides[self.order != WIDTH_FIRST]
            text = past_clean_rows(body, end, rows, cols, self.gap, self.out + self.used)
            if not text:
                break
            self.used += rows * cols
            self.add_case(rows, cols, line)
            lines = rows + 1
            while text[0] == c"\n" or text[0] == c"\r" and text[1] == c"\n":
                text, lines = text + 1 + (text[0] == c"\r"), lines + 1
            line += lines

            streak = (streak + 1) * ((rows == pattern.rows) & (cols == pattern.cols))
            pattern.rows, pattern.cols, pattern.lines = rows, cols, lines
            if rarely(streak % 256 == 3) and learn_pattern(&pattern, done, body, text - done):
                text += pattern.length * self.read_repeats(&pattern, text, &line)
            done = text
        if line == self.cursor.line:
            return False
        self.cursor.at = self.cursor.line_start = done - self.text
        self.cursor.line = line
        return True

    cdef Py_ssize_t read_repeats(self, const Pattern* pattern, const uint8_t* text, int64_t* line) except -1:
        cdef Py_ssize_t count = (self.text + self.end - text) // pattern.length
        if self.promised >= 0:
            count = min(count, self.promised - self.cases)
        count = take_repeats(pattern, text, count, self.out + self.used)
        for _ in range(count):
            self.used += pattern.rows * pattern.cols
            self.add_case(pattern.rows, pattern.cols, line[0])
            line[0] += pattern.lines
        return count

    cdef int64_t read_size(self, str kind, bint on_this_line) except -1:
        cdef int gap
        if on_this_line:
            separators = self.skip_between(&gap)
            if self.ends_line(0) and self.peek(0) != END:
                raise self.fault("short header", 0, ())
            if separators > 1:
                raise self.fault("empty cell", 1, ())
        else:
            self.skip_gaps()
        return self.read_number(INT64_MAX, kind)

    cdef int read_header(self, int64_t* sides) except -1:
        """False if it is the closing `0 0`."""
        cdef int gap
        cdef int64_t column = self.column(), line = self.cursor.line
        sides[0] = self.read_size("size", False)
        sides[1] = self.read_size("size", self.by_line)
        if self.by_line:
            self.skip_between(&gap)
            if not self.ends_line(0):
                raise self.fault("long header", 0, ())
        if sides[0] == sides[1] == 0 and self.may_close:
            return False
        self.opening = False
        if min(sides[0], sides[1]) == 0:
            raise Fault("no cells", line, column, (sides[0], sides[1]))
        if max(sides[0], sides[1]) > MAX_CELLS or sides[0] * sides[1] > MAX_CELLS:
            raise Fault("too large", line, column, ())
        return True

    cdef int read_by_line(self, int64_t* sides) except -1:
        cdef int64_t found = 0, rows = 1, cols = sides[self.order != WIDTH_FIRST]
        while found == 0:
            found = self.read_row(cols)
        if found != END and self.order == UNSETTLED and sides[0] != sides[1]:
            if found != sides[0] and found != sides[1]:
                raise Fault("neither side", self.row_line, self.row_end, (found, sides[0], sides[1]))
            self.order, cols = ROWS_FIRST if found == sides[1] else WIDTH_FIRST, found
        if found != END and found != cols:
            raise self.length_fault(found, cols)
        while found != END and rows < sides[self.order == WIDTH_FIRST]:
            found = self.read_next_row(cols)
            rows += found > 0
        if found == END:
            raise self.fault("cut short", 0, ())
        return 0

    cdef int read_freely(self, int64_t rows, int64_t cols) except -1:
        for _ in range(rows):
            if self.may_use_symbols is not None or self.numeric:
                self.skip_gaps()
                self.settle_symbols()
            if not self.numeric:
                self.read_free_symbols(cols)
            elif not self.read_clean_row(cols):
                for _ in range(cols):
                    self.skip_gaps()
                    self.add_cell(self.read_number(RESET, "cell"))
        return 0

    cdef int read_free_symbols(self, int64_t cols) except -1:
        """A line that is a row only with its spaces as floor is read so. Otherwise any whitespace is a gap."""
        if self.column() > 1 and self.ends_line(0):
            self.skip_line()
        self.begin_line()
        if self.read_drawn_row(cols):
            return 0
        self.skip_gaps()
        if self.read_drawn_row(cols):
            return 0
        for _ in range(cols):
            self.skip_gaps()
            if self.peek(0) == END or self.symbols[self.peek(0)] > RESET:
                raise self.unexpected("cell")
            self.has_dots |= self.peek(0) == c"."
            self.add_cell(self.symbols[self.peek(0)])
            self.cursor.at += 1
        return 0

    cdef int read_headed(self) except -1:
        cdef int64_t sides[2]
        cdef int64_t line
        if self.closed or self.cases == self.promised or self.skip_gaps() == END:
            return False
        if self.may_use_symbols is None and self.numeric and self.read_clean_cases():
            return True
        line = self.cursor.line
        if not self.read_header(sides):
            self.closed = True
            return False
        if self.by_line:
            self.skip_line()
            self.read_by_line(sides)
        else:
            self.read_freely(sides[self.order == WIDTH_FIRST], sides[self.order != WIDTH_FIRST])
        self.add_case(sides[self.order == WIDTH_FIRST], sides[self.order != WIDTH_FIRST], line)
        return True

    def read_count(self):
        return self.read_size("count", False)

    @property
    def header_order(self):
        return ORDERS[self.order]


def answer_lines(bytearray answers not None, Py_ssize_t count):
    """The first `count` int64 of `answers`, one a line."""
    if not 0 <= count <= len(answers) // 8:
        raise ValueError("the buffer is too small")
    cdef bytearray lines = new_bytearray(LONGEST_ANSWER * count)
    cdef char* text = PyByteArray_AS_STRING(lines)
    return text[: write_lines(<const int64_t*>PyByteArray_AS_STRING(answers), count, text)]
