from libc.stdint cimport int64_t

from nightmare._kernels.common cimport Grid, Job, Trip
from nightmare._kernels.index.lists cimport ResetIndex
from nightmare._kernels.workspace cimport Workspace

# One query on a Maze.
cdef struct Pair:
    int64_t ends[2][2]  # the start and the exit, each a row and a column
    int64_t timer_left  # or NO_TIMER, as the Maze has

cdef int64_t look_up(Workspace* work, const ResetIndex* index, const Trip* trip) noexcept nogil
cdef void fetch_lists(const ResetIndex* index, const Pair* soon, const Pair* later) noexcept nogil
cdef int64_t answer_pair(
    Workspace* work, const Grid* grid, const ResetIndex* index, const Job* job, const Pair* pair
) noexcept nogil
