"""Nested lists: JSON, and also what Python and NumPy print. Nothing recurses, so depth is no danger."""

from libc.stdint cimport int64_t

from nightmare._formats.stream cimport END, Cases
from nightmare._formats.tokens cimport is_quote
from nightmare._kernels.common cimport RESET


cdef inline int take(Cases text, int byte) except -1:
    """Move past `byte` if it comes next."""
    if text.skip_gaps(False) != byte:
        return False
    text.cursor.at += 1
    return True


cdef inline int refuse_dots(Cases text) except -1:
    if text.skip_gaps(False) == c"." and text.peek(1) == c".":
        raise text.fault("elided", 0, ())
    return 0


cdef inline int enter_call(Cases text) except -1:
    """Move into something like `np.array(`, if a list follows."""
    cdef Py_ssize_t at = 0
    while at < 32 and (c"a" <= text.peek(at) <= c"z" or text.peek(at) == c"."):
        at += 1
    if at and text.peek(at) == c"(" and text.peek(at + 1) == c"[":
        text.cursor.at, text.cursor.in_call = text.cursor.at + at + 1, True
    return 0


cdef inline int leave_call(Cases text) except -1:
    """Move past the rest of its arguments, such as `dtype=uint8`."""
    cdef int depth = text.cursor.in_call, byte
    while depth:
        byte = text.skip_gaps()
        if byte == END or byte == c"[":
            raise text.unexpected("parenthesis")
        depth += (byte == c"(") - (byte == c")")
        text.cursor.at += 1
    text.cursor.in_call = False
    return 0


cdef inline int open_list(Cases text) except -1:
    refuse_dots(text)
    if not take(text, c"["):
        raise text.unexpected("bracket")
    return 0


cdef inline int has_more(Cases text) except -1:
    """After an item: move to the next one, or past the end of the list."""
    take(text, c",")
    return not take(text, c"]")


cdef inline int64_t read_listed_row(Cases text) except -1:
    """Read a row whose bracket is open, and give its length."""
    cdef Py_ssize_t first = text.used
    cdef int byte
    while True:
        byte = text.skip_gaps(False)
        if byte == c".":
            refuse_dots(text)
        if byte == c"[":
            raise text.fault("too deep", 0, ())
        if byte == c"]" or byte == c",":
            raise text.fault("empty cell", 0, ())
        text.cursor.at += is_quote(byte)
        text.add_cell(text.read_number(RESET, "cell"))
        if is_quote(byte) and not take(text, byte):
            raise text.unexpected("cell")
        if not has_more(text):
            return text.used - first


cdef inline int open_grid(Cases text, int64_t* line) except -1:
    """Move into the first row of the next grid; False if there is none."""
    while True:
        if text.cursor.in_list and has_more(text):
            line[0] = text.cursor.line
            open_list(text)
            open_list(text)
            return True
        text.cursor.in_list = False
        leave_call(text)
        text.opening = text.cases > 0 and text.skip_gaps(False) != c"["
        if text.skip_gaps(False) == END:
            return False
        line[0] = text.cursor.line
        enter_call(text)
        text.opening &= not text.cursor.in_call
        open_list(text)
        if not take(text, c"]"):
            open_list(text)
            text.cursor.in_list = take(text, c"[")
            return True


cdef inline int read_listed(Cases text) except -1:
    cdef int64_t rows = 1, cols, found, line
    text.opening = False
    if not open_grid(text, &line):
        return False
    cols = read_listed_row(text)
    while has_more(text):
        open_list(text)
        found = read_listed_row(text)
        if found != cols:
            raise text.fault("row length", 1, (found, cols))
        rows += 1
    text.add_case(rows, cols, line)
    return True
