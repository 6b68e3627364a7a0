"""One front of the tile search: step only the tiles in which something can happen.

Nothing travels more than a cell a step. So once a round, each tile notes which of its neighbours have activity of
its own within a round's reach, and those are awake for the next round. A tile is read from the grid when first woken.

A tile is also skipped if no exit can be reached from it within `bound` steps in all, even with no walls: no route
that short crosses it. A beam skips more, and notes the shortest route that it may have lost by that.
"""

from libc.stdint cimport INT32_MAX, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from nightmare._kernels.common cimport (
    ARRIVALS, NOTHING, REFILLS, STOPPED, UNBOUNDED, UNDECIDED, Grid, Point, Trip, Watch, has_few_exits, load64,
    lowest_bit, manhattan, must_stop, rarely, timer_on_start,
)
from nightmare._kernels.memory cimport note_touched
from nightmare._kernels.names cimport BIT_TILES, BYTE_TILES, SHORT_TILES
from nightmare._kernels.tiles.state cimport Front, Offsets, Tile, Tiles, colour_now
from nightmare._kernels.vector.simd cimport VECTOR_SHIFT, Vector
from nightmare._kernels.vector.staging cimport Patch, stage_patch
from nightmare._kernels.vector.tiles.bit_tiles cimport (
    EXIT_PLANES, code_bit_tile, get_bit, put_bit, put_bit_exit, put_bit_start, step_bit_tile,
)
from nightmare._kernels.vector.tiles.layout cimport (
    ACTIVE, AWAKE, HAS_EXIT, NEEDS, TILE_CELLS, as_seen, cell_index, cell_of, note_activity, plane_bytes, plane_vectors,
    record_of, tile_cols, tile_holding, tile_rows,
)
from nightmare._kernels.vector.tiles.number_tiles cimport (
    MOST_VECTORS, code_number_tile, highest_number, is_number_exit, put_number, step_number_tile,
)
from nightmare._kernels.vector.tiles.stamps cimport clear_stamps


cdef inline bint has_cells(const Grid* grid, const Tile* tile, int kind) noexcept nogil:
    cdef Py_ssize_t last_row = min(<Py_ssize_t>tile.top + tile_rows(kind), grid.rows) - 1
    return 0 <= tile.top <= last_row and tile.top < tile.left + tile_cols(kind) and tile.left < last_row + grid.cols


cdef inline Py_ssize_t steps_from_tile(const Tile* tile, Point goal, int kind) noexcept nogil:
    """A lower bound. The Manhattan distance is the larger of those along the two diagonals."""
    cdef Py_ssize_t along = goal.row + goal.col - tile.left, across = goal.row - goal.col - 2 * tile.top + tile.left
    cdef Py_ssize_t last_col = tile_cols(kind) - 1, last_row = tile_rows(kind) - 1
    return max(0, -along, along - last_col, -across - last_col, across - 2 * last_row)


cdef inline void appraise(const Front* front, Tile* tile, int kind) noexcept nogil:
    cdef const Trip* trip = &front.trip
    cdef Py_ssize_t index, distance = 0
    cdef Point exit
    if has_few_exits(trip):
        distance = INT32_MAX
        for index in range(trip.exits.count):
            exit = as_seen(front.tiles, &trip.grid, trip.exits.at[index])
            distance = min(distance, steps_from_tile(tile, exit, kind))
    tile.distance = distance
    if not front.beam:
        return
    # Between two cells there is a whole rectangle of equally short ways. The beam prefers its diagonal.
    cdef Point start = front.start, aim = front.aim
    cdef Py_ssize_t row = tile.top + tile_rows(kind) // 2, col = tile.left + tile_cols(kind) // 2 - row
    cdef int64_t down = aim.row - start.row, along = aim.col - start.col
    cdef int64_t area = (row - start.row) * along - (col - start.col) * down
    tile.rank = steps_from_tile(tile, aim, kind) + max(area, -area) // (manhattan(start, aim) + 1)


cdef inline bint admits(Front* front, const Tile* tile) noexcept nogil:
    cdef int64_t shortest = front.step + tile.distance
    if shortest <= front.bound and tile.rank <= front.beam_edge:
        return True
    front.least_skipped = min(front.least_skipped, shortest)
    return False


