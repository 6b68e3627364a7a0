"""The fewest steps by the index. Only a way that needs no reset is searched for, and only if it could be shorter."""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from nightmare._kernels.answers cimport answer_trip, search_within_bound
from nightmare._kernels.common cimport (
    BAD_GRID, LINE, NO_MEMORY, NO_ROUTE, PAST_BOUND, STOPPED, Grid, Job, Point, Points, Trip, are_open, low_bits,
    must_stop, no_timer, prefetch, straight_way, trip_between, untimed_steps,
)
from nightmare._kernels.index.lists cimport APART, Entries, ResetIndex, entries_of
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.workspace cimport Workspace


cdef Entries nearest_entries(const ResetIndex* index, Points ends, uint32_t* merged) noexcept nogil:
    """The list of several ends: each reset once, with its steps from the nearest. `merged` has room for all."""
    cdef uint32_t mask = low_bits(index.number_bits)
    cdef Py_ssize_t end, at, count = 0
    cdef Entries near
    memset(merged, 0xFF, index.count * sizeof(uint32_t))
    for end in range(ends.count):
        near = entries_of(index, ends.at[end])
        for at in range(near.count):
            merged[near.at[at] & mask] = min(merged[near.at[at] & mask], near.at[at])
    for at in range(index.count):
        merged[count] = merged[at]
        count += merged[at] != UINT32_MAX
    return Entries(merged, count)


cdef inline int32_t fewest_by_resets(
    const ResetIndex* index, Entries firsts, Entries lasts, uint32_t reach
) noexcept nogil:
    """With a first leg of at most `reach`; APART if there is none."""
    cdef int shift = index.number_bits
    cdef uint32_t mask = low_bits(shift)
    cdef int32_t fewest = APART, onward
    cdef const int32_t* row
    cdef Py_ssize_t first, last
    for first in range(firsts.count):
        if firsts.at[first] >> shift <= reach:
            row, onward = index.table + (firsts.at[first] & mask) * index.count, APART
            for last in range(lasts.count):
                onward = min(onward, row[lasts.at[last] & mask] + <int32_t>(lasts.at[last] >> shift))
            fewest = min(fewest, onward + <int32_t>(firsts.at[first] >> shift))
    return fewest


cdef inline int64_t least_apart(const ResetIndex* index, Entries one, Entries other) noexcept nogil:
    """Two cells are at least as far apart as their steps to any reset differ. Lists are in falling order of resets."""
    cdef int shift = index.number_bits
    cdef int64_t mask = low_bits(shift), least = 0
    cdef int64_t[2] numbers, steps
    cdef Py_ssize_t first = 0, second = 0
    while first < one.count or second < other.count:
        numbers[0] = one.at[first] & mask if first < one.count else -1
        numbers[1] = other.at[second] & mask if second < other.count else -1
        steps[0] = one.at[first] >> shift if numbers[0] >= numbers[1] else index.reach + 1
        steps[1] = other.at[second] >> shift if numbers[1] >= numbers[0] else index.reach + 1
        least = max(least, steps[0] - steps[1], steps[1] - steps[0])
        first, second = first + (numbers[0] >= numbers[1]), second + (numbers[1] >= numbers[0])
    return least


cdef int64_t look_up(Workspace* work, const ResetIndex* index, const Trip* trip) noexcept nogil:
    """Give an answer or a failure."""
    cdef Entries firsts, lasts
    if not (trip.starts.count and trip.exits.count):
        return NO_ROUTE
    cdef bint are_single = trip.starts.count == trip.exits.count == 1
    if are_single:
        firsts, lasts = entries_of(index, trip.starts.at[0]), entries_of(index, trip.exits.at[0])
    elif reserve(&work.gathered, (2 * index.count + 1) * sizeof(uint32_t), False):
        firsts = nearest_entries(index, trip.starts, <uint32_t*>work.gathered.data)
        lasts = nearest_entries(index, trip.exits, <uint32_t*>work.gathered.data + index.count)
    else:
        return NO_MEMORY
    if must_stop(&work.watch, firsts.count * lasts.count // 4):
        return STOPPED
    cdef int64_t fewest = fewest_by_resets(index, firsts, lasts, untimed_steps(trip.timer))
    cdef int64_t answer = fewest if fewest < APART else NO_ROUTE, bound = untimed_steps(trip.timer)
    if fewest < APART:
        bound = min(bound, fewest - 1)
    if straight_way(trip) > bound or (are_single and least_apart(index, firsts, lasts) > bound):
        return answer
    cdef Trip direct = trip[0]
    direct.timer, direct.bound = no_timer(), bound
    cdef int64_t outcome = search_within_bound(work, &direct)
    return answer if outcome in (NO_ROUTE, PAST_BOUND) else outcome


cdef void fetch_lists(const ResetIndex* index, const Pair* soon, const Pair* later) noexcept nogil:
    """Fetch the lists of one query, and where those of a later one are. Neither has been checked yet."""
    cdef uint64_t cols = index.grid.cols, cell
    cdef int end
    for end in range(2):
        cell = later.ends[end][0] * cols + later.ends[end][1]
        prefetch(index.firsts, cell * sizeof(uint32_t))
        prefetch(index.grid.cells, cell)
        cell = soon.ends[end][0] * cols + soon.ends[end][1]
        if cell < index.grid.rows * cols:
            prefetch(index.entries + index.firsts[cell], 0)
            prefetch(index.entries + index.firsts[cell], LINE)


cdef int64_t answer_pair(
    Workspace* work, const Grid* grid, const ResetIndex* index, const Job* job, const Pair* pair
) noexcept nogil:
    """Check a query, and look it up or, with no index, search for it."""
    cdef Point start = Point(pair.ends[0][0], pair.ends[0][1]), exit = Point(pair.ends[1][0], pair.ends[1][1])
    cdef Trip trip = trip_between(grid, job.timer, Points(&start, 1), Points(&exit, 1))
    trip.timer.first = pair.timer_left
    if not (are_open(grid, trip.starts) and are_open(grid, trip.exits)):
        return BAD_GRID
    if not min(1, trip.timer.full) <= trip.timer.first <= trip.timer.full:
        return BAD_GRID
    if must_stop(&work.watch, 256):
        return STOPPED
    return look_up(work, index, &trip) if index else answer_trip(work, &trip, job, 0)
