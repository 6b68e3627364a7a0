"""How hard the ground between two cells looks, by a sample. No answer depends on it.

The strain is 0 on open ground with no timer, and about 1 at the threshold of random grids, beyond which a walker
cannot get far. Walls and a lack of resets each add to it. The constants are fitted to the thresholds in
docs/surveys.md.
"""

from libc.stdint cimport int64_t, uint8_t

from nightmare._kernels.common cimport NO_TIMER, RESET, WALL, Grid, Point, manhattan

cdef enum:
    RUN = 128  # cells of a row that are sampled together
    FEWEST_RUNS = 4
    HOPELESS = 3  # a strain at which so few are enough
    MOST_RUNS = 64

cdef struct Shares:
    double walls, resets

cdef struct Tally:
    int open, resets, behind_walls


cdef inline void count_run(const uint8_t* cells, Py_ssize_t stride, Py_ssize_t count, Tally* tally) noexcept nogil:
    cdef uint8_t open = 0, resets = 0, behind_walls = 0
    cdef Py_ssize_t at
    for at in range(count):
        open += cells[at * stride] != WALL
        resets += cells[at * stride] == RESET
        behind_walls += (cells[at * stride] != WALL) & (cells[(at + 1) * stride] == WALL)
    tally[0] = Tally(tally.open + open, tally.resets + resets, tally.behind_walls + behind_walls)


cdef inline Shares sample_runs(const Grid* grid, Point start, Point exit, Py_ssize_t runs) noexcept nogil:
    """Only the edges of walls count, so that the buildings of a city weigh little, and the walls of a maze much."""
    if grid.stream:
        return Shares(grid.stream.walls / 2.0**32, grid.stream.resets / 2.0**32)
    cdef Py_ssize_t run, row, col
    cdef Py_ssize_t count = grid.cols - 1 if grid.cols <= 16 else min((grid.cols - 1) & -16, <Py_ssize_t>RUN)
    cdef double share = 1.0 / runs
    cdef const uint8_t* cells
    cdef Tally tally = Tally(0, 0, 0)
    for run in range(runs):
        row = start.row + <Py_ssize_t>((exit.row - start.row) * share * run) + run - runs // 2  # never the same twice
        col = start.col + <Py_ssize_t>((exit.col - start.col) * share * run) - count // 2
        row, col = min(max(0, row), grid.rows - 1), min(max(0, col), grid.cols - 1 - count)
        cells = grid.cells + row * grid.row_stride + col * grid.col_stride
        if grid.col_stride == 1:  # a constant stride lets the compiler vectorise
            count_run(cells, 1, count, &tally)
        else:
            count_run(cells, grid.col_stride, count, &tally)
    share = 1.0 / (tally.open + 1)
    return Shares(tally.behind_walls * share, tally.resets * share * (1 - tally.behind_walls * share))


cdef inline double wall_strain(double walls) noexcept nogil:
    cdef double square = walls * walls
    return square * (5.4 + 140 * square * square * square)


cdef inline double strain_of(Shares shares, int64_t timer) noexcept nogil:
    if timer == NO_TIMER:
        return wall_strain(shares.walls)
    if timer == 2:  # only the resets can be walked on
        return wall_strain(1 - shares.resets)
    cdef double resets_in_reach = (shares.resets + 1e-9) * (timer - 0.5) * (timer - 0.5)
    return wall_strain(shares.walls) + 2.19 * (1 - shares.resets / 2) / resets_in_reach


cdef inline Shares sample_shares(const Grid* grid, Point start, Point exit, int64_t timer) noexcept nogil:
    """A long way repays a larger sample."""
    cdef Py_ssize_t runs = min(manhattan(start, exit) // 16, <Py_ssize_t>MOST_RUNS)
    cdef Shares shares = sample_runs(grid, start, exit, FEWEST_RUNS)
    if runs < 2 * FEWEST_RUNS or strain_of(shares, timer) > HOPELESS:
        return shares
    return sample_runs(grid, start, exit, runs)


cdef inline int64_t threshold_timer(Shares shares, int64_t most) noexcept nogil:
    """The smallest timer, up to `most`, at which the strain is under 1."""
    cdef int64_t timer = 2
    while timer < most and strain_of(shares, timer) >= 1:
        timer += 1
    return timer


cdef inline int64_t likely_detours(Shares shares, int64_t timer, Point way) noexcept nogil:
    """About nine in ten routes that go so far down and across have no more. A way along an axis has the most."""
    cdef double strain = min(1.0, strain_of(shares, timer)), length = way.row + way.col, square = strain * strain
    cdef double along_axis = 0.3 * square + 0.06 * strain + 0.15 * shares.walls
    cdef double diagonal = 4.0 * way.row * way.col / (length * length)  # from 0 on an axis to 1
    cdef double each_step = max(along_axis - (0.1 + 0.37 * along_axis) * diagonal, 0.02 * strain)
    return <int64_t>(5 + 40 * square * square + each_step * length)
