# best-timer: breadth-first over (cell, timer left), keeping only arrivals that beat the cell's best.
#
# Arrivals come in order of time, so one with no more timer than an earlier one can do nothing that
# the earlier one could not. The queue holds positions alone: a step writes only to cells of the
# other chessboard colour, so a cell still holds its own arrival's timer when its turn comes.
#
# The plane is read from the grid a chunk at a time, when the search first looks there. A cell's
# value orders everything in one comparison: the codes below, then timers, then walls at the top.

ctypedef fused state_t:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    UNLOADED, GOAL, UNLIT, UNSEEN

cdef struct ScalarJob:
    int64_t budget  # the most states to expand
    int64_t* distances  # if set, each cell's first arrival is written here


cdef inline void code_cells(
    const uint8_t* cells, Py_ssize_t stride, Py_ssize_t count, uint8_t road, uint8_t exit, state_t* codes
) noexcept nogil:
    cdef Py_ssize_t at
    cdef uint8_t cell, code
    for at in range(count):
        cell = cells[at * stride]
        code = exit if cell == EXIT else road
        code = <uint8_t>UNLIT if cell == RESET else code
        codes[at] = code | <state_t>-<int>(cell == WALL)


cdef void load_chunk(Workspace* work, const Query* query, state_t* state, Py_ssize_t chunk) noexcept nogil:
    cdef const Grid* grid = &query.grid
    cdef Py_ssize_t at = chunk * CHUNK, end = at + CHUNK, count, goal
    cdef Py_ssize_t row = <uint32_t>at // <uint32_t>work.plane.stride - <Py_ssize_t>1
    cdef Py_ssize_t col = at - (row + 1) * work.plane.stride
    cdef uint8_t road = UNLIT if query.timer == NO_TIMER else UNSEEN, exit = GOAL if query.ends.marked else road
    cdef const uint8_t* cells
    memset(state + at, 0xFF, CHUNK * sizeof(state_t))
    while at < end and row < grid.rows:
        count = min(grid.cols - col, end - at)
        if row >= 0:
            cells = grid.cells + row * grid.row_stride + col * grid.col_stride
            if grid.col_stride == 1:  # a constant stride lets the compiler vectorise
                code_cells(cells, 1, count, road, exit, state + at)
            else:
                code_cells(cells, grid.col_stride, count, road, exit, state + at)
        at += count + 1
        row, col = row + 1, 0
    if query.ends.exit_count and not query.ends.marked:
        goal = bordered(grid, query.ends.exits[0])
        if goal // CHUNK == chunk:
            state[goal] = GOAL
    work.plane.loaded[work.plane.loaded_count] = chunk
    work.plane.loaded_count += 1


