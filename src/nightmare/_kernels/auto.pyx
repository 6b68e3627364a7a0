"""`auto` for one grid: which kernel takes it, and which way it is searched."""

from libc.stdint cimport int64_t

from nightmare._kernels.best_timer cimport Limits, best_timer, no_limits
from nightmare._kernels.classic cimport memo_dfs, reset_bfs
from nightmare._kernels.common cimport (
    ARRIVALS, AUTO, BAD_GRID, BEST_TIMER, BIT_TILES, BYTE_TILES, BYTE_TIMER, DISTANCES, GRID_CHANGED, LISTED_EXITS,
    MIN_TIMER, NOTHING, NO_ROUTE, PAST_BOUND, REFILLS, RESET_BFS, ROUTE, SHORT_TILES, SHORT_TIMER, TOO_FAR, TOO_SPARSE,
    UNBOUNDED, UNDECIDED, WALL, WAVE_TIMER, Ends, Found, Grid, Job, Map, Points, Trip, Timer, are_open, cell_at,
    full_timer, is_answer, is_failure, is_steps, no_timer, only_outcome, trip_between, sort_by_colour, straight_way,
    take_colour, untimed_steps, whole_timer,
)
from nightmare._kernels.listing cimport list_exits
from nightmare._kernels.maps cimport clear_map, has_overflowed, note_distance
from nightmare._kernels.memory cimport BURST
from nightmare._kernels.min_timer cimport smallest_timer
from nightmare._kernels.trace cimport trace_route
from nightmare._kernels.ways cimport TileTerms, cells_to_cover, peek_from_exits, search_on_tiles, walk_the_walls
from nightmare._kernels.workspace cimport Workspace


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


cdef Found search_once(Workspace* work, const Trip* trip, int64_t bound, int64_t grace) noexcept nogil:
    """On tiles that may fall `grace` states behind the scalar search, or with a grace of 0 by the scalar search."""
    cdef int kernel = kernel_for(work, trip.grid.rows, trip.grid.cols, trip.timer)
    if not grace:
        return best_timer(work, trip, Limits(bound=bound, budget=UNBOUNDED, widest=UNBOUNDED))
    if kernel == BEST_TIMER:
        return only_outcome(TOO_SPARSE, kernel, trip.timer)
    if kernel == work.forced:
        grace = UNBOUNDED
    return search_on_tiles(work, trip, TileTerms(kernel=kernel, bound=bound, grace=grace))


cdef Found search_untimed_first(Workspace* work, const Trip* trip, int64_t grace, bint* timer_matters) noexcept nogil:
    """Any way that is shorter than the timer on the start needs no reset, and is found sooner with no timer."""
    cdef Trip untimed = trip[0]
    cdef Found found
    if not timer_matters[0]:
        untimed.timer = no_timer()
        found = search_once(work, &untimed, min(trip.bound, untimed_steps(trip.timer)), grace)
        if found.steps != PAST_BOUND or trip.bound <= untimed_steps(trip.timer):
            return found
        timer_matters[0] = True
    return search_once(work, trip, trip.bound, grace)


cdef Found search_corridors(Workspace* work, const Trip* trip) noexcept nogil:
    """The scalar search, for as long as its frontier is thin. Give UNDECIDED once it is not."""
    cdef Limits limits = Limits(bound=trip.bound, budget=UNBOUNDED, widest=UNBOUNDED)
    cdef int64_t verdict = peek_from_exits(work, trip, cells_to_cover(trip))
    if verdict != UNDECIDED:
        return only_outcome(verdict, BEST_TIMER, trip.timer)
    if trip.grid.rows * trip.grid.cols > work.tuning.probe_cells:
        limits.widest = work.tuning.corridor_width + trip.starts.count
    return best_timer(work, trip, limits)


