# Tiles: best-timer search on a large grid, 64 cells to a vector operation.
#
# Invariant: after t steps, a cell's byte is the most further steps that any walk of at most t steps
# can have left on it. A step gives each cell the largest byte among its neighbours less one, or a
# full timer on a reset entered alive. Only one chessboard colour can change in a step, so the two
# colours are kept in separate planes, and one is updated in place from the other. Walls and resets
# not yet reached are negative: a signed maximum ignores them as sources, an unsigned one keeps them.
#
# A tile is 8 rows of 16 cells: one cache line in each plane, 8 bytes a row. The tiles of a column
# follow each other in memory, so the rows above and below are loads at -8 and +8. A tile is read
# from the grid when it is first needed; until then it is zero, which offers its neighbours nothing.
#
# A tile can change only if it, or the facing edge of a neighbour, changed in the step before. Such
# tiles are kept awake, and the rest are skipped. With a single exit, so is a tile from which it
# cannot be reached within `bound` steps in all, even with no walls: no route that short crosses it.

cdef enum:
    TILE_WALL = 0xFF
    TILE_UNLIT = 0x80  # a reset or an exit, not yet reached

# A tile's flags. The first four say which of its neighbours are awake.
cdef enum:
    ABOVE = 1
    BELOW = 2
    LEFT = 4
    RIGHT = 8
    HAS_EXIT = 16
    AWAKE = 32
    LOADED = 64

# Work is counted in steps of one tile.
cdef enum:
    RETIRE_EVERY = 4
    STEP_OVERHEAD = 1
    SPARSE_GRACE = 400

cdef struct Waker:
    uint32_t tile
    uint32_t distance  # the fewest steps from the tile to the first exit, ignoring walls

cdef struct TileSearch:
    const Query* query
    Tiles tiles
    Sweep* sweep
    Waker* awake  # each tile follows the one that woke it, so neighbours are stepped close together
    Waker* spare
    uint64_t* changes  # for each awake tile, the cells that the last step changed
    Py_ssize_t count
    int64_t step

cdef uint64_t EDGES[2][4]  # by colour and side: the cells on that edge of a tile
cdef uint64_t ALARMS[2][32]  # by colour and flags: the changes that need a closer look
cdef uint64_t ALTERNATE[9]  # all ones in every other row
cdef uint64_t FAR_BYTE[9]  # the byte that rows_rotate carries round


cdef void prepare_tile_tables() noexcept nogil:
    cdef uint64_t even_rows = 0x0001000100010001
    cdef int colour, flags, side, row
    for colour in range(2):
        EDGES[colour][0] = 0xFF
        EDGES[colour][1] = <uint64_t>0xFF << 56
        EDGES[colour][2] = even_rows << 8 * colour
        EDGES[colour][3] = even_rows << 15 - 8 * colour
        for flags in range(32):
            ALARMS[colour][flags] = ~<uint64_t>0 if flags & HAS_EXIT else 0
            for side in range(4):
                if not flags >> side & 1:
                    ALARMS[colour][flags] |= EDGES[colour][side]
    for row in range(9):
        ALTERNATE[row] = 0 if row & 1 else ~<uint64_t>0
        FAR_BYTE[row] = 0xFF if row & 1 else <uint64_t>0xFF << 56


