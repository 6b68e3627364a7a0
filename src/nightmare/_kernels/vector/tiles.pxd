"""The tile search: step only the tiles in which something can happen.

Nothing travels more than a cell a step. So once a round, each tile notes which of its neighbours have activity of
its own within a round's reach, and those are awake for the next round. A tile is read from the grid when first woken.

A tile is also skipped if no exit can be reached from it within `bound` steps in all, even with no walls: no route
that short crosses it. A beam skips more, and notes the shortest route that it may have lost by that.
"""

from libc.stdint cimport INT32_MAX, UINT32_MAX, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from nightmare._kernels.common cimport (
    ARRIVALS, BIT_TILES, BYTE_TILES, LISTED_EXITS, NOTHING, NO_MEMORY, NO_ROUTE, PAST_BOUND, REFILLS, SHORT_TILES,
    STOPPED, TOO_SPARSE, UNBOUNDED, UNDECIDED, USUAL_TIMER, Grid, Point, Query, Watch, full_timer, load64, lowest_bit,
    manhattan, must_stop, nearest_exit, rarely, timer_on_start,
)
from nightmare._kernels.memory cimport SPARE_BYTES, release, reserve
from nightmare._kernels.vector.bit_tiles cimport (
    bit_refilled_at, code_bit_tile, put_bit, put_bit_exit, put_bit_start, size_bit_tiles, step_bit_tile,
)
from nightmare._kernels.vector.number_tiles cimport (
    MOST_VECTORS, code_number_tile, highest_number, number_refilled_at, put_number, step_number_tile,
)
from nightmare._kernels.vector.simd cimport VECTOR_SHIFT, Vector
from nightmare._kernels.vector.tile_layout cimport (
    ACTIVE, AWAKE, HAS_EXIT, NEEDS, ROUND, TILE_CELLS, Home, TileSearch, Waker, as_seen, cell_index, cell_of,
    note_activity, plane_bytes, record_of, slot_of, stage_cells, tile_cols, tile_holding, tile_rows,
)
from nightmare._kernels.vector.tile_maps cimport clear_stamps, renew_stamps, write_map
from nightmare._kernels.workspace cimport Sweep, Tiles

cdef enum:
    LEAST_BEAM = 32  # steps behind its leader that a beam always keeps: the side of the largest tile


cdef inline Py_ssize_t steps_from_tile(const Waker* waker, Point goal, int kind) noexcept nogil:
    """A lower bound. The Manhattan distance is the larger of those along the two diagonals."""
    cdef Py_ssize_t along = goal.row + goal.col - waker.left, across = goal.row - goal.col - 2 * waker.top + waker.left
    cdef Py_ssize_t last_col = tile_cols(kind) - 1, last_row = tile_rows(kind) - 1
    return max(0, -along, along - last_col, -across - last_col, across - 2 * last_row)


cdef inline void appraise(const TileSearch* search, Waker* waker, int kind) noexcept nogil:
    cdef const Query* query = search.query
    cdef Py_ssize_t index, distance = INT32_MAX if 0 < query.exits.count <= LISTED_EXITS else 0
    cdef Point exit
    for index in range(query.exits.count if distance else 0):
        exit = as_seen(search.tiles, &query.grid, query.exits.at[index])
        distance = min(distance, steps_from_tile(waker, exit, kind))
    waker.distance = distance
    if not search.sweep.beam:
        return
    # Between two cells there is a whole rectangle of equally short ways. The beam prefers its diagonal.
    cdef Point start = search.start, aim = search.aim
    cdef Py_ssize_t row = waker.top + tile_rows(kind) // 2, col = waker.left + tile_cols(kind) // 2 - row
    cdef int64_t down = aim.row - start.row, along = aim.col - start.col
    cdef int64_t area = (row - start.row) * along - (col - start.col) * down
    waker.rank = steps_from_tile(waker, aim, kind) + max(area, -area) // (manhattan(start, aim) + 1)


