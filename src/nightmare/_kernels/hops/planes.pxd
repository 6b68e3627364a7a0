"""The grid as hops see it: planes of bits, read from it a block at a time, when a flood first needs the block.

A word holds 32 cells that run down and to the left, so that u = row + col is the same for them all. The words of
32 rows make a strip. In a strip, a plane has the words of even u side by side, and then those of odd u. So a vector
of words is part of one chessboard colour, and a shift of each lane finishes turning it by 45 degrees.
A block is the words of 32 values of u in one strip, which are the cells of a bit tile.
"""

from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t

from nightmare._kernels.common cimport Grid, rarely
from nightmare._kernels.hops.queue cimport Buckets, Hop, Hops, release_buckets, release_hops
from nightmare._kernels.memory cimport Buffer, release, reserve

# The planes. UNSETTLED + s has the resets and ends that side s has still to settle.
cdef enum:
    OPEN, UNSETTLED

cdef enum:
    PLANES = 3
    BLOCK = 32  # the rows of a block, and its values of u
    WORD_REACH = 7  # the most steps for a flood in one word
    NARROW_REACH = 31  # the most for a flood with one word a row
    FLOODS_AT_ONCE = 64

cdef struct Planes:
    Grid grid
    int reach  # the most steps of any flood
    Buffer memory
    Buffer stamps  # for each block, `epoch` if this search has read it, or one more if it has read those round it too
    uint32_t epoch
    Py_ssize_t top, left  # rows above the grid and values of u before it, so that no window falls off
    Py_ssize_t across  # blocks in a strip
    Py_ssize_t half  # words from a plane's even u to its odd u, and from those to the next plane
    Py_ssize_t pitch  # words from one strip to the same u in the next
    int64_t cells, resets  # in the blocks that have been read
    int64_t sparseness  # the fewest cells to a reset, in 16ths, that hops will go on with; 0 for any
    int64_t spare_resets  # that may be seen beyond that
    int64_t balance  # the states that a scalar search would have queued by now, less what floods have cost
    int64_t step_cost  # as in tuning.pxd
    void (*read_block)(Planes*, Py_ssize_t strip, Py_ssize_t block) noexcept nogil

# The search from the starts, or that from the exits.
cdef struct Side:
    Buckets queue
    Hops log  # the hops that it has settled, in order

# All the memory of a search by hops, which the next one reuses.
cdef struct HopSearch:
    Planes planes
    Side sides[2]
    Hops hits  # of the last floods
    Hops legs  # the first ones of a crossing
    Buffer window  # for a wide flood
    Hop meeting[2]  # each side's arrival on one cell of the shortest route so far
    int64_t fewest  # the steps of that route


