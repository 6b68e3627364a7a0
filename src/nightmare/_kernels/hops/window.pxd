"""Cutting a flood's window out of the planes.

The window is turned by 45 degrees, so that the cells within reach fill a square of `size` rows for each chessboard
colour. Colour 0 is the hop's own, and the hop is at its middle. Bit j of row i is the cell that lies
i + j - size + colour rows down from the hop, and i - j columns to its right. So a step onto colour 1 reaches the
same row and the one before, at the same bit and the one below; a step onto colour 0 goes the other way.
Bits beyond the hop's reach may be junk.
"""

from libc.stdint cimport uint32_t

from nightmare._kernels.hops.planes cimport BLOCK, OPEN, Layout, word_at
from nightmare._kernels.hops.queue cimport Hop
from nightmare._kernels.vector.simd cimport VECTOR_BYTES

cdef enum:
    LANES = VECTOR_BYTES >> 2  # rows of a window in a vector

# Where a window begins, in the plane of open cells. Its first cell of each colour is bit `shift + colour` of a word.
cdef struct Corner:
    const uint32_t* words[2]
    int shift


cdef inline Corner corner_of(Layout layout, Hop hop, int size) noexcept nogil:
    cdef Py_ssize_t row = <Py_ssize_t>hop.row - size, u = row + hop.col
    cdef Corner corner
    corner.words[0] = word_at(layout, OPEN, row, u)
    corner.words[1] = corner.words[0] + (1 - layout.half if u & 1 else layout.half)
    corner.shift = row & (BLOCK - 1)
    return corner


cdef inline Hop hop_to(const Hop* log, int index, int size, int colour, int row, int bit, int steps) noexcept nogil:
    """The arrival on a cell of the window round the hop at `index`, so many steps later."""
    return Hop(log[index].row + row + bit - size + colour, log[index].col + row - bit, log[index].steps + steps, index)
