"""Many grids: vector lanes answer what they can, and the rest are checked and solved one by one, in order."""

from libc.stdint cimport int64_t, uintptr_t

from nightmare._kernels.answers cimport answer_grid
from nightmare._kernels.common cimport (
    NO_ROUTE, STOPPED, UNDECIDED, Entry, Grid, Job, Stack, is_answer, must_stop, packed_grid, rarely,
)
from nightmare._kernels.lanes.stacks cimport PART_GRIDS, run_lanes, run_lanes_by_shape
from nightmare._kernels.names cimport AUTO
from nightmare._kernels.workspace cimport Workspace

cdef enum:
    PART_CELLS = 1 << 21  # between checks for Ctrl-C


cdef inline Job job_from(Workspace* work, const Job* job, Py_ssize_t first, Py_ssize_t cells) noexcept nogil:
    """The part of a job that is for the grids from `first` on."""
    work.trail.first, work.trail.numbers = first, NULL
    cdef Job rest = job[0]
    rest.answers += first
    if job.maps:
        rest.maps += first * cells * job.map_width
    return rest


cdef inline bint has_undecided(const int64_t* outcomes, Py_ssize_t count) noexcept nogil:
    """Lanes give steps, NO_ROUTE or UNDECIDED. With no early exit, this is vector code."""
    cdef int64_t signs = 0
    cdef Py_ssize_t index
    for index in range(count):
        signs |= outcomes[index] - NO_ROUTE
    return signs < 0


cdef Py_ssize_t answer_undecided(Workspace* work, const Stack* stack, const Job* job) noexcept nogil:
    """Solve the grids that lanes left, one by one. Give the index of the first failure, or else the stack's count."""
    cdef Py_ssize_t cells = stack.rows * stack.cols, index
    cdef Grid grid = packed_grid(NULL, stack.rows, stack.cols)
    for index in range(stack.count):
        if rarely(job.answers[index] == UNDECIDED):
            grid.cells = stack.cells + index * cells
            work.watch.next_place = <uintptr_t>(grid.cells + cells)
            work.watch.next_end = work.watch.next_place + min(stack.end - grid.cells - cells, cells)
            job.answers[index] = answer_grid(work, &grid, job, index)
            if not is_answer(job.answers[index]):
                return index
    return stack.count


cdef Py_ssize_t answer_stack(Workspace* work, const Stack* stack, const Job* job, Py_ssize_t first) noexcept nogil:
    """Do a job for a stack that begins at its grid `first`.

    Give how many grids were answered. If that is not all, the next answer is the failure.
    """
    cdef Py_ssize_t cells = stack.rows * stack.cols, done = 0, answered
    cdef Py_ssize_t most = PART_GRIDS if cells <= PART_CELLS // PART_GRIDS else max(PART_CELLS // cells, 1)
    cdef Stack part = stack[0]
    cdef Job rest
    cdef int failure
    while done < stack.count:
        part.cells, part.count = stack.cells + done * cells, min(most, stack.count - done)
        rest = job_from(work, job, first + done, cells)
        failure = run_lanes(work, &part, &rest)
        if failure or must_stop(&work.watch, part.count * cells // 4):
            rest.answers[0] = failure or STOPPED
            return done
        if has_undecided(rest.answers, part.count):
            answered = answer_undecided(work, &part, &rest)
            if answered < part.count:
                return done + answered
        done += part.count
    return done


cdef Py_ssize_t answer_mixed(Workspace* work, const Stack* source, const Entry* entries, const Job* job) noexcept nogil:
    """As answer_stack, where `entries` gives each grid's place in `source` and its shape. Not for maps."""
    cdef Py_ssize_t done = 0, count, cells, index
    cdef const Entry* entry
    cdef Grid grid
    cdef Job rest
    cdef int failure
    while done < source.count:
        rest, count, cells = job_from(work, job, done, 0), 0, 0
        while done + count < source.count and count < PART_GRIDS and cells < PART_CELLS:
            cells += entries[done + count].rows * entries[done + count].cols
            rest.answers[count] = UNDECIDED
            count += 1
        failure = 0
        if job.method == AUTO and not job.is_crossing:  # padding would move the last column
            failure = run_lanes_by_shape(work, source, entries + done, count, &rest)
        work.trail.numbers = NULL
        if failure:
            rest.answers[0] = failure
            return done
        for index in range(count):
            if rarely(rest.answers[index] == UNDECIDED):
                entry = &entries[done + index]
                grid = packed_grid(source.cells + entry.offset, entry.rows, entry.cols)
                rest.answers[index] = answer_grid(work, &grid, &rest, index)
                if not is_answer(rest.answers[index]):
                    return done + index
        done += count
    return done