cdef inline uint64_t lay_out_planes(Planes* planes, Py_ssize_t rows, Py_ssize_t cols, int64_t reach) noexcept nogil:
    """Give the strips that are needed."""
    planes.top = (reach // BLOCK + 2) * BLOCK
    planes.left = 2 * planes.top + 4 * BLOCK
    planes.across = (cols + 2 * (planes.left - planes.top)) // BLOCK + 2 | 1  # odd, to spread strips over the cache
    planes.half = planes.across * (BLOCK // 2)
    planes.pitch = 2 * PLANES * planes.half - BLOCK // 2
    return (rows + 2 * planes.top) // BLOCK + 5


cdef inline bint planes_fit(Py_ssize_t rows, Py_ssize_t cols, int64_t reach) noexcept nogil:
    """Not so round a long and thin grid, where the margins would take far more memory than its cells."""
    cdef Planes planes
    cdef uint64_t strips = lay_out_planes(&planes, rows, cols, reach)
    return strips * planes.pitch * sizeof(uint32_t) <= 2 * <uint64_t>rows * cols + (8 << 20)


cdef inline bint open_planes(Planes* planes, const Grid* grid, int64_t reach) noexcept nogil:
    """Begin with no block read. False if there is no memory."""
    cdef uint64_t strips = lay_out_planes(planes, grid.rows, grid.cols, reach)
    planes.grid, planes.reach, planes.cells, planes.resets = grid[0], reach, 0, 0
    if planes.epoch > UINT32_MAX - 4:
        release(&planes.stamps)
        planes.epoch = 0
    planes.epoch += 2
    return (
        reserve(&planes.memory, strips * 2 * PLANES * planes.half * sizeof(uint32_t), True)
        and reserve(&planes.stamps, strips * planes.across * sizeof(uint32_t), False)
    )


cdef inline uint32_t* word_at(const Planes* planes, int plane, size_t row, size_t u) noexcept nogil:
    """`row` and `u` count from the margins."""
    return <uint32_t*>planes.memory.data + row // BLOCK * planes.pitch + (2 * plane + u % 2) * planes.half + u // 2


cdef inline uint32_t* word_of(const Planes* planes, int plane, Hop hop) noexcept nogil:
    return word_at(planes, plane, hop.row + planes.top, hop.row + hop.col + planes.left)


cdef inline uint32_t bit_of(Hop hop) noexcept nogil:
    return 1U << (hop.row & (BLOCK - 1))


cdef inline uint32_t* stamp_of(const Planes* planes, size_t strip, size_t block) noexcept nogil:
    return <uint32_t*>planes.stamps.data + strip * (planes.across - 1) + block


cdef inline bint is_too_dense(const Planes* planes, int64_t resets) noexcept nogil:
    return (resets - planes.spare_resets) * planes.sparseness > 16 * planes.cells


cdef inline bint read_strip(Planes* planes, size_t strip, size_t first_u, size_t last_u) noexcept nogil:
    """Read any blocks of this range that have not been. False, as soon as resets prove too dense."""
    cdef size_t block
    for block in range(first_u // BLOCK, last_u // BLOCK + 1):
        if stamp_of(planes, strip, block)[0] < planes.epoch:
            stamp_of(planes, strip, block)[0] = planes.epoch
            planes.read_block(planes, strip, block)
            if is_too_dense(planes, planes.resets):
                return False
    return True


cdef inline bint read_around(Planes* planes, Hop hop, Py_ssize_t reach) noexcept nogil:
    """Likewise for the cells within `reach` steps."""
    cdef Py_ssize_t row = hop.row + planes.top, u = hop.row + hop.col + planes.left, strip, above, below
    for strip in range((row - reach) // BLOCK, (row + reach) // BLOCK + 1):
        above, below = max(0, row - (strip + 1) * BLOCK + 1), max(0, strip * BLOCK - row)
        if not read_strip(planes, strip, u - reach + 2 * below, u + reach - 2 * above):
            return False
    return True


cdef inline bint read_near(Planes* planes, Hop hop, Py_ssize_t reach) noexcept nogil:
    """Likewise, for a short reach that is the same on every call. One stamp stands for all the blocks needed."""
    cdef size_t strip = <size_t>(hop.row + planes.top - reach) // BLOCK, lower
    cdef size_t block = <size_t>(hop.row + hop.col + planes.left - reach) // BLOCK
    cdef size_t further = (2 * reach + BLOCK - 1) // BLOCK
    if rarely(stamp_of(planes, strip, block)[0] != planes.epoch + 1):
        for lower in range(strip, strip + further + 1):
            if not read_strip(planes, lower, block * BLOCK, (block + further) * BLOCK):
                return False
        stamp_of(planes, strip, block)[0] = planes.epoch + 1
    return True


cdef inline void release_hop_search(HopSearch* hops) noexcept nogil:
    cdef int side
    release(&hops.planes.memory)
    release(&hops.planes.stamps)
    release(&hops.window)
    release_hops(&hops.hits)
    release_hops(&hops.legs)
    for side in range(2):
        release_buckets(&hops.sides[side].queue)
        release_hops(&hops.sides[side].log)