cdef inline void load_of_kind(Front* front, const Tile* tile, int kind) noexcept nogil:
    cdef Vector staged[TILE_CELLS >> VECTOR_SHIFT]
    cdef Tiles* tiles = front.tiles
    cdef bint has_exit
    tiles.loaded[tiles.loaded_count] = tile.id
    tiles.loaded_count += 1
    note_touched(&tiles.directory, sizeof(Offsets) + sizeof(uint16_t))
    tiles.offsets[tile.id] = Offsets(tiles.loaded_count * (tiles.record_bytes // 8), tiles.loaded_count)
    if front.trip.notes == ARRIVALS:
        clear_stamps(front, tile.id, kind)
    cdef Point corner = as_seen(tiles, &front.trip.grid, Point(tile.top, tile.left - tile.top))
    cdef Patch patch = Patch(row=corner.row, col=corner.col, down=-1 if tiles.mirrored else 1, skew=-1)
    stage_patch(&front.trip.grid, patch, tile_rows(kind), tile_cols(kind), plane_vectors(kind), <uint8_t*>staged)
    if kind == BIT_TILES:
        has_exit = code_bit_tile(&front.trip, <uint8_t*>staged, record_of(front, tile.id))
    else:
        has_exit = code_number_tile(&front.trip, <uint8_t*>staged, record_of(front, tile.id), kind)
    if has_exit:
        tiles.flags[tile.id] |= HAS_EXIT


cdef inline void load_tile(Front* front, const Tile* tile) noexcept nogil:
    if front.tiles.kernel == BIT_TILES:
        load_of_kind(front, tile, BIT_TILES)
    elif front.tiles.kernel == BYTE_TILES:
        load_of_kind(front, tile, BYTE_TILES)
    else:
        load_of_kind(front, tile, SHORT_TILES)


cdef inline void wake(Front* front, const Tile* tile) noexcept nogil:
    if not front.tiles.offsets[tile.id].record:
        front.load_tile(front, tile)
    front.tiles.flags[tile.id] |= AWAKE


cdef inline int64_t edge_of_beam(const Front* front, int kind) noexcept nogil:
    """The worst rank to keep. A beam has a size and not a width, so it outlives a dead end that its leader takes."""
    cdef int64_t excess = front.count - front.beam // (tile_rows(kind) * tile_cols(kind))
    cdef int64_t worst = 0, best = UNBOUNDED
    cdef Py_ssize_t index
    if excess <= 0:
        return UNBOUNDED
    for index in range(front.count):
        worst = max(worst, <int64_t>front.awake[index].rank)
        if front.tiles.flags[front.awake[index].id] & ACTIVE:
            best = min(best, <int64_t>front.awake[index].rank)
    return max(worst - excess, best + front.least_beam)


cdef inline bint is_needed(uint64_t above, uint64_t level, uint64_t below) noexcept nogil:
    """Whether any of a 3x3 neighbourhood has the NEEDS bit that faces its middle. A word is a row's three flags."""
    cdef uint64_t facing = 4 | 2 << 16 | <uint64_t>1 << 32
    return (above & facing << 6 | level & facing << 3 | below & facing) != 0


cdef inline unsigned awake_around(uint64_t above, uint64_t level, uint64_t below) noexcept nogil:
    """The AWAKE bits of the same neighbourhood, in the order of NEEDS, with junk above those."""
    cdef uint64_t each = 0x000100010001
    cdef uint64_t columns = above >> 15 & each | (level >> 15 & each) << 3 | (below >> 15 & each) << 6
    return columns | columns >> 15 | columns >> 30


cdef inline void regroup(Front* front, int kind) noexcept nogil:
    """Retire the tiles that nothing needs, and wake those that something does."""
    cdef Py_ssize_t pitch = front.tiles.pitch, index
    cdef Tile* listed = front.spare
    cdef const Tile* tile
    cdef const uint16_t* flags
    cdef uint64_t above, level, below
    cdef unsigned due
    cdef int side, down, along, top, left
    if front.beam:
        front.beam_edge = edge_of_beam(front, kind)
    for index in range(front.count):
        tile = front.awake + index
        flags = front.tiles.flags + tile.id
        above, level, below = load64(flags - pitch - 1), load64(flags - 1), load64(flags + pitch - 1)
        if not (is_needed(above, level, below) and admits(front, tile)):
            front.tiles.flags[tile.id] &= ~(AWAKE | NEEDS)
            continue
        listed[0] = tile[0]
        listed += 1
        due = flags[0] & NEEDS & ~awake_around(above, level, below)
        while due:
            side, due = lowest_bit(due), due & (due - 1)
            down, along = side // 3 - 1, side % 3 - 1
            top, left = tile.top + down * tile_rows(kind), tile.left + along * tile_cols(kind)
            listed[0] = Tile(tile.id + down * pitch + along, top, left, 0, 0)
            if has_cells(&front.trip.grid, listed, kind):
                appraise(front, listed, kind)
                if admits(front, listed):
                    wake(front, listed)
                    listed += 1
    front.count = listed - front.spare
    front.awake, front.spare = front.spare, front.awake


cdef inline bint step_each(Front* shared, int colour, int notes, bint ends_round, int kind) noexcept nogil:
    """Step every awake tile; True if an exit was entered."""
    cdef Front front = shared[0]  # copies, which the compiler knows that no store to a plane can change
    cdef Tiles tiles = shared.tiles[0]
    cdef const Tile* tile = shared.awake
    cdef const Tile* end = tile + shared.count
    cdef Py_ssize_t exit
    front.tiles = &tiles
    while tile != end:
        if kind == BIT_TILES:
            exit = step_bit_tile(&front, tile.id, colour, notes, ends_round)
        else:
            exit = step_number_tile(&front, tile.id, colour, notes, ends_round, kind)
        if rarely(exit >= 0):
            shared.arrival = cell_of(tile, exit, colour, kind)
            return True
        tile += 1
    shared.activity = front.activity
    return False


cdef inline bint step_onto(Front* front, int colour, bint ends_round, int kind) noexcept nogil:
    """Choose the copy of the loop that is compiled for these notes."""
    if front.trip.notes == REFILLS:
        return step_each(front, colour, REFILLS, ends_round, kind)
    if front.trip.notes == ARRIVALS and kind != BIT_TILES:
        return step_each(front, colour, ARRIVALS, ends_round, kind)
    if ends_round:
        return step_each(front, colour, NOTHING, True, kind)
    return step_each(front, colour, NOTHING, False, kind)


cdef inline int place_exits(Front* front, Watch* watch, int kind) noexcept nogil:
    """Give 0 or STOPPED."""
    cdef Py_ssize_t index
    cdef Point point
    cdef Tile tile
    for index in range(front.trip.exits.count):
        point = as_seen(front.tiles, &front.trip.grid, front.trip.exits.at[index])
        tile = tile_holding(front.tiles, front.layer, point, kind)
        if not front.tiles.offsets[tile.id].record:
            front.load_tile(front, &tile)
        front.tiles.flags[tile.id] |= HAS_EXIT
        if kind == BIT_TILES:
            put_bit_exit(record_of(front, tile.id), cell_index(point, kind))
        else:
            put_number(record_of(front, tile.id), cell_index(point, kind), -highest_number(kind), kind)
        if must_stop(watch, 32):
            return STOPPED
    return 0


cdef inline bint is_exit(const Front* front, uint32_t tile_id, size_t cell, int kind) noexcept nogil:
    if kind == BIT_TILES:
        return get_bit(record_of(front, tile_id), EXIT_PLANES, cell)
    return is_number_exit(record_of(front, tile_id), cell, kind)


cdef inline int place_starts(Front* front, Watch* watch, int kind) noexcept nogil:
    """Give UNDECIDED, STOPPED, or 0 steps if a start is on an exit."""
    cdef const Trip* trip = &front.trip
    cdef Vector only[MOST_VECTORS]
    cdef Py_ssize_t index, cell, timer
    cdef Point point
    cdef Tile tile
    cdef uint16_t needs
    for index in range(trip.starts.count):
        point = as_seen(front.tiles, &trip.grid, trip.starts.at[index])
        tile, cell = tile_holding(front.tiles, front.layer, point, kind), cell_index(point, kind)
        timer = timer_on_start(&trip.grid, trip.timer, trip.starts.at[index])
        if not front.tiles.flags[tile.id] & AWAKE:
            appraise(front, &tile, kind)
            wake(front, &tile)
            front.awake[front.count] = tile
            front.count += 1
        if is_exit(front, tile.id, cell, kind):
            front.arrival = point
            return 0
        memset(only, 0, plane_bytes(kind))
        if kind == BIT_TILES:
            put_bit_start(record_of(front, tile.id), cell, timer)
            put_bit(only, 0, cell % (TILE_CELLS // 2), True)
        else:
            put_number(record_of(front, tile.id), cell, timer - 1, kind)
            put_number(only, cell % (tile_rows(kind) * tile_cols(kind) // 2), -1, kind)
        needs = front.tiles.flags[tile.id]  # of any other starts in this tile
        note_activity(front, tile.id, only, kind)
        front.tiles.flags[tile.id] |= needs
        if must_stop(watch, 32):
            return STOPPED
    return UNDECIDED


cdef inline bint step_front(Front* front, bint ends_round, int kind) noexcept nogil:
    """Take one step; True if an exit was entered."""
    front.step += 1
    if colour_now(front):
        return step_onto(front, 1, ends_round, kind)
    return step_onto(front, 0, ends_round, kind)


cdef inline bint step_bit_front(Front* front, bint ends_round) noexcept nogil:
    return step_front(front, ends_round, BIT_TILES)


cdef inline bint step_byte_front(Front* front, bint ends_round) noexcept nogil:
    return step_front(front, ends_round, BYTE_TILES)


cdef inline bint step_short_front(Front* front, bint ends_round) noexcept nogil:
    return step_front(front, ends_round, SHORT_TILES)
