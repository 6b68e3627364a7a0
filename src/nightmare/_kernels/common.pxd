"""The types and small helpers that every kernel shares."""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t, uintptr_t

from nightmare._kernels.names cimport AUTO
from nightmare._kernels.random.splitmix cimport draw

cdef extern from "platform.h" nogil:
    bint rarely(bint condition)
    void require(bint condition)
    void prefetch(const void* base, Py_ssize_t offset)
    void prefetch_far(const void* base, Py_ssize_t offset)
    int lowest_bit(uint64_t bits)
    int count_bits(uint64_t bits)
    uint64_t load64(const void* source)
    void store64(void* target, uint64_t word)
    int cpu_level()

cdef enum:
    WALL, ROAD, START, EXIT, RESET

# What a search gives in place of a step count. Tell them apart with is_steps, is_answer and is_failure.
cdef enum:
    NO_ROUTE = -1
    BAD_GRID = -2
    GRID_CHANGED = -3  # by another thread, so that a route cannot be traced
    OVER_BUDGET = -4
    TOO_FAR = -5  # for the map's width
    NO_MEMORY = -6
    STOPPED = -7
    # These pass from one kernel to the next, and never reach a caller.
    UNDECIDED = -8
    PAST_BOUND = -9  # no route within the bound on steps
    HANDED_ON = -10  # the next kernel would be faster

# The ways of searching that a test may ask about.
cdef enum:
    BY_BEAM, FROM_BOTH_ENDS, DRAWN_WHOLE

# What has run, for tests: a bit for each kernel, and a bit for each way.
cdef struct Ran:
    unsigned kernels, ways

# What a search records on its way.
cdef enum:
    NOTHING
    REFILLS  # when each reset was first reached, so that the route can be traced
    ARRIVALS  # when each cell was first reached, in the trip's map

# What the kernels have room for. tuning.pxd says where each of them pays.
cdef enum:
    MAX_CELLS = 1 << 30  # as in _rules.py
    NO_TIMER = 0
    USUAL_TIMER = 6  # kernels have a copy of their loop for it
    LISTED_EXITS = 8
    FIRST_CELL_WORD = 2  # of a random grid's stream
    WORD_CELLS = 128  # the most cells for word lanes
    ROW_CELLS = 128  # the longest side for row lanes
    LANE_MAP_STEPS = 253  # the longest distance that lanes can stamp
    WAVE_TIMER = 64  # the largest timer for lanes
    BYTE_TIMER = 127
    SHORT_TIMER = 32767
    HOP_TIMER = 1024
    LINE = 64  # bytes in a cache line
    POLL_WORK = 1 << 21  # about 10 ms, in units of one scalar state

cdef extern from "<stdint.h>":
    const int64_t UNBOUNDED "(INT64_MAX / 4)"

cdef struct Point:
    Py_ssize_t row, col

# Those of one chessboard colour come first, and then those of the other.
cdef struct Points:
    const Point* at
    Py_ssize_t count

# The cells of one random grid. Each is decided by a draw of its own, so any can be had without the others.
cdef struct CellStream:
    uint64_t key
    int width  # bytes in a draw
    uint32_t last_wall, last_road  # the largest draws that give `wall` and `road`; any larger gives a reset
    uint8_t wall, road
    bint is_fine  # a share ends within a draw of 2 bytes, so a cell with that draw needs further bits
    uint64_t walls, resets  # as in Dice
    Py_ssize_t ends[2]  # places in reading order that are roads whatever was drawn, or -1

cdef struct Grid:
    const uint8_t* cells
    Py_ssize_t rows, cols, row_stride, col_stride
    const CellStream* stream  # if not NULL, the cells are not in memory, and are drawn when they are needed

# Grids of one shape, back to back. Memory is readable up to `end`, and no further.
cdef struct Stack:
    const uint8_t* cells
    const uint8_t* end
    Py_ssize_t count, rows, cols

# One grid in a batch of mixed shapes; `line` is where its file has it.
cdef struct Entry:
    int64_t offset, rows, cols, line

# The ends that a grid marks.
cdef struct Ends:
    Point start
    Point exits[LISTED_EXITS]
    int start_count, exit_count  # counting stops at 2, and at LISTED_EXITS + 1

