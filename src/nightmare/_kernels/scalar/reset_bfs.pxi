# reset-bfs: breadth-first with no visited set.
#
# The start, and each reset when first reached, become walls: a second visit is later and no fuller,
# so it is never better. Between resets a walk is at most timer - 1 steps long, which ends the search;
# but every such walk is queued, so the work grows exponentially with the timer.

cdef int64_t reset_bfs(Workspace* work, const Query* query) noexcept nogil:
    cdef int failure = copy_bordered(query, &work.scratch, &work.watch)
    if failure or not restart(&work.queue):
        return failure or NO_MEMORY
    cdef Queue* queue = &work.queue  # pairs of position and timer
    cdef uint8_t* cells = work.scratch.data
    cdef uint32_t full = full_timer(query.timer), left
    cdef Py_ssize_t at = bordered(&query.grid, query.ends.start), to, move, _
    cdef Py_ssize_t moves[4]
    cdef int64_t step = 0, queued = 1
    list_moves(&query.grid, moves)
    cells[at] = WALL
    push(queue, at)
    push(queue, full)

    while queue.head < queue.tail and full > 1:
        step += 1
        for _ in range((queue.tail - queue.head) // 2):
            if not make_room(queue, 8):
                return NO_MEMORY
            at, left = queue.items[queue.head], queue.items[queue.head + 1] - 1
            queue.head += 2
            for move in range(4):
                to = at + moves[move]
                if cells[to] == EXIT:
                    return step
                if cells[to] == RESET or cells[to] == ROAD and left > 1:
                    push(queue, to)
                    push(queue, full if cells[to] == RESET else left)
                    cells[to] = WALL if cells[to] == RESET else ROAD
                    queued += 1
            if queued > queue_budget:
                return OVER_BUDGET
            if must_stop(&work.watch, 2):
                return STOPPED
    return NO_ROUTE
