"""Whether a stack is faster in lanes or a grid at a time, by rough counts of cycles."""

from libc.stdint cimport INT32_MAX, INT8_MAX, int64_t

from nightmare._kernels.choice cimport looks_like_corridors, suits_detours, tiles_for
from nightmare._kernels.common cimport (
    DISTANCES, LANE_MAP_STEPS, ROUTE, ROW_CELLS, STEPS, UNBOUNDED, WAVE_TIMER, WORD_CELLS, Grid, Job, Point, Stack,
    Timer, full_timer, no_timer, packed_grid, untimed_steps,
)
from nightmare._kernels.names cimport AUTO, BEST_TIMER, ROW_LANES, WORD_LANES
from nightmare._kernels.strain cimport Shares, strain_of
from nightmare._kernels.workspace cimport Workspace

cdef struct LanePlan:
    int kernel  # or AUTO, for no lanes
    Timer timer  # may be none: a way that is shorter than the timer on the start needs no reset
    int64_t cap  # the steps after which lanes hand a grid on


cdef inline int run_kernel(Workspace* work, const Stack* stack, const Job* job, LanePlan plan) noexcept nogil:
    """Give 0 or NO_MEMORY."""
    if plan.kernel == WORD_LANES:
        return work.kernels.word_lanes(stack, job, plan.cap, &work.scratch, &work.trail)
    return work.kernels.row_lanes(stack, job, plan.cap, &work.scratch, &work.trail)


cdef inline double lane_step_cycles(const Workspace* work, const Stack* stack, Timer timer) noexcept nogil:
    cdef Py_ssize_t cells = stack.rows * stack.cols, waves = full_timer(timer) - 1
    cdef Py_ssize_t lane_bytes = 4 if cells <= 64 else 8  # for a bit of each cell of one colour
    cdef double lanes = min(stack.count, work.kernels.vector_bytes // lane_bytes)
    if not 1 <= waves < WAVE_TIMER:
        return UNBOUNDED
    if cells <= WORD_CELLS:
        return work.tuning.wave_cost * (2 * waves + 2) / lanes
    cdef Py_ssize_t words = stack.rows // (64 // ((stack.cols + 1) // 2)) + 1
    return (work.tuning.wave_cost * waves * (words + 1) + work.tuning.lane_step_cost) / lanes


cdef inline bint is_stack_of_corridors(const Stack* stack) noexcept nogil:
    cdef Grid grid = packed_grid(NULL, stack.rows, stack.cols)
    cdef Py_ssize_t sample
    for sample in range(3):  # the first grid, the last, and one between
        grid.cells = stack.cells + sample * (stack.count - 1) // 2 * stack.rows * stack.cols
        if not looks_like_corridors(&grid):
            return False
    return True


cdef inline bint is_stack_for_detours(const Workspace* work, const Stack* stack, const Job* job) noexcept nogil:
    cdef Grid first = packed_grid(stack.cells, stack.rows, stack.cols)
    cdef Shares shares
    if job.question not in (STEPS, ROUTE) or job.is_crossing:
        return False
    if not suits_detours(work, &first, job.timer, Point(0, 0), Point(stack.rows - 1, stack.cols - 1), &shares):
        return False
    return 100 * strain_of(shares, job.timer.full) <= work.tuning.detour_strain  # beyond that, they cost as tiles do


cdef inline int64_t room_for_steps(
    const Workspace* work, const Stack* stack, const Job* job, Timer timer
) noexcept nogil:
    """The most steps that the lanes can note."""
    cdef int64_t frame_vectors = (stack.rows * stack.cols // 128 + 1) * (full_timer(timer) - 1)
    if job.question == ROUTE:
        return min(work.tuning.lane_history // (frame_vectors * work.kernels.vector_bytes), 4 * stack.rows * stack.cols)
    if job.question == DISTANCES:
        return <int64_t>INT8_MAX if job.map_width == 1 else LANE_MAP_STEPS
    return INT32_MAX


cdef inline LanePlan plan_lanes(const Workspace* work, const Stack* stack, const Job* job) noexcept nogil:
    cdef Py_ssize_t cells = stack.rows * stack.cols, reach = stack.rows + stack.cols
    cdef Timer timer = job.timer
    cdef int64_t affordable
    cdef LanePlan plan = LanePlan(WORD_LANES if cells <= WORD_CELLS else ROW_LANES, timer, 0)
    if not stack.count or max(stack.rows, stack.cols) > ROW_CELLS or timer.first == 1 or job.method != AUTO:
        return LanePlan(AUTO, timer, 0)
    if job.starts.at or job.exits.at:
        return LanePlan(AUTO, timer, 0)
    if job.is_crossing and (job.question == ROUTE or timer.first != timer.full or stack.cols == 1):
        return LanePlan(AUTO, timer, 0)
    if work.forced != AUTO:
        plan.kernel = work.forced if work.forced in (plan.kernel, ROW_LANES) and timer.full <= WAVE_TIMER else AUTO
        plan.cap = max(2, room_for_steps(work, stack, job, timer))
        return plan

    cdef double steps = reach if job.question == DISTANCES else work.tuning.usual_reach * reach * 0.01
    cdef double alone = work.tuning.scalar_search_cost + work.tuning.scalar_cell_cost * cells
    if cells > WORD_CELLS and is_stack_of_corridors(stack):
        steps = max(steps, <double>cells / work.tuning.corridor_cells)
    elif cells > WORD_CELLS and is_stack_for_detours(work, stack, job):
        alone = min(alone, <double>work.tuning.detour_side_cost * reach)
    elif tiles_for(work, stack.rows, stack.cols, timer) != BEST_TIMER:
        alone = work.tuning.tile_search_cost + work.tuning.tile_cell_cost * cells
    if job.question != STEPS:
        alone *= work.tuning.question_cost
    cdef double cycles = steps * lane_step_cycles(work, stack, timer)
    cdef double longer = max(0, 1 - (untimed_steps(timer) + 1) / (2 * steps))  # cubed, the share that need a reset
    cdef double untimed = steps * lane_step_cycles(work, stack, no_timer()) + longer * longer * longer * alone
    if untimed < cycles and untimed_steps(timer) >= 2:
        plan.timer, cycles = no_timer(), untimed
    cdef double step_cycles = lane_step_cycles(work, stack, plan.timer)
    plan.cap = room_for_steps(work, stack, job, plan.timer)
    cycles += cells  # a lane is loaded at a cycle a cell
    if cycles > alone or plan.cap < work.tuning.lane_room * steps * 0.01 + 2:
        return LanePlan(AUTO, timer, 0)
    if plan.kernel == ROW_LANES:  # give up on a corridor once it has cost a part of what the scalar search will
        affordable = <int64_t>(work.tuning.lane_cap * cells / step_cycles)
        plan.cap = min(plan.cap, max(work.tuning.lane_reach * reach, affordable))
    if plan.timer.full != timer.full:
        plan.cap = min(plan.cap, untimed_steps(timer))
    return plan
