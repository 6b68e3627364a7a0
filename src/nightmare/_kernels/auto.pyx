"""`auto` for one grid: which kernel takes it, and the ways to search less of it."""

from libc.stdint cimport int64_t

from nightmare._kernels.best_timer cimport best_timer
from nightmare._kernels.classic cimport memo_dfs, reset_bfs
from nightmare._kernels.common cimport (
    ARRIVALS, AUTO, BAD_GRID, BEST_TIMER, BIT_TILES, BYTE_TILES, BYTE_TIMER, DISTANCES, GRID_CHANGED, LISTED_EXITS,
    MIN_TIMER, NOTHING, NO_ROUTE, PAST_BOUND, REFILLS, RESET_BFS, ROUTE, SHORT_TILES, SHORT_TIMER, TOO_FAR, TOO_SPARSE,
    UNBOUNDED, UNDECIDED, WALL, WAVE_TIMER, Ends, Found, Grid, Job, Map, Point, Points, Query, Timer, cell_at,
    full_timer, is_answer, is_failure, is_steps, manhattan, nearest_exit, no_timer,
)
from nightmare._kernels.maps cimport clear_map, has_overflowed, note_distance
from nightmare._kernels.min_timer cimport smallest_timer
from nightmare._kernels.trace cimport trace_route
from nightmare._kernels.tuning cimport Tuning
from nightmare._kernels.walls cimport walk_to
from nightmare._kernels.workspace cimport Sweep, Workspace

cdef enum:
    WIDENING = 4  # of the beam and of the effort, each time that they fall short
    LAST_BUDGET_SHARE = 64  # a search of over this part of the grid gets no budget, since a second would cost too much


cdef int kernel_for(const Workspace* work, Py_ssize_t rows, Py_ssize_t cols, Timer timer) noexcept nogil:
    """The kernel for one grid on its own."""
    cdef int64_t full = full_timer(timer)
    if not 2 <= full <= SHORT_TIMER or work.forced == BEST_TIMER:
        return BEST_TIMER
    if work.forced in (BIT_TILES, BYTE_TILES, SHORT_TILES):
        if full <= (WAVE_TIMER if work.forced == BIT_TILES else BYTE_TIMER) or work.forced == SHORT_TILES:
            return work.forced
    if min(rows, cols) < work.tuning.tile_side or rows * cols < work.tuning.tile_cells:
        return BEST_TIMER
    if full <= min(work.tuning.bit_timer, WAVE_TIMER):
        return BIT_TILES
    return BYTE_TILES if full <= BYTE_TIMER else SHORT_TILES


cdef bint looks_like_corridors(const Grid* grid) noexcept nogil:
    """Whether two bands across the grid lack any open square of 2 x 2 cells. Random grids are full of them."""
    cdef Py_ssize_t band, row, col
    if grid.rows <= 2:
        return True
    for band in range(1, 3):
        row = band * (grid.rows - 2) // 3
        for col in range(grid.cols - 1):
            if min(
                min(cell_at(grid, row, col), cell_at(grid, row, col + 1)),
                min(cell_at(grid, row + 1, col), cell_at(grid, row + 1, col + 1)),
            ) != WALL:
                return False
    return True


