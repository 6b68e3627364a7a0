# Answers as text, one a line.

cdef enum:
    TABLED = 1000

cdef uint64_t SHORT_LINES[TABLED]  # by answer + 1: the line's bytes, and its length in the top byte


cdef int write_line(int64_t answer, char* text) noexcept nogil:
    cdef int length = 1 + (answer < 0), at
    cdef uint64_t rest = -<uint64_t>answer if answer < 0 else <uint64_t>answer, digits = rest
    while digits >= 10:
        length, digits = length + 1, digits // 10
    text[0], text[length] = c"-", c"\n"
    for at in range(length - 1, (answer < 0) - 1, -1):
        text[at], rest = c"0" + rest % 10, rest // 10
    return length + 1


def answer_lines(answers, Py_ssize_t count):
    cdef Borrowed held = borrow(answers, PyBUF_SIMPLE, count, sizeof(int64_t))
    cdef const int64_t* values = <const int64_t*>held.view.buf
    cdef bytearray lines = PyByteArray_FromStringAndSize(NULL, 21 * count)
    cdef char* text = PyByteArray_AS_STRING(lines)
    cdef Py_ssize_t index, length = 0
    cdef uint64_t slot
    for index in range(count):
        slot = <uint64_t>values[index] + 1
        if rarely(slot >= TABLED):
            length += write_line(values[index], text + length)
            continue
        if rarely(not SHORT_LINES[slot]):
            (<char*>&SHORT_LINES[slot])[7] = write_line(values[index], <char*>&SHORT_LINES[slot])
        store64(text + length, SHORT_LINES[slot])
        length += SHORT_LINES[slot] >> 56
    return text[:length]
