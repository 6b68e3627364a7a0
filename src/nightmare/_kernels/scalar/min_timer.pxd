"""The smallest timer that reaches an exit, in one pass rather than a search for each candidate.

An exit can be reached exactly when a chain of start, resets and exit has every gap under the
timer. So grow a region from each of those cells at the same pace, and merge regions that touch.
Two regions that first touch with radii a and b have sources a + b + 1 apart: touches come in order
of gap, and the one that joins the start to an exit is the widest gap of the best chain.
"""

from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint8_t

from nightmare._kernels.common cimport (
    EXIT, NO_MEMORY, NO_ROUTE, RESET, ROAD, START, STOPPED, WALL, Grid, Point, Trip, cell_at, is_sound, must_stop,
    rarely, require,
)
from nightmare._kernels.memory cimport BURST, Queue, make_room, reserve, restart
from nightmare._kernels.scalar.borders cimport bordered, bordered_size, list_moves
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    UNCLAIMED = 0  # and a wall is UINT32_MAX


cdef inline uint32_t root_of(uint32_t* parents, uint32_t at) noexcept nogil:
    while parents[at] != at:
        parents[at] = parents[parents[at]]
        at = parents[at]
    return at


cdef inline uint8_t as_crossed(uint8_t open_cell, Py_ssize_t col, Py_ssize_t cols) noexcept nogil:
    if col in (0, cols - 1):
        return EXIT if col else START
    return RESET if open_cell == RESET else ROAD


cdef inline int seed_regions(Workspace* work, const Trip* trip, uint32_t* parents) noexcept nogil:
    cdef const Grid* grid = &trip.grid
    cdef uint32_t start = bordered(grid, trip.starts.at[0]), exit = bordered(grid, trip.exits.at[0]), at
    cdef Py_ssize_t row, col
    cdef uint8_t cell
    for row in range(-1, grid.rows + 1):
        for col in range(grid.cols + 1):
            at = bordered(grid, Point(row, col))
            cell = cell_at(grid, row, col) if 0 <= row < grid.rows and col < grid.cols else <uint8_t>WALL
            if trip.is_crossing and cell != WALL:
                cell = as_crossed(cell, col, grid.cols)
            parents[at] = (at & -<uint32_t>(cell > ROAD)) | -<uint32_t>(cell == WALL)
            if rarely(cell in (START, EXIT)):
                parents[at] = exit if cell == EXIT else start
            if at % BURST == 0:
                if not make_room(&work.queue, BURST + 1):
                    return NO_MEMORY
                if must_stop(&work.watch, BURST):
                    return STOPPED
            work.queue.items[work.queue.tail] = at
            work.queue.tail += cell > ROAD
    parents[start], parents[exit] = start, exit  # even if another thread has walled them up since they were found
    return 0


cdef inline int grow_regions(Workspace* work, const Grid* grid, uint32_t* parents, bint claiming) noexcept nogil:
    """Merge each frontier cell's region with those it touches; if `claiming`, move the frontier out too."""
    cdef Queue* queue = &work.queue
    cdef Py_ssize_t index, move, to
    cdef Py_ssize_t moves[4]
    cdef uint32_t at, root, other
    list_moves(grid, moves)
    for index in range(queue.tail - queue.head):
        if index % BURST == 0:
            if not make_room(queue, 4 * BURST + 1):
                return NO_MEMORY
            if must_stop(&work.watch, 8 * BURST):
                return STOPPED
        at = queue.items[queue.head if claiming else queue.head + index]
        queue.head += claiming
        root = root_of(parents, at)
        for move in range(4):
            to = at + moves[move]
            other = parents[to]
            if claiming:
                parents[to] = other | root & -<uint32_t>(other == UNCLAIMED)
                queue.items[queue.tail] = to
                queue.tail += other == UNCLAIMED
            if (other != UNCLAIMED) & (other != UINT32_MAX) & (other != root):
                other = root_of(parents, other)
                parents[max(root, other)] = min(root, other)
                root = min(root, other)
    return 0


cdef inline int64_t smallest_timer(Workspace* work, const Trip* trip) noexcept nogil:
    require(is_sound(trip) and trip.starts.count and trip.exits.count)
    if not (restart(&work.queue) and reserve(&work.scratch, bordered_size(&trip.grid) * sizeof(uint32_t), True)):
        return NO_MEMORY
    cdef uint32_t* parents = <uint32_t*>work.scratch.data
    cdef uint32_t start = bordered(&trip.grid, trip.starts.at[0]), exit = bordered(&trip.grid, trip.exits.at[0])
    cdef int failure = seed_regions(work, trip, parents)
    cdef int64_t gap = 0
    while not failure and work.queue.head < work.queue.tail:
        gap += 1
        failure = grow_regions(work, &trip.grid, parents, gap % 2 == 0)
        if not failure and root_of(parents, start) == root_of(parents, exit):
            return gap + 1
    return failure or NO_ROUTE
