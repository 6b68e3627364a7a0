"""Lists of hops, and a queue that gives them back by a small whole number: their steps, or anything else."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from nightmare._kernels.common cimport magnitude, rarely, require
from nightmare._kernels.memory cimport Buffer, grow

cdef enum:
    FINE_BITS = 8
    FINE = 1 << FINE_BITS

# An arrival on a reset or an end.
cdef struct Hop:
    int32_t row, col
    int32_t steps  # from its side's ends
    int32_t last  # where its side's log has the hop before it; -1 on an end

cdef struct Hops:
    Hop* at
    Py_ssize_t count, room
    Buffer memory

# The buckets in use at one time span less than `ring`, so they go round in it. With a ring of 1, the slots are a
# plain list.
cdef struct Buckets:
    Hop* slots  # entry k of bucket b is at b + k * ring, so that all grow at once, and nothing moves
    Py_ssize_t depth, room  # slots: more than this search has used, and all that there are
    Py_ssize_t* ends  # for each bucket, the slot after its last entry
    Py_ssize_t ring  # a power of two
    Py_ssize_t waiting
    uint32_t lowest  # no bucket that waits is lower
    # A hop's key is its steps less its progress, in units of 1/FINE. Only the low bits count, so all this may wrap.
    uint32_t down, across  # the progress that a step each way makes, from -FINE to FINE
    uint32_t bias  # added to every key
    int shift  # from a key to its bucket
    uint32_t word_keys[64]  # for a flood in a word: what the way from the hop to each bit adds to the key
    Buffer memory, ends_memory


cdef inline int straight_steps(Hop one, Hop other) noexcept nogil:
    return magnitude(one.row - other.row) + magnitude(one.col - other.col)


cdef inline bint grow_list(Buffer* memory, Hop** hops, Py_ssize_t* room, Py_ssize_t least) noexcept nogil:
    """False if there is no memory."""
    if not grow(memory, 2 * <uint64_t>least * sizeof(Hop)):
        return False
    hops[0], room[0] = <Hop*>memory.data, 2 * least
    return True


cdef inline bint make_room_for(Hops* hops, Py_ssize_t more) noexcept nogil:
    return not rarely(hops.count + more > hops.room) or grow_list(&hops.memory, &hops.at, &hops.room, hops.count + more)


cdef inline void append(Hops* hops, Hop hop) noexcept nogil:
    require(hops.count < hops.room)
    hops.at[hops.count] = hop
    hops.count += 1


cdef inline bint open_buckets(Buckets* queue, Py_ssize_t span) noexcept nogil:
    """Empty the queue, for buckets that are less than `span` apart. False if there is no memory."""
    cdef Py_ssize_t ring = 1, bucket
    while ring < span:
        ring *= 2
    if not grow(&queue.ends_memory, ring * sizeof(Py_ssize_t)):
        return False
    queue.ends, queue.ring = <Py_ssize_t*>queue.ends_memory.data, ring
    queue.waiting = queue.depth = queue.lowest = 0
    for bucket in range(queue.ring):
        queue.ends[bucket] = bucket
    return True


cdef inline uint32_t key_of(const Buckets* queue, Hop hop) noexcept nogil:
    return <uint32_t>hop.steps * FINE - hop.row * queue.down - hop.col * queue.across + queue.bias


cdef inline bint enqueue(Buckets* queue, Hop hop) noexcept nogil:
    """False if there is no memory."""
    return put_in_bucket(queue, &queue.memory, key_of(queue, hop) >> queue.shift, hop)


cdef inline bint put_in_bucket(Buckets* queue, Buffer* memory, uint32_t bucket, Hop hop) noexcept nogil:
    """False if there is no memory. The queue's `memory` is given apart, so that the rest may be a loop's own copy."""
    cdef Py_ssize_t* end = queue.ends + (bucket & (queue.ring - 1))
    cdef Py_ssize_t slot = end[0]
    require((slot ^ bucket) & (queue.ring - 1) == 0 and queue.depth <= queue.room)
    if rarely(slot >= queue.depth):
        if 2 * slot + 256 > queue.room and not grow_list(memory, &queue.slots, &queue.room, slot + 128):
            return False
        queue.depth = 2 * slot + 256
    queue.slots[slot], end[0] = hop, slot + queue.ring
    queue.waiting += 1
    return True


cdef inline Py_ssize_t lowest_bucket(Buckets* queue) noexcept nogil:
    """The first slot of the lowest bucket that has any. There must be one."""
    require(queue.waiting > 0)
    while queue.ends[queue.lowest & (queue.ring - 1)] < queue.ring:
        queue.lowest += 1
    return queue.lowest & (queue.ring - 1)
