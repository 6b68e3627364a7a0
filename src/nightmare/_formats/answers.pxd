"""Answers as text, one a line."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from nightmare._kernels.common cimport rarely, store64

cdef enum:
    LONGEST_ANSWER = 21  # bytes, with its line end
    TABLED = 1000


cdef inline int write_line(int64_t answer, char* text) noexcept nogil:
    cdef int length = 1 + (answer < 0), at
    cdef uint64_t rest = -<uint64_t>answer if answer < 0 else <uint64_t>answer, digits = rest
    while digits >= 10:
        length, digits = length + 1, digits // 10
    text[0], text[length] = c"-", c"\n"
    for at in range(length - 1, (answer < 0) - 1, -1):
        text[at], rest = c"0" + rest % 10, rest // 10
    return length + 1


cdef inline Py_ssize_t write_lines(const int64_t* answers, Py_ssize_t count, char* text) noexcept nogil:
    cdef uint64_t short_lines[TABLED]  # by answer + 1: the line's bytes, and its length in the top byte
    cdef Py_ssize_t index, length = 0
    cdef uint64_t slot
    memset(short_lines, 0, sizeof(short_lines))
    for index in range(count):
        slot = <uint64_t>answers[index] + 1
        if rarely(slot >= TABLED):
            length += write_line(answers[index], text + length)
            continue
        if rarely(not short_lines[slot]):
            (<char*>&short_lines[slot])[7] = write_line(answers[index], <char*>&short_lines[slot])
        store64(text + length, short_lines[slot])
        length += short_lines[slot] >> 56
    return length