cdef Found search_plainly(Workspace* work, const Trip* trip, bint* timer_matters) noexcept nogil:
    cdef int64_t cells = trip.grid.rows * trip.grid.cols, verdict = peek_from_exits(work, trip, cells)
    if verdict == UNDECIDED:
        verdict = walk_the_walls(work, trip, cells_to_cover(trip))
    if verdict == NO_ROUTE or is_failure(verdict):
        return only_outcome(verdict, BEST_TIMER, trip.timer)
    return search_untimed_first(work, trip, 0, timer_matters)


cdef int64_t first_grace(const Workspace* work, const Trip* trip, bint timer_matters) noexcept nogil:
    """The scalar search is slow to start on a large grid, unless the timer is all that it has to run down."""
    cdef int64_t cells = trip.grid.rows * trip.grid.cols
    if not timer_matters:
        cells = min(cells, trip.timer.first)
    return work.tuning.first_grace + cells // work.tuning.first_grace_share


cdef bint is_likely_brief(const Workspace* work, const Trip* trip) noexcept nogil:
    """Whether the grids before this one suggest that a few scalar steps will settle it."""
    if work.brief_sweeps < work.tuning.brief_run or work.forced != AUTO or trip.notes != NOTHING or trip.grid.stream:
        return False
    return trip.grid.rows * trip.grid.cols <= work.tuning.probe_cells


cdef Found search_auto(Workspace* work, const Trip* trip) noexcept nogil:
    """Give an answer, a failure, or PAST_BOUND if the trip has one. The starts have one colour.

    Tiles soon give way to the scalar search where the frontier is thin. If it widens again they get a second and more
    patient try, so a corridor costs little whether or not a room comes after it.
    """
    cdef int64_t cells = trip.grid.rows * trip.grid.cols
    cdef int64_t second_grace = work.tuning.first_grace + cells // work.tuning.grace_share
    cdef Found found = only_outcome(TOO_SPARSE, AUTO, trip.timer), brief
    cdef bint timer_matters = (
        work.forced != AUTO or untimed_steps(trip.timer) < max(work.tuning.bit_timer, straight_way(trip))
    )
    if not trip.exits.count and trip.notes != ARRIVALS:
        return only_outcome(NO_ROUTE, AUTO, trip.timer)
    if is_likely_brief(work, trip):
        brief = best_timer(work, trip, Limits(bound=trip.bound, budget=BURST, widest=UNBOUNDED))
        if brief.steps != UNDECIDED:
            work.ran |= 1 << BEST_TIMER
            return brief
        work.brief_sweeps = 0
    if work.forced != AUTO or cells > work.tuning.probe_cells or not looks_like_corridors(&trip.grid):
        found = search_untimed_first(work, trip, first_grace(work, trip, timer_matters), &timer_matters)
    if found.steps == TOO_SPARSE:
        found = search_corridors(work, trip)
    if found.steps == UNDECIDED:
        found = search_untimed_first(work, trip, second_grace, &timer_matters)
    if found.steps == TOO_SPARSE:
        found = search_plainly(work, trip, &timer_matters)
    if found.steps == PAST_BOUND and trip.bound == UNBOUNDED:  # the route that a beam found is no longer there
        found.steps = GRID_CHANGED
    work.ran |= 1 << found.kernel
    return found


cdef int64_t map_distances(Workspace* work, const Trip* trip, Map* map) noexcept nogil:
    """Write the distance of every cell from the nearest start. Each run of starts of one colour takes a search.

    Give NO_ROUTE or a failure.
    """
    cdef Trip part = trip[0]
    cdef Points starts = trip.starts
    cdef int64_t outcome = NO_ROUTE
    cdef Py_ssize_t cells = trip.grid.rows * trip.grid.cols, index
    part.marked, part.exits.count, part.notes, part.map = False, 0, ARRIVALS, map
    while starts.count and not is_failure(outcome):
        part.starts = take_colour(&starts)
        outcome = search_auto(work, &part).steps
    outcome = outcome if is_failure(outcome) else clear_map(map, cells, &work.watch)  # if there were no starts
    if is_failure(outcome):
        return outcome
    for index in range(trip.starts.count):
        note_distance(map, trip.starts.at[index].row * trip.grid.cols + trip.starts.at[index].col, 0)
    return TOO_FAR if has_overflowed(map, cells) else NO_ROUTE


