"""Crossings in lanes, on copies of the grids that mark their edges as starts and exits.

Lanes take starts of one colour. So each grid is searched twice: from the even rows, and from the odd.
"""

from libc.stdint cimport int64_t, uint8_t

from nightmare._kernels.common cimport EXIT, NO_MEMORY, RESET, ROAD, START, UNDECIDED, WALL, Job, Stack, better_answer
from nightmare._kernels.lanes.plan cimport LanePlan, run_kernel
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.workspace cimport Workspace


cdef inline uint8_t recoded(uint8_t cell, uint8_t code) noexcept nogil:
    """A wall stays, and so does a bad code, for the lanes to refuse."""
    cdef uint8_t is_open = -(<uint8_t>(cell - ROAD) <= RESET - ROAD)  # a mask, since a branch would be mispredicted
    return code & is_open | cell & ~is_open


cdef inline void mark_exits(const Stack* stack, uint8_t* marked) noexcept nogil:
    """Copy the cells, with the grids' own ends as roads."""
    cdef const uint8_t* cells = stack.cells
    cdef Py_ssize_t size = stack.count * stack.rows * stack.cols, cols = stack.cols, at
    for at in range(size):
        marked[at] = <uint8_t>ROAD if cells[at] | 1 == EXIT else cells[at]
    for at in range(stack.count * stack.rows):
        marked[(at + 1) * cols - 1] = recoded(cells[(at + 1) * cols - 1], EXIT)


cdef inline void mark_starts(const Stack* stack, int parity, uint8_t* marked) noexcept nogil:
    """The rest of the first column becomes wall: a shortest crossing never comes back to it."""
    cdef const uint8_t* cells = stack.cells
    cdef Py_ssize_t rows = stack.rows, cols = stack.cols, at = 0, row, _
    for _ in range(stack.count):
        for row in range(rows):
            marked[at] = recoded(cells[at], START if row & 1 == parity else WALL)
            at += cols


cdef inline int cross_in_lanes(Workspace* work, const Stack* stack, Job job, LanePlan plan) noexcept nogil:
    """As run_kernel, for steps alone, and with a full timer on the starts."""
    cdef Py_ssize_t size = stack.count * stack.rows * stack.cols, at
    cdef int64_t* answers = job.answers
    cdef int parity
    if not reserve(&work.crossed, size + stack.count * sizeof(int64_t), False):
        return NO_MEMORY
    cdef int64_t* others = <int64_t*>work.crossed.data
    cdef uint8_t* marked = <uint8_t*>(others + stack.count)
    cdef Stack copies = Stack(marked, marked + size, stack.count, stack.rows, stack.cols)
    mark_exits(stack, marked)
    for parity in range(2):
        mark_starts(stack, parity, marked)
        job.answers = others if parity else answers
        if run_kernel(work, &copies, &job, plan):
            return NO_MEMORY
    for at in range(stack.count):
        if answers[at] == UNDECIDED or others[at] == UNDECIDED:
            answers[at] = UNDECIDED
        else:
            answers[at] = better_answer(answers[at], others[at])
    return 0
