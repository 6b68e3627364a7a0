"""The cells of a batch as they are gathered, and the compiled loops that gather them from clean text.

A `take_` method only ever accepts what the Python readers would, and leaves all else to them. No memory is sized by
what the text claims: the cells grow as they are read.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy

from nightmare._formats.answers cimport LONGEST_ANSWER, write_lines
from nightmare._formats.clean cimport (
    GAP, Alphabet, Lines, gap_of, past_break, past_listed_row, past_listed_rows, past_mark, past_row, past_rows,
    past_size, take_digits,
)
from nightmare._formats.stream cimport PADDING, Stream
from nightmare._intake.bytearrays cimport PyByteArray_Resize, new_bytearray
from nightmare._kernels.common cimport MAX_CELLS, ROAD, Entry, rarely

from nightmare._rules import LimitError


@cython.final
cdef class Scanner:
    cdef Stream stream
    cdef Alphabet alphabet
    cdef bytearray cells, table
    cdef uint8_t* out  # the bytes of `cells`
    cdef Py_ssize_t used, case_start  # in `cells`
    cdef readonly Py_ssize_t count  # of cases in this batch
    cdef readonly int64_t cases  # in the whole file so far

    def __cinit__(self, Stream stream not None):
        self.stream, self.cells, self.table = stream, bytearray(), bytearray()
        self.use(bytes([255]) * 256, False)

    def use(self, bytes codes not None, bint is_digits):
        """Take bytes as this table says. `is_digits` promises that the cells are the usual digits."""
        if len(codes) != 256 or codes[0] <= GAP:
            raise ValueError("expected a code for each byte, and none for the padding")
        memcpy(self.alphabet.codes, <const char*>codes, 256)
        self.alphabet.is_digits = is_digits

    cdef int make_room(self, Py_ssize_t more) except -1:
        if self.used - self.case_start > MAX_CELLS:
            raise LimitError(f"line {self.stream.line}: the grid is past the limit of {MAX_CELLS} (2^30) cells")
        if self.used + more + PADDING > len(self.cells):
            PyByteArray_Resize(self.cells, self.used + self.used // 8 + more + PADDING)
        self.out = <uint8_t*>PyByteArray_AS_STRING(self.cells)
        return 0

    cdef const uint8_t* begin(self) except NULL:
        """Make room for all of the text to hand, and give it."""
        self.stream.begin_line()
        self.make_room(self.stream.end - self.stream.at)
        return self.stream.data + self.stream.at

    cdef inline int add_entry(self, int64_t rows, int64_t cols, int64_t line) except -1:
        if rarely((self.count + 1) * sizeof(Entry) > <size_t>len(self.table)):
            PyByteArray_Resize(self.table, (2 * self.count + 64) * sizeof(Entry))
        (<Entry*>PyByteArray_AS_STRING(self.table))[self.count] = Entry(self.case_start, rows, cols, line)
        self.count += 1
        self.cases += 1
        self.case_start = self.used = self.case_start + rows * cols
        return 0

    def add_cells(self, bytes cells not None):
        self.make_room(len(cells))
        memcpy(self.out + self.used, <const char*>cells, len(cells))
        self.used += len(cells)

    def end_case(self, int64_t cols, int64_t line):
        """The cells since the last case are one more."""
        self.make_room(0)
        if cols < 1 or self.used == self.case_start or (self.used - self.case_start) % cols:
            raise ValueError("the cells make no rectangle")
        self.add_entry((self.used - self.case_start) // cols, cols, line)

    def drop_cells(self):
        """Give up the cells since the last case."""
        self.used = self.case_start

    def end_batch(self):
        """Give (cells, count, common shape or None, table) for one case or more, and begin another batch."""
        cdef const Entry* entries = <const Entry*>PyByteArray_AS_STRING(self.table)
        cdef int64_t differences = 0
        cdef Py_ssize_t index
        for index in range(self.count):
            differences |= (entries[index].rows ^ entries[0].rows) | (entries[index].cols ^ entries[0].cols)
        shape = None if differences or not self.count else (entries[0].rows, entries[0].cols)
        PyByteArray_Resize(self.cells, self.case_start)
        batch = self.cells, self.count, shape, self.table
        self.cells, self.table = bytearray(), bytearray()
        self.used = self.case_start = self.count = 0
        return batch

    def take_rows(self, int64_t cols, int64_t most, bint may_have_gaps):
        """Take up to `most` lines of `cols` cells, waiting for each, and give how many there were."""
        cdef int64_t rows = 0, found
        cdef const uint8_t* text
        cdef Py_ssize_t length
        while rows < most:
            text = self.begin()
            gap = gap_of(text, &self.alphabet) if may_have_gaps else 0
            text = past_row(text, &self.alphabet, gap, self.out + self.used, &found)
            if text and found == cols:
                self.stream.move_to_line(text, self.stream.line + 1)
                self.used += cols
                rows += 1
                continue
            length = self.stream.end - self.stream.at
            self.stream.distance_to(b"\r\n")
            if length == self.stream.end - self.stream.at:  # the line was whole already
                break
        return rows

    def take_words(self, int64_t most):
        """Take up to `most` cells that stand apart, on any lines, and give how many there were."""
        cdef const uint8_t* text = self.begin()
        cdef const uint8_t* past
        cdef int64_t count = 0
        cdef uint8_t* cells = self.out + self.used
        while count < most:
            if self.alphabet.is_digits and most - count >= 8 and not take_digits(text, c" ", cells + count):
                text, count = text + 16, count + 8
            elif self.alphabet.codes[text[0]] < GAP and text[1] in b" \t\r\n":
                cells[count] = self.alphabet.codes[text[0]]
                text, count = text + 1, count + 1
            elif text[0] in b" \t":
                text += 1
            elif past := past_break(text):
                self.stream.move_to_line(text := past, self.stream.line + 1)
            else:
                break
        self.stream.at = text - self.stream.data
        self.used += count
        return count

    def take_blocks(self):
        """Take the grids to hand that have no size, and an empty line after them. False if there is none."""
        cdef const uint8_t* text = self.begin()
        cdef const uint8_t* past
        cdef int64_t before = self.cases, rows, cols, found
        cdef uint8_t gap
        while True:
            gap = gap_of(text, &self.alphabet)
            past = past_row(text, &self.alphabet, gap, self.out + self.used, &cols)
            rows = 0
            while past and (not rows or found == cols):
                text, rows = past, rows + 1
                past = past_row(text, &self.alphabet, gap, self.out + self.used + rows * cols, &found)
            if not rows or not (text := past_break(text)):
                return self.cases > before
            if gap and not self.alphabet.is_digits and not memchr(self.out + self.used, ROAD, rows * cols):
                return self.cases > before  # its spaces may be floor
            self.add_entry(rows, cols, self.stream.line)
            self.stream.move_to_line(text, self.stream.line + rows + 1)

    def take_cases(self, int64_t most, width_first):
        """Take up to `most` cases to hand, each with its size; only squares if `width_first` is None.

        False if there is none. Only a first case is waited for, so that no answer is held back.
        """
        cdef const uint8_t* text = self.begin()
        cdef const uint8_t* body
        cdef int64_t before = self.cases, line, rows, cols
        cdef int64_t sides[2]
        cdef bint is_ordered = width_first is not None, is_turned = width_first
        while self.cases - before < most and (body := past_size(text, sides)):
            rows, cols = sides[is_turned], sides[not is_turned]
            text = past_rows(body, &self.alphabet, rows, cols, self.out + self.used)
            if not text or not is_ordered and rows != cols:
                if self.cases > before or not self.is_unfinished(body, rows * cols) or not self.stream.refill():
                    break
                text = self.begin()
                continue
            self.add_entry(rows, cols, self.stream.line)
            line = self.stream.line + rows + 1
            while rarely(past_break(text) != NULL):
                text, line = past_break(text), line + 1
            self.stream.move_to_line(text, line)
        return self.cases > before

    def take_listed_rows(self, int64_t cols):
        """In a list, take the rows that follow one of `cols` cells, waiting for each."""
        cdef const uint8_t* text
        cdef Py_ssize_t length
        cdef int64_t rows
        cdef Lines lines
        while True:
            text, rows, lines = self.begin(), 0, Lines(self.stream.line, NULL)
            self.move_past(past_listed_rows(text, &self.alphabet, cols, self.out + self.used, &rows, &lines), &lines)
            self.used += rows * cols
            length = self.stream.end - self.stream.at
            is_closed = memchr(self.stream.data + self.stream.at, c"]", length) != NULL
            if is_closed or length > 32 * cols or not self.stream.refill():
                return

    def take_listed_grids(self):
        """In a list of grids, take those to hand that follow one."""
        cdef const uint8_t* text = self.begin()
        cdef Lines lines = Lines(self.stream.line, NULL)
        cdef int64_t line, rows, cols
        while text := past_mark(past_mark(text, c",", &lines), c"[", &lines):
            line, rows = lines.number, 1
            if text := past_listed_row(text, &self.alphabet, self.out + self.used, &cols, &lines):
                text = past_listed_rows(text, &self.alphabet, cols, self.out + self.used, &rows, &lines)
            if not (text := past_mark(text, c"]", &lines)):
                return
            self.add_entry(rows, cols, line)
            self.move_past(text, &lines)

    cdef inline void move_past(self, const uint8_t* text, const Lines* lines) noexcept:
        if lines.first:
            self.stream.move_to_line(lines.first, lines.number)
        self.stream.at = text - self.stream.data

    cdef bint is_unfinished(self, const uint8_t* text, int64_t cells) noexcept:
        """Whether a small case runs on into the next chunk. Waiting for it here keeps it from the slower readers."""
        cdef Py_ssize_t length = self.stream.data + self.stream.end - text, at
        if not self.alphabet.is_digits or length > 4096:
            return False
        for at in range(length):
            cells -= self.alphabet.codes[text[at]] < GAP
        return cells > 0


def answer_lines(bytearray answers not None, Py_ssize_t count):
    """The first `count` int64 of `answers`, one a line."""
    if not 0 <= count <= len(answers) // 8:
        raise ValueError("the buffer is too small")
    cdef bytearray lines = new_bytearray(LONGEST_ANSWER * count)
    cdef char* text = PyByteArray_AS_STRING(lines)
    return text[: write_lines(<const int64_t*>PyByteArray_AS_STRING(answers), count, text)]
