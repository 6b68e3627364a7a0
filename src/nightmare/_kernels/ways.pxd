"""The ways to search one large grid, each on its own. auto.pyx chooses among them."""

from libc.stdint cimport int64_t

from nightmare._kernels.best_timer cimport Limits, best_timer
from nightmare._kernels.common cimport (
    BIT_TILES, NOTHING, NO_MEMORY, NO_ROUTE, PAST_BOUND, UNBOUNDED, UNDECIDED, Found, Points, Trip, full_timer,
    has_few_exits, is_failure, is_steps, no_timer, only_outcome, reversed_trip, straight_way, take_colour,
)
from nightmare._kernels.sweep cimport Sweep, steps_taken, steps_to_go
from nightmare._kernels.tuning cimport Tuning
from nightmare._kernels.walls cimport walk_to
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    WIDENING = 4  # of a beam or a walk, each time that it falls short

# What every sweep of one search on tiles shares.
cdef struct TileTerms:
    int kernel
    int64_t bound  # on the steps of a route
    int64_t grace  # as in a Sweep


cdef inline int64_t cells_to_cover(const Trip* trip) noexcept nogil:
    """By searches that spread evenly from both ends, until they have gone the straight way between them."""
    cdef int64_t straight = straight_way(trip)
    return min(<int64_t>trip.grid.rows * trip.grid.cols, straight * straight)


cdef inline int walk_the_walls(Workspace* work, const Trip* trip, int64_t cells) noexcept nogil:
    """In a small part of the time to search `cells`, give NO_ROUTE if walls part the start from every exit.

    Otherwise give 0 if they do not, UNDECIDED or STOPPED.
    """
    cdef Py_ssize_t index
    cdef int verdict = NO_ROUTE
    if cells < work.tuning.walk_cells or trip.starts.count != 1 or not has_few_exits(trip):
        return UNDECIDED
    for index in range(trip.exits.count):
        verdict = walk_to(
            &trip.grid, trip.exits.at[index], trip.starts.at[0], cells // work.tuning.walk_share, &work.watch
        )
        if verdict != NO_ROUTE:
            break
    return verdict


