"""Most files repeat one layout byte for byte, apart from the cells. Once a clean case has shown it, the
next ones are checked against it a vector at a time, with no look at where their lines end.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from nightmare._formats.clean cimport take_digits
from nightmare._kernels.common cimport RESET
from nightmare._kernels.vector.simd cimport VECTOR_BYTES, Vector, bytes_min_unsigned, v_any, v_load, v_or, v_xor

cdef enum:
    LONGEST_PATTERN = 1024

cdef struct Pattern:
    Py_ssize_t length, lines
    Py_ssize_t rows, cols, first_cell, pitch
    uint8_t expected[LONGEST_PATTERN]  # with "0" for each cell
    uint8_t leeway[LONGEST_PATTERN]  # how far each byte may differ from that


cdef inline bint learn_pattern(
    Pattern* pattern, const uint8_t* text, const uint8_t* header_end, Py_ssize_t length
) noexcept:
    """Complete `pattern` from a clean case of its rows and cols; False if that case is too long or uneven."""
    cdef Py_ssize_t at, cell = 0, row, col
    if not VECTOR_BYTES <= length <= LONGEST_PATTERN:
        return False
    memcpy(pattern.expected, text, length)
    memset(pattern.leeway, 0, length)
    pattern.length, pattern.pitch = length, 0
    for at in range(header_end - text, length):
        if not c"0" <= text[at] <= c"9":
            continue
        row, col = cell // pattern.cols, cell % pattern.cols
        if cell == 0:
            pattern.first_cell = at
        elif cell == pattern.cols:
            pattern.pitch = at - pattern.first_cell
        if at != pattern.first_cell + row * pattern.pitch + 2 * col:
            return False
        pattern.expected[at], pattern.leeway[at] = c"0", RESET
        cell += 1
    return True


cdef inline Vector excess(const Pattern* pattern, const uint8_t* text, Py_ssize_t at) noexcept:
    cdef Vector change = v_xor(v_load(text + at), v_load(pattern.expected + at))
    return v_xor(change, bytes_min_unsigned(change, v_load(pattern.leeway + at)))


cdef inline Py_ssize_t take_repeats(
    const Pattern* pattern, const uint8_t* text, Py_ssize_t most, uint8_t* cells
) noexcept:
    """Read up to `most` cases that match the pattern, and give how many there were."""
    cdef Py_ssize_t length = pattern.length, rows = pattern.rows, cols = pattern.cols, pitch = pattern.pitch
    cdef Py_ssize_t first_cell = pattern.first_cell, count, at, row, col
    cdef Vector wrong
    for count in range(most):
        wrong = excess(pattern, text, length - VECTOR_BYTES)
        for at in range(0, length - VECTOR_BYTES, 16):
            wrong = v_or(wrong, excess(pattern, text, at))
        if v_any(wrong):
            return count
        if rows == cols == 8:  # the judges' limit, unrolled
            for row in range(8):
                take_digits(text + first_cell + row * pitch, 0, cells + 8 * row)
        else:
            for row in range(rows):
                for col in range(0, cols, 8):
                    take_digits(text + first_cell + row * pitch + 2 * col, 0, cells + row * cols + col)
        cells += rows * cols
        text += length
    return most
