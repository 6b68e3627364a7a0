"""best-timer: breadth-first over (cell, timer left), keeping only arrivals that beat the cell's best.

This is the search that every other kernel speeds up. Its twin in pure Python is `_best_timer` in reference.py.

Arrivals come in order of time, so one with no more timer than an earlier one can do nothing that
the earlier one could not. The queue holds positions alone: a step writes only to cells of the
other chessboard colour, so a cell still holds its own arrival's timer when its turn comes.

The plane is read from the grid a chunk at a time, when the search first looks there. A cell's
value orders everything in one comparison: the codes below, then timers, then walls at the top.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from nightmare._kernels.common cimport (
    ARRIVALS, EXIT, NOTHING, NO_MEMORY, NO_ROUTE, NO_TIMER, PAST_BOUND, REFILLS, RESET, STOPPED, UNDECIDED, WALL, Found,
    Grid, Point, Trip, cell_at, full_timer, have_one_colour, is_open, is_sound, low_bits, must_stop, only_outcome,
    rarely, require, timer_on_start,
)
from nightmare._kernels.maps cimport clear_map, note_distance, number_at
from nightmare._kernels.memory cimport BURST, Queue, make_room, note_touched, push, reserve, reserve_scattered, restart
from nightmare._kernels.names cimport BEST_TIMER
from nightmare._kernels.routes.recall cimport MAY_PASS, REFILL, Half, can_refill
from nightmare._kernels.scalar.borders cimport bordered, bordered_size, list_moves, unbordered, without_border
from nightmare._kernels.workspace cimport Plane, Workspace

ctypedef fused state_t:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    UNLOADED, GOAL, UNLIT, UNSEEN  # UNLIT is a reset that has not been reached

cdef enum:
    CHUNK = 128  # positions
    RUN = 32  # chunks

# What the search's inner loop keeps in registers.
cdef struct Walk:
    uint32_t* head
    uint32_t* tail
    uint32_t* level_end  # of the arrivals at this step
    uint32_t* burst_end
    Py_ssize_t stride
    uint32_t full, least_noted
    int64_t step, bound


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


cdef void load_chunk(Plane* plane, const Trip* trip, state_t* state, Py_ssize_t chunk) noexcept nogil:
    cdef const Grid* grid = &trip.grid
    cdef Py_ssize_t at = chunk * CHUNK, end = at + CHUNK, count, index
    cdef Point first = unbordered(grid, at)
    cdef Py_ssize_t row = first.row, col = first.col
    cdef uint8_t road = UNLIT if trip.timer.full == NO_TIMER else UNSEEN, exit = GOAL if trip.marked else road
    cdef const uint8_t* cells
    cdef uint8_t drawn[CHUNK]
    memset(state + at, 0xFF, CHUNK * sizeof(state_t))
    while at < end and row < grid.rows:
        count = min(grid.cols - col, end - at)
        if row >= 0 and grid.stream:
            for index in range(count):
                drawn[index] = cell_at(grid, row, col + index)
            code_cells(drawn, 1, count, road, exit, state + at)
        elif row >= 0:
            cells = grid.cells + row * grid.row_stride + col * grid.col_stride
            if grid.col_stride == 1:  # a constant stride lets the compiler vectorise
                code_cells(cells, 1, count, road, exit, state + at)
            else:
                code_cells(cells, grid.col_stride, count, road, exit, state + at)
        at += count + 1
        row, col = row + 1, 0
    (<uint32_t*>plane.log.data)[plane.loaded_count] = chunk
    plane.loaded_count += 1


cdef inline void load_around(Workspace* work, const Trip* trip, state_t* state, size_t at) noexcept nogil:
    """A search that stays near its start reads little of a large grid. Any other is faster with a run of chunks."""
    cdef Plane* plane = &work.plane
    cdef Py_ssize_t run = RUN if plane.chunks <= RUN or plane.loaded_count > 4 * RUN else 1, chunk
    if state[at] != UNLOADED:
        return
    for chunk in range(at // CHUNK & -run, min(<Py_ssize_t>(at // CHUNK & -run) + run, plane.chunks)):
        if state[chunk * CHUNK] == UNLOADED:
            load_chunk(plane, trip, state, chunk)
            note_touched(&plane.values, CHUNK * sizeof(state_t))
            work.watch.credit -= CHUNK


cdef inline bint enter(Walk* walk, state_t* state, size_t at, uint32_t arriving, bint predictable) noexcept nogil:
    """Step onto a cell; True if it is an exit or is not loaded. Unless `predictable`, nothing else branches."""
    cdef uint32_t held = state[at]
    if predictable and held >= arriving:
        return False
    if rarely(held <= GOAL):
        return True
    if not predictable:
        state[at] = max(held, walk.full if held == UNLIT else arriving)
    elif rarely(held == UNLIT):
        state[at] = walk.full
    else:
        state[at] = arriving
    walk.tail[0] = at
    walk.tail += predictable or held < arriving
    return False


cdef inline uint32_t expand(
    Walk* walk, const Trip* trip, state_t* state, state_t* stamps, int notes, bint predictable
) noexcept nogil:
    """Expand a burst of states. Give the position of one that is beside an exit or an unloaded chunk, or else 0."""
    cdef uint32_t arriving
    cdef size_t at
    cdef bint begins_level
    while walk.head != walk.burst_end and walk.head != walk.tail:
        begins_level = walk.head == walk.level_end
        if not predictable:  # in a maze, nor are the levels' sizes
            walk.step += begins_level
            walk.level_end = walk.tail if begins_level else walk.level_end
        elif rarely(begins_level):
            walk.step, walk.level_end = walk.step + 1, walk.tail
        at = walk.head[0]
        arriving = state[at] - 1
        if notes == REFILLS:
            stamps[at] = <state_t>(walk.step >> 1)
        elif notes == ARRIVALS:
            if walk.step > walk.bound:
                break
            if arriving >= walk.least_noted:
                note_distance(trip.map, without_border(at, walk.stride), walk.step)
        if (notes != ARRIVALS or arriving != UNSEEN) and (
            enter(walk, state, at + 1, arriving, predictable)
            or enter(walk, state, at - 1, arriving, predictable)
            or enter(walk, state, at + walk.stride, arriving, predictable)
            or enter(walk, state, at - walk.stride, arriving, predictable)
        ):
            return at
        walk.head += 1
    return 0


cdef uint32_t expand_burst(
    Walk* shared, const Trip* trip, state_t* state, state_t* stamps, bint straight
) noexcept nogil:
    """A copy of the loop for each use, so that none tests for the others."""
    cdef Walk walk = shared[0]
    cdef uint32_t at
    if trip.notes != NOTHING:
        at = expand(&walk, trip, state, stamps, trip.notes, straight)
    elif straight:
        at = expand(&walk, trip, state, stamps, NOTHING, True)
    else:
        at = expand(&walk, trip, state, stamps, NOTHING, False)
    shared[0] = walk
    return at


cdef bint is_in_straight(const Grid* grid, Point point) noexcept nogil:
    """Whether a cell is deep in a straight corridor. There, branches are predicted, and so beat arithmetic."""
    cdef bint opens_sideways = False, opens_upwards = False
    cdef int along, side
    for along in range(-3, 4, 1):
        for side in range(-1, 2, 2):
            opens_upwards |= is_open(grid, point.row + side, point.col + along)
            opens_sideways |= is_open(grid, point.row + along, point.col + side)
        if opens_sideways and opens_upwards:
            return False
    return True


cdef int place_ends(Workspace* work, const Trip* trip, state_t* state, uint32_t spent, Point* arrival) noexcept nogil:
    """Mark the exits and queue the starts. `spent` stands for a timer of 0.

    Give UNDECIDED, a failure, or 0 steps if a start is on an exit.
    """
    cdef Py_ssize_t index, at
    if not (restart(&work.queue) and make_room(&work.queue, trip.starts.count)):
        return NO_MEMORY
    if not trip.marked:
        for index in range(trip.exits.count):
            at = bordered(&trip.grid, trip.exits.at[index])
            load_around(work, trip, state, at)
            state[at] = GOAL
            if must_stop(&work.watch, 16):
                return STOPPED
    for index in range(trip.starts.count):
        at = bordered(&trip.grid, trip.starts.at[index])
        load_around(work, trip, state, at)
        if state[at] == GOAL:
            arrival[0] = trip.starts.at[index]
            return 0
        state[at] = spent + timer_on_start(&trip.grid, trip.timer, trip.starts.at[index])
        if state[at] > UNSEEN:
            push(&work.queue, at)
        if must_stop(&work.watch, 16):
            return STOPPED
    return UNDECIDED


cdef int64_t search_plane(Workspace* work, const Trip* trip, state_t* state, Point* arrival) noexcept nogil:
    cdef Queue* queue = &work.queue
    cdef Plane* plane = &work.plane
    cdef state_t* stamps = <state_t*>(<uint8_t*>state + plane.stamp_offset)
    # An arrival with 1 left can go nowhere. It equals UNSEEN, and so is dropped, unless its distance is wanted.
    cdef uint32_t spent = UNSEEN - 1 + (trip.notes == ARRIVALS), at
    cdef Walk walk = Walk(
        head=NULL, tail=NULL, level_end=NULL, burst_end=NULL, stride=plane.stride, full=spent + full_timer(trip.timer),
        least_noted=spent + trip.timer.spare, step=0, bound=trip.bound,
    )
    cdef Py_ssize_t moves[4]
    cdef Py_ssize_t move, level_left, burst_left = BURST, bursts = 0
    cdef bint straight = False
    cdef int outcome = place_ends(work, trip, state, spent, arrival)
    if outcome != UNDECIDED:
        return outcome
    list_moves(&trip.grid, moves)
    level_left = queue.tail

    while queue.head < queue.tail:
        if not burst_left:
            bursts, burst_left = bursts + 1, BURST
            if must_stop(&work.watch, 8 * BURST):
                return STOPPED
            if not straight or bursts % 8 == 0:  # in a corridor, the look costs a tenth of a burst
                straight = is_in_straight(&trip.grid, unbordered(&trip.grid, queue.items[queue.head]))
        if not make_room(queue, 4 * BURST + 1):
            return NO_MEMORY
        walk.head, walk.tail = queue.items + queue.head, queue.items + queue.tail
        walk.level_end, walk.burst_end = walk.head + level_left, walk.head + burst_left
        at = expand_burst(&walk, trip, state, stamps, straight)
        level_left, burst_left = walk.level_end - walk.head, walk.burst_end - walk.head
        queue.head, queue.tail = walk.head - queue.items, walk.tail - queue.items
        if walk.step + (at != 0 and trip.notes != ARRIVALS) > trip.bound:
            return PAST_BOUND
        if not at:
            continue
        for move in range(4):
            load_around(work, trip, state, at + moves[move])
            if state[at + moves[move]] == GOAL:
                arrival[0] = unbordered(&trip.grid, at + moves[move])
                while trip.notes == REFILLS and walk.head != walk.tail:  # a stamp left at 0 could pass for a real one
                    stamps[walk.head[0]] = <state_t>((walk.step + (walk.head >= walk.level_end)) >> 1)
                    walk.head += 1
                return walk.step + 1
    return NO_ROUTE


cdef inline int bytes_for_timer(int64_t full) noexcept nogil:
    """Half of each range is left over, so that a stamp tells apart the times that a route trace can meet."""
    if full <= 128:
        return 1
    return 2 if full <= 32768 else 4


cdef Found best_timer(Workspace* work, const Trip* trip) noexcept nogil:
    cdef Found found = only_outcome(NO_MEMORY, BEST_TIMER)
    cdef Plane* plane = &work.plane
    require(is_sound(trip) and have_one_colour(trip.starts))
    tidy_plane(plane)
    plane.width = bytes_for_timer(trip.timer.full)
    plane.stride, plane.chunks = trip.grid.cols + 1, bordered_size(&trip.grid) // CHUNK + 1
    cdef int64_t size = <int64_t>plane.chunks * CHUNK * plane.width
    plane.stamp_offset = size if trip.notes == REFILLS else 0
    if not (
        reserve_scattered(&plane.values, size + plane.stamp_offset) and reserve(&plane.log, 4 * plane.chunks, False)
    ):
        return found
    if trip.notes == ARRIVALS and clear_map(trip.map, trip.grid.rows * trip.grid.cols, &work.watch):
        found.steps = STOPPED
    elif plane.width == 1:
        found.steps = search_plane(work, trip, <uint8_t*>plane.values.data, &found.arrival)
    elif plane.width == 2:
        found.steps = search_plane(work, trip, <uint16_t*>plane.values.data, &found.arrival)
    else:
        found.steps = search_plane(work, trip, <uint32_t*>plane.values.data, &found.arrival)
    return found


cdef int recall_plane(Workspace* work, const Half* half, Point cell, int64_t step) noexcept nogil:
    if not can_refill(&half.trip, cell):
        return MAY_PASS
    cdef const Plane* plane = &work.plane
    cdef Py_ssize_t at = bordered(&half.trip.grid, cell)
    if number_at(plane.values.data, plane.width, at) != <uint64_t>(UNSEEN - 1 + full_timer(half.trip.timer)):
        return MAY_PASS
    cdef uint64_t stamp = number_at(plane.values.data + plane.stamp_offset, plane.width, at)
    return REFILL if stamp == step >> 1 & low_bits(8 * plane.width) else MAY_PASS


cdef void tidy_plane(Plane* plane) noexcept nogil:
    cdef Py_ssize_t index, size = CHUNK * plane.width
    cdef uint8_t* chunk
    for index in range(plane.loaded_count):
        chunk = plane.values.data + (<uint32_t*>plane.log.data)[index] * size
        memset(chunk, 0, size)
        if plane.stamp_offset:
            memset(chunk + plane.stamp_offset, 0, size)
    plane.loaded_count = 0
