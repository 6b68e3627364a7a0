"""Lists of hops, and a queue that gives them back by a small whole number: their steps, or anything else."""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free, realloc

from nightmare._kernels.common cimport rarely
from nightmare._kernels.memory cimport Buffer, release, reserve

# An arrival on a reset or an end.
cdef struct Hop:
    int32_t row, col
    int32_t steps  # from its side's ends
    int32_t last  # where its side's log has the hop before it; -1 on an end

cdef struct Hops:
    Hop* at
    Py_ssize_t count, room

# The keys that wait at one time span less than `ring`, so a key's bucket is its remainder.
cdef struct Buckets:
    Hops slots  # entry k of bucket b is at b + k * ring, so that all grow at once, and nothing moves
    Buffer ends  # for each bucket, the slot after its last entry
    Py_ssize_t ring  # a power of two
    Py_ssize_t waiting
    int64_t lowest  # no key that waits is lower


cdef inline bint make_room_for(Hops* hops, Py_ssize_t more) noexcept nogil:
    if not rarely(hops.count + more > hops.room):
        return True
    cdef uint64_t room = 2 * (<uint64_t>hops.count + more)
    cdef void* grown = realloc(hops.at, room * sizeof(Hop)) if room < (<size_t>-1) // sizeof(Hop) else NULL
    if grown:
        hops.at, hops.room = <Hop*>grown, room
    return grown != NULL


cdef inline void append(Hops* hops, Hop hop) noexcept nogil:
    hops.at[hops.count] = hop
    hops.count += 1


cdef inline void release_hops(Hops* hops) noexcept nogil:
    free(hops.at)
    hops[0] = Hops(NULL, 0, 0)


cdef inline void release_buckets(Buckets* queue) noexcept nogil:
    release_hops(&queue.slots)
    release(&queue.ends)


cdef inline bint open_buckets(Buckets* queue, Py_ssize_t span, int64_t lowest) noexcept nogil:
    """Empty the queue, for keys that are less than `span` apart. False if there is no memory."""
    cdef Py_ssize_t bucket
    queue.ring, queue.waiting, queue.lowest = 1, 0, lowest
    while queue.ring < span:
        queue.ring *= 2
    if not reserve(&queue.ends, queue.ring * sizeof(Py_ssize_t), False):
        return False
    for bucket in range(queue.ring):
        (<Py_ssize_t*>queue.ends.data)[bucket] = bucket
    return True


cdef inline Py_ssize_t* end_of(const Buckets* queue, int64_t key) noexcept nogil:
    return <Py_ssize_t*>queue.ends.data + (key & (queue.ring - 1))


cdef inline bint enqueue(Buckets* queue, int64_t key, Hop hop) noexcept nogil:
    """False if there is no memory."""
    cdef Py_ssize_t* end = end_of(queue, key)
    cdef Py_ssize_t slot = end[0]
    if not make_room_for(&queue.slots, slot + 1):
        return False
    queue.slots.at[slot], end[0] = hop, slot + queue.ring
    queue.waiting += 1
    return True


cdef inline Py_ssize_t lowest_bucket(Buckets* queue) noexcept nogil:
    """The first slot of the lowest key that waits. There must be one."""
    while end_of(queue, queue.lowest)[0] < queue.ring:
        queue.lowest += 1
    return queue.lowest & (queue.ring - 1)
