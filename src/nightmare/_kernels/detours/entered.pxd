"""Looking up what a search by detours has kept, for tracing its route."""

from libc.stdint cimport int64_t, uint64_t

from nightmare._kernels.common cimport Point, lowest_bit, rarely
from nightmare._kernels.detours.state cimport STRIP, Detours, chunk_key
from nightmare._kernels.routes.recall cimport MAY_PASS, MISSED, REFILL, Half, can_refill
from nightmare._kernels.workspace cimport Workspace


cdef inline Py_ssize_t find_key(const int64_t* keys, Py_ssize_t count, int64_t key) noexcept nogil:
    """The index of the last key that is no higher, or 0."""
    cdef Py_ssize_t first = 0
    while count > 1:
        first += count // 2 if keys[first + count // 2] <= key else 0
        count -= count // 2
    return first


cdef inline bint was_entered(Detours* search, Point cell, int64_t step) noexcept nogil:
    """Whether a walker came to this cell alive with that step. Its colour must be right for that."""
    cdef Py_ssize_t row = (cell.row - search.start.row) * search.facing.row
    cdef Py_ssize_t level = (step - row - (cell.col - search.start.col) * search.facing.col) >> 1
    cdef Py_ssize_t place = row + level - search.first_place, lanes = search.lanes
    if (level | place) < 0:
        return False
    cdef int shift = lowest_bit(lanes)
    cdef int64_t pass_number = level >> shift, strip = <size_t>place // STRIP, chunk = (step - 1) >> (shift + 1)
    cdef int64_t key = chunk_key(search, pass_number, strip, chunk)
    cdef const int64_t* keys = <const int64_t*>search.entered_keys.memory.data
    cdef Py_ssize_t count = search.entered_keys.used // sizeof(int64_t)
    cdef Py_ssize_t* index = search.looked_up + (pass_number & 1 | (strip & 1) << 1 | (chunk & 1) << 2)
    if rarely(index[0] >= count or keys[index[0]] != key):
        index[0] = find_key(keys, count, key)
        if keys[index[0]] != key:
            return False
    cdef Py_ssize_t vector = index[0] * 2 * lanes + ((step - 1) & (2 * lanes - 1))
    return (<const uint64_t*>search.entered.memory.data)[vector * lanes + (~level & (lanes - 1))] >> (place & 63) & 1


cdef inline int recall_detours(Workspace* work, const Half* half, Point cell, int64_t step) noexcept nogil:
    if not was_entered(&work.detours, cell, step):
        return MISSED
    return REFILL if can_refill(&half.trip, cell) else MAY_PASS
