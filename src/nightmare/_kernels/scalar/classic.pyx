"""The two methods that write-ups of the puzzle teach. Both are exact, and stop at a work budget."""

from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint8_t

from nightmare._kernels.common cimport (
    EXIT, NO_MEMORY, NO_ROUTE, NO_TIMER, OVER_BUDGET, RESET, ROAD, STOPPED, WALL, Grid, Point, Trip, Watch, cell_at,
    full_timer, is_sound, must_stop, rarely, require, timer_on_start,
)
from nightmare._kernels.memory cimport Buffer, Queue, make_room, push, release, reserve, restart
from nightmare._kernels.scalar.borders cimport bordered, bordered_size, list_moves
from nightmare._kernels.workspace cimport Workspace

from nightmare import _rules

cdef int64_t queue_budget = _rules.QUEUE_BUDGET, visit_budget = _rules.VISIT_BUDGET

cdef struct Memo:
    uint32_t steps, left

cdef struct Frame:
    uint32_t at, left, next_move


cdef int copy_bordered(const Trip* trip, Buffer* target, Watch* watch) noexcept nogil:
    """Copy the grid inside a border of walls, with the trip's exits, and with resets for roads if there is no timer.

    Give 0 or a failure.
    """
    cdef const Grid* grid = &trip.grid
    cdef uint8_t road = RESET if trip.timer.full == NO_TIMER else ROAD, cell
    cdef uint8_t[5] codes = [WALL, road, road, EXIT if trip.marked else road, RESET]  # a branch would be mispredicted
    cdef uint8_t* cells
    cdef Py_ssize_t row, col, index
    require(is_sound(trip) and trip.starts.count == 1)
    if not reserve(target, bordered_size(grid), True):
        return NO_MEMORY
    for row in range(-1, grid.rows + 1):
        cells = target.data + bordered(grid, Point(row, 0))
        for col in range(grid.cols):
            cell = cell_at(grid, row, col) if 0 <= row < grid.rows else <uint8_t>WALL
            cells[col] = codes[min(cell, <uint8_t>RESET)]
            if rarely(col % 4096 == 0) and must_stop(watch, min(grid.cols, 4096)):
                return STOPPED
        cells[grid.cols] = WALL
    if not trip.marked:
        for index in range(trip.exits.count):
            target.data[bordered(grid, trip.exits.at[index])] = EXIT
    return 0


cdef int64_t reset_bfs(Workspace* work, const Trip* trip) noexcept nogil:
    """Breadth-first with no visited set.

    A full start, and each reset when first reached, become walls: a second visit is later and no fuller,
    so it is never better. Between resets a walk is at most timer - 1 steps long, which ends the search;
    but every such walk is queued, so the work grows exponentially with the timer.
    """
    cdef int failure = copy_bordered(trip, &work.scratch, &work.watch)
    if failure or not restart(&work.queue):
        return failure or NO_MEMORY
    cdef Queue* queue = &work.queue  # pairs of position and timer
    cdef uint8_t* cells = work.scratch.data
    cdef uint32_t full = full_timer(trip.timer), left
    cdef Py_ssize_t at = bordered(&trip.grid, trip.starts.at[0]), to, move, _
    cdef Py_ssize_t moves[4]
    cdef int64_t step = 0, queued = 1, first = timer_on_start(&trip.grid, trip.timer, trip.starts.at[0])
    list_moves(&trip.grid, moves)
    if cells[at] == EXIT:
        return 0
    cells[at] = WALL if first == full else ROAD
    push(queue, at)
    push(queue, first)

    while queue.head < queue.tail and first > 1:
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


cdef int64_t descend(Workspace* work, const Trip* trip, Memo* memos) noexcept nogil:
    cdef Queue* stack = &work.queue  # Frames; their count is the steps of the next visit
    cdef const uint8_t* cells = work.scratch.data
    cdef uint32_t full = full_timer(trip.timer), left
    cdef Py_ssize_t to = bordered(&trip.grid, trip.starts.at[0])
    cdef Py_ssize_t moves[4]
    cdef int64_t best = INT64_MAX, visits = 0, steps = 1
    cdef Frame* frame
    list_moves(&trip.grid, moves)
    if cells[to] == EXIT:
        return 0
    left = timer_on_start(&trip.grid, trip.timer, trip.starts.at[0])
    memos[to] = Memo(0, left)
    (<Frame*>stack.items)[0] = Frame(to, left, 0)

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


cdef int64_t memo_dfs(Workspace* work, const Trip* trip) noexcept nogil:
    """Depth-first, on a stack of its own.

    Each cell keeps the steps and timer of its last accepted visit. A visit that is no earlier and no
    fuller can do nothing that one could not, so it is dropped; so is one that cannot beat the best
    answer. A cell can be accepted again and again as shorter ways to it turn up.
    """
    cdef int failure = copy_bordered(trip, &work.scratch, &work.watch)
    cdef Buffer* memos = &work.memos
    if failure or not (restart(&work.queue) and reserve(memos, bordered_size(&trip.grid) * sizeof(Memo), False)):
        return failure or NO_MEMORY
    cdef int64_t answer = descend(work, trip, <Memo*>memos.data)
    release(memos)  # so that the next search finds zeros
    return answer
