"""Rows of cells, one to a line, and the grids made of them alone."""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from nightmare._formats.clean cimport past_clean_row
from nightmare._formats.stream cimport END, LONGEST_NUMBER, Cases
from nightmare._formats.tokens cimport is_digit
from nightmare._kernels.common cimport RESET, is_packed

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
        if not self.numeric or self.indexed or self.lead or self.end - self.cursor.at < 2 * cols:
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
            self.cursor.at += 1
            byte, most = self.peek(0), most - 1
        if not self.ends_number(0):
            raise self.unexpected("cell")
        return 0

    cdef int64_t read_row(self, int64_t cols) except -2:
        """Read a line. Give its count of cells, which is 0 for a blank line, or END. `cols` is what is expected."""
        cdef Py_ssize_t first = self.used
        cdef int64_t separators, column, lead, run_of_tabs = 0
        cdef bint has_single_tab = False, has_only_tabs = True
        cdef int gap, last_gap = 0
        while True:
            self.begin_line()
            lead = self.skip_between(&gap)
            if self.peek(0) == END:
                return END
            if not self.ends_line(0):
                break
            gap = self.peek(0)
            self.skip_line()
            if gap != c"/":  # a line with only a comment is no line at all
                return 0
        self.row_line, self.lead = self.cursor.line, lead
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
            has_single_tab |= self.tabs == 1
            has_only_tabs &= self.tabs > 0
            run_of_tabs = run_of_tabs or (column + 1) * (self.tabs > 1)
        if self.is_headless and has_only_tabs and has_single_tab and run_of_tabs:  # as pasted from a spreadsheet
            raise Fault("empty cell", self.row_line, run_of_tabs, ())
        self.skip_line()
        return self.used - first

    cdef length_fault(self, int64_t found, int64_t cols):
        kind = "cut short" if found < cols and self.row_line == self.cursor.line else "row length"
        return Fault(kind, self.row_line, self.row_end if found < cols else self.excess, (found, cols))

    cdef int64_t read_next_row(self, int64_t cols) except -2:
        """As read_row, for a row that must match the one before it."""
        cdef int64_t lead = self.lead, found
        self.begin_line()
        if self.read_clean_row(cols):
            return cols
        found = self.read_row(cols)
        if found > 0 and self.lead != lead:
            raise Fault("empty cell", self.row_line, 1, ())
        if found > 0 and found != cols:
            raise self.length_fault(found, cols)
        return found

    cdef int read_block(self, bytes heading) except -1:
        """Read rows up to a blank line as one grid; False if there is none."""
        cdef int64_t found = 0, rows = 1, line
        cdef bint is_headed = self.cases == 0
        self.is_headless = True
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
        while self.read_next_row(found) > 0:
            rows += 1
        self.add_case(rows, found, line)
        return True
