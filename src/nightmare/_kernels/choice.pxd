"""Which kernel takes one grid. lanes/plan.pxd takes small grids before this.

Easy ground goes to detours, sparse resets to hops, the rest to tiles, and a thin frontier to the scalar search. Each
kernel hands the grid on when it sees that the next would be faster.
"""

from libc.stdint cimport int64_t

from nightmare._kernels.common cimport (
    ARRIVALS, BYTE_TIMER, GRID_CHANGED, HANDED_ON, HOP_TIMER, NO_ROUTE, PAST_BOUND, REFILLS, SHORT_TIMER, UNBOUNDED,
    USUAL_TIMER, WALL, Found, Grid, Point, Points, Timer, Trip, cell_at, full_timer, has_few_exits, is_failure,
    is_steps, manhattan, nearest_exit, no_timer, only_outcome, straight_way, take_colour, untimed_steps,
)
from nightmare._kernels.detours.entered cimport recall_detours
from nightmare._kernels.detours.search cimport search_by_detours
from nightmare._kernels.detours.state cimport DETOUR_TIMER
from nightmare._kernels.hops.planes cimport planes_fit
from nightmare._kernels.hops.search cimport recall_hops, search_by_hops
from nightmare._kernels.names cimport AUTO, BEST_TIMER, BIT_TILES, BYTE_TILES, DETOURS, HOPS, SHORT_TILES
from nightmare._kernels.routes.recall cimport Recall
from nightmare._kernels.routes.trace cimport trace_route
from nightmare._kernels.scalar.best_timer cimport best_timer, recall_plane
from nightmare._kernels.strain cimport Shares, sample_shares, strain_of
from nightmare._kernels.tiles.state cimport largest_timer
from nightmare._kernels.tiles.ways cimport recall_tiles, search_on_tiles
from nightmare._kernels.tuning cimport Tuning
from nightmare._kernels.workspace cimport Workspace

# The best of several searches, each between some of a trip's ends.
cdef struct Best:
    int64_t outcome
    Py_ssize_t index  # of the grid
    size_t trail_size  # before any route of it


cdef inline int tiles_for(const Workspace* work, Py_ssize_t rows, Py_ssize_t cols, Timer timer) noexcept nogil:
    """The kind of tile, or BEST_TIMER if none suits."""
    cdef int64_t full = full_timer(timer)
    if not 2 <= full <= SHORT_TIMER or work.forced == BEST_TIMER:
        return BEST_TIMER
    if work.forced in (BIT_TILES, BYTE_TILES, SHORT_TILES) and full <= largest_timer(work.forced):
        return work.forced
    if min(rows, cols) < work.tuning.tile_side or rows * cols < work.tuning.tile_cells:
        return BEST_TIMER
    if full == 2:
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


cdef inline int64_t hop_density(const Workspace* work, const Grid* grid, Timer timer) noexcept nogil:
    """The most resets that hops are to go on with, or 0 if they are not to be tried."""
    cdef const Tuning* tuning = work.tuning
    if timer.full < tuning.hop_timer or 2 * min(grid.rows, grid.cols) < timer.full:
        return 0
    if tiles_for(work, grid.rows, grid.cols, timer) == BEST_TIMER:
        return 0
    if timer.full <= USUAL_TIMER:
        return tuning.word_density
    return tuning.narrow_density if timer.full <= 16 else tuning.wide_density


cdef inline bint suits_detours(
    const Workspace* work, const Grid* grid, Timer timer, Point start, Point exit, Shares* shares
) noexcept nogil:
    """If so, `shares` are those of a sample."""
    cdef const Tuning* tuning = work.tuning
    cdef int64_t full = full_timer(timer), way = manhattan(start, exit)
    if not 2 <= full <= DETOUR_TIMER or work.forced not in (AUTO, DETOURS):
        return False
    if work.forced == DETOURS:
        shares[0] = sample_shares(grid, start, exit, timer.full)
        return True
    if full > tuning.cheap_timer and (full > tuning.detour_timer or full * way > tuning.detour_work):
        return False
    if tiles_for(work, grid.rows, grid.cols, timer) == BEST_TIMER:
        return False
    if grid.cols <= 4 * way + 256 and looks_like_corridors(grid):  # a look along whole rows must be worth its time
        return False
    shares[0] = sample_shares(grid, start, exit, timer.full)
    # Near the threshold, detours lose to hops and to bit tiles, but not to other tiles.
    cdef bint has_rival = full == 2 or 100 * shares.resets * full * full < hop_density(work, grid, timer)
    cdef int64_t most = tuning.tile_strain
    if has_rival:
        most = tuning.detour_strain if full <= tuning.cheap_timer else 0
    return 100 * strain_of(shares[0], timer.full) <= most


cdef inline bint keep_if_best(
    Workspace* work, Trip* part, const Found* found, Recall recall, Best* best
) noexcept nogil:
    """Trace any route that was found, and bound the next part by it. False if there is no use in going on."""
    cdef int failure = found.steps if is_failure(found.steps) or found.steps == HANDED_ON else 0
    if not failure:
        work.ran.kernels |= 1 << found.kernel
    if found.steps == PAST_BOUND and best.outcome == NO_ROUTE:
        best.outcome = PAST_BOUND
    if is_steps(found.steps):
        best.outcome, part.bound = found.steps, found.steps - 1
        work.trail.size = best.trail_size  # which drops any longer route
        if part.notes == REFILLS:
            failure = trace_route(work, part, found, recall, best.index)
    if failure:
        best.outcome, work.trail.size = failure, best.trail_size
    return not failure and best.outcome != 0


