"""The per-byte half of reading text: cases, read as a Dialect says.

The Python beside it decides what a file is, and words the faults. No memory is ever sized by what the text
claims: the cells grow as they are read.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy, memmove, memset

from nightmare._intake.bytearrays cimport PyByteArray_Resize, new_bytearray
from nightmare._formats.answers cimport LONGEST_ANSWER, write_lines
from nightmare._formats.clean cimport past_clean_header, past_clean_rows
from nightmare._formats.floor cimport add_floor, read_floor_rows
from nightmare._formats.lists cimport read_listed
from nightmare._formats.repeats cimport Pattern, learn_pattern, take_repeats
from nightmare._formats.rows cimport Gap, length_fault, read_clean_row, read_next_row, read_row, skip_gap
from nightmare._formats.spaces cimport Frame, frame_block, frame_case, may_have_floor
from nightmare._formats.stream cimport END, Cursor, Stream
from nightmare._kernels.common cimport MAX_CELLS, ROAD, rarely

from nightmare._formats.dialect import DIGITS
from nightmare._formats.stream import Fault, Starved


@cython.final
cdef class Scanner:
    def __cinit__(self, Stream text not None, dialect):
        self.text, self.doubts = text, {}
        self.size, self.has_rim, self.may_close = dialect.size, dialect.rim, dialect.may_close
        self.numeric, self.label_end = dialect.numeric, ord(dialect.label_end or "\0")
        self.has_usual_digits = dialect.symbols.items() >= DIGITS.items()
        self.is_headless, self.is_listed = dialect.layout == "blocks", dialect.layout == "lists"
        self.by_line, self.heading = dialect.by_line, dialect.heading
        self.is_ordered, self.is_width_first = dialect.width_first is not None, bool(dialect.width_first)
        self.promised = -1 if dialect.count is None else dialect.count
        self.row.gap, self.is_space_named = c" ", " " in dialect.symbols
        text.punctuate(dialect.separators)
        memset(self.floor_codes, NO_SYMBOL, 256)
        for symbol, code in ({" ": ROAD} | dialect.symbols).items():
            self.floor_codes[symbol.encode("ascii")[0]] = code
        memcpy(self.codes, self.floor_codes, 256)
        self.codes[c" "] = NO_SYMBOL

    cdef Py_ssize_t take_run(self, const uint8_t* codes, Py_ssize_t most) except -1:
        """Add up to `most` symbols that touch as cells, and give how many there were."""
        cdef Py_ssize_t first = self.used, ready, at
        cdef const uint8_t* data
        cdef uint8_t* out
        while self.used - first < most and codes[<uint8_t>self.text.peek(0)] != NO_SYMBOL:
            ready = min(self.text.end - self.text.cursor.at, most - (self.used - first), 4096)
            self.make_room(ready)
            data, out, at = self.text.data + self.text.cursor.at, self.out + self.used, 0
            while at < ready and codes[data[at]] != NO_SYMBOL:
                out[at], at = codes[data[at]], at + 1
            self.used += at
            self.text.cursor.at += at
        return self.used - first

    cdef int grow(self, Py_ssize_t more) except -1:
        if self.used - self.case_start > MAX_CELLS:
            raise self.text.fault("too large")
        PyErr_CheckSignals()
        PyByteArray_Resize(self.cells, self.used + self.used // 8 + more + 64)
        self.out = <uint8_t*>PyByteArray_AS_STRING(self.cells)
        return 0

    def read_batch(self):
        """Give (cells, count, common shape or None, table) for the cases that are to hand, or None at the end.

        Only the first case may wait for input or raise a Fault. A later one is left for the next call.
        """
        cdef Cursor before = self.text.cursor
        cdef Py_ssize_t index
        cdef int64_t differences = 0
        self.cells, self.table = bytearray(), bytearray()
        self.used = self.case_start = self.count = 0
        self.make_room((self.text.end - self.text.cursor.at) // 2)
        try:
            while True:
                before, self.opening, self.doubt = self.text.cursor, True, None
                if not read_case(self):
                    break
                if self.doubt:
                    self.doubts.setdefault(self.doubt, self.doubt_line)
                self.text.may_wait = False
        except (Fault, Starved):
            if not self.count:
                raise
            self.text.cursor = before
        finally:
            self.text.may_wait = True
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


cdef int read_case(Scanner scan) except -1:
    """Read one case or more; False if there are no more."""
    if scan.closed or scan.cases == scan.promised:
        return False
    if scan.is_headless:
        return read_block(scan)
    if scan.size:
        return read_map(scan, scan.size[0], scan.size[1])
    return read_listed(scan) if scan.is_listed else read_sized(scan)


cdef int is_at_footer(Scanner scan) except -1:
    """Whether this line closes a Markdown code block, or is a `# remark` below numbers."""
    scan.text.begin_line()
    cdef Py_ssize_t at = scan.text.past_spaces(0)
    return scan.text.is_fence(at) or scan.numeric and scan.text.peek(at) == c"#" and scan.text.peek(at + 1) == c" "


cdef int read_block(Scanner scan) except -1:
    """Read rows up to a blank line as one grid; False if there is none."""
    cdef Stream text = scan.text
    cdef Frame frame
    cdef int64_t cols = 0, rows = 1, above, line
    cdef bint is_headed = scan.cases == 0
    while cols == 0:
        text.begin_line()
        if scan.heading and next(text.peek_lines(), (None,))[0] == scan.heading:
            is_headed = True
            text.skip_line()
            continue
        if may_have_floor(scan) and not scan.label_end:
            above, line = frame_block(scan, &frame), text.cursor.line
            if frame.rows:
                add_floor(scan, above * frame.cols)
                read_floor_rows(scan, &frame)
                text.skip_line()  # which parts it from the next
                scan.add_case(above + frame.rows, frame.cols, line - above)
                return True
        cols = read_row(scan, 0)
    if cols == END:
        return False
    if scan.label_end and not is_headed:
        raise text.fault("labels", scan.row.line, 1)
    line, scan.opening = scan.row.line, False
    while not is_at_footer(scan) and read_next_row(scan, cols) > 0:
        rows += 1
    if scan.doubt == "quoted" and not scan.is_space_named and memchr(scan.out + scan.case_start, ROAD, rows * cols):
        scan.doubt = None
    scan.add_case(rows, cols, line)
    return True


cdef int read_map(Scanner scan, int64_t rows, int64_t cols) except -1:
    """Read the only case, whose size has been read already."""
    cdef int64_t line = scan.text.cursor.line, row
    scan.opening = False
    read_by_line(scan, rows, cols)
    if scan.has_rim:
        rows, cols = rows - 1, cols - 1
        for row in range(rows):
            memmove(scan.out + row * cols, scan.out + row * (cols + 1), cols)
        scan.used = rows * cols
    scan.add_case(rows, cols, line)
    return True


cdef int read_sized(Scanner scan) except -1:
    """Read cases that begin with their size."""
    cdef Stream text = scan.text
    cdef Frame frame = Frame(0, 0, 0, 0, 0)
    cdef int64_t sides[2]
    cdef int64_t rows, cols, width, line
    if text.skip_gaps() == END:
        return False
    if scan.numeric and scan.has_usual_digits and read_clean_cases(scan):
        return True
    line = text.cursor.line
    if not read_size(scan, sides):
        scan.closed = True
        return False
    rows, cols = sides[scan.is_width_first], sides[not scan.is_width_first]
    if scan.by_line or not scan.numeric and text.ends_line(text.past_spaces(0)):
        text.skip_line()
        if may_have_floor(scan):
            text.begin_line()
            frame_case(scan, &frame, rows, cols)
    if frame.rows:
        read_floor_rows(scan, &frame)
        width = frame.cols
    else:
        width = read_by_line(scan, rows, cols) if scan.by_line else read_freely(scan, rows, cols)
    if rows != cols and not scan.is_ordered:
        scan.is_ordered, scan.is_width_first = True, width != cols
    scan.add_case(rows + cols - width, width, line)
    return True


cdef int read_size(Scanner scan, int64_t* sides) except -1:
    """False if it is the closing `0 0`."""
    cdef Stream text = scan.text
    cdef Gap gap
    cdef int64_t column = text.column(), line = text.cursor.line
    sides[0] = text.read_number("size", NULL)
    if scan.by_line:
        skip_gap(text, &gap)
        if text.ends_line(0) and text.peek(0) != END:
            raise text.fault("short header")
        if gap.separators > 1:
            raise text.fault("empty cell", line, text.column() - 1)
    text.skip_gaps()
    sides[1] = text.read_number("size", NULL)
    if scan.by_line:
        skip_gap(text, &gap)
        if not text.ends_line(0):
            raise text.fault("long header")
    if sides[0] == sides[1] == 0 and scan.may_close:
        return False
    scan.opening = False
    if min(sides[0], sides[1]) == 0:
        raise text.fault("no cells", line, column, (sides[0], sides[1]))
    if sides[0] > MAX_CELLS // sides[1]:
        raise text.fault("too large", line, column)
    return True


cdef int64_t read_by_line(Scanner scan, int64_t rows, int64_t cols) except -1:
    """Read the rows under a size, and give their width. Unless its order is known, the first row may turn it."""
    cdef int64_t found = 0, done = 1
    while found == 0:
        found = read_row(scan, cols)
    if found != END and found != cols:
        if scan.is_ordered or rows == cols:
            raise length_fault(scan, found, cols)
        if found != rows:
            raise scan.text.fault("neither side", scan.row.line, scan.row.end, (found, rows, cols))
        rows, cols = cols, rows
    while found != END and done < rows:
        found = read_next_row(scan, cols)
        done += found > 0
    if found == END:
        raise scan.text.fault("cut short")
    return cols


cdef int64_t read_freely(Scanner scan, int64_t rows, int64_t cols) except -1:
    """As scanf does, with no regard to lines."""
    for _ in range(rows):
        scan.text.skip_gaps()
        if read_clean_row(scan, cols):
            continue
        for _ in range(cols):
            scan.text.skip_gaps()
            if scan.numeric:
                scan.take_number()
            elif not scan.take_run(scan.codes, 1):
                raise scan.text.unexpected("cell")
    return cols


cdef int read_clean_cases(Scanner scan) except -1:
    """Read as many cases as the fast scanner takes; False if it takes none."""
    cdef const uint8_t* done = scan.text.data + scan.text.cursor.at
    cdef const uint8_t* end = scan.text.data + scan.text.end
    cdef const uint8_t* body
    cdef const uint8_t* text
    cdef int64_t line = scan.text.cursor.line, lines, rows, cols, streak = 0
    cdef int64_t sides[2]
    cdef Pattern pattern
    pattern.rows = pattern.cols = pattern.length = 0
    if scan.row.lead:
        return False
    scan.make_room((end - done) // 2)
    while scan.cases != scan.promised:
        body = past_clean_header(done, scan.row.gap, sides)
        if not body or not scan.is_ordered and sides[0] != sides[1]:
            break
        rows, cols = sides[scan.is_width_first], sides[not scan.is_width_first]
        text = past_clean_rows(body, end, rows, cols, scan.row.gap, scan.out + scan.used)
        if not text:
            break
        scan.used += rows * cols
        scan.add_case(rows, cols, line)
        lines = rows + 1
        while text[0] == c"\n" or text[0] == c"\r" and text[1] == c"\n":
            text, lines = text + 1 + (text[0] == c"\r"), lines + 1
        line += lines

        streak = streak + 1 if (rows == pattern.rows) & (cols == pattern.cols) else 0
        pattern.rows, pattern.cols, pattern.lines = rows, cols, lines
        if rarely(streak % 256 == 3) and learn_pattern(&pattern, done, body, text - done):
            text += pattern.length * read_repeats(scan, &pattern, text, &line)
        done = text
    if line == scan.text.cursor.line:
        return False
    scan.text.cursor.at = scan.text.cursor.line_start = done - scan.text.data
    scan.text.cursor.line = line
    return True


cdef Py_ssize_t read_repeats(Scanner scan, const Pattern* pattern, const uint8_t* text, int64_t* line) except -1:
    cdef Py_ssize_t count = (scan.text.data + scan.text.end - text) // pattern.length
    if scan.promised >= 0:
        count = min(count, scan.promised - scan.cases)
    count = take_repeats(pattern, text, count, scan.out + scan.used)
    for _ in range(count):
        scan.used += pattern.rows * pattern.cols
        scan.add_case(pattern.rows, pattern.cols, line[0])
        line[0] += pattern.lines
    return count


def answer_lines(bytearray answers not None, Py_ssize_t count):
    """The first `count` int64 of `answers`, one a line."""
    if not 0 <= count <= len(answers) // 8:
        raise ValueError("the buffer is too small")
    cdef bytearray lines = new_bytearray(LONGEST_ANSWER * count)
    cdef char* text = PyByteArray_AS_STRING(lines)
    return text[: write_lines(<const int64_t*>PyByteArray_AS_STRING(answers), count, text)]
