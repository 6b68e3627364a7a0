"""Rows of cells, one to a line, in which a space is never a cell."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport INT64_MAX, int64_t, uint8_t

from nightmare._formats.clean cimport past_clean_row
from nightmare._formats.scanner cimport NO_SYMBOL, Row, Scanner
from nightmare._formats.stream cimport END, LONGEST_NUMBER, SEPARATOR, Stream
from nightmare._formats.tokens cimport is_digit, is_quote

cdef struct Gap:
    int mark  # its last separator, or else the tab or space that it begins with
    int64_t separators, quotes
    int64_t tabs  # or 0 unless, quotes aside, it begins and ends with one and has no separator


cdef inline int skip_gap(Stream text, Gap* gap) except -1:
    """Move to the next cell or the line's end."""
    cdef int byte, first = 0, last = 0
    gap[0] = Gap(c"\t" if text.peek(0) == c"\t" else c" ", 0, 0, 0)
    while text.marks[(byte := text.peek(0)) & 255]:
        if text.marks[byte] == SEPARATOR:
            gap.separators, gap.mark = gap.separators + 1, byte
        if is_quote(byte):
            gap.quotes += 1
        else:
            first, last = first or byte, byte
        gap.tabs += byte == c"\t"
        text.cursor.at += 1
    if gap.separators or not first == last == c"\t":
        gap.tabs = 0
    return 0


cdef inline int read_clean_row(Scanner scan, int64_t cols) except -1:
    cdef Stream text = scan.text
    cdef const uint8_t* past
    cdef Py_ssize_t at
    if scan.label_end or scan.row.lead or scan.row.tabs > 1 or text.end - text.cursor.at < 2 * cols:
        return False
    scan.make_room(cols)
    past = past_clean_row(text.data + text.cursor.at, text.data + text.end, cols, scan.row.gap, scan.out + scan.used)
    if not past:
        return False
    if not scan.has_usual_digits:
        for at in range(scan.used, scan.used + cols):
            scan.out[at] = scan.codes[c"0" + scan.out[at]]
            if scan.out[at] == NO_SYMBOL:
                return False
    scan.used += cols
    text.cursor.at = text.cursor.line_start = past - text.data
    text.cursor.line += 1
    return True


cdef inline int is_packed(Scanner scan) except -1:
    """Whether the row that begins here is a run of cells with no gaps, such as 2114."""
    cdef Stream text = scan.text
    cdef Py_ssize_t ahead = 0
    if not scan.numeric:
        return scan.is_symbol(1)
    while ahead <= LONGEST_NUMBER and is_digit(text.peek(ahead)):
        ahead += 1
    if ahead < 2 or ahead > LONGEST_NUMBER:
        return ahead > 1
    if not text.ends_cell(ahead):  # a decimal, or a mistyped run
        return text.peek(ahead) not in b".,eE"
    while ahead < 4096 and text.ends_cell(ahead) and not text.ends_line(ahead):
        ahead += 1
    return text.ends_cell(ahead)


cdef inline int read_cells(Scanner scan, int64_t cols, bint is_quoted) except -1:
    """Read the cells of a row, and note how they are set out."""
    cdef Stream text = scan.text
    cdef Row* row = &scan.row
    cdef Gap gap
    cdef int64_t found = 0, fewest_tabs = INT64_MAX, most_tabs = 0, widest_at = 0
    cdef bint packed = is_packed(scan)
    while True:
        if found <= cols:
            row.excess = text.column() + cols - found
        if scan.numeric and not packed:
            scan.take_number()
        elif not scan.take_run(scan.codes, PY_SSIZE_T_MAX if packed else 1) or not text.ends_cell(0):
            raise text.unexpected("cell")
        found, row.end = found + 1, text.column()
        skip_gap(text, &gap)
        if text.ends_line(0):
            break
        if packed:
            raise text.fault("gap in a run", row.line, row.end)
        if gap.separators > 1:
            raise text.fault("empty cell", row.line, row.end + 1)
        if found > 1 and gap.mark != row.gap and max(gap.mark, row.gap) > c" ":
            raise text.fault("mixed gaps", row.line, row.end)
        if is_quoted and not gap.quotes and gap.mark == c" " and scan.is_headless and not scan.numeric:
            scan.doubt, scan.doubt_line = "quoted", row.line
        is_quoted ^= gap.quotes % 2
        if gap.tabs > most_tabs:
            most_tabs, widest_at = gap.tabs, row.end + 1
        row.gap, fewest_tabs = gap.mark, min(fewest_tabs, gap.tabs)
    # As pasted from a spreadsheet: a tab too many is an empty cell, and with no size nothing else would show it.
    row.tabs = most_tabs if scan.is_headless and fewest_tabs > 0 else 0
    if row.tabs and row.tabs > fewest_tabs:
        raise text.fault("empty cell", row.line, widest_at)
    return 0


cdef inline int64_t read_row(Scanner scan, int64_t cols) except -2:
    """Read a line. Give its count of cells, which is 0 for a blank line, or END. `cols` is what is expected."""
    cdef Stream text = scan.text
    cdef Py_ssize_t first = scan.used
    cdef int64_t lead_tabs
    cdef int byte
    cdef Gap gap
    while True:
        text.begin_line()
        lead_tabs = 0
        while text.peek(0) in b" \t":
            lead_tabs += text.peek(0) == c"\t"
            text.cursor.at += 1
        skip_gap(text, &gap)
        if not text.ends_line(0):
            break
        if (byte := text.peek(0)) == END:
            return END
        text.skip_line()
        if byte != c"/" or not cols:  # within a grid, a line with only a comment is no line at all
            return 0
    scan.row.line, scan.row.lead = text.cursor.line, gap.separators
    if scan.label_end:
        while not text.ends_line(0) and text.marks[text.peek(0)] != SEPARATOR and text.peek(0) != scan.label_end:
            text.cursor.at += 1
        skip_gap(text, &gap)
        if gap.separators > 1 or text.ends_line(0):
            raise text.fault("empty cell")
    read_cells(scan, cols, gap.quotes % 2)
    if scan.row.tabs and not scan.label_end:
        scan.row.lead += lead_tabs
    text.skip_line()
    return scan.used - first


cdef inline length_fault(Scanner scan, int64_t found, int64_t cols):
    is_unfinished = scan.row.line == scan.text.cursor.line and (scan.numeric or not scan.is_headless)
    kind = "cut short" if found < cols and is_unfinished else "row length"
    return scan.text.fault(kind, scan.row.line, scan.row.end if found < cols else scan.row.excess, (found, cols))


cdef inline int64_t read_next_row(Scanner scan, int64_t cols) except -2:
    """As read_row, for a row that must match the one before it."""
    cdef int64_t lead = scan.row.lead, tabs = scan.row.tabs, found
    scan.text.begin_line()
    if read_clean_row(scan, cols):
        return cols
    found = read_row(scan, cols)
    if found > 0 and (scan.row.lead != lead or tabs and scan.row.tabs and scan.row.tabs != tabs):
        raise scan.text.fault("empty cell", scan.row.line, 1)
    if found > 0 and found != cols:
        raise length_fault(scan, found, cols)
    return found