cdef Found search_once(Workspace* work, const Query* query, Sweep* sweep) noexcept nogil:
    if sweep.kernel == BEST_TIMER:
        return best_timer(work, query, sweep.bound, sweep.budget)
    cdef const Tuning* tuning = work.tuning
    sweep.tile_cost = tuning.wave_step_cost * (full_timer(query.timer) + 1)
    if sweep.kernel != BIT_TILES:
        sweep.tile_cost = tuning.number_step_cost
    # A thin start may widen, so tiles may fall a little behind.
    sweep.grace = 16 * (tuning.tile_cells + query.grid.rows * query.grid.cols // tuning.sparse_grace)
    if work.forced == sweep.kernel:
        sweep.grace = UNBOUNDED
    cdef int64_t outcome = work.kernels.sweep_tiles(query, &work.tiles, sweep, &work.watch)
    return Found(outcome, sweep.kernel, query.timer, sweep.arrival)


cdef inline Sweep plain_sweep(int kernel, int64_t bound, int64_t budget) noexcept nogil:
    return Sweep(kernel, bound, 0, budget, 0, 0, 0, 0, Point(0, 0))


cdef int64_t rule_out(Workspace* work, const Query* query, int kernel, int64_t cells) noexcept nogil:
    """Try to prove that there is no route, in a small part of the time to search `cells`.

    A route reversed is a route, so a search from an exit that dies out rules that exit out.
    Give NO_ROUTE, UNDECIDED or a failure.
    """
    cdef Query backwards = query[0]
    cdef Sweep sweep = plain_sweep(kernel, UNBOUNDED, cells // work.tuning.peek_share)
    cdef int64_t verdict
    cdef Py_ssize_t index
    backwards.exits, backwards.marked, backwards.notes = query.starts, False, NOTHING
    backwards.timer.first = query.timer.full
    for index in range(query.exits.count):
        backwards.starts = Points(query.exits.at + index, 1)
        verdict = search_once(work, &backwards, &sweep).steps
        if verdict in (UNDECIDED, TOO_SPARSE) and cells >= work.tuning.walk_cells:
            verdict = walk_to(
                &query.grid, query.exits.at[index], query.starts.at[0], cells // work.tuning.walk_share, &work.watch
            )
        if verdict != NO_ROUTE:
            return verdict if is_failure(verdict) else UNDECIDED
    return NO_ROUTE


cdef Found search_with(Workspace* work, const Query* query, int kernel, int64_t bound, int64_t* peeked) noexcept nogil:
    """Find some route with a narrow beam, then the shortest with that one's length as the bound.

    A tight bound keeps the search near the straight way. Each try that falls short is followed by a wider one.
    `peeked` is the most cells that `rule_out` has been tried for.
    """
    cdef Sweep sweep = plain_sweep(kernel, bound, UNBOUNDED)
    if not 0 < query.exits.count <= LISTED_EXITS:
        return search_once(work, query, &sweep)
    cdef const Tuning* tuning = work.tuning
    cdef int64_t cells = query.grid.rows * query.grid.cols
    cdef int64_t straight = manhattan(query.starts.at[0], nearest_exit(query))
    cdef int64_t beam = tuning.beam_cells + query.timer.full * tuning.beam_timer_cells
    cdef int64_t covered = min(cells, 2 * straight * straight)  # by a search that spreads evenly until it is there
    cdef int64_t suspicion = 0  # where a beam dies, an exit is often shut in too
    cdef Found found = Found(UNDECIDED, kernel, query.timer, Point(0, 0))
    cdef Query scout = query[0]
    scout.notes = NOTHING
    while True:
        if max(covered, suspicion) > peeked[0]:
            peeked[0] = max(covered, suspicion)
            found.steps = rule_out(work, query, kernel, peeked[0])
            if found.steps != UNDECIDED:
                return found
        covered = max(covered, tuning.peek_cells)
        if kernel != BEST_TIMER and min(covered // straight, 2 * straight) * tuning.beam_worth > beam:
            sweep.beam, sweep.budget = beam, covered // WIDENING
            found = search_once(work, &scout, &sweep)
            if is_steps(found.steps) and (query.notes != NOTHING or found.steps > sweep.least_skipped):
                sweep = plain_sweep(kernel, found.steps, UNBOUNDED)
                return search_once(work, query, &sweep)
            if found.steps not in (UNDECIDED, PAST_BOUND):
                return found
            suspicion = tuning.second_peek_cells
        else:  # a search that goes far beyond the exit may be looking for one that is shut in
            sweep.beam = 0
            sweep.budget = WIDENING * covered if LAST_BUDGET_SHARE * covered < cells else UNBOUNDED
            found = search_once(work, query, &sweep)
            if found.steps != UNDECIDED:
                return found
            covered *= WIDENING  # which is what its budget has just covered
        beam, covered = WIDENING * beam, min(cells, WIDENING * covered)


cdef Found search_within(Workspace* work, const Query* query, int64_t bound) noexcept nogil:
    cdef int kernel = kernel_for(work, query.grid.rows, query.grid.cols, query.timer)
    if work.forced == AUTO and query.grid.rows * query.grid.cols <= work.tuning.probe_cells:
        kernel = BEST_TIMER if looks_like_corridors(&query.grid) else kernel
    cdef int64_t peeked = work.tuning.peek_cells - 1
    cdef Found found = search_with(work, query, kernel, bound, &peeked)
    if found.steps == TOO_SPARSE:
        found = search_with(work, query, BEST_TIMER, bound, &peeked)
    return found


cdef bint timer_may_not_matter(const Workspace* work, const Query* query) noexcept nogil:
    """Whether to try with no timer first. Any way that is shorter than the timer on the start needs no reset."""
    if work.forced != AUTO or query.timer.first <= work.tuning.bit_timer:
        return False
    if not 0 < query.exits.count <= LISTED_EXITS:
        return True
    return manhattan(query.starts.at[0], nearest_exit(query)) < query.timer.first


cdef Found search_auto(Workspace* work, const Query* query) noexcept nogil:
    """Give an answer or a failure. No start is on an exit."""
    cdef Found found = Found(PAST_BOUND, AUTO, query.timer, Point(0, 0))
    cdef Query untimed = query[0]
    untimed.timer = no_timer()
    if not query.exits.count and query.notes != ARRIVALS:
        found.steps = NO_ROUTE
        return found
    if timer_may_not_matter(work, query):
        found = search_within(work, &untimed, query.timer.first - 1)
    if found.steps == PAST_BOUND:
        found = search_within(work, query, UNBOUNDED)
    if found.steps == PAST_BOUND:  # the route that a beam found is no longer there
        found.steps = GRID_CHANGED
    work.ran |= 1 << found.kernel
    return found


cdef int64_t map_distances(Workspace* work, const Query* query, Map* map) noexcept nogil:
    """Write the distance of every cell from the nearest start. Each run of starts of one colour takes a search.

    Give NO_ROUTE or a failure.
    """
    cdef Query part = query[0]
    cdef const Point* start = query.starts.at
    cdef const Point* end = start + query.starts.count
    cdef int64_t outcome = NO_ROUTE
    cdef Py_ssize_t cells = query.grid.rows * query.grid.cols, index
    part.marked, part.exits.count, part.notes, part.map = False, 0, ARRIVALS, map
    while start < end and not is_failure(outcome):
        part.starts.at = start
        while start < end and manhattan(start[0], part.starts.at[0]) % 2 == 0:
            start += 1
        part.starts.count = start - part.starts.at
        outcome = search_auto(work, &part).steps
    outcome = outcome if is_failure(outcome) else clear_map(map, cells, &work.watch)  # if there were no starts
    if is_failure(outcome):
        return outcome
    for index in range(query.starts.count):
        note_distance(map, query.starts.at[index].row * query.grid.cols + query.starts.at[index].col, 0)
    return TOO_FAR if has_overflowed(map, cells) else NO_ROUTE


cdef int64_t find_min_timer(Workspace* work, const Query* query) noexcept nogil:
    """Bisect while byte tiles can take the timer: a few searches cost less than one pass of smallest_timer."""
    cdef Query trial = query[0]
    cdef int64_t fails = 1, works = 0, timer, answer
    trial.timer = no_timer()
    if kernel_for(work, query.grid.rows, query.grid.cols, trial.timer) == BEST_TIMER:
        return smallest_timer(work, query)
    answer = search_auto(work, &trial).steps
    if not is_steps(answer):
        return answer
    while works != fails + 1:
        if fails == BYTE_TIMER:
            return smallest_timer(work, query)
        timer = (fails + works) // 2 if works else min(max(8, 2 * fails), BYTE_TIMER)
        trial.timer = Timer(timer, timer)
        answer = search_auto(work, &trial).steps
        if not is_answer(answer):
            return answer
        fails, works = (timer, works) if answer == NO_ROUTE else (fails, timer)
    return works


cdef inline bint starts_on_exit(const Query* query) noexcept nogil:
    cdef Py_ssize_t at
    if not query.marked:
        for at in range(query.exits.count):
            if not manhattan(query.starts.at[0], query.exits.at[at]):
                return True
    return False


cdef int64_t answer_query(Workspace* work, Query* query, const Job* job, Py_ssize_t index) noexcept nogil:
    """Do a job for the grid at `index`, and give its outcome."""
    cdef Found found
    cdef Map map
    if job.method != AUTO:
        work.ran |= 1 << job.method
        if job.method == BEST_TIMER:
            return best_timer(work, query, UNBOUNDED, UNBOUNDED).steps
        return reset_bfs(work, query) if job.method == RESET_BFS else memo_dfs(work, query)
    if job.question == MIN_TIMER:
        return find_min_timer(work, query)
    if job.question == DISTANCES:
        map = Map(job.maps + index * query.grid.rows * query.grid.cols * job.map_width, job.map_width, True, False)
        return map_distances(work, query, &map)
    query.notes = REFILLS if job.question == ROUTE else NOTHING
    found = Found(0, AUTO, no_timer(), query.starts.at[0]) if starts_on_exit(query) else search_auto(work, query)
    if job.question == ROUTE and is_steps(found.steps):
        return trace_route(work, query, &found, index) or found.steps
    return found.steps


cdef int64_t answer_grid(Workspace* work, const Grid* grid, const Job* job, Py_ssize_t index) noexcept nogil:
    """As answer_query, between the grid's own ends. It is checked first."""
    cdef Ends ends
    cdef int failure = work.kernels.census(grid, &ends, &work.watch)
    cdef Query query = Query(
        grid[0], job.timer, Points(&ends.start, 1), Points(&ends.exits[0], ends.exit_count), True, NOTHING, NULL
    )
    if failure or ends.start_count != 1:
        return failure or BAD_GRID
    return answer_query(work, &query, job, index)