cdef inline void try_detours(Workspace* work, const Trip* trip, Best* best) noexcept nogil:
    """A search for each pair of a start and an exit. The nearest exit goes first, since it bounds the others."""
    best.outcome = HANDED_ON
    if trip.is_crossing or not has_few_exits(trip):
        return
    if not 0 < trip.starts.count * trip.exits.count <= work.tuning.detour_pairs:
        return
    cdef Py_ssize_t nearest = nearest_exit(trip), start, exit
    cdef Shares shares
    if not suits_detours(work, &trip.grid, trip.timer, trip.starts.at[0], trip.exits.at[nearest], &shares):
        return
    cdef Trip part = trip[0]
    cdef Found found = only_outcome(NO_ROUTE, DETOURS)
    best.outcome = NO_ROUTE
    for start in range(trip.starts.count):
        for exit in range(nearest, nearest + trip.exits.count):
            part.starts = Points(trip.starts.at + start, 1)
            part.exits = Points(trip.exits.at + (exit if exit < trip.exits.count else exit - trip.exits.count), 1)
            found.steps, found.arrival = search_by_detours(work, &part, shares), part.exits.at[0]
            if not keep_if_best(work, &part, &found, recall_detours, best):
                return


cdef inline void try_hops(Workspace* work, const Trip* trip, Best* best) noexcept nogil:
    cdef int64_t density = hop_density(work, &trip.grid, trip.timer) if work.forced == AUTO else 0
    if not trip.is_crossing and trip.starts.count + trip.exits.count > work.tuning.hop_ends:
        density = 0
    best.outcome = HANDED_ON
    if not ((density or work.forced == HOPS) and can_hop(trip)) or is_small_maze(work, &trip.grid):
        return
    cdef Trip whole = trip[0]
    cdef Found found = search_by_hops(work, trip, density)
    work.did_hop, best.outcome = found.steps != HANDED_ON, NO_ROUTE
    keep_if_best(work, &whole, &found, recall_hops, best)


cdef inline Found search_one_colour(Workspace* work, const Trip* trip, bint only_tiles) noexcept nogil:
    cdef int kind = tiles_for(work, trip.grid.rows, trip.grid.cols, trip.timer)
    cdef Found found = only_outcome(HANDED_ON, kind)
    if kind == BIT_TILES and trip.notes == ARRIVALS:  # they make no maps
        kind = BYTE_TILES
    if kind != BEST_TIMER and not is_small_maze(work, &trip.grid):
        found = search_on_tiles(work, trip, kind)
    if found.steps == HANDED_ON and not only_tiles:
        found = best_timer(work, trip)
    if found.steps == PAST_BOUND and trip.bound == UNBOUNDED:  # the route that a beam found is no longer there
        found.steps = GRID_CHANGED
    return found


cdef inline void search_each_colour(Workspace* work, const Trip* trip, bint only_tiles, Best* best) noexcept nogil:
    """Tiles and the scalar search take starts of one chessboard colour at a time."""
    cdef Trip part = trip[0]
    cdef Points starts = trip.starts
    cdef Found found
    best.outcome = NO_ROUTE
    while starts.count:
        part.starts = take_colour(&starts)
        found = search_one_colour(work, &part, only_tiles)
        if not keep_if_best(work, &part, &found, recall_plane if found.kernel == BEST_TIMER else recall_tiles, best):
            return


cdef inline int64_t try_each_kernel(Workspace* work, const Trip* trip, bint is_trial, Py_ssize_t index) noexcept nogil:
    """A trial is HANDED_ON in place of going to the scalar search.

    A `try_` function declines by setting the outcome to HANDED_ON. Otherwise it sets NO_ROUTE, and gives the result of
    each search to keep_if_best.
    """
    cdef Best best = Best(outcome=NO_ROUTE, index=index, trail_size=work.trail.size)
    try_detours(work, trip, &best)
    if best.outcome == HANDED_ON:
        try_hops(work, trip, &best)
    if best.outcome == HANDED_ON:
        search_each_colour(work, trip, is_trial, &best)
    return best.outcome


cdef inline int64_t search(Workspace* work, const Trip* trip, Py_ssize_t index) noexcept nogil:
    """Give the fewest steps from any start, NO_ROUTE or a failure. A route is traced as that of the grid at `index`."""
    cdef Trip untimed = trip[0]
    cdef int64_t outcome, least = trip.grid.cols - 1 if trip.is_crossing else straight_way(trip)
    work.did_hop = False
    if not trip.exits.count and trip.notes != ARRIVALS:
        return NO_ROUTE
    # A way that is shorter than the timer on the start needs no reset, and is found sooner with no timer.
    if work.forced == AUTO and untimed_steps(trip.timer) >= max(work.tuning.untimed_way, least):
        untimed.timer, untimed.bound = no_timer(), untimed_steps(trip.timer)
        if (outcome := try_each_kernel(work, &untimed, True, index)) not in (PAST_BOUND, HANDED_ON):
            return outcome
    return try_each_kernel(work, trip, False, index)