cdef inline Point corner_of(uint32_t tile, uint32_t height) noexcept nogil:
    return Point(8 * (<Py_ssize_t>(tile % height) - 1), 16 * (<Py_ssize_t>(tile // height) - 1))


cdef inline void load_tile(TileSearch* search, Py_ssize_t tile) noexcept nogil:
    cdef Point corner = corner_of(tile, search.tiles.height)
    cdef Py_ssize_t top = corner.row, left = corner.col
    cdef const Query* query = search.query
    cdef const Grid* grid = &query.grid
    cdef const uint8_t* cells = grid.cells + top * grid.row_stride + left * grid.col_stride
    cdef Py_ssize_t stride = grid.row_stride, row, col, part, colour
    cdef uint8_t gathered[128]
    cdef Vector columns[2]
    cdef Vector some, coded, zero = bytes_fill(0), exits = zero
    cdef Vector plain_up_to = bytes_fill(WALL if query.timer == NO_TIMER else START if query.ends.marked else EXIT)
    cdef Point goal = query.ends.exits[0]

    if top + 8 > grid.rows or left + 16 > grid.cols or grid.col_stride != 1:
        memset(gathered, WALL, 128)
        for row in range(min(8, grid.rows - top)):
            for col in range(min(16, grid.cols - left)):
                gathered[16 * row + col] = cells[row * stride + col * grid.col_stride]
        cells, stride = gathered, 16
    for part in range(64 // VECTOR_BYTES):
        rows_split(cells + part * (VECTOR_BYTES // 8) * stride, stride, &columns[0], &columns[1])
        for colour in range(2):
            some = v_select(v_load(ALTERNATE), columns[colour], columns[1 - colour])
            coded = bytes_select(bytes_greater(some, plain_up_to), bytes_fill(TILE_UNLIT), zero)
            coded = bytes_select(bytes_equal(some, zero), bytes_fill(TILE_WALL), coded)
            v_store(search.tiles.planes[colour] + 64 * tile + part * VECTOR_BYTES, coded)
            exits = bytes_select(bytes_equal(some, bytes_fill(EXIT)), some, exits)

    if query.ends.marked:
        if v_any(exits):
            search.tiles.flags[tile] |= HAS_EXIT
    elif <size_t>(goal.row - top) < 8 and <size_t>(goal.col - left) < 16:
        search.tiles.flags[tile] |= HAS_EXIT
        tile_cell(&search.tiles, goal.row, goal.col)[0] = TILE_UNLIT


cdef inline void toggle(uint8_t* flags, Py_ssize_t height) noexcept nogil:
    """Wake a tile or put it to sleep, and tell its neighbours."""
    flags[0] ^= AWAKE
    flags[1] ^= ABOVE
    (flags - 1)[0] ^= BELOW
    flags[height] ^= LEFT
    (flags - height)[0] ^= RIGHT


cdef inline bint wake(TileSearch* search, uint32_t tile, Waker* waker) noexcept nogil:
    """Wake a tile, unless it is outside the grid or the bound. A new one is only listed and fetched for now."""
    cdef const Grid* grid = &search.query.grid
    cdef Tiles* tiles = &search.tiles
    cdef Point corner = corner_of(tile, tiles.height), goal = search.query.ends.exits[0]
    if <size_t>corner.row >= <size_t>grid.rows or <size_t>corner.col >= <size_t>grid.cols:
        return False
    cdef Py_ssize_t down = goal.row - corner.row, right = goal.col - corner.col, row, colour
    waker[0] = Waker(tile, max(0, down - 7, -down) + max(0, right - 15, -right))
    if search.step + waker.distance > search.sweep.bound:
        search.sweep.least_skipped = min(search.sweep.least_skipped, search.step + waker.distance)
        return False
    if not tiles.flags[tile] & LOADED:
        tiles.flags[tile] |= LOADED
        tiles.loaded[tiles.loaded_count] = tile
        tiles.loaded_count += 1
        for row in range(8):
            prefetch(grid.cells, (corner.row + row) * grid.row_stride + corner.col * grid.col_stride)
        for colour in range(2):
            for row in range(-1, 2, 2):
                prefetch(tiles.planes[colour], 64 * (tile + row))
                prefetch(tiles.planes[colour], 64 * (tile + row * tiles.height))
    toggle(tiles.flags + tile, tiles.height)
    return True


cdef inline void step_tiles(TileSearch* search, int colour, bint stamped) noexcept nogil:
    cdef uint8_t* targets = search.tiles.planes[colour]
    cdef const uint8_t* sources = search.tiles.planes[1 - colour]
    cdef Py_ssize_t across = 64 * search.tiles.height, stamps = search.tiles.stamp_offset, index, part, at
    cdef const Waker* awake = search.awake
    cdef uint64_t* changes = search.changes
    cdef Vector looks_left = v_load(ALTERNATE + colour), far_byte = v_load(FAR_BYTE + colour)
    cdef Vector full = bytes_fill(full_timer(search.query.timer) - 1), now = bytes_fill(search.step >> 1 & 255)
    cdef Vector zero = bytes_fill(0), one = bytes_fill(1), unlit = bytes_fill(TILE_UNLIT)
    cdef Vector same, beside, best, before, after
    cdef ByteMask lit
    cdef uint64_t changed
    for index in range(search.count):
        changed = 0
        for part in range(64 // VECTOR_BYTES):
            at = 64 * <Py_ssize_t>awake[index].tile + part * VECTOR_BYTES
            same = v_load(sources + at)
            beside = v_select(looks_left, v_load(sources + at - across), v_load(sources + at + across))
            beside = rows_rotate(v_select(far_byte, beside, same), colour)
            best = bytes_max(bytes_max(v_load(sources + at - 8), v_load(sources + at + 8)), bytes_max(same, zero))
            best = bytes_max(best, beside)
            before = v_load(targets + at)
            lit = bytes_greater_within(bytes_equal(before, unlit), best, zero)
            after = bytes_select(lit, full, bytes_max_unsigned(before, bytes_sub_to_zero(best, one)))
            v_store(targets + at, after)
            if stamped:
                v_store(targets + stamps + at, bytes_select(lit, now, v_load(targets + stamps + at)))
            changed |= bytes_differing(before, after) << part * VECTOR_BYTES
        changes[index] = changed


cdef inline int64_t retire_tiles(TileSearch* search) noexcept nogil:
    """Put to sleep the tiles that did not change or are past the bound; give how many cells changed."""
    cdef Waker* awake = search.awake
    cdef uint64_t* changes = search.changes
    cdef Sweep* sweep = search.sweep
    cdef int64_t slack = sweep.bound - search.step, cells = 0
    cdef uint32_t nearest = <uint32_t>-1
    cdef Py_ssize_t index, kept = 0, dropped = 0
    cdef Waker tile
    cdef uint64_t changed
    cdef bint stays
    for index in range(search.count):  # with no branch: which tiles go is unpredictable
        tile, changed = awake[index], changes[index]
        stays = (changed != 0) & (tile.distance <= slack)
        awake[kept], changes[kept], search.spare[dropped] = tile, changed, tile
        kept, dropped = kept + stays, dropped + 1 - stays
        cells += count_bits(changed)
        nearest = min(nearest, tile.distance)
    for index in range(dropped):
        toggle(search.tiles.flags + search.spare[index].tile, search.tiles.height)
        if search.spare[index].distance > slack:
            sweep.least_skipped = min(sweep.least_skipped, search.step + search.spare[index].distance)
    search.count = kept
    if sweep.beam:
        sweep.bound = max(sweep.bound, search.step + nearest + sweep.beam)
    return cells


cdef bint entered_exit(TileSearch* search, Py_ssize_t tile, uint64_t changed, int colour) noexcept nogil:
    cdef Point corner = corner_of(tile, search.tiles.height), at
    cdef int bit
    while changed:
        bit = lowest_bit(changed)
        changed &= changed - 1
        at = Point(corner.row + bit // 8, corner.col + 2 * (bit % 8) + ((bit // 8 + colour) & 1))
        if is_exit(search.query, at.row, at.col):
            search.sweep.arrival = at
            return True
    return False


cdef inline bint follow_changes(TileSearch* search, int colour) noexcept nogil:
    """Wake the tiles beside changed edges; True if an exit was entered."""
    cdef const uint8_t* flags = search.tiles.flags
    cdef const Waker* awake = search.awake
    cdef const uint64_t* changes = search.changes
    cdef const uint64_t* alarms = ALARMS[colour]
    cdef Waker* listed = search.spare
    cdef Py_ssize_t index, tile, loaded = search.tiles.loaded_count
    cdef Py_ssize_t sides[4]
    cdef unsigned due
    cdef int side
    cdef bint escaped = False
    sides[0], sides[1], sides[2], sides[3] = -1, 1, -search.tiles.height, search.tiles.height
    for index in range(search.count):
        listed[0] = awake[index]
        tile = listed.tile
        listed += 1
        if not rarely(changes[index] & alarms[flags[tile] & 31] != 0):
            continue
        if flags[tile] & HAS_EXIT and entered_exit(search, tile, changes[index], colour):
            escaped = True
        due = 0
        for side in range(4):
            due |= <unsigned>(changes[index] & EDGES[colour][side] != 0) << side
        due &= ~flags[tile]
        while due:
            listed += wake(search, tile + sides[lowest_bit(due)], listed)
            due &= due - 1
    search.count = listed - search.spare
    search.awake, search.spare = search.spare, search.awake
    for index in range(loaded, search.tiles.loaded_count):
        load_tile(search, search.tiles.loaded[index])
    return escaped


cdef inline int64_t run_tiles(TileSearch* search, Watch* watch) noexcept nogil:
    cdef Point start = search.query.ends.start
    cdef Sweep* sweep = search.sweep
    cdef int colour = (start.row + start.col) & 1
    cdef int64_t grace = SPARSE_GRACE + 4 * manhattan(start, search.query.ends.exits[0])  # a thin start may widen
    cdef int64_t changed_cells = 0, tile_cost = 2 if VECTOR_BYTES > 16 else 4  # in scalar states

    search.count = wake(search, (start.col // 16 + 1) * search.tiles.height + start.row // 8 + 1, search.awake)
    if not search.count:
        return PAST_BOUND
    load_tile(search, search.awake[0].tile)
    tile_cell(&search.tiles, start.row, start.col)[0] = full_timer(search.query.timer) - 1
    search.changes[0] = <uint64_t>1 << (start.row % 8 * 8 + start.col % 16 // 2)
    while not follow_changes(search, colour):
        if not search.count:
            return NO_ROUTE if sweep.least_skipped == INT64_MAX else PAST_BOUND
        search.step += 1
        colour ^= 1
        if search.query.stamped:
            step_tiles(search, colour, True)
        else:
            step_tiles(search, colour, False)
        sweep.work += search.count + STEP_OVERHEAD
        if search.step % RETIRE_EVERY:
            continue
        changed_cells += RETIRE_EVERY * retire_tiles(search)
        if must_stop(watch, 8 * RETIRE_EVERY * (search.count + STEP_OVERHEAD)):  # new tiles touch new pages
            return STOPPED
        if sweep.work * tile_cost > changed_cells + grace:
            return TOO_SPARSE
    return search.step


cdef int64_t sweep_tiles(const Query* query, Tiles* tiles, Buffer* scratch, Sweep* sweep, Watch* watch) noexcept nogil:
    """Search from the start, on zeroed tiles. A step count is that of a real route, and is the
    least if it is not above `sweep.least_skipped`. The other results are in common.pxd.
    """
    cdef TileSearch search
    cdef Py_ssize_t most = tiles.height * tiles.width, index
    if not reserve(scratch, most * (2 * sizeof(Waker) + sizeof(uint64_t)), False):
        return NO_MEMORY
    search.query, search.tiles, search.sweep = query, tiles[0], sweep
    search.changes = <uint64_t*>scratch.data
    search.awake = <Waker*>(search.changes + most)
    search.spare = search.awake + most
    search.count = search.step = sweep.work = 0
    sweep.least_skipped = INT64_MAX
    cdef int64_t answer = run_tiles(&search, watch)
    for index in range(search.count):
        toggle(tiles.flags + search.awake[index].tile, tiles.height)
    tiles.loaded_count = search.tiles.loaded_count
    return answer
