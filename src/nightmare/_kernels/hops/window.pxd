"""Cutting a flood's window out of the planes. floods.pxd says how it is turned."""

from libc.stdint cimport uint64_t

from nightmare._kernels.hops.planes cimport BLOCK, Planes, word_at
from nightmare._kernels.hops.queue cimport Hop
from nightmare._kernels.vector.simd cimport VECTOR_BYTES, Vector, turned_rows, turned_word

cdef enum:
    LANES = VECTOR_BYTES >> 2  # rows of a window in a vector


cdef inline Vector window_rows(
    const Planes* planes, int plane, Hop hop, int size, int colour, int first_row, int first_bit
) noexcept nogil:
    """32 bits of as many rows as a vector holds. Beyond the hop's reach they may be junk."""
    cdef size_t row = hop.row + planes.top - size + colour + first_row + first_bit
    cdef size_t u = hop.row + hop.col + planes.left - size + colour + 2 * first_row
    return turned_rows(word_at(planes, plane, row, u), planes.pitch, row % BLOCK)


cdef inline uint64_t window_word(const Planes* planes, int plane, Hop hop, int colour) noexcept nogil:
    """A whole window of size 8, with a byte for each row."""
    cdef size_t row = hop.row + planes.top - 8 + colour, u = hop.row + hop.col + planes.left - 8 + colour
    return turned_word(word_at(planes, plane, row, u), planes.pitch, row % BLOCK)


cdef inline Hop hop_to(const Hop* log, int index, int size, int colour, int row, int bit, int steps) noexcept nogil:
    """The arrival on a cell of the window round the hop at `index`, so many steps later."""
    return Hop(log[index].row + row + bit - size + colour, log[index].col + row - bit, log[index].steps + steps, index)
