"""The fast scanner, for rows that are single digits with single gaps. It only ever accepts: on anything
else it gives NULL, and the general reader goes over the same bytes and says what is wrong.
The text is followed by PADDING zero bytes, which match nothing; `cells` has 8 bytes to spare.
"""

from libc.stdint cimport int64_t, uint8_t

cdef extern from "_formats/digits.h" nogil:
    unsigned take_digits(const uint8_t* text, uint8_t gap, uint8_t* cells)


cdef inline const uint8_t* past_line_end(const uint8_t* text) noexcept nogil:
    if text[0] == c"\n":
        return text + 1
    while text[0] == c" " or text[0] == c"\t" or text[0] == c",":
        text += 1
    text += text[0] == c"\r"
    return text + 1 if text[0] == c"\n" else NULL


cdef inline const uint8_t* past_clean_row(
    const uint8_t* text, const uint8_t* end, Py_ssize_t cols, uint8_t gap, uint8_t* cells
) noexcept nogil:
    while text[0] == c" ":
        text += 1
    if end - text < 2 * cols:
        return NULL
    while cols > 8:
        if take_digits(text, gap, cells):
            return NULL
        text, cells, cols = text + 16, cells + 8, cols - 8
    if take_digits(text, gap, cells) & ((1U << 2 * cols - 1) - 1):
        return NULL
    return past_line_end(text + 2 * cols - 1)


cdef inline const uint8_t* past_clean_rows(
    const uint8_t* text, const uint8_t* end, Py_ssize_t rows, Py_ssize_t cols, uint8_t gap, uint8_t* cells
) noexcept nogil:
    cdef unsigned mask = (1U << 2 * min(cols, 8) - 1) - 1
    while rows and cols <= 8 and text[2 * cols - 1] == c"\n" and not take_digits(text, gap, cells) & mask:
        text, cells, rows = text + 2 * cols, cells + cols, rows - 1
    while rows and text:
        text, cells, rows = past_clean_row(text, end, cols, gap, cells), cells + cols, rows - 1
    return text


cdef inline const uint8_t* past_side(const uint8_t* text, int64_t* side) noexcept nogil:
    """Read a header's number, from 1 to 9999."""
    cdef int digits
    if not c"1" <= text[0] <= c"9":
        return NULL
    side[0] = text[0] - c"0"
    for digits in range(1, 5):
        if not c"0" <= text[digits] <= c"9":
            return text + digits
        side[0] = 10 * side[0] + text[digits] - c"0"
    return NULL


cdef inline const uint8_t* past_clean_header(const uint8_t* text, uint8_t gap, int64_t* sides) noexcept nogil:
    text = past_side(text, &sides[0])
    if not text or text[0] != gap:
        return NULL
    text = past_side(text + 1, &sides[1])
    return past_line_end(text) if text else NULL
