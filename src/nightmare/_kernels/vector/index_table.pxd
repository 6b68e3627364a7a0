"""Some columns of the table: each reset passes on what it knows to those in its list, until nothing changes."""

from libc.stdint cimport int32_t, uint32_t, uint8_t
from libc.string cimport memcpy

from nightmare._kernels.common cimport NO_MEMORY, STOPPED, Watch, low_bits, must_stop
from nightmare._kernels.index.lists cimport APART, COLUMNS, Entries, ResetIndex, entries_of
from nightmare._kernels.memory cimport Buffer, Queue, make_room, push, reserve, restart
from nightmare._kernels.vector.simd cimport VECTOR_BYTES, Vector, ints_min, lanes_fill, lanes_sub, v_any, v_or, v_xor


cdef inline bint shorten(Vector* row, const Vector* other, int steps) noexcept nogil:
    """By way of a reset that is so many steps away. True if anything changed."""
    cdef Vector changes = lanes_fill(0, 4), fewest
    cdef int at
    for at in range(4 * COLUMNS // VECTOR_BYTES):
        fewest = ints_min(row[at], lanes_sub(other[at], lanes_fill(-steps, 4), 4))
        changes, row[at] = v_or(changes, v_xor(fewest, row[at])), fewest
    return v_any(changes)


cdef inline int fill_columns(
    const ResetIndex* index, Py_ssize_t first, Buffer* scratch, Queue* queue, Watch* watch
) noexcept nogil:
    """Give 0 or a failure."""
    cdef Py_ssize_t count = index.count, width = min(<Py_ssize_t>COLUMNS, count - first), at
    cdef uint32_t reset, other, mask = low_bits(index.number_bits)
    cdef Entries near
    cdef bint is_due
    if not (reserve(scratch, count * (4 * COLUMNS + 1), False) and restart(queue)):
        return NO_MEMORY
    cdef int32_t* rows = <int32_t*>scratch.data
    cdef uint8_t* is_queued = <uint8_t*>(rows + count * COLUMNS)
    for at in range(count * COLUMNS):
        rows[at] = APART
    for at in range(count):
        is_queued[at] = first <= at < first + width
        if is_queued[at]:
            rows[at * COLUMNS + at - first] = 0
            push(queue, at)
    while queue.head < queue.tail:
        reset, queue.head = queue.items[queue.head], queue.head + 1
        near, is_queued[reset] = entries_of(index, index.resets[reset]), False
        if not make_room(queue, near.count):
            return NO_MEMORY
        if must_stop(watch, near.count):
            return STOPPED
        for at in range(near.count):
            other = near.at[at] & mask
            is_due = shorten(
                <Vector*>(rows + other * COLUMNS), <Vector*>(rows + reset * COLUMNS), near.at[at] >> index.number_bits
            )
            queue.items[queue.tail] = other
            queue.tail += is_due & (is_queued[other] ^ 1)
            is_queued[other] |= is_due
    for at in range(count):
        memcpy(index.table + at * count + first, rows + at * COLUMNS, width * sizeof(int32_t))
    return 0