cdef inline bint admits(TileSearch* search, const Waker* waker) noexcept nogil:
    cdef int64_t shortest = search.step + waker.distance
    if shortest <= search.sweep.bound and waker.rank <= search.beam_edge:
        return True
    search.sweep.least_skipped = min(search.sweep.least_skipped, shortest)
    return False


cdef inline void load_tile(TileSearch* search, const Waker* waker, int kind) noexcept nogil:
    cdef Vector staged[TILE_CELLS >> VECTOR_SHIFT]
    cdef bint has_exit
    if search.homes[waker.tile].record:
        return
    search.loaded[search.tiles.loaded_count] = waker.tile
    search.tiles.loaded_count += 1
    search.homes[waker.tile] = Home(search.tiles.loaded_count * search.record_bytes // 8, 0, search.tiles.loaded_count)
    if search.query.notes == ARRIVALS:
        clear_stamps(search, waker.tile, kind)
    stage_cells(&search.grid, waker, kind, <uint8_t*>staged)
    if kind == BIT_TILES:
        has_exit = code_bit_tile(search.query, <uint8_t*>staged, record_of(search, waker.tile))
    else:
        has_exit = code_number_tile(search.query, <uint8_t*>staged, record_of(search, waker.tile), kind)
    search.flags[waker.tile] |= HAS_EXIT * has_exit


cdef inline void wake(TileSearch* search, const Waker* waker, int kind) noexcept nogil:
    cdef uint32_t slot
    load_tile(search, waker, kind)
    search.flags[waker.tile] |= AWAKE
    if kind != BIT_TILES:
        return
    if search.free_count:
        search.free_count -= 1
        slot = search.free_slots[search.free_count]
    else:
        search.slot_count += 1
        slot = search.slot_count * search.slot_bytes // 8
    search.homes[waker.tile].slot = slot
    memset(slot_of(search, waker.tile), 0, search.slot_bytes)


cdef inline void retire(TileSearch* search, const Waker* waker, int kind) noexcept nogil:
    search.flags[waker.tile] &= ~(AWAKE | NEEDS)
    if kind == BIT_TILES:
        search.free_slots[search.free_count] = search.homes[waker.tile].slot
        search.free_count += 1
        search.homes[waker.tile].slot = 0


cdef inline bint has_cells(const Grid* grid, const Waker* waker, int kind) noexcept nogil:
    cdef Py_ssize_t last_row = min(<Py_ssize_t>waker.top + tile_rows(kind), grid.rows) - 1
    return 0 <= waker.top <= last_row and waker.top < waker.left + tile_cols(kind) and waker.left < last_row + grid.cols


cdef inline int64_t edge_of_beam(const TileSearch* search, int kind) noexcept nogil:
    """The worst rank to keep. A beam has a size and not a width, so it outlives a dead end that its leader takes."""
    cdef int64_t excess = search.count - search.sweep.beam // (tile_rows(kind) * tile_cols(kind))
    cdef int64_t worst = 0, best = UNBOUNDED
    cdef Py_ssize_t index
    if excess <= 0:
        return UNBOUNDED
    for index in range(search.count):
        worst = max(worst, <int64_t>search.awake[index].rank)
        if search.flags[search.awake[index].tile] & ACTIVE:
            best = min(best, <int64_t>search.awake[index].rank)
    return max(worst - excess, best + LEAST_BEAM)


cdef inline bint is_needed(uint64_t above, uint64_t level, uint64_t below) noexcept nogil:
    """Whether any of a 3x3 neighbourhood has the NEEDS bit that faces its middle. A word is a row's three flags."""
    cdef uint64_t facing = 4 | 2 << 16 | <uint64_t>1 << 32
    return (above & facing << 6 | level & facing << 3 | below & facing) != 0


cdef inline unsigned awake_around(uint64_t above, uint64_t level, uint64_t below) noexcept nogil:
    """The AWAKE bits of the same neighbourhood, in the order of NEEDS, with junk above those."""
    cdef uint64_t each = 0x000100010001
    cdef uint64_t columns = above >> 15 & each | (level >> 15 & each) << 3 | (below >> 15 & each) << 6
    return columns | columns >> 15 | columns >> 30


cdef inline void regroup(TileSearch* search, int kind) noexcept nogil:
    """Retire the tiles that nothing needs, and wake those that something does."""
    cdef Py_ssize_t pitch = search.tiles.pitch, index
    cdef Waker* listed = search.spare
    cdef const Waker* waker
    cdef const uint16_t* flags
    cdef uint64_t above, level, below
    cdef unsigned due
    cdef int side, down, along, top, left
    if search.sweep.beam:
        search.beam_edge = edge_of_beam(search, kind)
    for index in range(search.count):
        waker = search.awake + index
        flags = search.flags + waker.tile
        above, level, below = load64(flags - pitch - 1), load64(flags - 1), load64(flags + pitch - 1)
        if not (is_needed(above, level, below) and admits(search, waker)):
            retire(search, waker, kind)
            continue
        listed[0] = waker[0]
        listed += 1
        due = flags[0] & NEEDS & ~awake_around(above, level, below)
        while due:
            side, due = lowest_bit(due), due & (due - 1)
            down, along = side // 3 - 1, side % 3 - 1
            top, left = waker.top + down * tile_rows(kind), waker.left + along * tile_cols(kind)
            listed[0] = Waker(waker.tile + down * pitch + along, top, left, 0, 0)
            if has_cells(&search.grid, listed, kind):
                appraise(search, listed, kind)
                if admits(search, listed):
                    wake(search, listed, kind)
                    listed += 1
    search.count = listed - search.spare
    search.awake, search.spare = search.spare, search.awake


cdef inline bint step_each(
    TileSearch* shared, int colour, int waves, int notes, bint ends_round, int kind
) noexcept nogil:
    """Step every awake tile; True if an exit was entered."""
    cdef TileSearch search = shared[0]  # which the compiler knows that no store to a plane can change
    cdef Tiles tiles = search.tiles[0]
    cdef Py_ssize_t index, exit
    search.tiles = &tiles
    for index in range(search.count):
        if kind == BIT_TILES:
            exit = step_bit_tile(&search, search.awake[index].tile, colour, waves, notes, ends_round)
        else:
            exit = step_number_tile(&search, search.awake[index].tile, colour, notes, ends_round, kind)
        if rarely(exit >= 0):
            search.sweep.arrival = as_seen(&tiles, &search.grid, cell_of(search.awake + index, exit, colour, kind))
            return True
    shared.activity = search.activity
    return False


cdef inline bint step_onto(TileSearch* search, int colour, bint ends_round, int kind) noexcept nogil:
    """Choose the copy of the loop that is compiled for these notes and, where it is common, this timer."""
    if search.query.notes == REFILLS:
        return step_each(search, colour, search.waves, REFILLS, ends_round, kind)
    if search.query.notes == ARRIVALS:
        return step_each(search, colour, search.waves, ARRIVALS, ends_round, kind)
    if kind == BIT_TILES and search.waves == 1:
        return step_each(search, colour, 1, NOTHING, ends_round, kind)
    if kind == BIT_TILES and search.waves == USUAL_TIMER - 1:
        return step_each(search, colour, USUAL_TIMER - 1, NOTHING, ends_round, kind)
    if ends_round:
        return step_each(search, colour, search.waves, NOTHING, True, kind)
    return step_each(search, colour, search.waves, NOTHING, False, kind)


cdef inline void place_ends(TileSearch* search, int kind) noexcept nogil:
    cdef const Query* query = search.query
    cdef Vector only[MOST_VECTORS]
    cdef Py_ssize_t index, cell, timer
    cdef Point point
    cdef Waker waker
    cdef uint16_t needs
    for index in range(0 if query.marked else query.exits.count):
        point = as_seen(search.tiles, &query.grid, query.exits.at[index])
        waker = tile_holding(search.tiles, point, kind)
        load_tile(search, &waker, kind)
        search.flags[waker.tile] |= HAS_EXIT
        if kind == BIT_TILES:
            put_bit_exit(record_of(search, waker.tile), cell_index(point, kind))
        else:
            put_number(record_of(search, waker.tile), cell_index(point, kind), -highest_number(kind), kind)
    for index in range(query.starts.count):
        point = as_seen(search.tiles, &query.grid, query.starts.at[index])
        waker, cell = tile_holding(search.tiles, point, kind), cell_index(point, kind)
        timer = timer_on_start(&query.grid, query.timer, query.starts.at[index])
        if not search.flags[waker.tile] & AWAKE:
            appraise(search, &waker, kind)
            wake(search, &waker, kind)
            search.awake[search.count] = waker
            search.count += 1
        memset(only, 0, plane_bytes(kind))
        if kind == BIT_TILES:
            put_bit_start(record_of(search, waker.tile), slot_of(search, waker.tile), search.waves, cell, timer)
            put_bit(only, 0, cell % (TILE_CELLS // 2), True)
        else:
            put_number(record_of(search, waker.tile), cell, timer - 1, kind)
            put_number(only, cell % (tile_rows(kind) * tile_cols(kind) // 2), -1, kind)
        needs = search.flags[waker.tile]  # of any other starts in this tile
        note_activity(search, waker.tile, only, kind)
        search.flags[waker.tile] |= needs


cdef inline int64_t run_tiles(TileSearch* search, Watch* watch, int kind) noexcept nogil:
    cdef Sweep* sweep = search.sweep
    cdef int colour = (search.start.row + search.start.col) & 1
    cdef Py_ssize_t index
    cdef bint ends_round
    place_ends(search, kind)
    while True:
        regroup(search, kind)
        if not search.count:
            return NO_ROUTE if sweep.least_skipped == UNBOUNDED else PAST_BOUND
        if must_stop(watch, 8 * ROUND * search.count):
            return STOPPED
        if sweep.work > sweep.budget:
            return UNDECIDED
        if sweep.work * sweep.tile_cost > 16 * ROUND * search.activity + sweep.grace:
            return TOO_SPARSE
        sweep.work += ROUND * search.count
        if search.query.notes == ARRIVALS:
            renew_stamps(search, kind)
        for index in range(ROUND):
            if search.step == sweep.bound:
                return PAST_BOUND
            search.step, colour, ends_round = search.step + 1, colour ^ 1, index == ROUND - 1
            if step_onto(search, 1, ends_round, kind) if colour else step_onto(search, 0, ends_round, kind):
                return search.step


cdef inline bint prepare_tiles(TileSearch* search, int kind) noexcept nogil:
    """Tidy up after the last sweep, and lay out the memory for this one; False if there is not enough."""
    cdef Tiles* tiles = search.tiles
    cdef Py_ssize_t rows = search.grid.rows, cols = search.grid.cols, height = tile_rows(kind), width = tile_cols(kind)
    cdef Py_ssize_t down = (rows + height - 1) // height, most = down * ((height + cols) // width + 2) + 1, index, tile
    cdef Py_ssize_t entry_bytes = sizeof(Home) + sizeof(uint16_t)
    cdef Py_ssize_t stamp_bytes = height * width if search.query.notes == ARRIVALS else 0
    cdef Home* homes = <Home*>tiles.directory.data
    for index in range(tiles.loaded_count):
        tile = (<uint32_t*>tiles.lists.data)[index]
        homes[tile], (<uint16_t*>(homes + tiles.directory.size // entry_bytes))[tile] = Home(0, 0, 0), 0
    tiles.loaded_count, tiles.kernel, tiles.pitch = 0, kind, (3 * height + cols) // width + 4
    if not (
        <uint64_t>most * max(search.record_bytes, search.slot_bytes) // 8 <= UINT32_MAX
        and reserve(&tiles.directory, ((down + 3) * tiles.pitch + rows // width + 8) * entry_bytes, False)
        and reserve(&tiles.records, <uint64_t>most * search.record_bytes, True)
        and reserve(&tiles.slots, <uint64_t>most * search.slot_bytes, False)
        and reserve(&tiles.stamps, <uint64_t>most * stamp_bytes, True)
        and reserve(&tiles.lists, <uint64_t>most * (2 * sizeof(uint32_t) + 2 * sizeof(Waker) + sizeof(int64_t)), False)
    ):
        return False
    search.homes = <Home*>tiles.directory.data
    search.flags = <uint16_t*>(search.homes + tiles.directory.size // entry_bytes)
    search.loaded = <uint32_t*>tiles.lists.data
    search.free_slots = search.loaded + most
    search.stamp_ends = <int64_t*>(search.free_slots + most)
    search.awake = <Waker*>(search.stamp_ends + most)
    search.spare = search.awake + most
    memset(tiles.records.data, 0, search.record_bytes)
    if kind == BIT_TILES:
        memset(tiles.slots.data, 0, search.slot_bytes)
    if stamp_bytes:
        clear_stamps(search, 0, kind)
    return True


cdef inline int64_t sweep_kind(const Query* query, Tiles* tiles, Sweep* sweep, Watch* watch, int kind) noexcept nogil:
    cdef TileSearch search
    cdef Point start = query.starts.at[0], aim = nearest_exit(query) if query.exits.count else start
    memset(&search, 0, sizeof(search))
    search.query, search.sweep, search.tiles, search.grid = query, sweep, tiles, query.grid
    search.waves, search.beam_edge = full_timer(query.timer) - 1, UNBOUNDED
    tiles.mirrored = (aim.row < start.row) != (aim.col < start.col)  # so that the search heads along the shear
    if tiles.mirrored:
        search.grid.cells += (query.grid.rows - 1) * query.grid.row_stride
        search.grid.row_stride = -query.grid.row_stride
    search.start, search.aim = as_seen(tiles, &query.grid, start), as_seen(tiles, &query.grid, aim)
    if kind == BIT_TILES:
        size_bit_tiles(&search)
    else:
        search.record_bytes = (4 if query.notes == REFILLS else 2) * plane_bytes(kind)
    sweep.work, sweep.least_skipped = 0, UNBOUNDED
    if not prepare_tiles(&search, kind):
        return NO_MEMORY
    cdef int64_t outcome = run_tiles(&search, watch, kind)
    if query.notes != ARRIVALS or outcome != NO_ROUTE:
        return outcome
    if tiles.records.size > SPARE_BYTES:  # so that the records and the map are not held at once
        release(&tiles.records)
    return write_map(&search, watch, kind) or NO_ROUTE


cdef inline int64_t sweep_tiles(const Query* query, Tiles* tiles, Sweep* sweep, Watch* watch) noexcept nogil:
    """Search with a timer of 2 or more. There is a route of at most the steps that this gives, and none shorter
    unless they are above `sweep.least_skipped`.
    """
    if sweep.kernel == BIT_TILES:
        return sweep_kind(query, tiles, sweep, watch, BIT_TILES)
    if sweep.kernel == BYTE_TILES:
        return sweep_kind(query, tiles, sweep, watch, BYTE_TILES)
    return sweep_kind(query, tiles, sweep, watch, SHORT_TILES)


cdef inline bint tile_refilled_at(const Tiles* tiles, const Grid* grid, Point point, int64_t step) noexcept nogil:
    """Whether the last sweep, which noted REFILLS, first reached this reset at this step."""
    cdef int kind = tiles.kernel
    point = as_seen(tiles, grid, point)
    cdef size_t word = (<const Home*>tiles.directory.data)[tile_holding(tiles, point, kind).tile].record
    cdef const Vector* record = <const Vector*>(<const uint64_t*>tiles.records.data + word)
    if kind == BIT_TILES:
        return word and bit_refilled_at(record, cell_index(point, BIT_TILES), step)
    return number_refilled_at(record, cell_index(point, kind), step, kind)