cdef int64_t find_min_timer(Workspace* work, const Trip* trip) noexcept nogil:
    """Bisect while byte tiles can take the timer: a few searches cost less than one pass of smallest_timer."""
    cdef Trip trial = trip[0]
    cdef int64_t fails = 1, works = 0, timer, answer
    trial.timer = no_timer()
    if kernel_for(work, trip.grid.rows, trip.grid.cols, trial.timer) == BEST_TIMER:
        return smallest_timer(work, trip)
    answer = search_auto(work, &trial).steps
    if not is_steps(answer):
        return answer
    while works != fails + 1:
        if fails == BYTE_TIMER:
            return smallest_timer(work, trip)
        timer = (fails + works) // 2 if works else min(max(work.tuning.first_timer, 2 * fails), BYTE_TIMER)
        trial.timer = whole_timer(timer)
        answer = search_auto(work, &trial).steps
        if not is_answer(answer):
            return answer
        fails, works = (timer, works) if answer == NO_ROUTE else (fails, timer)
    return works


cdef int64_t find_route(Workspace* work, const Trip* trip, bint is_traced, Py_ssize_t index) noexcept nogil:
    """Give the fewest steps from any start, or another outcome. Each colour of starts takes a search."""
    cdef Trip part = trip[0]
    cdef Points starts = trip.starts
    cdef int64_t fewest = NO_ROUTE
    cdef size_t trail_size = work.trail.size
    cdef Found found
    cdef int failure
    part.notes = REFILLS if is_traced else NOTHING
    while starts.count and fewest != 0:
        part.starts = take_colour(&starts)
        found = search_auto(work, &part)
        if is_failure(found.steps):
            return found.steps
        if not is_steps(found.steps):
            continue
        fewest, part.bound = found.steps, found.steps - 1
        work.trail.size = trail_size  # which drops any longer route
        if is_traced and (failure := trace_route(work, &part, &found, index)):
            return failure
    return fewest


cdef int64_t answer_trip(Workspace* work, const Trip* trip, const Job* job, Py_ssize_t index) noexcept nogil:
    """Do a job for the grid at `index`, and give its outcome."""
    cdef Map map
    if job.method != AUTO:
        work.ran |= 1 << job.method
        if job.method == BEST_TIMER:
            return best_timer(work, trip, no_limits()).steps
        return reset_bfs(work, trip) if job.method == RESET_BFS else memo_dfs(work, trip)
    if job.question == MIN_TIMER:
        return find_min_timer(work, trip)
    if job.question == DISTANCES:
        map = Map(job.maps + index * trip.grid.rows * trip.grid.cols * job.map_width, job.map_width, True, False)
        return map_distances(work, trip, &map)
    return find_route(work, trip, job.question == ROUTE, index)


cdef int64_t answer_grid(Workspace* work, const Grid* grid, const Job* job, Py_ssize_t index) noexcept nogil:
    """As answer_trip, between the grid's own ends unless the job has others. It is checked first."""
    cdef Ends ends
    cdef int failure = work.kernels.census(grid, &ends, &work.watch)
    cdef Trip trip = trip_between(grid, job.timer, job.starts, job.exits)
    if failure:
        return failure
    if not (are_open(grid, job.starts) and are_open(grid, job.exits) and (job.starts.at or ends.start_count == 1)):
        return BAD_GRID
    if not job.starts.at:
        trip.starts = Points(&ends.start, 1)
    if not job.exits.at:
        sort_by_colour(ends.exits, min(ends.exit_count, <int>LISTED_EXITS))
        trip.exits, trip.marked = Points(&ends.exits[0], ends.exit_count), True
    if job.from_exits:
        trip.starts = trip.exits
        if ends.exit_count > LISTED_EXITS and (failure := list_exits(work, grid, &trip.starts)):
            return failure
    return answer_trip(work, &trip, job, index)
