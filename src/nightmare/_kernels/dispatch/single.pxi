# `auto` for one grid: bounded sweeps of tiles, cheap proofs that there is no route, and the scalar search.

cdef enum:
    AUTO, BEST_TIMER, RESET_BFS, MEMO_DFS  # in the order of _rules.METHODS

cdef enum:
    TILE_MIN_SIDE = 12  # thinner grids would be mostly padding
    TILE_MIN_CELLS = 400
    SMALL_CELLS = 8192  # up to here, one plain search costs less than trying to avoid it
    FAR = 1024  # steps
    FIRST_BEAM = 36  # in steps; 22 of them are the width of a tile

cdef int64_t UNBOUNDED = INT64_MAX // 2
cdef ScalarJob WHOLE_SEARCH = ScalarJob(UNBOUNDED, NULL)


cdef inline bint fits_tiles(Py_ssize_t rows, Py_ssize_t cols) noexcept nogil:
    return min(rows, cols) >= TILE_MIN_SIDE and rows * cols >= TILE_MIN_CELLS


cdef int64_t sweep_once(Workspace* work, const Query* query, Sweep* sweep) noexcept nogil:
    cdef Tiles* tiles = &work.tiles
    tidy(work)
    tiles.height = ((query.grid.rows + 7) // 8 + 2) | 1  # odd, so that tiles side by side use different cache sets
    tiles.width = (query.grid.cols + 15) // 16 + 2
    cdef Py_ssize_t count = tiles.height * tiles.width
    tiles.stamp_offset = 128 * count if query.stamped else 0
    if not (
        reserve(&work.arena, 129 * count + tiles.stamp_offset, True)
        and reserve(&work.log, count * sizeof(uint32_t), False)
    ):
        return NO_MEMORY
    tiles.planes[0], tiles.planes[1] = work.arena.data, work.arena.data + 64 * count
    tiles.flags = work.arena.data + 128 * count + tiles.stamp_offset
    tiles.loaded = <uint32_t*>work.log.data
    cdef int64_t answer = kernels.sweep_tiles(query, tiles, &work.scratch, sweep, &work.watch)
    work.arrival = sweep.arrival
    return answer


cdef int64_t rule_out(Workspace* work, const Query* query, int64_t effort) noexcept nogil:
    """Try to prove that no exit can be reached: NO_ROUTE, UNDECIDED or a failure.

    A route reversed is a route, so a search from an exit that dies out rules that exit out.
    """
    cdef Query backwards = query[0]
    cdef int64_t cells = query.grid.rows * query.grid.cols, verdict, budget
    cdef int index
    if query.ends.exit_count > LISTED_EXITS:
        return UNDECIDED
    backwards.ends.exits[0], backwards.ends.exit_count = query.ends.start, 1
    backwards.ends.marked = backwards.stamped = False
    for index in range(query.ends.exit_count):
        backwards.ends.start = query.ends.exits[index]
        verdict = best_timer(work, &backwards, ScalarJob(effort + 1, NULL))
        if verdict == UNDECIDED and fits_tiles(query.grid.rows, query.grid.cols):
            budget = 4 * effort + min(16 * manhattan(query.ends.start, backwards.ends.start), cells // 128)
            verdict = walk_to(&query.grid, backwards.ends.start, query.ends.start, budget, &work.watch)
        if verdict != NO_ROUTE:
            return UNDECIDED if verdict >= 0 else verdict
    return NO_ROUTE


cdef inline int64_t fair_effort(const Query* query) noexcept nogil:
    """Scalar states that are a small part of a search between these ends, and of a pass over the grid."""
    cdef int64_t straight = manhattan(query.ends.start, query.ends.exits[0])
    return min(straight * straight, query.grid.rows * query.grid.cols) // 1024


cdef int64_t search_tiles(Workspace* work, const Query* query) noexcept nogil:
    """Find some route with a narrow beam, then the shortest with that one's length as the bound.

    A tight bound keeps the search near the straight way. If no beam gets through, there is no bound.
    """
    cdef int64_t cells = query.grid.rows * query.grid.cols, answer, bound = UNBOUNDED
    cdef int64_t straight = manhattan(query.ends.start, query.ends.exits[0]), beam = FIRST_BEAM
    cdef bint is_roomy = cells > SMALL_CELLS and min(query.grid.rows, query.grid.cols) > FIRST_BEAM
    cdef Query scout = query[0]
    cdef Sweep sweep
    scout.stamped = False
    sweep.work = 0
    if is_roomy and straight > FAR:  # even a beam is worth a quick look first
        answer = rule_out(work, query, straight // 8)
        if answer != UNDECIDED:
            return answer
    while is_roomy:
        if query.ends.exit_count == 1:
            sweep.bound, sweep.beam = straight + beam, beam
            answer = sweep_once(work, &scout, &sweep)
            if answer >= 0 and (query.stamped or answer > sweep.least_skipped):
                bound = answer
                break
            if answer != PAST_BOUND:
                return answer
        answer = rule_out(work, query, fair_effort(query) + sweep.work // 16)
        if answer != UNDECIDED:
            return answer
        if query.ends.exit_count > 1 or sweep.work > cells // 64:
            break
        beam *= 4
    sweep.bound, sweep.beam = bound, 0
    return sweep_once(work, query, &sweep)


cdef int64_t search_auto(Workspace* work, Query* query) noexcept nogil:
    """Give the answer. If the timer turns out not to matter, `query` is left with none."""
    cdef int64_t cells = query.grid.rows * query.grid.cols, timer = query.timer, answer
    if timer == 1 or not query.ends.exit_count:
        return NO_ROUTE
    if timer >= cells:
        query.timer = NO_TIMER
    if fits_tiles(query.grid.rows, query.grid.cols):
        if query.timer > TILE_TIMER:  # too large for tiles, but the way with no timer may be short enough
            query.timer = NO_TIMER
        answer = search_tiles(work, query)
        if answer != TOO_SPARSE and (query.timer == timer or answer < timer):
            return answer
        query.timer = NO_TIMER if timer >= cells else timer
    if cells > 8 * SMALL_CELLS:
        answer = rule_out(work, query, fair_effort(query))
        if answer != UNDECIDED:
            return answer
    return best_timer(work, query, WHOLE_SEARCH)


cdef int64_t find_min_timer(Workspace* work, Query* query) noexcept nogil:
    """Bisect while tiles can take the timer: a few of their searches cost less than one pass of smallest_timer."""
    cdef int64_t fails = 1, works = 0, timer, answer
    if query.grid.rows * query.grid.cols <= 8 * SMALL_CELLS or not fits_tiles(query.grid.rows, query.grid.cols):
        return smallest_timer(work, query)
    query.timer = NO_TIMER
    answer = search_auto(work, query)
    if answer < 0:
        return answer
    while works != fails + 1:
        if fails == TILE_TIMER:
            return smallest_timer(work, query)
        query.timer = timer = (fails + works) // 2 if works else max(8, 2 * fails)
        answer = search_auto(work, query)
        if answer < NO_ROUTE:
            return answer
        fails, works = (timer, works) if answer == NO_ROUTE else (fails, timer)
    return works


cdef int64_t map_distances(Workspace* work, Query* query, int64_t* distances) noexcept nogil:
    """Write every cell's distance, with exits as roads. Give NO_ROUTE or a failure."""
    cdef Py_ssize_t cells = query.grid.rows * query.grid.cols, first
    for first in range(0, cells, 65536):
        memset(distances + first, 0xFF, min(cells - first, 65536) * sizeof(int64_t))
        if must_stop(&work.watch, 65536):
            return STOPPED
    query.ends.marked, query.ends.exit_count = False, 0
    if query.timer >= cells:
        query.timer = NO_TIMER
    return best_timer(work, query, ScalarJob(UNBOUNDED, distances))


cdef int prepare_query(Workspace* work, Query* query, const Grid* grid, int64_t timer) noexcept nogil:
    """Check a grid and find its ends. Give 0 or a failure."""
    query.grid, query.timer, query.stamped = grid[0], timer, False
    cdef int failure = kernels.census(grid, &query.ends, &work.watch)
    return failure or (0 if query.ends.start_count == 1 else BAD_GRID)


cdef int64_t solve_grid(Workspace* work, const Grid* grid, int64_t timer, int method) noexcept nogil:
    cdef Query query
    cdef int failure = prepare_query(work, &query, grid, timer)
    if failure:
        return failure
    if method == BEST_TIMER:
        return best_timer(work, &query, WHOLE_SEARCH)
    if method == RESET_BFS:
        return reset_bfs(work, &query)
    if method == MEMO_DFS:
        return memo_dfs(work, &query)
    return search_auto(work, &query)
