"""The grid as hops see it: planes of bits, read from it a block at a time, when a flood first needs the block.

A word holds 32 cells that run down and to the left, so that u = row + col is the same for them all. The words of
32 rows make a strip, in which each plane has its words in the order of u. So every other word is of one chessboard
colour, and a shift of each lane finishes turning those by 45 degrees.
A block is the words of 32 values of u in one strip, which are the cells of a bit tile.
"""

from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t

from nightmare._kernels.common cimport MAX_CELLS, Grid, rarely
from nightmare._kernels.hops.queue cimport Buckets, Hop, Hops
from nightmare._kernels.hops.ranks cimport Ranks
from nightmare._kernels.memory cimport SPARE_BYTES, Buffer, note_touched, release, reserve, reserve_scattered

# The planes. UNSETTLED + s has the resets and ends that side s has still to settle.
cdef enum:
    OPEN, UNSETTLED

cdef enum:
    PLANES = 3
    BLOCK = 32  # the rows of a block, and its values of u
    BLOCK_BITS = 5
    BLOCK_BYTES = PLANES * BLOCK * 4
    WORD_REACH = 7  # the most steps for a flood in one word
    NARROW_REACH = 31  # the most for a flood with one word a row

# How to find a cell's word. It is small, so that a loop can keep a copy in registers.
cdef struct Layout:
    uint32_t* origin  # the open cells' word for the grid's first cell; the margins lie before it
    Py_ssize_t width  # words from one plane to the next
    Py_ssize_t pitch  # words from one strip to the same u in the next

cdef struct Planes:
    Grid grid
    int reach  # the most steps of any flood
    Buffer memory  # the planes
    Layout layout
    void (*read_block)(Planes*, Py_ssize_t strip, Py_ssize_t block) noexcept nogil
    # Which blocks have been read. Each search has a new epoch, so that nothing needs clearing.
    uint32_t epoch
    Buffer epoch_memory
    uint32_t* epochs  # by block: `epoch` once it is read, and one more once all that a window from it needs is
    Py_ssize_t epoch_pitch  # from a strip to the next
    # What floods work with.
    uint64_t moves[64]  # in a word: from the hop to each bit, as a Hop's first two fields
    Buffer window  # of a wide flood
    Hops sought  # the nodes in that window
    # Whether to go on.
    int64_t cells, resets  # in the blocks that have been read
    int64_t sparseness  # the fewest cells to a reset, in 16ths; 0 for any
    int64_t balance  # the states that a scalar search would have queued by now, less what floods have cost
    int64_t spare_resets, step_cost, slot_cells  # as in tuning.pxd

# What a flood is given.
cdef struct Flood:
    const Hop* log
    int first, last  # the hops to flood from
    int plane, reach
    Buckets* queue

ctypedef int (*Flooder)(Planes*, const Flood*) noexcept nogil

# The search from the starts, or that from the exits.
cdef struct Side:
    Buckets queue
    Hops log  # the hops that it has settled, in order

# All the memory of a search by hops, which the next one reuses.
cdef struct HopSearch:
    Planes planes
    Side sides[2]
    Flooder flood  # the one for the planes' reach
    Buckets hits  # a plain list, for floods whose arrivals are sorted out afterwards
    Hops legs  # the first ones of a crossing
    Ranks ranks  # the cells that an invasion has touched, and not yet taken
    Hop meeting[2]  # each side's arrival on one cell of the shortest route so far
    int64_t fewest  # the steps of that route
    Hop traced[2]  # how far back each side's chain has been traced


cdef inline Py_ssize_t margin_for(int64_t reach) noexcept nogil:
    """In blocks, above and below the grid, so that no window falls off. That at each side is four more."""
    return reach // BLOCK + 2


cdef inline Py_ssize_t blocks_across(Py_ssize_t cols, int64_t reach) noexcept nogil:
    return cols // BLOCK + 2 * (margin_for(reach) + 5) | 1  # odd, to spread the strips over the cache


