"""The one pass over a survey's answers. NumPy would need eight, which is slow beside small grids."""

from cpython.buffer cimport PyBUF_SIMPLE
from libc.stdint cimport int64_t, uint64_t

from nightmare._intake.cells cimport Borrowed, borrow

cdef enum:
    HALF = 20  # bits; an answer is squared in two parts, so that no sum overflows


def totals_of(answers, straight):
    """Give the fields of a Tally, for up to 2^20 int64 answers that are under 2^40, or -1."""
    cdef Borrowed held = borrow(answers, PyBUF_SIMPLE)
    cdef Py_ssize_t count = held.view.len // sizeof(int64_t), at
    cdef Borrowed ways = borrow(straight, PyBUF_SIMPLE, count, sizeof(int64_t))
    cdef uint64_t solved = 0, total = 0, fewest = -1, most = 0, apart = 0, highs = 0, mixed = 0, lows = 0
    cdef uint64_t answer, is_solved, high, low
    for at in range(count):
        answer = (<const uint64_t*>held.view.buf)[at]
        is_solved = (answer >> 63) - 1  # a mask, since a branch would be mispredicted
        fewest, answer = min(fewest, answer), answer & is_solved
        high, low = answer >> HALF, answer % (1 << HALF)
        solved, total, most = solved - is_solved, total + answer, max(most, answer)
        highs, mixed, lows = highs + high * high, mixed + high * low, lows + low * low
        apart += (<const uint64_t*>ways.view.buf)[at] & is_solved
    squares = (((<object>highs << HALF) + 2 * <object>mixed) << HALF) + lows
    return solved, total, fewest if solved else 0, most, squares, apart
