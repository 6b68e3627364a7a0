"""The state of a search on tiles. sweep.pxd runs it, and layout.pxd says what is in a tile."""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t

from nightmare._kernels.common cimport BYTE_TIMER, SHORT_TIMER, UNBOUNDED, Point, Trip, colour_of
from nightmare._kernels.memory cimport Buffer
from nightmare._kernels.names cimport BIT_TILES, BYTE_TILES
from nightmare._kernels.tuning cimport Tuning

cdef enum:
    MOST_FRONTS = 3  # one from the starts, and one from the exits of each colour

# Where a tile's memory is, in words of 8 bytes. Record 0 is all zeros, and stands for a tile with none.
cdef struct Offsets:
    uint32_t record  # from when it is first needed
    uint32_t order  # in which it was loaded

# A tile, as a front lists it while it is awake.
cdef struct Tile:
    uint32_t id  # its place in the directory
    int32_t top, left  # its first row, and its first u
    uint32_t distance  # the fewest steps from the tile to an exit, ignoring walls
    uint32_t rank  # for the beam: the lower, the more hopeful

# The memory that the fronts of a sweep share, and that the next sweep reuses.
cdef struct Tiles:
    Buffer directory  # holds `offsets` and `flags`, with a layer for each front; all zero once tidied
    Buffer records  # each loaded tile's cells, and what has reached them
    Buffer stamps  # for a map: when each cell was first reached
    Buffer lists  # holds the three lists below
    Offsets* offsets  # by tile
    uint16_t* flags  # by tile, as in layout.pxd
    uint32_t* loaded  # the tiles that have been read, in order
    int64_t* stamp_ends  # by order: the step from which a tile's stamps count back
    Tile* awake_lists  # two for each front
    Py_ssize_t loaded_count
    Py_ssize_t pitch, layer_size, most  # places in a row and in a layer of the directory, and tiles in a layer
    Py_ssize_t record_bytes  # of one tile
    int kernel  # the kind of tile
    bint mirrored  # upside down, so that the search heads along the shear

# One search, as it spreads from starts of one colour.
cdef struct Front:
    Trip trip  # reversed, for a front from the exits
    Tiles* tiles
    Point start, aim  # its first start and the nearest exit, as the tiles see them
    Point arrival  # where it entered an exit or met a front, as the tiles see it
    Py_ssize_t layer  # its first place in the directory
    Tile* awake  # each tile follows the one that woke it, so neighbours are stepped close together
    Tile* spare  # room for the next round's list
    Py_ssize_t count  # of the awake
    # Everything else is inlined. These are called through pointers, so that each is compiled once, and by itself.
    bint (*take_step)(Front*, bint ends_round) noexcept nogil
    void (*load_tile)(Front*, const Tile*) noexcept nogil
    void (*write_tile)(const Front*, const Tile*) noexcept nogil
    int64_t step  # those that it has taken
    int64_t bound, beam, least_beam  # as in its Sweep, and in tuning.pxd
    int64_t beam_edge  # the worst rank that the beam keeps in this round
    int64_t least_skipped  # no route through a tile that was skipped is shorter than this
    int64_t activity  # the cells on which something had just happened, since they were last collected

cdef struct Sweep:
    # What is wanted.
    const Tuning* tuning
    int kernel  # the kind of tile
    int64_t bound  # on the steps of a route
    int64_t beam  # if not 0, keep about this many cells awake, in the most hopeful tiles
    bint from_both_ends  # or from the starts alone
    int64_t tile_cost  # in scalar states, of one tile in a round
    int64_t allowance  # states by which the cost may exceed a scalar search's, before the grid is handed on
    int64_t pause  # the work after which it is UNDECIDED; this may be raised between runs
    # How far it has come.
    Front fronts[MOST_FRONTS]  # the first is from the starts
    int front_count
    int64_t work  # steps of one tile
    int64_t cost, scalar_cost  # in scalar states: what the sweep has taken, and what a scalar search would have
    Point arrival  # the exit that was entered, or the cell where two fronts met
    int met  # the front from the exits that was met, or 0 if an exit was entered


cdef inline int largest_timer(int kind) noexcept nogil:
    if kind == BIT_TILES:
        return 2
    return BYTE_TIMER if kind == BYTE_TILES else SHORT_TIMER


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
