"""Cutting a flood's window out of the planes.

The window is turned by 45 degrees, so that the cells within reach fill a square of `size` rows for each chessboard
colour. Colour 0 is the hop's own, and the hop is at its middle. Bit j of row i is the cell that lies
i + j - size + colour rows down from the hop, and i - j columns to its right. So a step onto colour 1 reaches the
same row and the one before, at the same bit and the one below; a step onto colour 0 goes the other way.
Bits beyond the hop's reach may be junk.
"""

from libc.stdint cimport uint32_t, uint64_t

from nightmare._kernels.common cimport lowest_bit
from nightmare._kernels.hops.planes cimport BLOCK, Layout, word_at
from nightmare._kernels.hops.queue cimport Hop
from nightmare._kernels.vector.simd cimport VECTOR_BYTES

cdef enum:
    LANES = VECTOR_BYTES >> 2  # rows of a window in a vector


cdef inline const uint32_t* corner_of(Layout layout, int plane, Hop hop, int size) noexcept nogil:
    """The word in which a window begins."""
    return word_at(layout, plane, <Py_ssize_t>hop.row - size, <Py_ssize_t>hop.row - size + hop.col)


cdef inline int shift_of(Hop hop, int size) noexcept nogil:
    """The bit at which a window begins, in its first word."""
    return (hop.row - size) & (BLOCK - 1)


cdef inline Hop hop_to(const Hop* log, int index, int size, int colour, int row, int bit, int steps) noexcept nogil:
    """The arrival on a cell of the window round the hop at `index`, so many steps later."""
    return Hop(log[index].row + row + bit - size + colour, log[index].col + row - bit, log[index].steps + steps, index)


cdef inline size_t take_bit(uint64_t* words, size_t at, uint64_t* filled) noexcept nogil:
    """Clear the lowest bit of the first word that has any, and give it. `filled` has a bit for each such word."""
    cdef uint64_t word = words[at]
    words[at] = word & (word - 1)
    filled[0] &= filled[0] - (word & (word - 1) == 0)
    return <unsigned>lowest_bit(word)
