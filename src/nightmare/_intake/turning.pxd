"""Putting bytes in reading order, from an array in Fortran's order or a transposed view."""

from libc.stdint cimport uint64_t, uint8_t

from nightmare._intake.narrowing cimport Numbers
from nightmare._kernels.common cimport load64, store64

cdef enum:
    SQUARE = 64  # the side of those that are turned at a time, so that each line is read and written once


cdef inline int turned_axis(const Numbers* numbers) noexcept nogil:
    """That of the grids or the rows, if bytes lie side by side along it and there are enough to turn; or else -1."""
    cdef int axis
    for axis in range(2):
        if numbers.size == numbers.strides[axis] == 1 and min(numbers.shape[axis], numbers.shape[2]) >= 8:
            return axis
    return -1


cdef inline void swap_bytes(uint64_t* words, int apart, uint64_t mask) noexcept nogil:
    cdef uint64_t differing
    cdef int pair, low
    for pair in range(4):
        low = pair // apart * 2 * apart + pair % apart
        differing = (words[low] >> 8 * apart ^ words[low + apart]) & mask
        words[low], words[low + apart] = words[low] ^ differing << 8 * apart, words[low + apart] ^ differing


cdef inline void turn_eights(
    const uint8_t* source, Py_ssize_t stride, uint8_t* target, Py_ssize_t pitch
) noexcept nogil:
    cdef uint64_t words[8]
    cdef int at
    for at in range(8):
        words[at] = load64(source + at * stride)
    swap_bytes(words, 4, 0x00000000FFFFFFFFULL)
    swap_bytes(words, 2, 0x0000FFFF0000FFFFULL)
    swap_bytes(words, 1, 0x00FF00FF00FF00FFULL)
    for at in range(8):
        store64(target + at * pitch, words[at])


cdef inline void turn_square(
    const Numbers* numbers, int axis, Py_ssize_t first, Py_ssize_t other, Py_ssize_t first_col, uint8_t* cells
) noexcept nogil:
    """It begins at `first` along `axis`, and lies at `other` along the other of the two. The last eights overlap."""
    cdef Py_ssize_t cols = numbers.shape[2], count = numbers.shape[axis], stride = numbers.strides[2]
    cdef Py_ssize_t at, col, along, across
    cdef Py_ssize_t[2] pitches = [numbers.shape[1] * cols, cols]
    cdef const uint8_t* source = numbers.data + other * numbers.strides[1 - axis]
    cells += other * pitches[1 - axis]
    for along in range(first, min(first + SQUARE, count), 8):
        for across in range(first_col, min(first_col + SQUARE, cols), 8):
            at, col = min(along, count - 8), min(across, cols - 8)
            turn_eights(source + at + col * stride, stride, cells + at * pitches[axis] + col, pitches[axis])