cdef inline uint64_t blocks_for(Py_ssize_t rows, Py_ssize_t cols, int64_t reach) noexcept nogil:
    return <uint64_t>(rows // BLOCK + 2 * margin_for(reach) + 5) * blocks_across(cols, reach)


cdef inline bint planes_fit(Py_ssize_t rows, Py_ssize_t cols, int64_t reach) noexcept nogil:
    """Not so round a long and thin grid, where the margins would take far more memory than its cells."""
    cdef uint64_t cells = <uint64_t>rows * cols
    return blocks_for(rows, cols, reach) * BLOCK_BYTES <= min(32 * cells, 2 * cells + MAX_CELLS) + SPARE_BYTES


cdef inline bint open_planes(Planes* planes, const Grid* grid, int64_t reach) noexcept nogil:
    """Begin with no block read. False if there is no memory."""
    cdef Py_ssize_t margin = margin_for(reach), across = blocks_across(grid.cols, reach), bit
    cdef uint64_t blocks = blocks_for(grid.rows, grid.cols, reach)
    planes.grid, planes.reach, planes.cells, planes.resets = grid[0], reach, 0, 0
    if planes.epoch > UINT32_MAX - 4:
        release(&planes.epoch_memory)
        planes.epoch = 0
    planes.epoch += 2
    if not (
        reserve_scattered(&planes.memory, blocks * BLOCK_BYTES) and reserve(&planes.epoch_memory, 4 * blocks, False)
    ):
        return False
    if not planes.moves[0]:
        for bit in range(64):
            planes.moves[bit] = <uint64_t>(bit // 8 + bit % 8 - 8) + (<uint64_t>(bit // 8 - bit % 8) << 32)
    planes.layout.width, planes.layout.pitch = across * BLOCK, (across * PLANES - 1) * BLOCK
    planes.layout.origin = <uint32_t*>planes.memory.data + (margin * across * PLANES + margin + 4) * BLOCK
    planes.epochs, planes.epoch_pitch = <uint32_t*>planes.epoch_memory.data + margin * across + margin + 4, across - 1
    return True


cdef inline uint32_t* word_at(Layout layout, int plane, Py_ssize_t row, Py_ssize_t u) noexcept nogil:
    return layout.origin + plane * layout.width + (row >> BLOCK_BITS) * layout.pitch + u


cdef inline uint32_t* word_of(Layout layout, int plane, Hop hop) noexcept nogil:
    return word_at(layout, plane, hop.row, <Py_ssize_t>hop.row + hop.col)


cdef inline uint32_t bit_of(Hop hop) noexcept nogil:
    return 1U << (hop.row & (BLOCK - 1))


cdef inline bint is_too_dense(const Planes* planes) noexcept nogil:
    return (planes.resets - planes.spare_resets) * planes.sparseness > 16 * planes.cells


cdef inline bint read_strip(Planes* planes, Py_ssize_t strip, Py_ssize_t first_u, Py_ssize_t last_u) noexcept nogil:
    """Read any blocks of this range that have not been. False, as soon as resets prove too dense."""
    cdef uint32_t* epochs = planes.epochs + strip * planes.epoch_pitch
    cdef Py_ssize_t block
    for block in range(first_u >> BLOCK_BITS, (last_u >> BLOCK_BITS) + 1):
        if epochs[block] < planes.epoch:
            epochs[block] = planes.epoch
            note_touched(&planes.memory, BLOCK_BYTES)
            planes.read_block(planes, strip, block)
            if is_too_dense(planes):
                return False
    return True


cdef inline bint read_around(Planes* planes, Hop hop, Py_ssize_t reach) noexcept nogil:
    """Read the cells within `reach` steps of a hop. False if their resets are too dense for hops."""
    cdef Py_ssize_t u = hop.row + hop.col, strip, above, below
    for strip in range((hop.row - reach) >> BLOCK_BITS, ((hop.row + reach) >> BLOCK_BITS) + 1):
        above, below = max(0, hop.row - (strip + 1) * BLOCK + 1), max(0, strip * BLOCK - hop.row)
        if not read_strip(planes, strip, u - reach + 2 * below, u + reach - 2 * above):
            return False
    return True


cdef inline bint read_near(Planes* planes, Hop hop, Py_ssize_t reach) noexcept nogil:
    """As read_around, for a short reach that is the same on every call. One entry stands for all its blocks."""
    cdef Py_ssize_t strip = (hop.row - reach) >> BLOCK_BITS, block = (hop.row - reach + hop.col) >> BLOCK_BITS, lower
    cdef Py_ssize_t further = (2 * reach + BLOCK - 1) // BLOCK
    cdef uint32_t* entry = planes.epochs + strip * planes.epoch_pitch + block
    if rarely(entry[0] <= planes.epoch):
        for lower in range(strip, strip + further + 1):
            if not read_strip(planes, lower, block * BLOCK, (block + further) * BLOCK):
                return False
        entry[0] = planes.epoch + 1
    return True