cdef inline int64_t peek_from_exits(Workspace* work, const Trip* trip, int64_t cells) noexcept nogil:
    """Likewise give NO_ROUTE if a scalar search from the exits dies out, and otherwise UNDECIDED or a failure."""
    cdef Limits limits = Limits(bound=UNBOUNDED, budget=cells // work.tuning.peek_share, widest=UNBOUNDED)
    cdef Points exits = trip.exits
    cdef Trip backwards
    cdef int64_t verdict
    if cells < work.tuning.peek_cells or not has_few_exits(trip):
        return UNDECIDED
    while exits.count:
        backwards = reversed_trip(trip, take_colour(&exits))
        backwards.notes = NOTHING
        verdict = best_timer(work, &backwards, limits).steps
        if verdict != NO_ROUTE:
            return verdict if is_failure(verdict) else UNDECIDED
    return NO_ROUTE


cdef inline void plan_sweep(const Workspace* work, const Trip* trip, TileTerms terms, Sweep* sweep) noexcept nogil:
    """From the start alone, with no beam and no pause."""
    cdef const Tuning* tuning = work.tuning
    sweep.kernel, sweep.bound, sweep.grace = terms.kernel, terms.bound, terms.grace
    sweep.beam, sweep.from_both_ends, sweep.head_start, sweep.pause = 0, False, tuning.head_start, UNBOUNDED
    sweep.round_cost, sweep.tile_cost = tuning.round_cost, tuning.number_tile_cost
    if terms.kernel == BIT_TILES:
        sweep.tile_cost = tuning.bit_tile_cost + full_timer(trip.timer)


cdef inline Found outcome_of(Workspace* work, const Sweep* sweep, int64_t outcome) noexcept nogil:
    if outcome == NO_MEMORY:
        return only_outcome(outcome, sweep.kernel, no_timer())
    cdef Found found = only_outcome(outcome, sweep.kernel, sweep.fronts[0].trip.timer)
    work.cells_read += work.tiles.loaded_count * work.tiles.tile_cells
    work.brief_sweeps = work.brief_sweeps + 1 if sweep.work <= work.tuning.brief_work else 0
    if is_steps(outcome):
        found.arrival, found.front_back = sweep.arrival, sweep.met
        found.steps_back = outcome - sweep.fronts[0].step
    return found


cdef inline Found sweep_once(Workspace* work, const Trip* trip, Sweep* sweep) noexcept nogil:
    if work.kernels.begin_sweep(sweep, trip, &work.tiles):
        return only_outcome(NO_MEMORY, sweep.kernel, trip.timer)
    return outcome_of(work, sweep, work.kernels.run_sweep(sweep, &work.watch))


cdef inline Found search_from_start(Workspace* work, const Trip* trip, TileTerms terms) noexcept nogil:
    cdef Sweep sweep
    plan_sweep(work, trip, terms, &sweep)
    return sweep_once(work, trip, &sweep)


cdef inline bint is_long_way(const Workspace* work, const Trip* trip, int64_t width) noexcept nogil:
    """Whether a beam of so many times the usual width would step far fewer cells than searches from both ends."""
    return cells_to_cover(trip) > width * work.tuning.beam_way * straight_way(trip)


cdef inline bint runs_straight(const Workspace* work, int64_t progress, int64_t steps) noexcept nogil:
    return 100 * progress >= work.tuning.beam_pace * steps


cdef inline int64_t follow_beam(Workspace* work, const Trip* trip, Sweep* sweep) noexcept nogil:
    """Give the beam's outcome, or UNDECIDED once it is seen to wind."""
    cdef int64_t straight = straight_way(trip), outcome
    sweep.pause = work.tuning.beam_work
    if work.kernels.begin_sweep(sweep, trip, &work.tiles):
        return NO_MEMORY
    while (outcome := work.kernels.run_sweep(sweep, &work.watch)) == UNDECIDED:
        # It is allowed a detour in proportion to the whole way.
        if not runs_straight(
            work, straight - steps_to_go(&sweep.fronts[0]) + straight // work.tuning.detour_share, steps_taken(sweep)
        ):
            break
        sweep.pause += work.tuning.beam_work
    return outcome


cdef inline Found search_by_beam(Workspace* work, const Trip* trip, TileTerms terms) noexcept nogil:
    """Find some route with a narrow beam, and then the shortest with that one's length as the bound.

    A tight bound keeps the search near the straight way. Give UNDECIDED if the way winds, so that no bound is tight.
    """
    cdef Trip scout = trip[0]
    cdef Sweep sweep
    cdef Found found = only_outcome(PAST_BOUND, terms.kernel, trip.timer)
    scout.notes = NOTHING
    cdef int64_t width = 1
    plan_sweep(work, trip, terms, &sweep)
    while found.steps == PAST_BOUND and is_long_way(work, trip, width):
        sweep.beam = width * (work.tuning.beam_cells + trip.timer.full * work.tuning.beam_timer_cells)
        found = outcome_of(work, &sweep, follow_beam(work, &scout, &sweep))
        width *= WIDENING
    if found.steps == PAST_BOUND:
        found.steps = UNDECIDED
    if not is_steps(found.steps) or (trip.notes == NOTHING and found.steps <= sweep.fronts[0].least_skipped):
        return found
    terms.bound = found.steps
    return search_from_start(work, trip, terms)


cdef inline int64_t look_from_exits(Workspace* work, const Trip* trip, TileTerms terms) noexcept nogil:
    """A short sweep from the exits and a walk along the walls, so that no beam is spent on an exit that is shut in.

    Give NO_ROUTE, UNDECIDED or a failure.
    """
    cdef Points exits = trip.exits
    cdef Trip backwards
    cdef Sweep sweep
    cdef int64_t verdict = NO_ROUTE
    terms.bound = UNBOUNDED
    plan_sweep(work, trip, terms, &sweep)
    sweep.pause = straight_way(trip) * work.tuning.look_work // 100
    while exits.count and verdict == NO_ROUTE:
        backwards = reversed_trip(trip, take_colour(&exits))
        backwards.notes = NOTHING
        verdict = sweep_once(work, &backwards, &sweep).steps
    if verdict == UNDECIDED and sweep.repaid > sweep.cost // 2:  # in corridors, a walk is as slow as a search
        verdict = walk_the_walls(work, trip, cells_to_cover(trip))
    return verdict if verdict == NO_ROUTE or is_failure(verdict) else UNDECIDED


cdef inline Found search_from_both_ends(Workspace* work, const Trip* trip, TileTerms terms) noexcept nogil:
    """Spread from the start and the exits until they meet or one side dies out. The longer that takes, the longer a
    walk along the walls is tried too.
    """
    cdef Sweep sweep
    cdef int walls = UNDECIDED
    cdef int64_t outcome
    plan_sweep(work, trip, terms, &sweep)
    sweep.from_both_ends, sweep.pause = True, work.tuning.walk_cells // work.tuning.walk_work
    if work.kernels.begin_sweep(&sweep, trip, &work.tiles):
        return outcome_of(work, &sweep, NO_MEMORY)
    while (outcome := work.kernels.run_sweep(&sweep, &work.watch)) == UNDECIDED:
        if walls == UNDECIDED:
            walls = walk_the_walls(work, trip, work.tuning.walk_work * sweep.work)
        if walls == NO_ROUTE or is_failure(walls):
            return outcome_of(work, &sweep, walls)
        sweep.pause = WIDENING * sweep.work + 1
    return outcome_of(work, &sweep, outcome)


cdef inline Found search_on_tiles(Workspace* work, const Trip* trip, TileTerms terms) noexcept nogil:
    """A way that is long and proves nearly straight gets a beam. Any other is searched from both ends."""
    cdef Found found = only_outcome(UNDECIDED, terms.kernel, trip.timer)
    if not has_few_exits(trip):
        return search_from_start(work, trip, terms)
    if is_long_way(work, trip, 1):
        found.steps = look_from_exits(work, trip, terms)
        if found.steps == UNDECIDED:
            found = search_by_beam(work, trip, terms)
    if found.steps == UNDECIDED:
        found = search_from_both_ends(work, trip, terms)
    return found