cdef inline bint enter(
    Workspace* work, const Query* query, state_t* state, Py_ssize_t at, uint32_t arriving, uint32_t full,
    uint32_t** tail, bint predictable
) noexcept nogil:
    """Step onto a cell; True if it is an exit. Unless `predictable`, no branch depends on what the cell holds."""
    cdef uint32_t held = state[at]
    if predictable and held >= arriving:
        return False
    if rarely(held <= GOAL):
        if held == UNLOADED:
            load_chunk(work, query, state, at // CHUNK)
            held = state[at]
            if held >= arriving:
                return False
        if held == GOAL:
            work.arrival = Point(at // work.plane.stride - 1, at % work.plane.stride)
            return True
    cdef uint32_t offered = full if held == UNLIT else arriving
    state[at] = offered if predictable else max(held, offered)
    tail[0][0] = at
    tail[0] += predictable or held < arriving
    return False


cdef inline bint expand(
    Workspace* work, const Query* query, state_t* state, Py_ssize_t at, Py_ssize_t stride, uint32_t full,
    uint32_t** tail, bint predictable
) noexcept nogil:
    cdef uint32_t arriving = state[at] - 1
    return (
        enter(work, query, state, at + 1, arriving, full, tail, predictable)
        or enter(work, query, state, at - 1, arriving, full, tail, predictable)
        or enter(work, query, state, at + stride, arriving, full, tail, predictable)
        or enter(work, query, state, at - stride, arriving, full, tail, predictable)
    )


cdef int64_t search_plane(Workspace* work, const Query* query, const ScalarJob* job, state_t* state) noexcept nogil:
    cdef Queue* queue = &work.queue
    cdef Py_ssize_t stride = work.plane.stride, at = bordered(&query.grid, query.ends.start), level_left = 1
    cdef state_t* stamps = <state_t*>(<uint8_t*>state + work.plane.stamp_offset) if query.stamped else NULL
    cdef int64_t* distances = job.distances
    cdef bint noting = query.stamped or distances != NULL, in_corridor
    # An arrival with 1 left can go nowhere. It equals UNSEEN, and so is dropped, unless its distance is wanted.
    cdef uint32_t full = UNSEEN - 1 + full_timer(query.timer) + (distances != NULL)
    cdef int64_t step = 0, expanded = 0
    cdef uint32_t* head
    cdef uint32_t* tail
    cdef uint32_t* burst_end
    cdef int64_t* distance

    load_chunk(work, query, state, at // CHUNK)
    state[at] = full
    push(queue, at)
    while expanded < job.budget:
        if not make_room(queue, 4 * BURST + 1):
            return NO_MEMORY
        head, tail = queue.items + queue.head, queue.items + queue.tail
        burst_end = head + BURST
        in_corridor = expanded and tail - head <= 3  # where branches are predicted, and so beat arithmetic
        while head != burst_end:
            if level_left == 0:
                level_left = tail - head
                if level_left == 0:
                    return NO_ROUTE
                step += 1
            level_left -= 1
            at = head[0]
            head += 1
            if noting:
                if stamps:
                    stamps[at] = <state_t>(step >> 1)
                else:
                    distance = distances + at - stride - (<uint32_t>at // <uint32_t>stride - 1)
                    distance[0] = min(<uint64_t>distance[0], <uint64_t>step)
                    if state[at] == UNSEEN + 1:
                        continue
            if (
                expand(work, query, state, at, stride, full, &tail, True) if in_corridor
                else expand(work, query, state, at, stride, full, &tail, False)
            ):
                while stamps and head != tail:  # a stamp left at zero could pass for a real one
                    stamps[head[0]] = <state_t>(step + (level_left <= 0) >> 1)
                    head, level_left = head + 1, level_left - 1
                return step + 1
        queue.head, queue.tail = head - queue.items, tail - queue.items
        expanded += BURST
        if must_stop(&work.watch, 2 * BURST):
            return STOPPED
    return UNDECIDED


cdef int64_t best_timer(Workspace* work, const Query* query, ScalarJob job) noexcept nogil:
    """Give the answer, or UNDECIDED once the budget is spent."""
    if query.timer == 1 and not job.distances:
        return NO_ROUTE
    cdef Plane* plane = &work.plane
    cdef Py_ssize_t chunks = bordered_size(&query.grid) // CHUNK + 1
    tidy(work)
    # Half of each range is left over, so that a stamp tells apart the times that a route trace can meet.
    plane.width = 1 if query.timer <= 128 else 2 if query.timer <= 32768 else 4
    plane.stride = query.grid.cols + 1
    cdef Py_ssize_t size = chunks * CHUNK * plane.width
    plane.stamp_offset = size if query.stamped else 0
    if not (
        reserve(&work.arena, size + plane.stamp_offset, True)
        and reserve(&work.log, chunks * sizeof(uint32_t), False)
        and restart(&work.queue)
    ):
        return NO_MEMORY
    plane.loaded = <uint32_t*>work.log.data
    if plane.width == 1:
        return search_plane(work, query, &job, <uint8_t*>work.arena.data)
    if plane.width == 2:
        return search_plane(work, query, &job, <uint16_t*>work.arena.data)
    return search_plane(work, query, &job, <uint32_t*>work.arena.data)


cdef inline uint32_t plane_value(const Workspace* work, Py_ssize_t offset, Py_ssize_t at) noexcept nogil:
    cdef const uint8_t* values = work.arena.data + offset
    if work.plane.width == 1:
        return values[at]
    return (<const uint16_t*>values)[at] if work.plane.width == 2 else (<const uint32_t*>values)[at]


cdef bint plane_refilled_at(const Workspace* work, const Query* query, Point point, int64_t step) noexcept nogil:
    """Whether the last stamped search first had a full timer on this cell at this step."""
    cdef Py_ssize_t at = bordered(&query.grid, point)
    cdef uint32_t mask = <uint32_t>-1 >> 32 - 8 * work.plane.width
    return (
        plane_value(work, 0, at) == UNSEEN - 1 + full_timer(query.timer)
        and plane_value(work, work.plane.stamp_offset, at) == step >> 1 & mask
    )
