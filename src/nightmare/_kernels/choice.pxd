"""Which kernel takes one grid. Sparse resets go to hops, the rest to tiles, and a thin frontier to the scalar search.

Each kernel hands the grid on when it sees that the next would be faster. lanes/plan.pxd takes small grids before this.
"""

from libc.stdint cimport int64_t

from nightmare._kernels.common cimport (
    ARRIVALS, AUTO, BEST_TIMER, BIT_TILES, BYTE_TILES, BYTE_TIMER, GRID_CHANGED, HANDED_ON, HOPS, HOP_TIMER, NO_ROUTE,
    PAST_BOUND, REFILLS, SHORT_TILES, SHORT_TIMER, UNBOUNDED, USUAL_TIMER, WALL, WAVE_TIMER, Found, Grid, Points, Timer,
    Trip, cell_at, full_timer, has_few_exits, is_failure, is_steps, no_timer, only_outcome, straight_way, take_colour,
    untimed_steps,
)
from nightmare._kernels.hops.planes cimport planes_fit
from nightmare._kernels.hops.search cimport search_by_hops
from nightmare._kernels.routes.trace cimport trace_route
from nightmare._kernels.scalar.best_timer cimport best_timer
from nightmare._kernels.tiles.state cimport largest_timer
from nightmare._kernels.tiles.ways cimport search_on_tiles
from nightmare._kernels.tuning cimport Tuning
from nightmare._kernels.workspace cimport Workspace


cdef inline int tiles_for(const Workspace* work, Py_ssize_t rows, Py_ssize_t cols, Timer timer) noexcept nogil:
    """The kind of tile, or BEST_TIMER if none suits."""
    cdef int64_t full = full_timer(timer)
    if not 2 <= full <= SHORT_TIMER or work.forced == BEST_TIMER:
        return BEST_TIMER
    if work.forced in (BIT_TILES, BYTE_TILES, SHORT_TILES) and full <= largest_timer(work.forced):
        return work.forced
    if min(rows, cols) < work.tuning.tile_side or rows * cols < work.tuning.tile_cells:
        return BEST_TIMER
    if full <= min(work.tuning.bit_timer, WAVE_TIMER):
        return BIT_TILES
    return BYTE_TILES if full <= BYTE_TIMER else SHORT_TILES


cdef inline bint looks_like_corridors(const Grid* grid) noexcept nogil:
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


cdef inline bint is_small_maze(const Workspace* work, const Grid* grid) noexcept nogil:
    return work.forced == AUTO and grid.rows * grid.cols <= work.tuning.probe_cells and looks_like_corridors(grid)


cdef inline bint can_hop(const Trip* trip) noexcept nogil:
    if not 2 <= trip.timer.first <= trip.timer.full <= HOP_TIMER or trip.notes == ARRIVALS:
        return False
    if trip.marked and not has_few_exits(trip):
        return False
    if trip.is_crossing and trip.timer.full >= trip.grid.cols:  # every exit would be near the first column
        return False
    return planes_fit(trip.grid.rows, trip.grid.cols, trip.timer.full - 1)


cdef inline int64_t hop_density(const Workspace* work, const Trip* trip) noexcept nogil:
    """The most resets that hops are to go on with, or 0 if they are not to be tried."""
    cdef const Tuning* tuning = work.tuning
    cdef int64_t timer = trip.timer.full
    if timer < tuning.hop_timer or 2 * min(trip.grid.rows, trip.grid.cols) < timer:
        return 0
    if not trip.is_crossing and trip.starts.count + trip.exits.count > tuning.hop_ends:
        return 0
    if tiles_for(work, trip.grid.rows, trip.grid.cols, trip.timer) == BEST_TIMER or is_small_maze(work, &trip.grid):
        return 0
    if timer <= USUAL_TIMER:
        return tuning.word_density
    return tuning.narrow_density if timer <= 16 else tuning.wide_density


cdef inline int64_t try_hops(Workspace* work, const Trip* trip, Py_ssize_t index) noexcept nogil:
    cdef int64_t density = hop_density(work, trip) if work.forced == AUTO else 0
    if not ((density or work.forced == HOPS) and can_hop(trip)):
        return HANDED_ON
    cdef Found found = search_by_hops(work, trip, density)
    work.did_hop = found.steps != HANDED_ON
    work.ran |= work.did_hop << HOPS
    if is_steps(found.steps) and trip.notes == REFILLS:
        return trace_route(work, trip, &found, index) or found.steps
    return found.steps


cdef inline Found search_one_colour(Workspace* work, const Trip* trip, bint only_tiles) noexcept nogil:
    cdef int kind = tiles_for(work, trip.grid.rows, trip.grid.cols, trip.timer)
    cdef Found found = only_outcome(HANDED_ON, kind)
    if kind != BEST_TIMER and not is_small_maze(work, &trip.grid):
        found = search_on_tiles(work, trip, kind)
    if found.steps == HANDED_ON and only_tiles:
        return found
    if found.steps == HANDED_ON:
        found = best_timer(work, trip)
    if found.steps == PAST_BOUND and trip.bound == UNBOUNDED:  # the route that a beam found is no longer there
        found.steps = GRID_CHANGED
    work.ran |= 1 << found.kernel
    return found


cdef inline int64_t search_each_colour(
    Workspace* work, const Trip* trip, bint only_tiles, Py_ssize_t index
) noexcept nogil:
    """Tiles and the scalar search take starts of one chessboard colour at a time."""
    cdef Trip part = trip[0]
    cdef Points starts = trip.starts
    cdef int64_t outcome = NO_ROUTE
    cdef size_t trail_size = work.trail.size
    cdef Found found
    cdef int failure
    while starts.count and outcome != 0:
        part.starts = take_colour(&starts)
        found = search_one_colour(work, &part, only_tiles)
        if is_failure(found.steps) or found.steps == HANDED_ON:
            work.trail.size = trail_size
            return found.steps
        if found.steps == PAST_BOUND and outcome == NO_ROUTE:
            outcome = PAST_BOUND
        if is_steps(found.steps):
            outcome, part.bound = found.steps, found.steps - 1
            work.trail.size = trail_size  # which drops any longer route
            if trip.notes == REFILLS and (failure := trace_route(work, &part, &found, index)):
                return failure
    return outcome


cdef inline int64_t search(Workspace* work, const Trip* trip, Py_ssize_t index) noexcept nogil:
    """Give the fewest steps from any start, NO_ROUTE or a failure. A route is traced as that of the grid at `index`."""
    cdef Trip untimed = trip[0]
    cdef int64_t outcome, least = trip.grid.cols - 1 if trip.is_crossing else straight_way(trip)
    work.did_hop = False
    if not trip.exits.count and trip.notes != ARRIVALS:
        return NO_ROUTE
    # A way that is shorter than the timer on the start needs no reset, and tiles find it sooner with no timer.
    if work.forced == AUTO and untimed_steps(trip.timer) >= max(work.tuning.bit_timer, least):
        untimed.timer, untimed.bound = no_timer(), untimed_steps(trip.timer)
        if (outcome := search_each_colour(work, &untimed, True, index)) not in (PAST_BOUND, HANDED_ON):
            return outcome
    if (outcome := try_hops(work, trip, index)) != HANDED_ON:
        return outcome
    return search_each_colour(work, trip, False, index)
