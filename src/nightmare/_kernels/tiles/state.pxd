"""The state of a search on tiles. sweep.pxd runs it, and layout.pxd says what is in a tile."""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uintptr_t

from nightmare._kernels.common cimport UNBOUNDED, Grid, Point, Trip, colour_of
from nightmare._kernels.memory cimport Buffer

cdef enum:
    MOST_FRONTS = 3  # one from the starts, and one from the exits of each colour

# Where a tile's memory is, in words of 8 bytes. Record 0 and slot 0 are all zeros, and stand for a tile with none.
cdef struct Home:
    uint32_t record  # from when it is first needed
    uint32_t slot  # for bit tiles, while it is awake
    uint32_t order  # in which it was loaded

# A tile, as a front lists it while it is awake.
cdef struct Tile:
    uint32_t id  # its place in the directory
    int32_t top, left  # its first row, and its first u
    uint32_t distance  # the fewest steps from the tile to an exit, ignoring walls
    uint32_t rank  # for the beam: the lower, the more hopeful

# The memory that the fronts of a sweep share, and that the next sweep reuses.
cdef struct Tiles:
    Buffer directory  # a layer for each front, with a Home and flags for each tile; all zero once tidied
    Buffer records, slots, stamps, lists
    Home* homes
    uint16_t* flags
    uint32_t* loaded
    uint32_t* free_slots
    int64_t* stamp_ends  # by order: the step from which a tile's stamps for the map count back
    Tile* awake_lists
    Py_ssize_t loaded_count, free_count, slot_count
    Py_ssize_t pitch, layer_size, most  # places in a row and in a layer of the directory, and tiles in a layer
    Py_ssize_t tile_cells, record_bytes, slot_bytes
    uintptr_t next_place, next_end  # what is still to be fetched of the grid that comes next
    int kernel
    bint mirrored  # upside down, so that the search heads along the shear

# One search, as it spreads from starts of one colour.
cdef struct Front:
    Trip trip
    Tiles* tiles
    Grid grid  # this and the points below are as the tiles see them
    Point start, aim, arrival
    Py_ssize_t layer  # its first place in the directory
    Tile* awake  # each tile follows the one that woke it, so neighbours are stepped close together
    Tile* spare
    Py_ssize_t count
    # Everything else is inlined. These are called through pointers, so that each is compiled once, and by itself.
    bint (*take_step)(Front*, bint ends_round) noexcept nogil
    void (*load_tile)(Front*, const Tile*) noexcept nogil
    void (*write_tile)(const Front*, const Tile*) noexcept nogil
    int waves
    int64_t step, bound, beam, beam_edge
    int64_t least_skipped  # no route through a tile that was skipped is shorter than this
    int64_t activity  # the cells on which something had just happened, since they were last collected

cdef struct Sweep:
    # What is wanted. The last two may be changed between runs.
    int kernel
    int64_t bound  # on the steps of a route
    int64_t beam  # if not 0, keep about this many cells awake, in the most hopeful tiles
    bint from_both_ends
    int64_t head_start  # steps that the front from the start takes before any other begins
    int64_t round_cost, tile_cost  # in scalar states: of a round, and of each tile in it
    int64_t grace  # states by which the cost may exceed a scalar search's, before the sweep is HANDED_ON
    int64_t pause  # the work after which it is UNDECIDED
    # How far it has come.
    Front fronts[MOST_FRONTS]
    int front_count
    int64_t work  # steps of one tile
    int64_t cost, repaid  # in scalar states: what the sweep has taken, and what a scalar search would have
    Point arrival
    int met  # the front from the exits that was met, or 0 if an exit was entered


cdef inline int colour_now(const Front* front) noexcept nogil:
    return (colour_of(front.start) + front.step) & 1


cdef inline int64_t steps_taken(const Sweep* sweep) noexcept nogil:
    """The fronts from the exits keep in step, so they count as one."""
    return sweep.fronts[0].step + (sweep.fronts[1].step if sweep.front_count > 1 else 0)


cdef inline int64_t steps_to_go(const Front* front) noexcept nogil:
    """The fewest from any of its tiles to an exit, ignoring walls."""
    cdef int64_t fewest = UNBOUNDED
    cdef Py_ssize_t index
    for index in range(front.count):
        fewest = min(fewest, <int64_t>front.awake[index].distance)
    return fewest
