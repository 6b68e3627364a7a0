# memo-dfs: depth-first, on a stack of its own.
#
# Each cell keeps the steps and timer of its last accepted visit. A visit that is no earlier and no
# fuller can do nothing that one could not, so it is dropped; so is one that cannot beat the best
# answer. A cell can be accepted again and again as shorter ways to it turn up.

cdef struct Memo:
    uint32_t steps, left

cdef struct Frame:
    uint32_t at, left, next_move


cdef int64_t descend(Workspace* work, const Query* query, Memo* memos) noexcept nogil:
    cdef Queue* stack = &work.queue  # Frames; their count is the steps of the next visit
    cdef const uint8_t* cells = work.scratch.data
    cdef uint32_t full = full_timer(query.timer), left
    cdef Py_ssize_t to = bordered(&query.grid, query.ends.start)
    cdef Py_ssize_t moves[4]
    cdef int64_t best = INT64_MAX, visits = 0, steps = 1
    cdef Frame* frame
    list_moves(&query.grid, moves)
    memos[to] = Memo(0, full)
    (<Frame*>stack.items)[0] = Frame(to, full, 0)

    while steps:
        frame = <Frame*>stack.items + steps - 1
        if frame.next_move == 4 or frame.left == 1 or steps >= best:
            steps -= 1
            continue
        to = frame.at + moves[frame.next_move]
        frame.next_move += 1
        if cells[to] == WALL:
            continue
        if cells[to] == EXIT:
            best = steps
            continue
        visits += 1
        if visits > visit_budget or steps > queue_budget:
            return OVER_BUDGET
        if must_stop(&work.watch, 1):
            return STOPPED
        left = full if cells[to] == RESET else frame.left - 1
        if steps >= memos[to].steps and left <= memos[to].left:
            continue
        memos[to] = Memo(steps, left)
        stack.tail = 3 * steps
        if not make_room(stack, 3):
            return NO_MEMORY
        (<Frame*>stack.items)[steps] = Frame(to, left, 0)
        steps += 1
    return NO_ROUTE if best == INT64_MAX else best


cdef int64_t memo_dfs(Workspace* work, const Query* query) noexcept nogil:
    cdef int failure = copy_bordered(query, &work.scratch, &work.watch)
    cdef Buffer memos = Buffer(NULL, NULL, 0)
    if failure or not (restart(&work.queue) and reserve(&memos, bordered_size(&query.grid) * sizeof(Memo), False)):
        return failure or NO_MEMORY
    cdef int64_t answer = descend(work, query, <Memo*>memos.data)
    release(&memos)
    return answer
