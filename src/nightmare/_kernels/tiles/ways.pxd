"""The two ways to search on tiles: from both ends, or by a beam."""

from libc.stdint cimport int64_t

from nightmare._kernels.common cimport (
    BY_BEAM, FROM_BOTH_ENDS, NOTHING, NO_MEMORY, NO_TIMER, PAST_BOUND, UNBOUNDED, UNDECIDED, Found, Point, Trip,
    has_few_exits, is_steps, only_outcome, straight_way,
)
from nightmare._kernels.names cimport BIT_TILES, BYTE_TILES
from nightmare._kernels.routes.recall cimport MAY_PASS, REFILL, Half, can_refill
from nightmare._kernels.tiles.state cimport Sweep, steps_taken, steps_to_go
from nightmare._kernels.tuning cimport Tuning
from nightmare._kernels.workspace cimport Workspace


cdef inline int64_t cells_to_cover(const Trip* trip) noexcept nogil:
    """By searches that spread evenly from both ends, until they have gone the straight way between them."""
    cdef int64_t straight = straight_way(trip)
    return min(<int64_t>trip.grid.rows * trip.grid.cols, straight * straight)


cdef inline void plan_sweep(const Workspace* work, const Trip* trip, int kind, Sweep* sweep) noexcept nogil:
    """From the start alone, with no beam and no pause."""
    cdef const Tuning* tuning = work.tuning
    cdef int64_t cells = trip.grid.rows * trip.grid.cols
    if trip.timer.full == NO_TIMER:  # the scalar search is slow to start on a large grid, unless it has not far to go
        cells = min(cells, trip.bound)
    sweep.kernel, sweep.bound = kind, trip.bound
    cdef int64_t share = tuning.byte_allowance_share if kind == BYTE_TILES else tuning.allowance_share
    sweep.allowance = UNBOUNDED if kind == work.forced else tuning.allowance + cells // share
    sweep.beam, sweep.from_both_ends, sweep.pause = 0, False, UNBOUNDED
    sweep.tuning, sweep.tile_cost = tuning, tuning.number_tile_cost
    if kind == BIT_TILES:
        sweep.tile_cost = tuning.bit_tile_cost


cdef inline Found outcome_of(const Sweep* sweep, int64_t outcome) noexcept nogil:
    cdef Found found = only_outcome(outcome, sweep.kernel)
    if is_steps(outcome):
        found.arrival, found.front_back = sweep.arrival, sweep.met
        found.steps_back = outcome - sweep.fronts[0].step
    return found


cdef inline Found sweep_once(Workspace* work, const Trip* trip, Sweep* sweep) noexcept nogil:
    if work.kernels.begin_sweep(sweep, trip, &work.tiles):
        return only_outcome(NO_MEMORY, sweep.kernel)
    return outcome_of(sweep, work.kernels.run_sweep(sweep, &work.watch))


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


cdef inline Found search_by_beam(Workspace* work, const Trip* trip, int kind) noexcept nogil:
    """Find some route with a narrow beam, and then the shortest with that one's length as the bound.

    A tight bound keeps the search near the straight way. Give UNDECIDED if the way winds, so that no bound is tight.
    """
    cdef Trip scout = trip[0]
    cdef Sweep sweep
    cdef Found found = only_outcome(PAST_BOUND, kind)
    scout.notes = NOTHING
    cdef int64_t width = 1
    plan_sweep(work, trip, kind, &sweep)
    while found.steps == PAST_BOUND and is_long_way(work, trip, width):
        sweep.beam = width * (work.tuning.beam_cells + trip.timer.full * work.tuning.beam_timer_cells)
        found = outcome_of(&sweep, follow_beam(work, &scout, &sweep))
        width *= work.tuning.beam_widening
    if found.steps == PAST_BOUND:
        found.steps = UNDECIDED
    if not is_steps(found.steps) or (trip.notes == NOTHING and found.steps <= sweep.fronts[0].least_skipped):
        return found
    sweep.bound, sweep.beam, sweep.pause = found.steps, 0, UNBOUNDED
    return sweep_once(work, trip, &sweep)


cdef inline Found search_from_both_ends(Workspace* work, const Trip* trip, int kind, int64_t pause) noexcept nogil:
    """With many exits, or none, it is from the starts alone."""
    cdef Sweep sweep
    plan_sweep(work, trip, kind, &sweep)
    sweep.from_both_ends, sweep.pause = has_few_exits(trip), pause
    cdef Found found = sweep_once(work, trip, &sweep)
    work.ran.ways |= (sweep.from_both_ends and found.steps != UNDECIDED) << FROM_BOTH_ENDS
    return found


cdef inline Found search_on_tiles(Workspace* work, const Trip* trip, int kind) noexcept nogil:
    """A long way gets a beam, once both ends are seen not to die out at once. If the beam winds, they begin again."""
    cdef int64_t pause = work.tuning.beam_work if is_long_way(work, trip, 1) else UNBOUNDED
    cdef Found found = search_from_both_ends(work, trip, kind, pause)
    if found.steps == UNDECIDED:
        work.ran.ways |= 1 << BY_BEAM
        found = search_by_beam(work, trip, kind)
    if found.steps == UNDECIDED:
        found = search_from_both_ends(work, trip, kind, UNBOUNDED)
    return found


cdef inline int recall_tiles(Workspace* work, const Half* half, Point cell, int64_t step) noexcept nogil:
    if not can_refill(&half.trip, cell):
        return MAY_PASS
    return REFILL if work.kernels.tile_refilled_at(&work.tiles, &half.trip.grid, half.front, cell, step) else MAY_PASS
