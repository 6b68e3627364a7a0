"""The memory of an index. _calls/index.py has searchers fill it."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from nightmare._intake.cells cimport hold_grid
from nightmare._intake.points cimport as_points
from nightmare._kernels.common cimport Points, are_open
from nightmare._kernels.index.lists cimport COLUMNS
from nightmare._kernels.memory cimport Buffer, enter, release_all, reserve


cdef void* zeroed(Buffer* buffer, uint64_t size, bint dense) except NULL:
    if not reserve(buffer, size + 1, dense):
        raise MemoryError("there is not enough memory for the index")
    return buffer.data


@cython.final
cdef class Index:
    """For a map that never changes, and its resets as pairs of intp."""

    def __cinit__(self, cells, int timer, resets):
        cdef ResetIndex* index = &self.index
        enter(&self.ledger, &self.firsts)
        enter(&self.ledger, &self.entries)
        enter(&self.ledger, &self.table)
        self.cells, self.resets = hold_grid(cells, &index.grid, None), bytearray(resets)
        cdef Points points = as_points(self.resets)
        cdef uint64_t size = index.grid.rows * index.grid.cols
        if timer < 1 or size > 1 << 28:
            raise ValueError("the timer or the map is invalid")
        if points.count > 1 << 14 or not are_open(&index.grid, points):
            raise ValueError("the resets are invalid")
        index.resets, index.count, index.reach = points.at, points.count, min(<uint64_t>timer - 1, size)
        index.number_bits = int(points.count).bit_length()  # so that no entry is all ones
        index.firsts = <uint32_t*>zeroed(&self.firsts, (size + 1) * sizeof(uint32_t), False)
        self.blocks = (points.count + COLUMNS - 1) // COLUMNS

    def __dealloc__(self):
        release_all(&self.ledger)

    def allocate(self):
        """Make room for the entries that have been counted, and for the table."""
        cdef ResetIndex* index = &self.index
        cdef Py_ssize_t size = index.grid.rows * index.grid.cols, at
        cdef uint32_t* firsts = index.firsts
        cdef uint64_t total = 0
        if index.entries:
            raise ValueError("the index has its memory already")
        with nogil:
            for at in range(size + 1):
                total += firsts[at]
                firsts[at] = total
        index.table = <int32_t*>zeroed(&self.table, index.count * index.count * sizeof(int32_t), True)
        index.entries = <uint32_t*>zeroed(&self.entries, total * sizeof(uint32_t), True)
