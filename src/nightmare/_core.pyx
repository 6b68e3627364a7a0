"""The one door into the searches: a question and cells go in, and answers come out.

Whatever it is given, it checks all that memory safety needs. A `Searcher` answers batches, `ask` one grid, and
`RandomGrids` the grids of a seed.
"""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport perf_counter
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int64_t, uint64_t, uint8_t

from nightmare._intake.cells cimport Borrowed, borrow, borrow_numbers, hold_grid, is_valid_shape, narrow_cells
from nightmare._intake.narrowing cimport Numbers, is_contiguous
from nightmare._intake.points cimport as_points, checked_points
from nightmare._intake.questions cimport Question, Results, lend_maps, read_job
from nightmare._kernels.answers cimport answer_grid, answer_trip
from nightmare._kernels.batch cimport answer_mixed, answer_stack
from nightmare._kernels.common cimport (
    BAD_GRID, DISTANCES, GRID_CHANGED, MIN_TIMER, NO_MEMORY, NO_ROUTE, NO_TIMER, OVER_BUDGET, POLL_WORK, ROUTE, STEPS,
    STOPPED, TOO_FAR, USUAL_TIMER, WORD_CELLS, Dice, Entry, Grid, Job, Ran, Series, Stack, Timer, Trip, Watch,
    is_answer, is_packed, load64, magnitude, must_stop, plain_job, trip_between,
)
from nightmare._kernels.cpu cimport note_kernels, settings
from nightmare._kernels.index.building cimport list_rows
from nightmare._kernels.index.lists cimport COLUMNS, ResetIndex
from nightmare._kernels.index.lookup cimport Pair, answer_pair, fetch_lists, look_up
from nightmare._kernels.index.storage cimport Index
from nightmare._kernels.memory cimport KEPT_BYTES, release_all, reserve
from nightmare._kernels.names cimport AUTO, WORD_LANES
from nightmare._kernels.random.series cimport answer_series, find_thresholds
from nightmare._kernels.routes.trail cimport Trail, unfold_trail
from nightmare._kernels.scalar.best_timer cimport tidy_plane
from nightmare._kernels.workspace cimport Workspace, enter_buffers

from nightmare._intake.cells import grid_error
from nightmare._rules import METHODS, LimitError, budget_error

cdef enum:
    QUERIES_AHEAD = 8  # that an index is fetched for
    NARROWED_CELLS = 1 << 18  # converted to bytes at a time, so that they are still in the cache when searched

cdef tuple BULK_CALLS = ("solve_many", "route_many", "distances_many", "min_timer_many")  # by question
cdef list spare_searcher = []  # at most one


class Stopped(Exception):
    """The searcher's flag was raised."""


class Refused(Exception):
    """Grid `index` has no answer, and those before it have. `error` is None if the grid itself is at fault."""

    def __init__(self, index, error):
        super().__init__(index, error)
        self.index, self.error = index, error


@cython.final
cdef class Flag:
    """Raised by one thread to stop the searchers of the others."""

    cdef public bint raised


