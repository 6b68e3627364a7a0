# The memory of one searcher. It is reused from search to search, and cleaned only where it was touched.

cdef enum:
    CHUNK = 128  # positions of the scalar plane that are read from the grid at once
    BURST = 512  # queue entries handled between checks for room and for Ctrl-C

cdef struct Queue:
    uint32_t* items
    Py_ssize_t head, tail, capacity

# The scalar search's view of the arena: the grid with a wall between rows and all round.
cdef struct Plane:
    Py_ssize_t stride, stamp_offset
    int width  # bytes for each cell
    uint32_t* loaded
    Py_ssize_t loaded_count

cdef struct Workspace:
    Buffer arena  # the state of the tiles or of the plane; all zero once tidied
    Buffer log  # the parts of the arena in use
    Buffer marks  # for tracing routes; all zero in between
    Buffer scratch, grouped
    Queue queue
    Tiles tiles
    Plane plane
    Watch watch
    Point arrival  # the exit that the last search entered


cdef void release_workspace(Workspace* work) noexcept nogil:
    release(&work.arena)
    release(&work.log)
    release(&work.marks)
    release(&work.scratch)
    release(&work.grouped)
    free(work.queue.items)


cdef void tidy(Workspace* work) noexcept nogil:
    cdef Py_ssize_t index, at, size = CHUNK * work.plane.width
    cdef int colour
    for index in range(work.plane.loaded_count):
        memset(work.arena.data + work.plane.loaded[index] * size, 0, size)
        if work.plane.stamp_offset:
            memset(work.arena.data + work.plane.stamp_offset + work.plane.loaded[index] * size, 0, size)
    for index in range(work.tiles.loaded_count):
        at = work.tiles.loaded[index]
        work.tiles.flags[at] = 0
        for colour in range(2):
            memset(work.tiles.planes[colour] + 64 * at, 0, 64)
            if work.tiles.stamp_offset:
                memset(work.tiles.planes[colour] + work.tiles.stamp_offset + 64 * at, 0, 64)
    work.plane.loaded_count = work.tiles.loaded_count = 0


cdef bint make_room(Queue* queue, Py_ssize_t room) noexcept nogil:
    """Make room after the tail. Entries slide down rather than wrap, so memory follows the widest frontier."""
    if queue.tail + room <= queue.capacity:
        return True
    if queue.head:
        memmove(queue.items, queue.items + queue.head, (queue.tail - queue.head) * sizeof(uint32_t))
        queue.tail -= queue.head
        queue.head = 0
    if queue.tail + queue.tail // 4 + room <= queue.capacity:
        return True
    cdef Py_ssize_t capacity = queue.tail + queue.tail // 2 + 2 * room
    cdef void* items = realloc(queue.items, capacity * sizeof(uint32_t))
    if items:
        queue.items, queue.capacity = <uint32_t*>items, capacity
    return items != NULL


cdef inline bint restart(Queue* queue) noexcept nogil:
    queue.head = queue.tail = 0
    return make_room(queue, 4 * BURST)


cdef inline void push(Queue* queue, uint32_t item) noexcept nogil:
    queue.items[queue.tail] = item
    queue.tail += 1


cdef inline Py_ssize_t bordered_size(const Grid* grid) noexcept nogil:
    return (grid.rows + 2) * (grid.cols + 1)


cdef inline Py_ssize_t bordered(const Grid* grid, Point point) noexcept nogil:
    return (point.row + 1) * (grid.cols + 1) + point.col


cdef inline void list_moves(const Grid* grid, Py_ssize_t* moves) noexcept nogil:
    """The offsets of a position's four neighbours in a bordered plane."""
    moves[0], moves[1], moves[2], moves[3] = grid.cols + 1, 1, -grid.cols - 1, -1


cdef int copy_bordered(const Query* query, Buffer* target, Watch* watch) noexcept nogil:
    """Copy the grid inside a border of walls, with resets for roads if there is no timer. Give 0 or a failure."""
    cdef const Grid* grid = &query.grid
    cdef uint8_t road = RESET if query.timer == NO_TIMER else ROAD, cell
    cdef uint8_t* cells
    cdef Py_ssize_t row, col
    if not reserve(target, bordered_size(grid), True):
        return NO_MEMORY
    for row in range(-1, grid.rows + 1):
        cells = target.data + bordered(grid, Point(row, 0))
        for col in range(grid.cols):
            cell = cell_at(grid, row, col) if 0 <= row < grid.rows else <uint8_t>WALL
            cells[col] = road if cell == ROAD else cell
            if must_stop(watch, 1):
                return STOPPED
        cells[grid.cols] = WALL
    return 0
