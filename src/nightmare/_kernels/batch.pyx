"""Many grids: vector lanes answer what they can, and the rest are checked and solved one by one, in order."""

from libc.stdint cimport int16_t, int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.auto cimport solve_grid
from nightmare._kernels.common cimport (
    AUTO, NO_MEMORY, ROW_CELLS, STOPPED, UNDECIDED, WALL, WORD_LANES, Entry, Grid, Stack, Timer, is_answer, load64,
    must_stop, rarely, store64,
)
from nightmare._kernels.lane_plan cimport LanePlan, plan_lanes
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    PART_CELLS = 1 << 21  # between checks for Ctrl-C
    PART_GRIDS = 4096
    SIDE_STEP = 16  # mixed shapes are padded with walls to a multiple of this
    SIDE_CLASSES = 8  # ROW_CELLS / SIDE_STEP
    SHAPE_CLASSES = 2 + SIDE_CLASSES * SIDE_CLASSES


cdef int run_lanes(Workspace* work, const Stack* stack, Timer timer, int64_t* answers) noexcept nogil:
    """Fill `answers`, with UNDECIDED for the grids that lanes cannot or should not take. Give 0 or a failure."""
    cdef LanePlan plan = plan_lanes(work, stack, timer)
    cdef Py_ssize_t index
    cdef int failure = 0
    if plan.kernel == AUTO:
        for index in range(stack.count):
            answers[index] = UNDECIDED
        return 0
    work.ran |= 1 << plan.kernel
    if plan.kernel == WORD_LANES:
        work.kernels.word_lanes(stack, plan.timer, answers)
    else:
        failure = work.kernels.row_lanes(stack, plan.timer, plan.cap, &work.scratch, answers)
    for index in range(stack.count if plan.timer.full != timer.full else 0):
        if answers[index] >= timer.first:
            answers[index] = UNDECIDED
    return failure


cdef Py_ssize_t solve_stack(
    Workspace* work, const Stack* stack, Timer timer, int method, int64_t* answers
) noexcept nogil:
    """Give how many grids were answered. If that is not all, the next answer is the failure."""
    cdef Py_ssize_t cells = stack.rows * stack.cols, first = 0, index
    cdef Py_ssize_t most = PART_GRIDS if cells <= PART_CELLS // PART_GRIDS else max(PART_CELLS // cells, 1)
    cdef Stack part = stack[0]
    cdef Grid grid = Grid(NULL, stack.rows, stack.cols, stack.cols, 1)
    cdef int failure
    while first < stack.count:
        part.cells, part.count = stack.cells + first * cells, min(most, stack.count - first)
        failure = run_lanes(work, &part, timer, answers + first) if method == AUTO else 0
        if failure or must_stop(&work.watch, part.count * cells // 4):
            answers[first] = failure or STOPPED
            return first
        for index in range(first, first + part.count):
            if method != AUTO or rarely(answers[index] == UNDECIDED):
                grid.cells = stack.cells + index * cells
                answers[index] = solve_grid(work, &grid, timer, method)
                if not is_answer(answers[index]):
                    return index
        first += part.count
    return first


cdef inline int shape_class(const Entry* entry) noexcept nogil:
    """0 up to 8x8 and 1 up to 11x11, which fit word lanes; SHAPE_CLASSES for what no lanes take."""
    cdef Py_ssize_t side = max(entry.rows, entry.cols)
    if side <= 11:
        return side > 8
    if side > ROW_CELLS:
        return SHAPE_CLASSES
    return 2 + (entry.rows - 1) // SIDE_STEP * SIDE_CLASSES + (entry.cols - 1) // SIDE_STEP


cdef inline void pad_grid(const Stack* source, const Entry* entry, const Stack* shape, uint8_t* target) noexcept nogil:
    cdef const uint8_t* cells = source.cells + entry.offset
    cdef Py_ssize_t rows = entry.rows, cols = entry.cols, row
    cdef uint64_t row_mask
    if shape.cols == 8 and source.end - cells >= 64:  # with no branch on the shape, which would be mispredicted
        row_mask = ~<uint64_t>0 >> 64 - 8 * cols
        for row in range(8):
            store64(target + 8 * row, load64(cells + row * cols) & row_mask & -<uint64_t>(row < rows))
        return
    memset(target, WALL, shape.rows * shape.cols)
    for row in range(rows):
        memcpy(target + row * shape.cols, cells + row * cols, cols)


cdef int run_lanes_by_shape(
    Workspace* work, const Stack* source, const Entry* entries, int count, Timer timer, int64_t* answers
) noexcept nogil:
    """As run_lanes, for up to PART_GRIDS grids of any shapes."""
    cdef int latest[SHAPE_CLASSES + 1]  # each class is a list, linked through `earlier`
    cdef int16_t earlier[PART_GRIDS]
    cdef int kind, index, at, failure
    cdef Py_ssize_t cells
    cdef Stack stack
    cdef int64_t* results
    memset(latest, 0xFF, sizeof(latest))
    for index in range(count):
        kind = shape_class(&entries[index])
        earlier[index], latest[kind] = latest[kind], index

    for kind in range(SHAPE_CLASSES):
        if latest[kind] < 0:
            continue
        stack.rows = stack.cols = 11 if kind else 8
        if kind >= 2:
            stack.rows = ((kind - 2) // SIDE_CLASSES + 1) * SIDE_STEP
            stack.cols = ((kind - 2) % SIDE_CLASSES + 1) * SIDE_STEP
        cells, stack.count, index = stack.rows * stack.cols, 0, latest[kind]
        while index >= 0:
            stack.count, index = stack.count + 1, earlier[index]
        if not reserve(&work.grouped, stack.count * (cells + sizeof(int64_t)), False):
            return NO_MEMORY
        results = <int64_t*>work.grouped.data
        stack.cells = <uint8_t*>(results + stack.count)
        stack.end = stack.cells + stack.count * cells
        index = latest[kind]
        for at in range(stack.count):
            pad_grid(source, &entries[index], &stack, <uint8_t*>stack.cells + at * cells)
            index = earlier[index]
        failure = run_lanes(work, &stack, timer, results)
        if failure or must_stop(&work.watch, stack.count * cells // 4):
            return failure or STOPPED
        index = latest[kind]
        for at in range(stack.count):
            answers[index], index = results[at], earlier[index]
    return 0


cdef Py_ssize_t solve_mixed(
    Workspace* work, const Stack* source, const Entry* entries, Timer timer, int method, int64_t* answers
) noexcept nogil:
    """As solve_stack, where `entries` gives each grid's place in `source` and its shape."""
    cdef Py_ssize_t first = 0, last, cells, index
    cdef const Entry* entry
    cdef Grid grid
    cdef int failure
    while first < source.count:
        last, cells = first, 0
        while last < source.count and last - first < PART_GRIDS and cells < PART_CELLS:
            cells += entries[last].rows * entries[last].cols
            answers[last] = UNDECIDED
            last += 1
        if method == AUTO:
            failure = run_lanes_by_shape(work, source, entries + first, last - first, timer, answers + first)
            if failure:
                answers[first] = failure
                return first
        for index in range(first, last):
            if rarely(answers[index] == UNDECIDED):
                entry = &entries[index]
                grid = Grid(source.cells + entry.offset, entry.rows, entry.cols, entry.cols, 1)
                answers[index] = solve_grid(work, &grid, timer, method)
                if not is_answer(answers[index]):
                    return index
        first = last
    return first