cdef bint entries_fit(const Entry* entries, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    cdef const Entry* entry
    cdef Py_ssize_t index
    for index in range(count):
        entry = &entries[index]
        if not (is_valid_shape(entry.rows, entry.cols) and 0 <= entry.offset <= size - entry.rows * entry.cols):
            return False
    return True


cdef Py_ssize_t answer_numbers(
    Workspace* work, const Numbers* numbers, Py_ssize_t first, Py_ssize_t count, const Job* job
) noexcept nogil:
    """As answer_stack, for grids of any type of number."""
    cdef Py_ssize_t cells = numbers.shape[1] * numbers.shape[2], done = 0, at, answered
    cdef Stack stack = Stack(numbers.data + first * cells, NULL, count, numbers.shape[1], numbers.shape[2])
    if numbers.size == 1 and is_contiguous(numbers):
        stack.end = numbers.data + numbers.shape[0] * cells
        return answer_stack(work, &stack, job, 0)
    while done < count:
        stack.count = min(count - done, max(1, NARROWED_CELLS // cells))
        if not reserve(&work.narrowed, stack.count * cells, True):
            job.answers[done] = NO_MEMORY
            return done
        stack.cells, stack.end = work.narrowed.data, work.narrowed.data + stack.count * cells
        at = 0
        while at < stack.count * cells:
            narrow_cells(
                numbers, (first + done) * cells + at, min(stack.count * cells - at, <Py_ssize_t>NARROWED_CELLS),
                work.narrowed.data + at,
            )
            if must_stop(&work.watch, NARROWED_CELLS // 4):
                job.answers[done] = STOPPED
                return done
            at += NARROWED_CELLS
        answered = answer_stack(work, &stack, job, done)
        done += answered
        if answered < stack.count:
            break
    return done


cdef bint poll_searcher(void* searcher) noexcept with gil:
    try:
        (<Searcher>searcher).poll()
    except BaseException as error:
        (<Searcher>searcher).interruption = error
        return True
    return False


@cython.final
cdef class Searcher:
    """A workspace and the searches that use it, for one thread at a time. Searches release the GIL."""

    cdef Workspace work
    cdef public Flag flag
    cdef object interruption  # what `poll` raised, until the search has stopped

    def __cinit__(self, Flag flag=None):
        self.flag = flag
        self.work.watch = Watch(POLL_WORK, poll_searcher, <void*>self, 0, 0)
        enter_buffers(&self.work)

    def __dealloc__(self):
        release_all(&self.work.ledger)

    cpdef poll(self):
        """Raise the error of any signal's handler, or Stopped if the flag is up."""
        PyErr_CheckSignals()
        if self.flag is not None and self.flag.raised:
            raise Stopped()

    cdef Workspace* ready(self) noexcept:
        self.work.kernels, self.work.tuning, self.work.forced = settings.kernels, &settings.tuning, settings.forced
        self.work.trail.size, self.work.trail.first, self.work.trail.numbers = 0, 0, NULL
        self.work.watch.next_end = 0
        return &self.work

    cdef int check(self, int64_t outcome, const Job* job, Py_ssize_t index=0) except -1:
        """Raise the failure that an outcome stands for, if any."""
        note_kernels(self.work.ran)
        self.work.ran = Ran(0, 0)
        if is_answer(outcome):
            return 0
        if outcome == NO_MEMORY:
            raise MemoryError("there is not enough memory to search this grid")
        if outcome in (BAD_GRID, GRID_CHANGED):
            raise Refused(index, None)
        if outcome == OVER_BUDGET:
            raise Refused(index, budget_error(METHODS[job.method]))
        if outcome == TOO_FAR:
            raise Refused(index, LimitError(f"a distance does not fit in int{8 * job.map_width}; use a wider dtype"))
        if outcome != STOPPED:
            raise SystemError(f"internal error: a search ended with outcome {outcome}")
        error, self.interruption = self.interruption, None
        try:
            raise error
        finally:
            error = None

    def answer(self, Question question not None, batch, Py_ssize_t first, Py_ssize_t last, Results results not None):
        """Answer grids `first` to `last` - 1 of a batch, in those places of the results."""
        cdef Job job = question.job
        cdef Workspace* work = self.ready()
        cdef Py_ssize_t done
        cdef Borrowed target = borrow(results.answers, PyBUF_WRITABLE, last, sizeof(int64_t))
        if not 0 <= first <= last or last - first > INT32_MAX:
            raise ValueError("the range is invalid")
        job.answers = <int64_t*>target.view.buf + first
        if batch.shape is None:
            done = self.answer_table(batch, first, last, &job)
        else:
            done = self.answer_array(batch, first, last, &job, results.maps)
        if work.trail.size:
            results.trails.append((first, work.trail.memory.data[: work.trail.size]))
        self.check(job.answers[done] if done < last - first else 0, &job, first + done)

    cdef Py_ssize_t answer_table(self, batch, Py_ssize_t first, Py_ssize_t last, const Job* job) except -1:
        """For grids of mixed shapes. Give how many were answered."""
        cdef Borrowed cells = borrow(batch.cells, PyBUF_SIMPLE)
        cdef Borrowed table = borrow(batch.table, PyBUF_SIMPLE, last, sizeof(Entry))
        cdef const Entry* entries = <const Entry*>table.view.buf + first
        cdef const uint8_t* data = <const uint8_t*>cells.view.buf
        cdef Stack source = Stack(cells=data, end=data + cells.view.len, count=last - first, rows=0, cols=0)
        if job.question == DISTANCES or not entries_fit(entries, last - first, cells.view.len):
            raise ValueError("the table is invalid")
        with nogil:
            return answer_mixed(&self.work, &source, entries, job)

    cdef Py_ssize_t answer_array(self, batch, Py_ssize_t first, Py_ssize_t last, Job* job, maps) except -1:
        """Answer some grids of one shape, and give how many were answered."""
        cdef Numbers numbers
        held = borrow_numbers(batch.stack, &numbers)
        if held is None or not is_valid_shape(numbers.shape[1], numbers.shape[2]) or last > numbers.shape[0]:
            raise ValueError("the stack is invalid")
        cdef Py_ssize_t cells = numbers.shape[1] * numbers.shape[2]
        if job.question == DISTANCES:
            _maps = lend_maps(job, maps, last, cells)
            job.maps += first * cells * job.map_width
        with nogil:
            return answer_numbers(&self.work, &numbers, first, last - first, job)

    def answer_pairs(self, Question question not None, cells, Index index, pairs, answers, double seconds):
        """Count the steps of queries, each of which is a Pair, by the index if there is one.

        None is begun after so many seconds, except the first. Give how many were answered.
        """
        cdef Job job = plain_job(STEPS, question.job.timer)
        cdef Workspace* work = self.ready()
        cdef Grid grid
        _held = hold_grid(cells, &grid, None)
        cdef const ResetIndex* known = index_for(index, &grid)
        cdef Borrowed source = borrow(pairs, PyBUF_SIMPLE)
        cdef Py_ssize_t count = source.view.len // sizeof(Pair), done = 0
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE, count, sizeof(int64_t))
        cdef const Pair* pair = <const Pair*>source.view.buf
        cdef int64_t outcome = 0
        cdef double deadline = perf_counter() + seconds
        with nogil:
            while done < count and (seconds == INFINITY or done == 0 or perf_counter() < deadline):
                if known and done + 2 * QUERIES_AHEAD < count:
                    fetch_lists(known, pair + done + QUERIES_AHEAD, pair + done + 2 * QUERIES_AHEAD)
                outcome = answer_pair(work, &grid, known, &job, pair + done)
                if not is_answer(outcome):
                    break
                (<int64_t*>target.view.buf)[done] = outcome
                done += 1
        self.check(outcome, &job, done)
        return done

    def list_rows(self, Index index not None, Py_ssize_t top, Py_ssize_t bottom, int64_t room):
        """Count the index's entries in these rows, up to a little over `room`; or once it is allocated, write them."""
        cdef Workspace* work = self.ready()
        cdef int64_t outcome
        with nogil:
            outcome = list_rows(work, &index.index, top, bottom, room)
        if outcome == TOO_FAR:
            steps = <int64_t>1 << 32 - index.index.number_bits
            raise LimitError(f"with this many resets, an index holds no leg of {steps:,} steps")
        self.check(outcome, NULL)
        return outcome

    def fill_table(self, Index index not None, Py_ssize_t block):
        cdef Workspace* work = self.ready()
        cdef int failure
        if not (index.index.entries and 0 <= block < index.blocks):
            raise ValueError("there is no such block")
        with nogil:
            failure = work.kernels.fill_columns(&index.index, block * COLUMNS, &work.scratch, &work.queue, &work.watch)
        self.check(failure, NULL)

    def unfold(self, Question question not None, bytes trail not None, offsets, cells, timers):
        """Write out a trail's routes. `offsets` has the place of each in the other two, from the trail's first on."""
        cdef Borrowed places = borrow(offsets, PyBUF_SIMPLE, 1, sizeof(int64_t))
        cdef Py_ssize_t count = places.view.len // sizeof(int64_t) - 1
        self.write_routes(trail, len(trail), &question.job, <int64_t*>places.view.buf, count, cells, timers)

    cdef int write_routes(
        self, const uint8_t* trail, size_t size, const Job* job, const int64_t* offsets, Py_ssize_t count, cells, timers
    ) except -1:
        cdef Borrowed points = borrow(cells, PyBUF_WRITABLE), left = None
        cdef Py_ssize_t room = points.view.len // (2 * sizeof(int64_t))
        cdef int64_t* timer_left = NULL
        cdef int failure
        if timers is not None:
            left = borrow(timers, PyBUF_WRITABLE, room, sizeof(int64_t))
            timer_left = <int64_t*>left.view.buf
        with nogil:
            failure = unfold_trail(
                trail, size, offsets, count, room, job.timer, <int64_t*>points.view.buf, timer_left, &self.work.watch
            )
        return self.check(failure, job)


cdef const ResetIndex* index_for(Index index, const Grid* grid) except? NULL:
    if index is None:
        return NULL
    if not index.index.entries or index.index.grid.rows != grid.rows or index.index.grid.cols != grid.cols:
        raise ValueError("the index is unfinished, or is another map's")
    return &index.index


cpdef Searcher take_searcher(idle, Flag flag):
    """From a list that threads share. One whose search fails is not put back, which frees its memory."""
    cdef Searcher searcher
    try:
        searcher = idle.pop()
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
    cdef const Trail* trail = &searcher.work.trail
    searcher.write_routes(trail.memory.data, trail.size, job, offsets, 1, cells, timers)
    return outcome, cells, timers


def ask(str question not None, grid, timer, start_timer, method, ends, allocate):
    """Answer one grid with its own ends or its edges. `allocate(shape)` makes the arrays for a map or a route.

    Give the steps or the smallest timer, -1 if there is none; or the map; or None or a route's (steps, cells, timers).
    A tiny grid takes less time than a second call would, or than matching keywords, so arguments come by position.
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
            note_kernels(Ran(kernels=1 << WORD_LANES, ways=0))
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
    if work.ledger.bytes <= KEPT_BYTES:  # fresh pages cost more than a small search does
        spare_searcher[:] = [searcher]
    return fewest if job.question == DISTANCES else result


def ask_between(
    str question not None, cells, timer, start_timer, start, exit, allocate, idle, Flag flag=None, Index index=None
):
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
    cdef const ResetIndex* known = index_for(index if job.question == STEPS else None, &grid)
    cdef Searcher searcher = take_searcher(idle, flag)
    cdef Workspace* work = searcher.ready()
    with nogil:
        outcome = look_up(work, known, &trip) if known else answer_trip(work, &trip, &job, 0)
    result = result_of(searcher, outcome, &job, cells, allocate)
    if work.plane.loaded_count:
        with nogil:
            tidy_plane(&work.plane)  # now, so that the next search does not pay for this one
    idle.append(searcher)
    return fewest if job.question == DISTANCES else result


@cython.final
cdef class RandomGrids:
    """A series of grids of independent cells. `walls` and `resets` are out of 2^32."""

    cdef Dice dice
    cdef Py_ssize_t rows, cols

    def __cinit__(self, shape, *, uint64_t seed, uint64_t walls, uint64_t resets, ends, exact):
        cdef uint64_t whole = <uint64_t>1 << 32
        self.rows, self.cols = shape
        if not (is_valid_shape(self.rows, self.cols) and self.rows * self.cols >= 2):
            raise ValueError("the shape is invalid")
        if walls > whole or resets > whole - walls:
            raise ValueError("the shares are invalid")
        self.dice = Dice(
            seed=seed, attempt=0, walls=walls, resets=resets, corners=ends == "corners", bare=ends == "none",
            exact=exact,
        )

    cdef Series series_of(self, uint64_t first, Py_ssize_t count, Borrowed straight):
        cdef Series series = Series(
            dice=self.dice, rows=self.rows, cols=self.cols, first=first, count=count, timers=NULL, timer_count=0,
            straight=NULL,
        )
        if straight is not None:
            series.straight = <int64_t*>straight.view.buf
        return series

    def draw(self, Searcher searcher not None, out, uint64_t first, attempts, straight=None):
        """Fill an equal part of `out` for each of the uint64 `attempts`, with its grids from `first` on.

        Fill any int64 `straight` with the steps between the ends of the last attempt's grids.
        """
        cdef Borrowed target = borrow(out, PyBUF_WRITABLE)
        cdef Borrowed numbers = borrow(attempts, PyBUF_SIMPLE, 1, sizeof(uint64_t))
        cdef Py_ssize_t parts = numbers.view.len // sizeof(uint64_t), size = self.rows * self.cols, part
        cdef Py_ssize_t count = target.view.len // size // parts
        cdef Borrowed apart = None if straight is None else borrow(straight, PyBUF_WRITABLE, count, sizeof(int64_t))
        cdef Series series = self.series_of(first, count, apart)
        cdef Workspace* work = searcher.ready()
        cdef int failure = 0
        if target.view.len != parts * count * size:
            raise ValueError("the buffer does not hold whole grids")
        with nogil:
            for part in range(parts):
                series.dice.attempt = load64(<const uint64_t*>numbers.view.buf + part)
                failure = failure or work.kernels.random_cells(
                    &series, <uint8_t*>target.view.buf + part * count * size, &work.watch
                )
        searcher.check(failure, NULL)

    def answer(self, Searcher searcher not None, list questions not None, uint64_t first, answers, straight):
        """As `draw`, but only count the steps of the grids, in a row of the 2-D int64 `answers` for each question."""
        cdef tuple asked = tuple(questions)
        cdef bytearray timers = bytearray(len(asked) * sizeof(Timer))
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE)
        cdef Py_ssize_t count = target.view.len // sizeof(int64_t) // max(1, len(asked)), at
        cdef Borrowed apart = borrow(straight, PyBUF_WRITABLE, count, sizeof(int64_t))
        cdef Series series = self.series_of(first, count, apart)
        cdef Workspace* work = searcher.ready()
        cdef int failure
        for at in range(len(asked)):
            (<Timer*><char*>timers)[at] = (<Question?>asked[at]).job.timer
        series.timers, series.timer_count = <Timer*><char*>timers, len(asked)
        with nogil:
            failure = answer_series(work, &series, <int64_t*>target.view.buf)
        searcher.check(failure, NULL)

    def thresholds(self, Searcher searcher not None, Question question not None, uint64_t first, parts):
        """Fill the int64 `parts` with the thresholds of grids `first` onwards, out of 2^32, or -1."""
        cdef Borrowed target = borrow(parts, PyBUF_WRITABLE)
        cdef Series series = self.series_of(first, target.view.len // sizeof(int64_t), None)
        cdef Workspace* work = searcher.ready()
        cdef int failure
        if not self.dice.bare or question.job.timer.full == NO_TIMER:
            raise ValueError("a threshold needs a timer, and grids with no ends")
        series.timers = &question.job.timer
        with nogil:
            failure = find_thresholds(work, &series, <int64_t*>target.view.buf)
        searcher.check(failure, NULL)
