"""What a byte of text is, and what a number is worth."""

from libc.stdint cimport int64_t, uint8_t

cdef enum:
    HUGE = 1 << 30  # this squared stands for any larger number


cdef inline bint is_space(int byte) noexcept:
    return byte == c" " or byte == c"\t" or byte == c"\v" or byte == c"\f" or byte == 0x1A  # DOS's end of file


cdef inline bint is_break(int byte) noexcept:
    return byte == c"\n" or byte == c"\r"


cdef inline bint is_quote(int byte) noexcept:
    return byte == c'"' or byte == c"'"


cdef inline bint is_digit(int byte) noexcept:
    return c"0" <= byte <= c"9"


cdef inline int64_t whole_value(const uint8_t* text, Py_ssize_t length) noexcept:
    """The exact value of a decimal such as 3, +3, 3.0 or 3e0, or -1 if it is no whole number of 0 or more."""
    cdef Py_ssize_t at = text[0] == c"+" or text[0] == c"-", digits = 0
    cdef int64_t value = 0, zeros = 0, scale = 0, exponent = 0, most = <int64_t>HUGE * HUGE
    cdef bint past_point = False, shrinks
    while at < length and (is_digit(text[at]) or not past_point and (text[at] == c"." or text[at] == c",")):
        if is_digit(text[at]):
            digits, scale, zeros = digits + 1, scale - past_point, zeros + 1
            if text[at] != c"0":
                while zeros:
                    value, zeros = min(value, most // 10) * 10, zeros - 1
                value += text[at] - c"0"
        else:
            past_point = True
        at += 1
    if at + 1 < length and (text[at] == c"e" or text[at] == c"E"):
        shrinks = text[at + 1] == c"-"
        at += 1 + (at + 2 < length and (shrinks or text[at + 1] == c"+"))
        while at < length and is_digit(text[at]):
            exponent, at = min(10 * exponent + text[at] - c"0", 1000), at + 1
        scale += -exponent if shrinks else exponent
    scale += zeros
    if at < length or not digits or value and (scale < 0 or text[0] == c"-"):
        return -1
    while value and scale:
        value, scale = min(value, most // 10) * 10, scale - 1
    return value
