"""One question about one grid, in a single call.

A tiny grid takes less time than a second call would, or than matching keywords, so arguments come by position.
"""

from libc.stdint cimport INT32_MAX, int64_t, uint8_t

from nightmare._core.cpu cimport note_kernels, settings
from nightmare._core.questions cimport lend_maps, read_job
from nightmare._core.searcher cimport Flag, Searcher
from nightmare._intake.cells cimport hold_grid
from nightmare._intake.points cimport as_points, checked_points
from nightmare._kernels.answers cimport answer_grid, answer_trip
from nightmare._kernels.common cimport (
    AUTO, DISTANCES, MIN_TIMER, NO_ROUTE, NO_TIMER, ROUTE, STEPS, USUAL_TIMER, WORD_CELLS, WORD_LANES, Grid, Job, Stack,
    Trip, is_answer, is_packed, magnitude, trip_between,
)
from nightmare._kernels.lanes.batch cimport answer_stack
from nightmare._kernels.memory cimport SPARE_BYTES
from nightmare._kernels.scalar.best_timer cimport tidy_plane
from nightmare._kernels.workspace cimport Workspace, bytes_held

from collections import deque

from nightmare._core.searcher import Refused
from nightmare._intake.cells import grid_error

cdef tuple BULK_CALLS = ("solve_many", "route_many", "distances_many", "min_timer_many")  # by question
cdef object spare_searcher = deque(maxlen=1)


cpdef Searcher take_searcher(idle, Flag flag):
    """From a deque that threads share. One whose search fails is not put back, which frees its memory."""
    cdef Searcher searcher
    try:
        searcher = idle.popleft()
    except IndexError:
        searcher = None
    if searcher is None:
        return Searcher(flag)
    searcher.flag = flag
    return searcher


cdef object result_of(Searcher searcher, int64_t outcome, const Job* job, grid, allocate):
    cdef int64_t[2] offsets = [0, outcome + 1]
    try:
        searcher.check(outcome, job)
    except Refused as refusal:
        raise refusal.error or grid_error(grid) from None
    if job.question != ROUTE:
        return outcome
    if outcome == NO_ROUTE:
        return None
    cells = allocate((outcome + 1, 2))
    timers = None if job.timer.full == NO_TIMER else allocate(outcome + 1)
    searcher.write_routes(&searcher.work.trail, job, offsets, 1, cells, timers)
    return outcome, cells, timers


def ask(str question not None, grid, timer, start_timer, method, ends, allocate):
    """Answer one grid with its own ends or its edges. `allocate(shape)` makes the arrays for a map or a route.

    Give the steps or the smallest timer, -1 if there is none; or the map; or None or a route's (steps, cells, timers).
    """
    cdef Job job = read_job(question, timer, start_timer, method, ends)
    cdef Grid cells
    cdef int64_t outcome
    cdef uint8_t room[WORD_CELLS]
    _held = hold_grid(grid, &cells, "steps_to_exit_many" if job.from_exits else BULK_CALLS[job.question], room)
    if job.question == DISTANCES:
        fewest = allocate((cells.rows, cells.cols))
        _maps = lend_maps(&job, fewest, 1, cells.rows * cells.cols)
    cdef bint may_transpose = job.question in (STEPS, MIN_TIMER) and job.method == AUTO and not job.is_crossing
    if may_transpose and magnitude(cells.row_stride) < magnitude(cells.col_stride):
        cells = Grid(cells.cells, cells.cols, cells.rows, cells.col_stride, cells.row_stride, NULL)  # in memory order
    cdef Stack stack = Stack(cells.cells, cells.cells + cells.rows * cells.cols, 1, cells.rows, cells.cols)
    cdef bint is_tiny = is_packed(&cells) and cells.rows * cells.cols <= WORD_CELLS and job.method == AUTO
    cdef bint is_usual = job.question == STEPS and job.timer.first == job.timer.full == USUAL_TIMER
    job.answers = &outcome
    if is_tiny and is_usual and not job.is_crossing and settings.forced == AUTO:
        settings.kernels.word_lanes(&stack, &job, INT32_MAX, NULL, NULL)  # takes less time than a searcher and a plan
        if is_answer(outcome):
            note_kernels(1 << WORD_LANES)
            return outcome
    cdef Searcher searcher = take_searcher(spare_searcher, None)
    cdef Workspace* work = searcher.ready()
    if is_tiny:
        answer_stack(work, &stack, &job, 0)  # over sooner than the GIL could be released
    else:
        with nogil:
            if is_packed(&cells):
                answer_stack(work, &stack, &job, 0)
            else:
                outcome = answer_grid(work, &cells, &job, 0)
    result = result_of(searcher, outcome, &job, grid, allocate)
    if bytes_held(work) <= SPARE_BYTES:  # fresh pages cost more than a small search does
        spare_searcher.append(searcher)
    return fewest if job.question == DISTANCES else result


def ask_between(str question not None, cells, timer, start_timer, start, exit, allocate, idle, Flag flag=None):
    """As `ask`, between any ends, for a Maze with these idle searchers. A map needs only one of the two."""
    cdef Job job = read_job(question, timer, start_timer, "auto", None)
    cdef Grid grid
    cdef int64_t outcome
    cdef bytearray starts, exits
    _held = hold_grid(cells, &grid, None)
    if job.question == MIN_TIMER:
        raise ValueError("the smallest timer is only for a grid's own ends")
    if job.from_exits:
        starts = checked_points("exit", exit, cells, &grid)
    else:
        starts = checked_points("start", start, cells, &grid)
    exits = bytearray() if job.question == DISTANCES else checked_points("exit", exit, cells, &grid)
    cdef Trip trip = trip_between(&grid, job.timer, as_points(starts), as_points(exits))
    if job.question == DISTANCES:
        fewest = allocate((grid.rows, grid.cols))
        _maps = lend_maps(&job, fewest, 1, grid.rows * grid.cols)
    cdef Searcher searcher = take_searcher(idle, flag)
    cdef Workspace* work = searcher.ready()
    with nogil:
        outcome = answer_trip(work, &trip, &job, 0)
    result = result_of(searcher, outcome, &job, cells, allocate)
    if work.plane.loaded_count:
        with nogil:
            tidy_plane(&work.plane)  # now, so that the next search does not pay for this one
    idle.appendleft(searcher)
    return fewest if job.question == DISTANCES else result
