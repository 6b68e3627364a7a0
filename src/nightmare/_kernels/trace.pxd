"""Routes, traced backwards from the times at which a search refilled.

A shortest route is a chain of legs from one refill (the start or a reset) to the next, each under
`timer` steps, and it reaches every reset on it at that reset's first arrival time. So from the end
of a leg at time t, a plain search of depth under `timer` meets a cell, d steps away, that was first
refilled at t - d; any such cell will do. Stamps hold time / 2 in as little as one byte. That is enough:
parity follows from the colour, and refills this near are at most three timers and a tile apart.
"""

from libc.stdint cimport int64_t, uint8_t

from nightmare._kernels.best_timer cimport plane_refilled_at
from nightmare._kernels.common cimport (
    BEST_TIMER, GRID_CHANGED, NO_MEMORY, NO_TIMER, RESET, STOPPED, Found, Point, Query, ahead, cell_at, full_timer,
    is_failure, is_open, manhattan, must_stop, timer_on_start,
)
from nightmare._kernels.memory cimport Queue, make_room, push, reserve, restart
from nightmare._kernels.trail cimport REFILLED, add_track
from nightmare._kernels.workspace cimport Workspace

# The cells that one leg can reach, each marked with the way back to where its search began.
cdef struct Window:
    uint8_t* marks
    Py_ssize_t top, left, cols


cdef inline uint8_t* mark_of(const Window* window, Point point) noexcept nogil:
    return window.marks + (point.row - window.top) * window.cols + point.col - window.left


cdef inline bint begins_leg(
    const Workspace* work, const Query* query, const Found* found, Point point, int64_t step, int64_t length
) noexcept nogil:
    """Whether a leg of this length can begin on `point` at `step`."""
    if step == 0:
        return not manhattan(point, query.starts.at[0]) and length < timer_on_start(&query.grid, found.timer, point)
    if found.timer.full != NO_TIMER and cell_at(&query.grid, point.row, point.col) != RESET:
        return False
    if found.kernel == BEST_TIMER:
        return plane_refilled_at(&work.plane, &query.grid, found.timer, point, step)
    return work.kernels.tile_refilled_at(&work.tiles, &query.grid, point, step)


cdef inline int64_t find_leg(
    Workspace* work, const Query* query, const Found* found, const Window* window, int64_t step, Point* point
) noexcept nogil:
    """Move `point` back to the refill before it, and give the leg's length. Marks show the way forward."""
    cdef Queue* queue = &work.queue  # pairs of row and column, kept so that the marks can be cleared
    cdef Py_ssize_t taken = 0, level_end
    cdef int64_t length
    cdef int heading
    cdef Point to
    push(queue, point.row)
    push(queue, point.col)
    mark_of(window, point[0])[0] = 1
    for length in range(1, min(full_timer(found.timer) - 1, step) + 1):
        level_end = queue.tail
        while taken < level_end:
            if not make_room(queue, 8):
                return NO_MEMORY
            if must_stop(&work.watch, 4):
                return STOPPED
            for heading in range(4):
                to = ahead(Point(queue.items[taken], queue.items[taken + 1]), heading)
                if not is_open(&query.grid, to.row, to.col) or mark_of(window, to)[0]:
                    continue
                mark_of(window, to)[0] = 4 + (heading ^ 2)
                push(queue, to.row)
                push(queue, to.col)
                if begins_leg(work, query, found, to, step - length, length):
                    point[0] = to
                    return length
            taken += 2
    return GRID_CHANGED


cdef inline int trace_route(Workspace* work, const Query* query, const Found* found, Py_ssize_t index) noexcept nogil:
    """Add the route that the last search found to the trail, as that of the grid at `index`. Give 0 or a failure."""
    cdef int64_t reach = full_timer(found.timer) - 1
    cdef Py_ssize_t at
    cdef Point refill = found.arrival, point = query.starts.at[0]
    cdef int64_t step = found.steps, length, taken
    cdef uint8_t* moves = add_track(&work.trail, index, point, step)
    cdef Window window
    window.cols = min(query.grid.cols, 2 * reach + 1)
    if not (moves and reserve(&work.marks, min(query.grid.rows, 2 * reach + 1) * window.cols, False)):
        return NO_MEMORY
    window.marks = work.marks.data
    moves[0] = REFILLED * (cell_at(&query.grid, point.row, point.col) == RESET)
    while step:
        if not restart(&work.queue):
            return NO_MEMORY
        window.top, window.left = max(0, refill.row - reach), max(0, refill.col - reach)
        length = find_leg(work, query, found, &window, step, &refill)
        point = refill
        for taken in range(step - length + 1, step + 1):
            moves[taken] = mark_of(&window, point)[0] & 3
            point = ahead(point, moves[taken])
            moves[taken] |= REFILLED * (cell_at(&query.grid, point.row, point.col) == RESET)
        for at in range(0, work.queue.tail, 2):
            mark_of(&window, Point(work.queue.items[at], work.queue.items[at + 1]))[0] = 0
        if is_failure(length):
            return length
        step -= length
    return 0
