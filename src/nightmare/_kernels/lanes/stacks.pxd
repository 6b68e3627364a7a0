"""Many grids in lanes: their smallest timers, and shapes that are padded to be alike."""

from libc.stdint cimport int16_t, int64_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from nightmare._kernels.common cimport (
    MIN_TIMER, NO_MEMORY, NO_ROUTE, NO_TIMER, ROW_CELLS, STEPS, STOPPED, UNDECIDED, USUAL_TIMER, WALL, WAVE_TIMER,
    Entry, Job, Stack, is_steps, load64, must_stop, next_timer, store64, whole_timer,
)
from nightmare._kernels.lanes.crossings cimport cross_in_lanes
from nightmare._kernels.lanes.plan cimport LanePlan, plan_lanes, run_kernel
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.names cimport AUTO
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    PART_GRIDS = 4096  # the most in one call
    SIDE_STEP = 16  # mixed shapes are padded with walls to a multiple of this
    SIDE_CLASSES = 8  # ROW_CELLS / SIDE_STEP
    SHAPE_CLASSES = 2 + SIDE_CLASSES * SIDE_CLASSES


cdef inline int run_plan(Workspace* work, const Stack* stack, Job job, LanePlan plan) noexcept nogil:
    """Give 0 or NO_MEMORY."""
    work.ran.kernels |= 1 << plan.kernel
    job.timer = plan.timer
    if job.is_crossing:
        return cross_in_lanes(work, stack, job, plan)
    return run_kernel(work, stack, &job, plan)


cdef inline int run_lanes(Workspace* work, const Stack* stack, const Job* job) noexcept nogil:
    """Fill the answers, with UNDECIDED for the grids that lanes cannot or should not take. Give 0 or a failure."""
    cdef LanePlan plan = plan_lanes(work, stack, job)
    cdef int16_t numbers[PART_GRIDS]
    cdef Py_ssize_t index
    if plan.kernel != AUTO and job.question != MIN_TIMER:
        return run_plan(work, stack, job[0], plan)
    for index in range(stack.count):
        job.answers[index], numbers[index] = UNDECIDED, index
    return 0 if plan.kernel == AUTO else bisect_timers(work, stack, numbers, stack.count, 1, NO_TIMER, job)


cdef inline int try_timer(
    Workspace* work, const Stack* stack, const int16_t* numbers, Py_ssize_t count, Job job, int64_t timer,
    int64_t** outcomes,
) noexcept nogil:
    """Run some of a stack's grids in lanes. `outcomes` is left NULL if lanes do not suit. Give 0 or a failure."""
    cdef Py_ssize_t cells = stack.rows * stack.cols, at
    cdef Stack some = Stack(stack.cells, stack.end, count, stack.rows, stack.cols)
    job.timer = whole_timer(timer)
    cdef LanePlan plan = plan_lanes(work, &some, &job)
    job.question, outcomes[0] = STEPS, NULL
    if plan.kernel == AUTO:
        return 0
    if not reserve(&work.gathered, stack.count * (cells + sizeof(int64_t)), False):
        return NO_MEMORY
    outcomes[0] = job.answers = <int64_t*>work.gathered.data
    if count < stack.count:  # otherwise they are all there, and still in order
        some.cells = <uint8_t*>(job.answers + count)
        some.end = some.cells + count * cells
        for at in range(count):
            memcpy(<uint8_t*>some.cells + at * cells, stack.cells + numbers[at] * cells, cells)
    return STOPPED if must_stop(&work.watch, count * cells // 4) else run_plan(work, &some, job, plan)


cdef inline int bisect_timers(
    Workspace* work, const Stack* stack, int16_t* numbers, Py_ssize_t count, int64_t fails, int64_t works,
    const Job* job,
) noexcept nogil:
    """Find the smallest timers of some grids, which are above `fails`, and at most `works` unless that is NO_TIMER.

    Each try sorts the grids into those that got out, at the front, and those that did not. Give 0 or a failure.
    """
    cdef int64_t timer = next_timer(fails, works, USUAL_TIMER - 1)
    cdef int64_t* answers = job.answers
    cdef int64_t* outcomes
    cdef int64_t outcome
    cdef Py_ssize_t at, out = 0, left = 0
    cdef int failure
    if works == fails + 1 or not count or timer > WAVE_TIMER:
        if works != NO_TIMER:
            for at in range(count):
                answers[numbers[at]] = works
        return 0
    if works == NO_TIMER and fails > USUAL_TIMER:  # most of those that are left are walled in
        failure = try_timer(work, stack, numbers, count, job[0], NO_TIMER, &outcomes)
        if failure or not outcomes:
            return failure
        for at in range(count):
            answers[numbers[at]] = NO_ROUTE if outcomes[at] == NO_ROUTE else UNDECIDED
            numbers[out] = numbers[at]
            out += is_steps(outcomes[at])
        count, out = out, 0
    failure = try_timer(work, stack, numbers, count, job[0], timer, &outcomes)
    if failure or not outcomes:
        return failure
    for at in range(count):
        outcome = outcomes[at]
        (<int16_t*>outcomes)[left] = numbers[at]  # over the outcomes that have been read
        numbers[out] = numbers[at]
        out, left = out + is_steps(outcome), left + (outcome == NO_ROUTE)
    memcpy(numbers + out, outcomes, left * sizeof(int16_t))
    return (
        bisect_timers(work, stack, numbers, out, fails, timer, job)
        or bisect_timers(work, stack, numbers + out, left, timer, works, job)
    )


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
        row_mask = ~<uint64_t>0 >> (64 - 8 * cols)
        for row in range(8):
            store64(target + 8 * row, load64(cells + row * cols) & row_mask & -<uint64_t>(row < rows))
        return
    memset(target, WALL, shape.rows * shape.cols)
    for row in range(rows):
        memcpy(target + row * shape.cols, cells + row * cols, cols)


cdef inline int run_lanes_by_shape(
    Workspace* work, const Stack* source, const Entry* entries, int count, const Job* job
) noexcept nogil:
    """As run_lanes, for up to PART_GRIDS grids of any shapes."""
    cdef int latest[SHAPE_CLASSES + 1]  # each class is a list, linked through `earlier`
    cdef int16_t earlier[PART_GRIDS]
    cdef int16_t numbers[PART_GRIDS]
    cdef int kind, index, at, failure
    cdef Py_ssize_t cells
    cdef Stack stack
    cdef Job grouped = job[0]
    work.trail.numbers = numbers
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
            numbers[stack.count] = index
            stack.count, index = stack.count + 1, earlier[index]
        if not reserve(&work.grouped, stack.count * (cells + sizeof(int64_t)), False):
            return NO_MEMORY
        grouped.answers = <int64_t*>work.grouped.data
        stack.cells = <uint8_t*>(grouped.answers + stack.count)
        stack.end = stack.cells + stack.count * cells
        for at in range(stack.count):
            pad_grid(source, &entries[numbers[at]], &stack, <uint8_t*>stack.cells + at * cells)
        failure = run_lanes(work, &stack, &grouped)
        if failure or must_stop(&work.watch, stack.count * cells // 4):
            return failure or STOPPED
        for at in range(stack.count):
            job.answers[numbers[at]] = grouped.answers[at]
    return 0
