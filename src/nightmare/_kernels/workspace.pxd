"""All that one searcher has: its memory, the vector build and the tuning."""

from libc.stdint cimport int64_t, uint32_t, uint8_t
from libc.stdlib cimport free

from nightmare._kernels.common cimport Ends, Grid, Job, Point, Ran, Series, Stack, Trip, Watch
from nightmare._kernels.detours.state cimport Detours, detour_bytes, release_detours
from nightmare._kernels.hops.planes cimport Flooder, HopSearch, Planes, release_hop_search
from nightmare._kernels.hops.queue cimport Hop
from nightmare._kernels.index.lists cimport ResetIndex
from nightmare._kernels.memory cimport Buffer, Queue, release
from nightmare._kernels.routes.trail cimport Trail
from nightmare._kernels.tiles.state cimport Sweep, Tiles
from nightmare._kernels.tuning cimport Tuning

# The scalar search's state: a number for each position of the bordered grid.
cdef struct Plane:
    Buffer values  # all zero once tidied
    Buffer log  # the chunks in use
    Py_ssize_t chunks, loaded_count, stride, stamp_offset
    int width  # bytes for each position

# The vector kernels of one instruction set.
cdef struct Kernels:
    const char* name
    int vector_bytes
    int (*word_lanes)(const Stack*, const Job*, int64_t cap, Buffer* scratch, Trail*) noexcept nogil
    int (*row_lanes)(const Stack*, const Job*, int64_t cap, Buffer* scratch, Trail*) noexcept nogil
    int (*census)(const Grid*, Ends*, Watch*) noexcept nogil
    int (*begin_sweep)(Sweep*, const Trip*, Tiles*) noexcept nogil
    int64_t (*run_sweep)(Sweep*, Watch*) noexcept nogil
    bint (*tile_refilled_at)(const Tiles*, const Grid*, int front, Point, int64_t step) noexcept nogil
    void (*read_block)(Planes*, Py_ssize_t strip, Py_ssize_t block) noexcept nogil
    void (*settle_bucket)(HopSearch*, int side, Py_ssize_t slot) noexcept nogil
    Flooder flood_words, flood_narrow, flood_wide
    int64_t (*run_passes)(Detours*, Watch*, int lines_ahead) noexcept nogil
    int (*fill_columns)(const ResetIndex*, Py_ssize_t first, Buffer* scratch, Queue*, Watch*) noexcept nogil
    int (*random_cells)(const Series*, uint8_t* cells, Watch*) noexcept nogil

cdef struct Workspace:
    const Kernels* kernels
    const Tuning* tuning
    int forced  # the kernel that `auto` is to use wherever it can, or AUTO
    Ran ran  # the kernels that have settled a trip, and the ways that were tried
    bint did_hop  # whether hops settled the last one
    Plane plane
    Tiles tiles
    HopSearch hops
    Detours detours
    Buffer marks  # for tracing routes; all zero in between
    Buffer scratch, narrowed, grouped, gathered, crossed
    Buffer listed  # ends that are found in a grid
    Trail trail
    Queue queue
    Watch watch


cdef inline void release_tiles(Tiles* tiles) noexcept nogil:
    release(&tiles.directory)
    release(&tiles.records)
    release(&tiles.stamps)
    release(&tiles.lists)
    tiles.loaded_count = 0


cdef inline void release_workspace(Workspace* work) noexcept nogil:
    release(&work.plane.values)
    release(&work.plane.log)
    release_tiles(&work.tiles)
    release_hop_search(&work.hops)
    release_detours(&work.detours)
    release(&work.marks)
    release(&work.scratch)
    release(&work.narrowed)
    release(&work.grouped)
    release(&work.gathered)
    release(&work.crossed)
    release(&work.listed)
    free(work.trail.data)
    free(work.queue.items)


cdef inline size_t bytes_held(const Workspace* work) noexcept nogil:
    """Leaving out the buffers that are always far smaller than these."""
    return (
        work.plane.values.size + work.tiles.records.size + work.tiles.stamps.size
        + work.marks.size + work.scratch.size + work.narrowed.size + work.grouped.size + work.gathered.size
        + work.listed.size + work.trail.capacity + work.queue.capacity * sizeof(uint32_t) + work.hops.planes.memory.size
        + (work.hops.sides[0].log.room + work.hops.sides[1].log.room) * sizeof(Hop)
        + (work.hops.sides[0].queue.room + work.hops.sides[1].queue.room) * sizeof(Hop) + detour_bytes(&work.detours)
    )
