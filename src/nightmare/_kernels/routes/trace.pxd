"""Routes, traced backwards from the times at which a search refilled.

A shortest route is a chain of legs from one refill (the start or a reset) to the next, each under
`timer` steps, and it reaches every reset on it at that reset's first arrival time. So from the end
of a leg at time t, a plain search of depth under `timer` meets a cell, d steps away, that was first
refilled at t - d; any such cell will do. A kernel may keep time / 2 in as little as one byte. That is enough:
parity follows from the colour, and refills this near are at most three timers and a tile apart.

Where two searches met, each half is traced from the meeting. Either side takes its nearest refill, or else its
fullest start, so the leg that they share needs no more timer than the one that made them meet.
"""

from libc.stdint cimport int64_t, uint8_t

from nightmare._kernels.common cimport (
    GRID_CHANGED, NO_MEMORY, RESET, STOPPED, WALL, Found, Grid, Point, Trip, ahead, cell_at, full_timer, is_failure,
    is_inside, must_stop, reversed_trip, timer_on_start,
)
from nightmare._kernels.memory cimport Queue, make_room, push, reserve, restart
from nightmare._kernels.routes.recall cimport MAY_PASS, MISSED, REFILL, Half, Recall
from nightmare._kernels.routes.trail cimport REFILLED, Track, add_track
from nightmare._kernels.workspace cimport Workspace

# A mark is a heading, with one of these.
cdef enum:
    ON_THE_WAY = 4
    AT_STEP_0 = 8

# The cells that one leg can reach, each marked with the way back to where its search began.
cdef struct Window:
    uint8_t* marks
    Py_ssize_t top, left, rows, cols


cdef inline uint8_t* mark_of(const Window* window, Point point) noexcept nogil:
    return window.marks + (point.row - window.top) * window.cols + point.col - window.left


cdef inline bint find_start(const Trip* trip, const Window* window, int64_t length, Point* point) noexcept nogil:
    """Find the fullest start that is marked AT_STEP_0, since its leg may go on past a meeting. It must last so far."""
    cdef Py_ssize_t index
    cdef int64_t fullest = length
    cdef Point start
    for index in range(trip.starts.count):
        start = trip.starts.at[index]
        if not (0 <= start.row - window.top < window.rows and 0 <= start.col - window.left < window.cols):
            continue
        if mark_of(window, start)[0] & AT_STEP_0 and timer_on_start(&trip.grid, trip.timer, start) > fullest:
            point[0], fullest = start, timer_on_start(&trip.grid, trip.timer, start)
    return fullest > length


cdef inline int64_t find_leg(
    Workspace* work, const Half* half, Recall recall, const Window* window, int64_t step, Point* point
) noexcept nogil:
    """Move `point` back to the refill before it, and give the leg's length. Marks show the way forward."""
    cdef const Grid* grid = &half.trip.grid
    cdef Queue* queue = &work.queue  # pairs of row and column, kept so that the marks can be cleared
    cdef Py_ssize_t taken = 0, level_end
    cdef int64_t length
    cdef int heading, recalled
    cdef Point cell, to
    push(queue, point.row)
    push(queue, point.col)
    mark_of(window, point[0])[0] = ON_THE_WAY
    for length in range(1, min(full_timer(half.trip.timer) - 1, step) + 1):
        level_end = queue.tail
        while taken < level_end:
            if not make_room(queue, 8):
                return NO_MEMORY
            if must_stop(&work.watch, 4):
                return STOPPED
            cell = Point(queue.items[taken], queue.items[taken + 1])
            for heading in range(4):
                to = ahead(cell, heading)
                if not is_inside(grid, to.row, to.col) or mark_of(window, to)[0]:
                    continue
                recalled = recall(work, half, to, step - length) if length < step else <int>MAY_PASS
                if recalled == MISSED or cell_at(grid, to.row, to.col) == WALL:
                    continue
                mark_of(window, to)[0] = (ON_THE_WAY if length < step else AT_STEP_0) | heading ^ 2
                push(queue, to.row)
                push(queue, to.col)
                if recalled == REFILL:
                    point[0] = to
                    return length
            taken += 2
        if length == step and find_start(&half.trip, window, length, point):
            return length
    return GRID_CHANGED


cdef inline uint8_t refill_flag(const Grid* grid, Point point) noexcept nogil:
    return REFILLED if cell_at(grid, point.row, point.col) == RESET else 0


cdef inline int trace_half(
    Workspace* work, const Half* half, Recall recall, int64_t step, Point* refill, uint8_t* moves
) noexcept nogil:
    """Write the moves that led to `refill` at `step`, and leave it on their start. Give 0 or a failure."""
    cdef const Grid* grid = &half.trip.grid
    cdef int64_t reach = full_timer(half.trip.timer) - 1, length, taken
    cdef Py_ssize_t at
    cdef Point point
    cdef Window window
    window.rows, window.cols = min(grid.rows, 2 * reach + 1), min(grid.cols, 2 * reach + 1)
    if not reserve(&work.marks, window.rows * window.cols, False):
        return NO_MEMORY
    window.marks = work.marks.data
    while step:
        if not restart(&work.queue):
            return NO_MEMORY
        window.top, window.left = max(0, refill.row - reach), max(0, refill.col - reach)
        length = find_leg(work, half, recall, &window, step, refill)
        point = refill[0]
        for taken in range(step - length + 1, step + 1):
            moves[taken] = mark_of(&window, point)[0] & 3
            point = ahead(point, moves[taken])
            moves[taken] |= refill_flag(grid, point)
        for at in range(0, work.queue.tail, 2):
            mark_of(&window, Point(work.queue.items[at], work.queue.items[at + 1]))[0] = 0
        if is_failure(length):
            return length
        step -= length
    moves[0] = refill_flag(grid, refill[0])
    return 0


cdef inline void walk_backwards(uint8_t* moves, int64_t steps) noexcept nogil:
    """Turn a route's moves into those of the same route from its other end."""
    cdef int64_t at
    for at in range((steps + 1) // 2):
        moves[at], moves[steps - at] = moves[steps - at], moves[at]
    for at in range(steps, 0, -1):
        moves[at] = moves[at] & REFILLED | (moves[at - 1] & 3) ^ 2


cdef inline int trace_route(
    Workspace* work, const Trip* trip, const Found* found, Recall recall, Py_ssize_t index
) noexcept nogil:
    """Add the route that the last search found to the trail, as that of the grid at `index`. Give 0 or a failure."""
    cdef Half half
    cdef int64_t steps_out = found.steps - found.steps_back
    cdef Point start = found.arrival, exit = found.arrival
    cdef uint8_t* moves = add_track(&work.trail, index, start, found.steps)
    cdef int failure
    if not moves:
        return NO_MEMORY
    if found.steps_back:
        half = Half(reversed_trip(trip, trip.exits), found.front_back)
        if failure := trace_half(work, &half, recall, found.steps_back, &exit, moves + steps_out):
            return failure
        walk_backwards(moves + steps_out, found.steps_back)
    half = Half(trip[0], 0)
    failure = trace_half(work, &half, recall, steps_out, &start, moves)
    (<Track*>moves - 1).row, (<Track*>moves - 1).col = start.row, start.col
    return failure
