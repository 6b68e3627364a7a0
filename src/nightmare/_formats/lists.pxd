"""Nested lists: JSON, and also what Python and NumPy print. Nothing recurses, so depth is no danger."""

from libc.stdint cimport int64_t, uint8_t

from nightmare._formats.scanner cimport NO_SYMBOL, Scanner
from nightmare._formats.stream cimport END, Stream
from nightmare._formats.tokens cimport is_break, is_digit, is_quote, is_space


cdef inline int take(Stream text, int byte) except -1:
    """Move past `byte` if it comes next."""
    if text.skip_gaps(False) != byte:
        return False
    text.cursor.at += 1
    return True


cdef inline int refuse_dots(Stream text) except -1:
    if text.skip_gaps(False) == c"." and text.peek(1) == c".":
        raise text.fault("elided")
    return 0


cdef inline int pass_prefix(Stream text) except -1:
    """Move past something like `grid =`, `np.array(` or both, if a list follows."""
    cdef Py_ssize_t at = 0
    cdef int depth = 0
    cdef bint is_code = False
    while at < 80 and text.peek(at) not in (END, c"[", c"{") and not is_break(text.peek(at)):
        if not is_space(text.peek(at)):
            is_code = text.peek(at) in (c"=", c"(")
            depth += (text.peek(at) == c"(") - (text.peek(at) == c")")
        at += 1
    if is_code and text.peek(at) == c"[":
        text.cursor.at, text.cursor.calls = text.cursor.at + at, max(depth, 0)
    return 0


cdef inline int pass_suffix(Stream text) except -1:
    """Move past the rest of a call, such as `dtype=uint8)`, and the end of a statement."""
    cdef int byte
    while text.cursor.calls:
        byte = text.skip_gaps()
        if byte == END or byte == c"[":
            raise text.unexpected("parenthesis")
        text.cursor.calls += (byte == c"(") - (byte == c")")
        text.cursor.at += 1
    return take(text, c";")


cdef inline int open_list(Stream text) except -1:
    refuse_dots(text)
    if not take(text, c"["):
        raise text.unexpected("bracket")
    return 0


cdef inline int has_more(Stream text) except -1:
    """After an item: move to the next one, or past the end of the list."""
    take(text, c",")
    return not take(text, c"]")


cdef inline int is_quoted_symbol(Scanner scan, Py_ssize_t ahead) except -1:
    """Whether a string begins there that is like "S", and unlike "S." or "2.0"."""
    cdef int quote = scan.text.peek(ahead)
    if not is_quote(quote):
        return False
    ahead += 2 if scan.text.peek(ahead + 1) == c"\\" else 1
    return scan.floor_codes[scan.text.peek(ahead) & 255] != NO_SYMBOL and scan.text.peek(ahead + 1) == quote


cdef inline int is_quoted_row(Scanner scan) except -1:
    if not is_quote(scan.text.skip_gaps(False)) or is_quoted_symbol(scan, 0):
        return False
    cdef int first_digit = 2 if scan.text.peek(1) in b".+-" else 1
    return not (scan.has_usual_digits and is_digit(scan.text.peek(first_digit)))


cdef inline int64_t read_string(Scanner scan) except -1:
    """Read a string of symbols, and give its length."""
    cdef Stream text = scan.text
    cdef Py_ssize_t first = scan.used
    cdef int quote = text.peek(0)
    cdef const uint8_t* codes = scan.codes
    if scan.is_space_named:
        codes = scan.floor_codes
    text.cursor.at += 1
    while text.peek(0) != quote or scan.used == first:
        if text.peek(0) == c"\\" and not is_quote(text.peek(1)):
            text.cursor.at += 1
        if not scan.take_run(codes, 1):
            if text.peek(0) == quote:
                raise text.fault("empty cell")
            if c" " <= text.peek(0) <= c"~":
                raise text.fault("symbol", 0, 0, (bytes([text.peek(0)]),))
            raise text.unexpected("symbol")
    text.cursor.at += 1
    return scan.used - first


