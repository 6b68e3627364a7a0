# Routes, traced backwards from the times at which a search refilled.
#
# A shortest route is a chain of legs from one refill (the start or a reset) to the next, each under
# `timer` steps, and it reaches every reset on it at that reset's first arrival time. So from the end
# of a leg at time t, a plain search of depth under `timer` meets a cell, d steps away, that was first
# refilled at t - d; any such cell will do. Stamps hold time / 2 in as little as one byte. That is
# enough: parity follows from the colour, and refills this near are about a timer apart at most.

cdef inline bint refilled_at(const Workspace* work, const Query* query, Point point, int64_t step) noexcept nogil:
    if work.plane.loaded_count:
        return plane_refilled_at(work, query, point, step)
    cdef const uint8_t* cell = tile_cell(&work.tiles, point.row, point.col)
    return cell[0] == full_timer(query.timer) - 1 and cell[work.tiles.stamp_offset] == step >> 1 & 255


cdef int64_t find_leg(Workspace* work, const Query* query, int64_t step, Point* point) noexcept nogil:
    """Move `point` back to the refill before it, and give the leg's length. Marks show the way forward."""
    cdef Queue* queue = &work.queue  # pairs of row and column, kept so that the marks can be cleared
    cdef uint8_t* marks = work.marks.data
    cdef Py_ssize_t cols = query.grid.cols, taken = 0, level_end
    cdef int64_t length
    cdef int heading
    cdef Point to
    push(queue, point.row)
    push(queue, point.col)
    marks[point.row * cols + point.col] = 1
    for length in range(1, min(full_timer(query.timer) - 1, step) + 1):
        level_end = queue.tail
        while taken < level_end:
            if not make_room(queue, 8):
                return NO_MEMORY
            if must_stop(&work.watch, 4):
                return STOPPED
            for heading in range(4):
                to = ahead(Point(queue.items[taken], queue.items[taken + 1]), heading)
                if not is_open(&query.grid, to.row, to.col) or marks[to.row * cols + to.col]:
                    continue
                marks[to.row * cols + to.col] = 4 + (heading ^ 2)
                push(queue, to.row)
                push(queue, to.col)
                if refilled_at(work, query, to, step - length):
                    point[0] = to
                    return length
            taken += 2
    return BAD_GRID  # only if another thread has changed the grid


cdef int trace_route(Workspace* work, const Query* query, int64_t step, int64_t* cells) noexcept nogil:
    """Write the (row, col) of each step of the route that the last stamped search found. Give 0 or a failure."""
    cdef Py_ssize_t cols = query.grid.cols, index
    cdef Point refill = work.arrival, point
    cdef int64_t length, taken
    if not reserve(&work.marks, query.grid.rows * cols, False):
        return NO_MEMORY
    cells[2 * step], cells[2 * step + 1] = refill.row, refill.col
    while step:
        if not restart(&work.queue):
            return NO_MEMORY
        length = find_leg(work, query, step, &refill)
        point = refill
        for taken in range(step - length, step):
            cells[2 * taken], cells[2 * taken + 1] = point.row, point.col
            point = ahead(point, work.marks.data[point.row * cols + point.col])
        for index in range(0, work.queue.tail, 2):
            work.marks.data[work.queue.items[index] * cols + work.queue.items[index + 1]] = 0
        if length < 0:
            return length
        step -= length
    return 0


cdef int replay_timer(
    const Grid* grid, int64_t timer, const int64_t* cells, int64_t steps, int64_t* timer_left, Watch* watch
) noexcept nogil:
    cdef int64_t step
    timer_left[0] = timer
    for step in range(1, steps + 1):
        timer_left[step] = (
            timer if cell_at(grid, cells[2 * step], cells[2 * step + 1]) == RESET else timer_left[step - 1] - 1
        )
        if must_stop(watch, 1):
            return STOPPED
    return 0
