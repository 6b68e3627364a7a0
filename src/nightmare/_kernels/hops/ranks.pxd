"""A binary heap of cells, which gives back the one with the lowest rank."""

from libc.stdint cimport uint32_t, uint64_t

from nightmare._kernels.common cimport rarely, require
from nightmare._kernels.memory cimport Buffer, grow

cdef struct Ranked:
    uint32_t rank
    uint32_t place  # of the cell, in reading order

cdef struct Ranks:
    Ranked* at  # no entry ranks below its parent, which is at (index - 1) // 2
    Py_ssize_t count, room
    Buffer memory


cdef inline bint add_ranked(Ranks* heap, Ranked cell) noexcept nogil:
    """False if there is no memory."""
    cdef size_t hole = heap.count, room = 2 * heap.room + 1024
    if rarely(heap.count == heap.room):
        if not grow(&heap.memory, <uint64_t>room * sizeof(Ranked)):
            return False
        heap.at, heap.room = <Ranked*>heap.memory.data, room
    while hole and heap.at[(hole - 1) // 2].rank > cell.rank:
        heap.at[hole] = heap.at[(hole - 1) // 2]
        hole = (hole - 1) // 2
    heap.at[hole] = cell
    heap.count += 1
    return True


cdef inline Ranked take_lowest(Ranks* heap) noexcept nogil:
    require(heap.count > 0)
    heap.count -= 1
    cdef Ranked lowest = heap.at[0], last = heap.at[heap.count]
    cdef Py_ssize_t hole = 0, child = 1
    while child < heap.count:
        child += heap.at[child + 1].rank < heap.at[child].rank  # which may be `last`, still in its place
        if heap.at[child].rank >= last.rank:
            break
        heap.at[hole] = heap.at[child]
        hole, child = child, 2 * child + 1
    heap.at[hole] = last
    return lowest
