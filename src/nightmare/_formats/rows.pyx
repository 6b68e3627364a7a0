"""Rows of cells, one to a line, and the grids made of them alone."""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memchr, memset

from nightmare._formats.clean cimport past_clean_row
from nightmare._formats.stream cimport END, LONGEST_NUMBER, Cases
from nightmare._formats.tokens cimport is_digit, is_space
from nightmare._kernels.common cimport RESET, ROAD

from nightmare._formats.stream import Fault

cdef enum:
    NOT_A_SYMBOL = 255


cdef class Rows(Cases):
    def __cinit__(self):
        self.gap = c" "
        self.use_symbols(None)

    def use_symbols(self, symbols):
        """Read cells as the given {character: cell code}, or with None as numbers."""
        self.numeric = symbols is None
        memset(self.symbols, NOT_A_SYMBOL, 256)
        for symbol, cell in (symbols or {str(code): code for code in range(RESET + 1)}).items():
            self.symbols[<uint8_t>ord(symbol)] = cell

    @cython.final
    cdef int read_clean_row(self, int64_t cols) except -1:
        if not self.numeric or self.indexed or self.lead or self.row_tabs > 1 or self.end - self.cursor.at < 2 * cols:
            return False
        self.make_room(cols)
        cdef const uint8_t* past = past_clean_row(
            self.text + self.cursor.at, self.text + self.end, cols, self.gap, self.out + self.used
        )
        if not past:
            return False
        self.used += cols
        self.cursor.at = self.cursor.line_start = past - self.text
        self.cursor.line += 1
        return True

    cdef int settle_symbols(self) except -1:
        """At a cell under a header."""
        if self.may_use_symbols is not None and self.peek(0) != END:
            if chr(self.peek(0)) in self.may_use_symbols and not (self.peek(0) == c"." and is_digit(self.peek(1))):
                self.use_symbols(self.may_use_symbols)
            self.may_use_symbols = None
        return 0

    cdef int read_drawn_row(self, int64_t cols) except -1:
        """Read a line that is as wide as its header says only if its spaces are floor; False if this is not one."""
        cdef Py_ssize_t at, start = self.cursor.line_start - self.cursor.at, spaces = 0
        cdef int byte
        if self.numeric or self.is_headless or self.has_dots or self.cursor.line_start < 0:
            return False
        for at in range(start, start + cols):
            byte = self.peek(at)
            if byte == END or byte == c"." or byte != c" " and self.symbols[byte] == NOT_A_SYMBOL:
                return False
            spaces += byte == c" "
        if not (spaces and self.ends_line(start + cols)):
            return False
        for at in range(start, start + cols):
            self.add_cell(ROAD if self.peek(at) == c" " else self.symbols[self.peek(at)])
        self.skip_line()
        return True

    cdef int is_at_fence(self) except -1:
        """Whether this line closes a Markdown code block."""
        cdef Py_ssize_t at = 0
        self.begin_line()
        while at < 8 and is_space(self.peek(at)):
            at += 1
        return self.peek(at) in (c"`", c"~") and self.peek(at + 1) == self.peek(at) == self.peek(at + 2)

    cdef int is_packed(self) except -1:
        """Whether the row that begins here is a run of cells with no gaps, such as 2114."""
        cdef Py_ssize_t ahead = 0
        cdef int byte = self.peek(1)
        if not self.numeric:
            return byte != END and self.symbols[byte] != NOT_A_SYMBOL
        while ahead <= LONGEST_NUMBER and is_digit(self.peek(ahead)):
            ahead += 1
        if ahead < 2 or ahead > LONGEST_NUMBER:
            return ahead > 1
        if not self.ends_number(ahead):  # a decimal, or a mistyped run
            return self.peek(ahead) not in b".,eE"
        while ahead < 4096 and self.ends_number(ahead) and not self.ends_line(ahead):
            ahead += 1
        return self.ends_number(ahead)

    cdef int read_symbols(self, int64_t most) except -1:
        cdef int byte = self.peek(0)
        while most and byte != END and self.symbols[byte] != NOT_A_SYMBOL:
            self.add_cell(self.symbols[byte])
            self.has_dots |= byte == c"."
            self.cursor.at += 1
            byte, most = self.peek(0), most - 1
        if not self.ends_number(0):
            raise self.unexpected("cell")
        return 0

    cdef int64_t read_row(self, int64_t cols) except -2:
        """Read a line. Give its count of cells, which is 0 for a blank line, or END. `cols` is what is expected."""
        cdef Py_ssize_t first = self.used
        cdef int64_t separators, column, lead, lead_tabs = 0, fewest_tabs = INT64_MAX, most_tabs = 0, widest_at = 0
        cdef int gap, last_gap = 0
        while True:
            self.begin_line()
            lead_tabs = 0
            while self.peek(0) == c" " or self.peek(0) == c"\t":
                lead_tabs += self.peek(0) == c"\t"
                self.cursor.at += 1
            lead = self.skip_between(&gap)
            if self.peek(0) == END:
                return END
            if not self.ends_line(0):
                break
            if cols and self.read_drawn_row(cols):
                return cols
            gap = self.peek(0)
            self.skip_line()
            if gap != c"/":  # a line with only a comment is no line at all
                return 0
        self.row_line, self.lead = self.cursor.line, lead
        self.settle_symbols()
        if cols and self.read_drawn_row(cols):
            return cols
        if self.indexed:
            while not self.ends_line(0) and not self.is_separator(self.peek(0)) and self.peek(0) != self.gap:
                self.cursor.at += 1
            if self.skip_between(&gap) > 1 or self.ends_line(0):
                raise self.fault("empty cell", 0, ())

        if self.is_packed():
            self.excess = self.column() + cols
            self.read_symbols(-1)
            self.row_end = self.column()
            self.skip_between(&gap)
            if not self.ends_line(0):
                raise self.fault("gap in a run", self.column() - self.row_end, ())
        while not self.ends_line(0):
            if self.used - first == cols:
                self.excess = self.column()
            if self.numeric:
                self.add_cell(self.read_number(RESET, "cell"))
            elif self.symbols[self.peek(0)] == NOT_A_SYMBOL:
                raise self.unexpected("cell")
            else:
                self.read_symbols(1)
            self.row_end = column = self.column()
            separators = self.skip_between(&gap)
            if self.ends_line(0):
                break
            if separators > 1:
                raise self.fault("empty cell", self.column() - column - 1, ())
            if last_gap and gap != last_gap and max(gap, last_gap) > c" ":
                raise self.fault("mixed gaps", self.column() - column, ())
            self.gap = last_gap = gap
            if self.tabs > most_tabs:
                most_tabs, widest_at = self.tabs, column + 1
            fewest_tabs = min(fewest_tabs, self.tabs)
            self.widest_gap = max(self.widest_gap, (self.column() - column) * (gap == c" " and self.tabs < 0))
        # As pasted from a spreadsheet: a tab too many, here or before the first cell, is an empty cell.
        self.row_tabs = most_tabs if self.is_headless and fewest_tabs > 0 else 0
        if self.row_tabs and self.row_tabs > fewest_tabs:
            raise Fault("empty cell", self.row_line, widest_at, ())
        self.lead += lead_tabs if self.row_tabs and not self.indexed else 0
        self.skip_line()
        return self.used - first

    cdef length_fault(self, int64_t found, int64_t cols):
        kind = "cut short" if found < cols and self.row_line == self.cursor.line else "row length"
        return Fault(kind, self.row_line, self.row_end if found < cols else self.excess, (found, cols))

    cdef int64_t read_next_row(self, int64_t cols) except -2:
        """As read_row, for a row that must match the one before it."""
        cdef int64_t lead = self.lead, tabs = self.row_tabs, found
        self.begin_line()
        if self.read_clean_row(cols):
            return cols
        found = self.read_row(cols)
        if found > 0 and (self.lead != lead or tabs and self.row_tabs and self.row_tabs != tabs):
            raise Fault("empty cell", self.row_line, 1, ())
        if found > 0 and found != cols:
            raise self.length_fault(found, cols)
        return found

    cdef int read_block(self, bytes heading) except -1:
        """Read rows up to a blank line as one grid; False if there is none."""
        cdef int64_t found = 0, rows = 1, line
        cdef bint is_headed = self.cases == 0
        self.is_headless, self.widest_gap = True, 0
        while found == 0:
            if heading and self.peek_line()[0] == heading:
                is_headed = True
                self.skip_line()
            found = self.read_row(0)
        if found == END:
            return False
        if self.indexed and not is_headed:
            raise Fault("labels", self.row_line, 1, ())
        line, self.opening = self.row_line, False
        while not self.is_at_fence() and self.read_next_row(found) > 0:
            rows += 1
        if self.widest_gap > 2 and not self.numeric and not memchr(self.out + self.case_start, ROAD, rows * found):
            raise Fault("floor", line, 1, ())
        self.add_case(rows, found, line)
        return True