cdef struct Timer:
    int64_t full  # or NO_TIMER
    int64_t first  # on a start that is not a reset
    int64_t spare  # for a map: a cell counts as reached only by a walker who could take so many more steps

# A distance for each cell, as a signed integer of `width` bytes. Searches only ever lower its entries, read as
# unsigned, and write a distance that does not fit as the lowest signed value.
cdef struct Map:
    void* cells
    int width
    bint is_blank  # nothing in it counts yet
    bint may_overflow
    bint is_bounded  # it is of use even if the search ends at the trip's bound

# One grid with its ends and its timer: what a search is given.
cdef struct Trip:
    Grid grid
    Timer timer
    Points starts  # any may be on a reset, or on an exit
    Points exits  # if marked, a count past LISTED_EXITS means "many", and only so many are listed
    bint marked  # the exits are the EXIT cells; otherwise those cells are roads
    bint is_crossing  # the starts and exits are all the open cells of the first column and the last
    int notes  # a kernel that makes no maps must decline ARRIVALS
    Map* map
    int64_t bound  # on the steps of a route that is of any use

# What is asked of each grid. In the order of QUESTIONS in _intake/questions.pyx.
cdef enum:
    STEPS, ROUTE, DISTANCES, MIN_TIMER

# One question for many grids, with the places for its results.
cdef struct Job:
    int question, method
    Timer timer
    bint from_exits  # for DISTANCES
    bint is_crossing  # from the first column to the last, whatever ends a grid marks
    Points starts, exits  # in place of each grid's own, unless NULL
    int64_t* answers  # one for each grid; for DISTANCES, only an outcome
    uint8_t* maps  # one after another
    int map_width

# What a search found, and how.
cdef struct Found:
    int64_t steps  # or another outcome
    int kernel
    Point arrival  # the exit that was entered, or the cell on which a search from the exits was met
    int64_t steps_back  # of the steps, those that that search took
    int front_back  # and which of the sweep's fronts it was

# Long searches report their work here, and stop when told to.
cdef struct Watch:
    int64_t credit
    bint (*poll)(void* owner) noexcept nogil
    void* owner
    uintptr_t next_place, next_end  # what is still to be fetched of the grid that comes next

# The parameters of independent random cells; the two shares are out of 2^32.
cdef struct Dice:
    uint64_t seed, attempt, walls, resets
    bint corners, exact
    bint bare  # with no start or exit

# Some grids of a series, each to be solved at every timer. One with no ends is crossed from edge to edge.
cdef struct Series:
    Dice dice
    Py_ssize_t rows, cols, count, timer_count
    uint64_t first
    const Timer* timers
    int64_t* straight  # if not NULL, for the steps between each grid's ends, were nothing in the way


cdef inline int64_t better_answer(int64_t one, int64_t other) noexcept nogil:
    return min(<uint64_t>one, <uint64_t>other)  # NO_ROUTE is the largest so


cdef inline bint is_steps(int64_t outcome) noexcept nogil:
    return outcome >= 0


cdef inline bint is_answer(int64_t outcome) noexcept nogil:
    return is_steps(outcome) | (outcome == NO_ROUTE)


cdef inline bint is_failure(int64_t outcome) noexcept nogil:
    return outcome in (BAD_GRID, GRID_CHANGED, OVER_BUDGET, TOO_FAR, NO_MEMORY, STOPPED)


cdef inline uint64_t low_bits(Py_ssize_t count) noexcept nogil:
    return (<uint64_t>1 << count) - 1 if count < 64 else ~<uint64_t>0


cdef inline Grid packed_grid(const uint8_t* cells, Py_ssize_t rows, Py_ssize_t cols) noexcept nogil:
    return Grid(cells, rows, cols, cols, 1, NULL)


