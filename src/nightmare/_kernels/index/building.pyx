"""The index's lists, from a map with no timer of a window round each reset.

The maps are made twice: to count each cell's entries, and then to write them. So an index that would be too large is
refused before it takes its memory. Threads each take a band of rows, and so never write to the same list.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from nightmare._kernels.answers cimport answer_trip
from nightmare._kernels.common cimport (
    DISTANCES, NO_MEMORY, STOPPED, TOO_FAR, Grid, Job, Point, Points, Trip, is_failure, magnitude, must_stop, no_timer,
    plain_job, trip_between,
)
from nightmare._kernels.index.lists cimport ResetIndex
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    FIRST_RADIUS = 32
    SPARSEST = 256  # cells of a window for each that is listed; past that, the next is smaller

cdef struct Window:
    const uint32_t* steps  # from the reset; all ones where there is no way
    Py_ssize_t top, left, rows, cols


cdef int map_window(
    Workspace* work, const ResetIndex* index, Point centre, Py_ssize_t radius, Window* window
) noexcept nogil:
    """As far as the index's reach, at least. Give 0 or a failure."""
    cdef const Grid* grid = &index.grid
    cdef Grid part = grid[0]
    window.top, window.left = max(0, centre.row - radius), max(0, centre.col - radius)
    part.rows = window.rows = min(grid.rows, centre.row + radius + 1) - window.top
    part.cols = window.cols = min(grid.cols, centre.col + radius + 1) - window.left
    part.cells += window.top * grid.row_stride + window.left * grid.col_stride
    if not reserve(&work.gathered, <uint64_t>part.rows * part.cols * sizeof(uint32_t), True):
        return NO_MEMORY
    cdef Point start = Point(centre.row - window.top, centre.col - window.left)
    cdef Trip trip = trip_between(&part, no_timer(), Points(&start, 1), Points(NULL, 0))
    cdef Job job = plain_job(DISTANCES, no_timer())
    trip.bound = index.reach
    job.maps, job.map_width, window.steps = work.gathered.data, sizeof(uint32_t), <uint32_t*>work.gathered.data
    cdef int64_t outcome = answer_trip(work, &trip, &job, 0)
    return outcome if is_failure(outcome) else 0


cdef bint goes_beyond(const Window* window, const Grid* grid, uint32_t reach) noexcept nogil:
    """Whether a walker can leave the window within so many steps."""
    cdef uint32_t fewest = reach
    cdef Py_ssize_t at
    for at in range(window.cols):
        if window.top:
            fewest = min(fewest, window.steps[at])
        if window.top + window.rows < grid.rows:
            fewest = min(fewest, window.steps[(window.rows - 1) * window.cols + at])
    for at in range(window.rows):
        if window.left:
            fewest = min(fewest, window.steps[at * window.cols])
        if window.left + window.cols < grid.cols:
            fewest = min(fewest, window.steps[(at + 1) * window.cols - 1])
    return fewest < reach


cdef inline int64_t count_row(
    const ResetIndex* index, const uint32_t* steps, Py_ssize_t size, uint32_t* counts
) noexcept nogil:
    """Give how many entries were added, or TOO_FAR if some steps do not fit in one."""
    cdef uint32_t reach = index.reach, added = 0, bits = 0, is_near
    cdef Py_ssize_t at
    for at in range(size):
        is_near = steps[at] <= reach
        counts[at] += is_near
        added, bits = added + is_near, bits | steps[at] & -is_near
    return TOO_FAR if <uint64_t>bits >> (32 - index.number_bits) else <int64_t>added


cdef inline int64_t write_row(
    const ResetIndex* index, const uint32_t* steps, Py_ssize_t size, uint32_t number, uint32_t* firsts
) noexcept nogil:
    """A list is written from its end, so that its place ends up as that of its first entry. Give how many."""
    cdef uint32_t* entries = index.entries
    cdef uint32_t reach = index.reach
    cdef int shift = index.number_bits
    cdef Py_ssize_t at, added = 0
    for at in range(size):
        if steps[at] <= reach and firsts[at]:
            firsts[at] -= 1
            entries[firsts[at]] = steps[at] << shift | number
            added += 1
    return added


cdef int64_t list_rows(
    Workspace* work, const ResetIndex* index, Py_ssize_t top, Py_ssize_t bottom, int64_t room
) noexcept nogil:
    """Write the entries of these rows, or count them in `firsts` if there is no place for them yet.

    Give a failure, or else how many there are. It stops once they are more than `room`.
    """
    cdef Py_ssize_t reach = index.reach, radius = min(reach, <Py_ssize_t>FIRST_RADIUS), number, row, first, last
    cdef int64_t total = 0, before, outcome
    cdef const uint32_t* steps
    cdef uint32_t* firsts
    cdef Window window
    cdef Point reset
    for number in range(index.count):
        reset = index.resets[number]
        if reset.row + reach < top or reset.row - reach >= bottom:
            continue
        # In a maze, a walker stays far inside its reach. So the window is only as large as has been needed.
        while not (outcome := map_window(work, index, reset, radius, &window)):
            if radius == reach or not goes_beyond(&window, &index.grid, reach):
                break
            radius = min(reach, radius + radius // 2)
        if outcome:
            return outcome
        before = total
        for row in range(max(top, window.top), min(bottom, window.top + window.rows)):
            first = max(window.left, reset.col - reach + magnitude(row - reset.row))
            last = min(window.left + window.cols, reset.col + reach + 1 - magnitude(row - reset.row))
            steps = window.steps + (row - window.top) * window.cols + first - window.left
            firsts = index.firsts + row * index.grid.cols + first
            if index.entries:
                outcome = write_row(index, steps, last - first, number, firsts)
            elif is_failure(outcome := count_row(index, steps, last - first, firsts)):
                return outcome
            total += outcome
            if must_stop(&work.watch, 16 + last - first):
                return STOPPED
        if (total - before) * SPARSEST < window.rows * window.cols:
            radius = min(reach, max(radius // 2, <Py_ssize_t>FIRST_RADIUS))
        if total > room:
            break
    return total