cdef inline int64_t read_items(Scanner scan) except -1:
    """Read a row whose bracket is open, and give its length."""
    cdef Stream text = scan.text
    cdef Py_ssize_t first = scan.used
    cdef int byte
    while True:
        byte = text.skip_gaps(False)
        if byte == c".":
            refuse_dots(text)
        if byte in b"[],":
            raise text.fault("too deep" if byte == c"[" else "empty cell")
        if is_quoted_symbol(scan, 0):
            read_string(scan)
        else:
            text.cursor.at += is_quote(byte)
            scan.take_number()
            if is_quote(byte) and not take(text, byte):
                raise text.unexpected("cell")
        if not has_more(text):
            return scan.used - first


cdef inline int64_t read_listed_row(Scanner scan, int64_t cols) except -1:
    """Read a list or a string. It must have `cols` cells, unless that is 0."""
    cdef int64_t found
    if is_quote(scan.text.skip_gaps(False)):
        found = read_string(scan)
    else:
        open_list(scan.text)
        found = read_items(scan)
    if cols and found != cols:
        raise scan.text.fault("row length", 0, scan.text.column() - 1, (found, cols))
    return found


cdef inline int has_printed_row(Scanner scan) except -1:
    """Whether the very next line is a flat list too. Move past any comma that ends this one."""
    cdef Stream text = scan.text
    cdef Py_ssize_t at = text.past_spaces(0)
    if text.peek(at) in b",;":
        text.cursor.at += at + 1
        at = text.past_spaces(0)
    if not text.ends_line(at):
        return False
    at = text.past_spaces(text.next_line(at))
    while text.peek(at) == c"/" and text.ends_line(at):
        at = text.past_spaces(text.next_line(at))
    if text.peek(at) != c"[":
        return False
    at = text.past_spaces(at + 1)
    return text.peek(at) not in b"[\"'" or is_quoted_symbol(scan, at)


cdef inline int read_printed_rows(Scanner scan, int64_t line) except -1:
    """Read flat lists, the first of them open, as a loop prints a grid's rows. One of symbols is a column."""
    cdef int first = scan.text.peek(0)
    not_nested = None if scan.cases else scan.text.unexpected("bracket")
    cdef int64_t rows = 1, cols = read_items(scan)
    while has_printed_row(scan):
        read_listed_row(scan, cols)
        rows += 1
    if rows == 1 and is_quote(first):
        rows, cols, scan.doubt = cols, 1, "column"
    elif rows == 1 and not_nested and scan.text.skip_gaps() == END:
        raise not_nested
    elif rows == 1 or first == c'"':
        scan.doubt = "printed"
    scan.doubt_line = line
    return scan.add_case(rows, cols, line)


cdef inline int read_rows(Scanner scan, int64_t cols, int64_t line) except -1:
    """Read the rest of a grid whose first row has been read."""
    cdef int64_t rows = 1
    while has_more(scan.text):
        read_listed_row(scan, cols)
        rows += 1
    return scan.add_case(rows, cols, line)


cdef inline int read_outer_list(Scanner scan, int64_t line) except -1:
    """Read a list that is open and not empty: a grid, or the first of the grids that it holds."""
    cdef Stream text = scan.text
    if is_digit(text.peek(0)) or is_quoted_symbol(scan, 0):
        return read_printed_rows(scan, line)
    if is_quote(text.peek(0)):
        return read_rows(scan, read_string(scan), line)
    open_list(text)
    text.cursor.in_list = text.skip_gaps(False) == c"[" or is_quoted_row(scan)
    return read_rows(scan, read_listed_row(scan, 0) if text.cursor.in_list else read_items(scan), line)


cdef inline int read_listed(Scanner scan) except -1:
    """Read the next grid; False if there is none."""
    cdef Stream text = scan.text
    cdef int64_t line
    scan.opening = False
    while not (text.cursor.in_list and has_more(text)):
        text.cursor.in_list = False
        pass_suffix(text)
        if text.skip_gaps(False) == END:
            return False
        line = text.cursor.line
        pass_prefix(text)
        scan.opening = scan.cases > 0 and text.peek(0) != c"["
        open_list(text)
        if not take(text, c"]"):
            read_outer_list(scan, line)
            return True
    line = text.cursor.line
    open_list(text)
    read_rows(scan, read_listed_row(scan, 0), line)
    return True
