"""All that one searcher has: its memory, the vector build and the tuning."""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free

from nightmare._kernels.common cimport Dice, Ends, Grid, Job, Point, Query, Stack, Watch
from nightmare._kernels.memory cimport Buffer, Queue, release
from nightmare._kernels.trail cimport Trail
from nightmare._kernels.tuning cimport Tuning

# The scalar search's state: a number for each position of the bordered grid.
cdef struct Plane:
    Buffer values  # all zero once tidied
    Buffer log  # the chunks in use
    Py_ssize_t chunks, loaded_count, stride, stamp_offset
    int width  # bytes for each position

# The tile search's state. vector/tile_layout.pxd says what is in it.
cdef struct Tiles:
    Buffer directory  # all zero once tidied
    Buffer records, slots, stamps, lists
    Py_ssize_t loaded_count, pitch
    int kernel
    bint mirrored

# One sweep of the tile search: what limits it, and what it learned.
cdef struct Sweep:
    int kernel
    int64_t bound  # on the steps of a route
    int64_t beam  # if not 0, keep about this many cells awake, in the most hopeful tiles
    int64_t budget  # of work, after which it is UNDECIDED
    int64_t tile_cost, grace  # give up once work x tile_cost is over what a scalar search would do, plus grace
    int64_t work  # in steps of one tile
    int64_t least_skipped  # no route through a tile that was skipped is shorter than this
    Point arrival

# The vector kernels of one instruction set.
cdef struct Kernels:
    const char* name
    int vector_bytes
    int (*word_lanes)(const Stack*, const Job*, int64_t cap, Buffer* scratch, Trail*) noexcept nogil
    int (*row_lanes)(const Stack*, const Job*, int64_t cap, Buffer* scratch, Trail*) noexcept nogil
    int (*census)(const Grid*, Ends*, Watch*) noexcept nogil
    int64_t (*sweep_tiles)(const Query*, Tiles*, Sweep*, Watch*) noexcept nogil
    bint (*tile_refilled_at)(const Tiles*, const Grid*, Point, int64_t step) noexcept nogil
    int (*random_cells)(const Dice*, uint64_t first, Py_ssize_t count, Py_ssize_t size, uint8_t*, Watch*) noexcept nogil

cdef struct Workspace:
    const Kernels* kernels
    const Tuning* tuning
    int forced  # the kernel that `auto` is to use wherever it can, or AUTO
    unsigned ran  # a bit for each kernel that has settled a query
    Plane plane
    Tiles tiles
    Buffer marks  # for tracing routes; all zero in between
    Buffer scratch, narrowed, grouped, gathered
    Trail trail
    Queue queue
    Watch watch


cdef inline void release_tiles(Tiles* tiles) noexcept nogil:
    release(&tiles.directory)
    release(&tiles.records)
    release(&tiles.slots)
    release(&tiles.stamps)
    release(&tiles.lists)
    tiles.loaded_count = 0


cdef inline void release_workspace(Workspace* work) noexcept nogil:
    release(&work.plane.values)
    release(&work.plane.log)
    release_tiles(&work.tiles)
    release(&work.marks)
    release(&work.scratch)
    release(&work.narrowed)
    release(&work.grouped)
    release(&work.gathered)
    free(work.trail.data)
    free(work.queue.items)


cdef inline size_t bytes_held(const Workspace* work) noexcept nogil:
    """Leaving out the buffers that are always far smaller than these."""
    return (
        work.plane.values.size + work.tiles.records.size + work.tiles.slots.size + work.tiles.stamps.size
        + work.marks.size + work.scratch.size + work.narrowed.size + work.grouped.size + work.gathered.size
        + work.trail.capacity + work.queue.capacity * sizeof(uint32_t)
    )
