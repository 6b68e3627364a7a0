"""Each question about one grid, in terms of the searches that choice.pxd chooses."""

from libc.stdint cimport int64_t

from nightmare._kernels.choice cimport search, tiles_for
from nightmare._kernels.common cimport (
    ARRIVALS, BAD_GRID, BYTE_TIMER, DISTANCES, HOP_TIMER, LISTED_EXITS, MIN_TIMER, NOTHING, NO_ROUTE, NO_TIMER,
    PAST_BOUND, REFILLS, ROUTE, TOO_FAR, UNBOUNDED, Ends, Grid, Job, Map, Points, Trip, are_open, better_answer,
    is_answer, is_failure, is_steps, next_timer, no_timer, sort_by_colour, take_colour, trip_between, whole_timer,
)
from nightmare._kernels.listing cimport list_edges, list_exits
from nightmare._kernels.maps cimport clear_map, has_overflowed, note_distance
from nightmare._kernels.names cimport AUTO, BEST_TIMER, RESET_BFS
from nightmare._kernels.scalar.best_timer cimport best_timer
from nightmare._kernels.scalar.classic cimport memo_dfs, reset_bfs
from nightmare._kernels.scalar.min_timer cimport smallest_timer
from nightmare._kernels.strain cimport Shares, sample_shares, threshold_timer
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    LARGEST_GUESS = 16  # at the smallest timer; a sample says little of rarer resets


cdef int64_t map_distances(Workspace* work, const Trip* trip, Map* map) noexcept nogil:
    """Write the distance of every cell from the nearest start. Give NO_ROUTE or a failure."""
    cdef Trip part = trip[0]
    cdef Py_ssize_t cells = trip.grid.rows * trip.grid.cols, index
    part.marked, part.exits.count, part.notes, part.map = False, 0, ARRIVALS, map
    cdef int64_t outcome = search(work, &part, 0)
    outcome = outcome if is_failure(outcome) else clear_map(map, cells, &work.watch)  # if there were no starts
    if is_failure(outcome):
        return outcome
    for index in range(trip.starts.count):
        note_distance(map, trip.starts.at[index].row * trip.grid.cols + trip.starts.at[index].col, 0)
    return TOO_FAR if has_overflowed(map, cells) else NO_ROUTE


cdef int64_t find_min_timer(Workspace* work, const Trip* trip) noexcept nogil:
    """Bisect while byte tiles or hops can take the timer: a few searches cost less than one pass of smallest_timer."""
    cdef Trip trial = trip[0]
    cdef int64_t fails = 1, works = NO_TIMER, timer, answer
    if not (trip.starts.count and trip.exits.count):
        return NO_ROUTE
    if trip.is_crossing and trip.grid.cols == 1:
        return 1
    if tiles_for(work, trip.grid.rows, trip.grid.cols, no_timer()) == BEST_TIMER:
        return smallest_timer(work, trip)
    cdef Shares shares = sample_shares(&trip.grid, trip.starts.at[0], trip.exits.at[0], NO_TIMER)
    cdef int64_t guess = threshold_timer(shares, LARGEST_GUESS)
    while works != fails + 1:
        timer = next_timer(fails, works, guess)
        if fails < BYTE_TIMER < timer:
            timer = BYTE_TIMER
        elif works == NO_TIMER and timer > BYTE_TIMER and not (work.did_hop and timer <= HOP_TIMER):
            return smallest_timer(work, trip)
        trial.timer = whole_timer(timer)
        answer = search(work, &trial, 0)
        if not is_answer(answer):
            return answer
        fails, works = (timer, works) if answer == NO_ROUTE else (fails, timer)
        if works == NO_TIMER and fails == guess:  # walls may rule out every timer
            trial.timer = no_timer()
            if not is_steps(answer := search(work, &trial, 0)):
                return answer
    return works


cdef int64_t search_within_bound(Workspace* work, const Trip* trip) noexcept nogil:
    """For a trip with no timer. Give the fewest steps, NO_ROUTE, PAST_BOUND or a failure."""
    cdef int64_t outcome = search(work, trip, 0)
    return PAST_BOUND if outcome > trip.bound else outcome


cdef int64_t search_by_method(Workspace* work, const Trip* trip, int method) noexcept nogil:
    """best-timer takes the starts of one colour at a time, and the others one start."""
    cdef Trip part = trip[0]
    cdef Points starts = trip.starts
    cdef int64_t fewest = NO_ROUTE, outcome
    work.ran.kernels |= 1 << method
    while starts.count:
        if method == BEST_TIMER:
            part.starts = take_colour(&starts)
            outcome = best_timer(work, &part).steps
        else:
            starts.count -= 1
            part.starts = Points(starts.at + starts.count, 1)
            outcome = reset_bfs(work, &part) if method == RESET_BFS else memo_dfs(work, &part)
        if is_failure(outcome):
            return outcome
        fewest = better_answer(fewest, outcome)
    return fewest


cdef int64_t answer_trip(Workspace* work, const Trip* trip, const Job* job, Py_ssize_t index) noexcept nogil:
    """Do a job for the grid at `index`, and give its outcome."""
    cdef Trip noted = trip[0]
    cdef Map map
    if job.method != AUTO:
        return search_by_method(work, trip, job.method)
    if job.question == MIN_TIMER:
        return find_min_timer(work, trip)
    if job.question == DISTANCES:
        map = Map(
            cells=job.maps + index * trip.grid.rows * trip.grid.cols * job.map_width, width=job.map_width,
            is_blank=True, may_overflow=False, is_bounded=trip.bound != UNBOUNDED,
        )
        return map_distances(work, trip, &map)
    noted.notes = REFILLS if job.question == ROUTE else NOTHING
    return search(work, &noted, index)


cdef int64_t answer_grid(Workspace* work, const Grid* grid, const Job* job, Py_ssize_t index) noexcept nogil:
    """As answer_trip, between the grid's own ends unless the job has others. It is checked first."""
    cdef Ends ends
    cdef int failure = work.kernels.census(grid, &ends, &work.watch)
    cdef Trip trip = trip_between(grid, job.timer, job.starts, job.exits)
    if failure:
        return failure
    if job.is_crossing:
        return list_edges(work, &trip) or answer_trip(work, &trip, job, index)
    if not (are_open(grid, job.starts) and are_open(grid, job.exits)):
        return BAD_GRID
    if ends.start_count != 1 and not (job.starts.at or job.from_exits):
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
