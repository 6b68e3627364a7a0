"""The index, and how its lists are laid out.

A route that refills at all is a first leg to some reset, the best way from there to another, and a last leg. Each cell
lists the resets that are less than a full timer away, and a table has the fewest steps between any two resets.
"""

from libc.stdint cimport int32_t, uint32_t

from nightmare._kernels.common cimport Grid, Point

cdef enum:
    # More than any route between resets, whose legs have a cell in some list for each step. Two still fit in an int32.
    APART = 1 << 29
    COLUMNS = 32  # of the table, that are worked out together

cdef struct ResetIndex:
    Grid grid
    Py_ssize_t reach  # the timer less one
    const Point* resets  # near ones have near numbers, so that a lookup touches few lines of the table
    Py_ssize_t count
    int number_bits  # an entry has a reset's number in so many low bits, and the steps to it above those
    uint32_t* firsts  # by cell, in reading order: where its entries begin. One more says where the last ends.
    uint32_t* entries
    int32_t* table

cdef struct Entries:
    const uint32_t* at
    Py_ssize_t count


cdef inline const uint32_t* first_of(const ResetIndex* index, Point cell) noexcept nogil:
    return index.firsts + cell.row * index.grid.cols + cell.col


cdef inline Entries entries_of(const ResetIndex* index, Point cell) noexcept nogil:
    cdef const uint32_t* first = first_of(index, cell)
    return Entries(index.entries + first[0], first[1] - first[0])
