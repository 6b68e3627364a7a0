"""All that one searcher has: its memory, the vector build and the tuning."""

from libc.stdint cimport int64_t, uint8_t

from nightmare._kernels.common cimport Ends, Grid, Job, Point, Ran, Series, Stack, Trip, Watch
from nightmare._kernels.detours.state cimport Detours
from nightmare._kernels.hops.planes cimport Flooder, HopSearch, Planes
from nightmare._kernels.index.lists cimport ResetIndex
from nightmare._kernels.memory cimport Buffer, Ledger, Queue, enter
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
    Ledger ledger  # of every buffer below
    Plane plane
    Tiles tiles
    HopSearch hops
    Detours detours
    Buffer marks  # for tracing routes; all zero in between
    Buffer scratch, narrowed, grouped, gathered, crossed
    Buffer listed  # ends that are found in a grid
    Buffer memos  # of memo-dfs
    Trail trail
    Queue queue
    Watch watch


cdef inline void enter_buffers(Workspace* work) noexcept nogil:
    """Put each on the ledger. One that is left out fails as soon as it is used."""
    cdef HopSearch* hops = &work.hops
    cdef Detours* detours = &work.detours
    cdef Buffer** buffers = [
        &work.marks, &work.scratch, &work.narrowed, &work.grouped, &work.gathered, &work.crossed, &work.listed,
        &work.memos, &work.trail.memory, &work.queue.memory,

        &work.plane.values, &work.plane.log,

        &work.tiles.directory, &work.tiles.records, &work.tiles.stamps, &work.tiles.lists,

        &hops.planes.memory, &hops.planes.epoch_memory, &hops.planes.window, &hops.planes.sought.memory,
        &hops.sides[0].log.memory, &hops.sides[0].queue.memory, &hops.sides[0].queue.ends_memory,
        &hops.sides[1].log.memory, &hops.sides[1].queue.memory, &hops.sides[1].queue.ends_memory,
        &hops.hits.memory, &hops.hits.ends_memory, &hops.legs.memory, &hops.ranks.memory,

        &detours.bands.memory, &detours.entered.memory, &detours.entered_keys.memory,
        &detours.stage_logs[0].memory, &detours.pass_logs[0].memory, &detours.carries[0].memory,
        &detours.stage_logs[1].memory, &detours.pass_logs[1].memory, &detours.carries[1].memory,

        NULL,
    ]
    while buffers[0]:
        enter(&work.ledger, buffers[0])
        buffers += 1