cdef inline uint32_t first_draw(const CellStream* stream, Py_ssize_t place) noexcept nogil:
    cdef uint64_t byte = <uint64_t>place * stream.width
    return draw(stream.key, FIRST_CELL_WORD + byte // 8) >> byte % 8 * 8 & low_bits(8 * stream.width)


cdef inline uint64_t drawn_number(const CellStream* stream, Py_ssize_t place) noexcept nogil:
    """A cell's number under 2^32: the lowest are walls, and the highest are resets."""
    if stream.width == 4:
        return first_draw(stream, place)
    return first_draw(stream, place) << 16 | draw(~stream.key, place) >> 48


cdef inline uint8_t drawn_cell(const CellStream* stream, Py_ssize_t place) noexcept nogil:
    if place == stream.ends[0] or place == stream.ends[1]:
        return ROAD
    cdef uint64_t number = <uint64_t>first_draw(stream, place) << 8 * (4 - stream.width)
    if rarely(stream.is_fine):
        number = drawn_number(stream, place)
    if (number + stream.resets) >> 32:
        return RESET
    return ROAD if number >= stream.walls else WALL


cdef inline uint8_t cell_at(const Grid* grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    if rarely(grid.stream != NULL):
        return drawn_cell(grid.stream, row * grid.cols + col)
    return grid.cells[row * grid.row_stride + col * grid.col_stride]


cdef inline bint is_packed(const Grid* grid) noexcept nogil:
    return grid.col_stride == 1 and grid.row_stride == grid.cols


cdef inline bint is_inside(const Grid* grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return <size_t>row < <size_t>grid.rows and <size_t>col < <size_t>grid.cols


cdef inline bint is_open(const Grid* grid, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return is_inside(grid, row, col) and cell_at(grid, row, col) != WALL


cdef inline bint are_open(const Grid* grid, Points points) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(points.count):
        if not is_open(grid, points.at[index].row, points.at[index].col):
            return False
    return True


cdef inline Py_ssize_t magnitude(Py_ssize_t number) noexcept nogil:
    return max(number, -number)


cdef inline Py_ssize_t manhattan(Point a, Point b) noexcept nogil:
    return magnitude(a.row - b.row) + magnitude(a.col - b.col)


cdef inline int colour_of(Point point) noexcept nogil:
    return (point.row + point.col) & 1


cdef inline void sort_by_colour(Point* points, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t index, even = 0
    for index in range(count):
        if colour_of(points[index]) == 0:
            points[even], points[index] = points[index], points[even]
            even += 1


cdef inline Points take_colour(Points* points) noexcept nogil:
    """Take off the front all the points that have the first one's colour."""
    cdef Points taken = Points(points.at, 0)
    while taken.count < points.count and colour_of(taken.at[taken.count]) == colour_of(taken.at[0]):
        taken.count += 1
    points.at, points.count = points.at + taken.count, points.count - taken.count
    return taken


cdef inline bint are_inside(const Grid* grid, Points points) noexcept nogil:
    cdef Py_ssize_t index
    for index in range(points.count):
        if not is_inside(grid, points.at[index].row, points.at[index].col):
            return False
    return True


cdef inline bint have_one_colour(Points points) noexcept nogil:
    return take_colour(&points).count > 0 and points.count == 0


cdef inline bint is_sound(const Trip* trip) noexcept nogil:
    """What every search of one grid requires. Its cells may change meanwhile, so nothing is asked of them."""
    cdef Points exits = trip.exits
    if trip.marked:
        exits.count = min(exits.count, <Py_ssize_t>LISTED_EXITS)
    return (
        0 < <int64_t>trip.grid.rows * trip.grid.cols <= MAX_CELLS and 0 <= trip.timer.first <= trip.timer.full
        and are_inside(&trip.grid, trip.starts) and are_inside(&trip.grid, exits)
    )


cdef inline Point ahead(Point point, int heading) noexcept nogil:
    """Headings go clockwise from up, modulo 4."""
    heading &= 3
    return Point(point.row + (heading == 2) - (heading == 0), point.col + (heading == 1) - (heading == 3))


cdef inline Timer no_timer() noexcept nogil:
    return Timer(NO_TIMER, NO_TIMER, 0)


cdef inline Timer whole_timer(int64_t full) noexcept nogil:
    return Timer(full, full, 0)


cdef inline Timer timer_from_exits(Timer timer) noexcept nogil:
    """For a map of the steps to an exit. Seen from there, a start with part of the timer must be near a refill."""
    return Timer(full=timer.full, first=timer.full, spare=timer.full - timer.first)


cdef inline int64_t untimed_steps(Timer timer) noexcept nogil:
    """A way that is no longer than this needs no reset."""
    return timer.first - 1 - timer.spare


cdef inline int64_t next_timer(int64_t fails, int64_t works, int64_t guess) noexcept nogil:
    """To try, in search of the smallest that works. `works` is NO_TIMER until one has."""
    return (fails + works) // 2 if works != NO_TIMER else max(guess, 3 * fails // 2)


cdef inline Job plain_job(int question, Timer timer) noexcept nogil:
    return Job(
        question=question, method=AUTO, timer=timer, from_exits=False, is_crossing=False, starts=Points(NULL, 0),
        exits=Points(NULL, 0), answers=NULL, maps=NULL, map_width=0,
    )


cdef inline Trip trip_between(const Grid* grid, Timer timer, Points starts, Points exits) noexcept nogil:
    return Trip(
        grid=grid[0], timer=timer, starts=starts, exits=exits, marked=False, is_crossing=False, notes=NOTHING, map=NULL,
        bound=UNBOUNDED,
    )


cdef inline int64_t full_timer(Timer timer) noexcept nogil:
    """Kernels run "no timer" as a timer of 2 with a reset on every open cell."""
    return 2 if timer.full == NO_TIMER else timer.full


cdef inline int64_t first_timer(Timer timer) noexcept nogil:
    return 2 if timer.full == NO_TIMER else timer.first


cdef inline int64_t timer_on_start(const Grid* grid, Timer timer, Point start) noexcept nogil:
    return full_timer(timer) if cell_at(grid, start.row, start.col) == RESET else first_timer(timer)


cdef inline Found only_outcome(int64_t outcome, int kernel) noexcept nogil:
    return Found(steps=outcome, kernel=kernel, arrival=Point(0, 0), steps_back=0, front_back=0)


cdef inline bint has_few_exits(const Trip* trip) noexcept nogil:
    """Whether they are all listed, and few enough to measure the way to each."""
    return 0 < trip.exits.count <= LISTED_EXITS


cdef inline Trip reversed_trip(const Trip* trip, Points exits) noexcept nogil:
    """From some of the exits to the starts. A route reversed is a route, given a full timer."""
    cdef Trip backwards = trip[0]
    backwards.starts, backwards.exits, backwards.marked = exits, trip.starts, False
    backwards.timer.first = trip.timer.full
    return backwards


cdef inline Py_ssize_t nearest_exit(const Trip* trip) noexcept nogil:
    """The index of that which is nearest to the first start, as the crow flies, among those that are listed."""
    cdef Py_ssize_t index, nearest = 0
    for index in range(1, min(trip.exits.count, <Py_ssize_t>LISTED_EXITS)):
        if manhattan(trip.starts.at[0], trip.exits.at[index]) < manhattan(trip.starts.at[0], trip.exits.at[nearest]):
            nearest = index
    return nearest


cdef inline int64_t straight_way(const Trip* trip) noexcept nogil:
    """No route is shorter than this."""
    if trip.starts.count != 1 or not has_few_exits(trip):
        return 0
    return manhattan(trip.starts.at[0], trip.exits.at[nearest_exit(trip)])


cdef inline bint must_stop(Watch* watch, int64_t work) noexcept nogil:
    watch.credit -= work
    if watch.credit >= 0:
        return False
    watch.credit = POLL_WORK
    return watch.poll(watch.owner)


cdef inline void fetch_ahead(Watch* watch, int64_t lines) noexcept nogil:
    """A search leaves the memory idle, and the check of the next grid waits for nothing else."""
    cdef uintptr_t place = watch.next_place, end = min(watch.next_end, place + <uintptr_t>lines * LINE)
    while place < end:
        prefetch_far(<const void*>place, 0)
        prefetch_far(<const void*>place, LINE)
        prefetch_far(<const void*>place, 2 * LINE)
        prefetch_far(<const void*>place, 3 * LINE)
        place += 4 * LINE
    watch.next_place = place
