"""Buffers and queues that grow, and are reused from search to search.

Each buffer is on its owner's ledger, which counts its bytes and frees it in the end.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t, uintptr_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memmove

from nightmare._kernels.common cimport LINE, rarely, require

cdef extern from "platform.h" nogil:
    void* pages_new(size_t size, bint dense)
    void pages_are_dense(void* pages, size_t size)
    void pages_free(void* pages, size_t size)

cdef enum:
    KEPT_BYTES = 48 << 20  # the most that is worth keeping for a search that may not come
    SPARE_BYTES = 16 << 20  # so few are not worth saving
    PAGE = 4096
    HUGE_PAGE = 2 << 20
    DENSE_SHARE = 16  # a search that touches one part in so many of a buffer may as well have all of it
    BURST = 512  # queue entries handled between checks for room and for Ctrl-C

cdef struct Ledger:
    Buffer* first
    size_t bytes  # about the most that its buffers take, where what has never been touched takes none

# A buffer is always sized by `reserve`, or always by `grow`.
cdef struct Buffer:
    Ledger* ledger
    Buffer* next  # on the ledger
    uint8_t* data
    size_t size, counted  # bytes that there is room for, and that the ledger has
    void* pages  # what `reserve` took, in which `data` is aligned to a line
    bint is_dense  # it may be given huge pages
    # For reserve_scattered: the bytes that this search has touched, and the most pages that all searches have.
    uint64_t touched, pages_touched

# Aligned bytes, which are kept as their buffer is reserved anew.
cdef struct Pile:
    Buffer memory
    size_t used

cdef struct Queue:
    Buffer memory
    uint32_t* items
    Py_ssize_t head, tail, capacity


cdef inline uint64_t rounded_up(uint64_t size) noexcept nogil:
    """By up to a half, for a size that differs from search to search, so that its buffer seldom has to grow."""
    cdef uint64_t power = LINE
    while 2 * power < size:
        power *= 2
    return power + power // 2 if size <= power + power // 2 else 2 * power


cdef inline void enter(Ledger* ledger, Buffer* buffer) noexcept nogil:
    """Before the buffer is used. Both begin as zeros."""
    if not buffer.ledger:  # a second entry would make a loop
        buffer.ledger, buffer.next, ledger.first = ledger, ledger.first, buffer


cdef inline void count_as(Buffer* buffer, size_t size) noexcept nogil:
    require(buffer.ledger != NULL)
    buffer.ledger.bytes += size - buffer.counted
    buffer.counted = size


cdef inline void release(Buffer* buffer) noexcept nogil:
    if buffer.pages:
        pages_free(buffer.pages, buffer.size + LINE)
    else:
        free(buffer.data)
    buffer.data, buffer.pages, buffer.size, buffer.pages_touched = NULL, NULL, 0, 0
    count_as(buffer, 0)


cdef inline void release_all(Ledger* ledger) noexcept nogil:
    cdef Buffer* buffer = ledger.first
    while buffer:
        release(buffer)
        buffer = buffer.next


cdef inline bint grow(Buffer* buffer, uint64_t size) noexcept nogil:
    """Make room for `size` bytes, keeping those that are there. False if there is no memory."""
    if size <= buffer.size:
        return True
    cdef void* data = realloc(buffer.data, size) if size <= (<size_t>-1) // 2 else NULL
    if not data:
        return False
    buffer.data, buffer.size = <uint8_t*>data, size
    count_as(buffer, size)
    return True


cdef inline bint reserve(Buffer* buffer, uint64_t size, bint dense) noexcept nogil:
    """Make room for `size` bytes. A buffer that is too small comes back zeroed, and costs only what is touched."""
    if size <= buffer.size:
        return True
    release(buffer)
    if size > (<size_t>-1) // 2:
        return False
    buffer.pages = pages_new(size + LINE, dense)
    if not buffer.pages:
        return False
    buffer.data = <uint8_t*>buffer.pages + (-<uintptr_t>buffer.pages & (LINE - 1))
    buffer.size, buffer.is_dense = size, dense
    count_as(buffer, size)
    return True


cdef inline bint reserve_scattered(Buffer* buffer, uint64_t size) noexcept nogil:
    """For a search that touches only the places that it comes to, and tells `note_touched` of each.

    Short searches in many places would fill a large buffer between them, so it is begun afresh now and then.
    """
    if not buffer.is_dense and buffer.pages_touched * PAGE > SPARE_BYTES:
        release(buffer)
    buffer.touched = 0
    return reserve(buffer, size, size <= SPARE_BYTES)


cdef inline void note_touched(Buffer* buffer, size_t size) noexcept nogil:
    buffer.touched += size
    buffer.pages_touched += 1 + size // PAGE
    if rarely(not buffer.is_dense and buffer.touched > buffer.size // DENSE_SHARE):
        pages_are_dense(buffer.pages, buffer.size + LINE)
        buffer.is_dense = True


cdef inline bint expect_on(Pile* pile, uint64_t more) noexcept nogil:
    """Make room that may never be touched, and so is not counted. False if there is no memory."""
    if pile.used + more <= pile.memory.size:
        return True
    cdef Buffer larger = pile.memory  # with its place on the ledger
    larger.data, larger.pages, larger.size, larger.counted = NULL, NULL, 0, 0
    if not reserve(&larger, rounded_up(2 * pile.used + more), True):
        return False
    count_as(&larger, pile.used)
    if pile.used:
        memcpy(larger.data, pile.memory.data, pile.used)
    release(&pile.memory)
    pile.memory = larger
    return True


cdef inline bint make_room_on(Pile* pile, uint64_t more) noexcept nogil:
    """Call this before each write. False if there is no memory."""
    if not rarely(pile.used + more > pile.memory.counted):
        return True
    if not expect_on(pile, more):
        return False
    count_as(&pile.memory, min(<uint64_t>pile.memory.size, pile.used + more + HUGE_PAGE))
    return True


cdef inline bint make_room(Queue* queue, Py_ssize_t room) noexcept nogil:
    """Make room after the tail. Entries slide down rather than wrap, so memory follows the widest frontier."""
    if queue.tail + room <= queue.capacity:
        return True
    if queue.head:
        memmove(queue.items, queue.items + queue.head, (queue.tail - queue.head) * sizeof(uint32_t))
        queue.tail -= queue.head
        queue.head = 0
    if queue.tail + queue.tail // 4 + room <= queue.capacity:
        return True
    cdef Py_ssize_t capacity = queue.tail + queue.tail // 2 + 2 * room
    if not grow(&queue.memory, <uint64_t>capacity * sizeof(uint32_t)):
        return False
    queue.items, queue.capacity = <uint32_t*>queue.memory.data, capacity
    return True


cdef inline bint restart(Queue* queue) noexcept nogil:
    queue.head = queue.tail = 0
    return make_room(queue, 4 * BURST)


cdef inline void push(Queue* queue, uint32_t item) noexcept nogil:
    queue.items[queue.tail] = item
    queue.tail += 1
