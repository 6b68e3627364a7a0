"""The one door into the compiled searches. Whatever it is given, it checks all that memory safety needs."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE
from cpython.exc cimport PyErr_CheckSignals
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport INT32_MAX, int64_t, uint64_t, uint8_t

from nightmare._intake cimport Borrowed, borrow, borrow_numbers, hold_grid, is_valid_shape, narrow_cells
from nightmare._kernels.auto cimport answer_grid, answer_query
from nightmare._kernels.batch cimport answer_mixed, answer_stack
from nightmare._kernels.best_timer cimport tidy_plane
from nightmare._kernels.common cimport (
    AUTO, BAD_GRID, DISTANCES, GRID_CHANGED, MIN_TIMER, NO_MEMORY, NO_ROUTE, NO_TIMER, OVER_BUDGET, POLL_WORK, ROUTE,
    STEPS, STOPPED, TOO_FAR, USUAL_TIMER, WORD_CELLS, WORD_LANES, Dice, Entry, Grid, Job, Point, Points, Query, Stack,
    Timer, Watch, are_open, cpu_level, is_answer, is_packed, magnitude, must_stop, no_timer, plain_job, query_between,
    timer_from_exits, whole_timer,
)
from nightmare._kernels.memory cimport SPARE_BYTES, reserve
from nightmare._kernels.random_grids cimport Series, answer_series
from nightmare._kernels.trail cimport Trail, unfold_trail
from nightmare._kernels.tuning cimport Tuning, measured_tuning
from nightmare._kernels.workspace cimport Kernels, Workspace, bytes_held, release_workspace
from nightmare._narrowing cimport Numbers, is_contiguous
from nightmare._points cimport as_points, checked_points, read_pair

import os

from nightmare import _rules
from nightmare._intake import grid_error
from nightmare._rules import InputError, LimitError, budget_error, check_choice, check_timers, shown

ISAS = ("portable", "avx2", "avx512")  # by cpu_level()
KERNELS = (*_rules.METHODS, "word-lanes", "row-lanes", "bit-tiles", "byte-tiles", "short-tiles")

cdef enum:
    NARROWED_CELLS = 1 << 18  # converted to bytes at a time, so that they are still in the cache when searched

cdef tuple METHODS = _rules.METHODS
cdef tuple QUESTIONS = ("steps", "route", "distances", "min-timer")  # and "steps-to-exit", a kind of "distances"
cdef tuple BULK_CALLS = ("solve_many", "route_many", "distances_many", "min_timer_many")
cdef object usual_timer = USUAL_TIMER, max_timer = _rules.MAX_TIMER

cdef const Kernels* kernels = NULL
cdef Tuning tuning
cdef int forced = AUTO
cdef unsigned ran = 0


def available_isas():
    return ISAS[: cpu_level() + 1]


def use_isa(name):
    """Choose the vector build. One is imported only once the CPU is known to run it."""
    global kernels, tuning
    if name not in available_isas():
        cause = "is not available on this CPU" if name in ISAS else "is unknown"
        raise InputError(f"NIGHTMARE_ISA: {shown(name)} {cause}; choose from {', '.join(available_isas())}")
    build = __import__(f"nightmare._kernels.{name}", fromlist=["kernels"])
    kernels = <const Kernels*>PyCapsule_GetPointer(build.kernels, "nightmare.kernels")
    tuning = measured_tuning(kernels.vector_bytes)


def isa():
    return kernels.name.decode()


use_isa(os.environ.get("NIGHTMARE_ISA") or available_isas()[len(available_isas()) - 1])


def force_kernel(name):
    """For tests and benchmarks: have `auto` use this kernel on every grid that it has room for."""
    global forced
    forced = KERNELS.index(name)


def kernels_run():
    """For tests and benchmarks: the kernels that have been given a stack, or settled a grid, since the last call."""
    global ran
    names = {KERNELS[kernel] for kernel in range(1, len(KERNELS)) if ran >> kernel & 1}
    ran = 0
    return names


cdef inline void note_kernels(unsigned bits) noexcept:
    global ran
    if bits & ~ran:  # so that threads share it only to read
        ran |= bits


def retune(**changes):
    """For tests and benchmarks: change some of the numbers in tuning.pxd, and give all as they were."""
    global tuning
    before = <dict>tuning
    if not all(name in before and 0 < value < 2**31 for name, value in changes.items()):
        raise ValueError("a name is unknown, or a value is out of range")
    tuning = before | changes
    return before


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


cdef Job read_job(str question, timer, start_timer, method) except *:
    cdef Job job = plain_job(STEPS, whole_timer(USUAL_TIMER))
    if question == "steps" and timer is usual_timer and start_timer is None and method is METHODS[AUTO]:
        return job  # a tiny grid is searched in the time that the rest takes
    job.from_exits = question == "steps-to-exit"
    job.question, job.timer = DISTANCES if job.from_exits else QUESTIONS.index(question), no_timer()
    if not (start_timer is None and (timer is None or type(timer) is int and 1 <= timer <= max_timer)):
        timer, start_timer = check_timers(timer, start_timer)
    if timer is not None:
        job.timer = Timer(timer, start_timer or timer, 0)
    if job.from_exits:
        job.timer = timer_from_exits(job.timer)
    if type(method) is not str or <str>method != "auto":
        job.method = METHODS.index(check_choice("method", method, METHODS))
    if job.method != AUTO and job.question != STEPS:
        raise ValueError("the classic methods only count steps")
    return job


@cython.final
cdef class Question:
    """What to ask of many grids: one of QUESTIONS, with checked arguments.

    A `start` or an `exit` takes the place of each grid's own. A grid in which it is no open cell is refused.
    """

    cdef Job job
    cdef Point start, exit

    def __cinit__(self, str question not None, timer=None, start_timer=None, method="auto", start=None, exit=None):
        self.job = read_job(question, timer, start_timer, method)
        if read_pair(start, &self.start):
            self.job.starts = Points(&self.start, 1)
        if read_pair(exit, &self.exit):
            self.job.exits = Points(&self.exit, 1)
        if (self.job.starts.at or self.job.exits.at) and self.job.question not in (STEPS, ROUTE):
            raise ValueError("only steps and routes take other ends")

    @property
    def is_classic(self):
        return self.job.method != AUTO


@cython.final
cdef class RandomGrids:
    """A series of grids of independent cells. `walls` and `resets` are out of 2^16, or if `exact`, 2^32."""

    cdef Dice dice
    cdef Py_ssize_t rows, cols

    def __cinit__(self, shape, *, uint64_t seed, uint64_t attempt, uint64_t walls, uint64_t resets, ends, exact):
        cdef uint64_t whole = <uint64_t>1 << (32 if exact else 16)
        self.rows, self.cols = shape
        if not (is_valid_shape(self.rows, self.cols) and self.rows * self.cols >= 2):
            raise ValueError("the shape is invalid")
        if walls > whole or resets > whole - walls:
            raise ValueError("the shares are invalid")
        self.dice = Dice(
            seed=seed, attempt=attempt, walls=walls, resets=resets, corners=ends == "corners", bare=ends == "none",
            exact=exact,
        )

    def draw(self, out, uint64_t first):
        """Fill `out` with grids `first` onwards."""
        cdef Borrowed target = borrow(out, PyBUF_WRITABLE)
        cdef Searcher searcher = Searcher.__new__(Searcher)  # for its watch
        cdef uint8_t* cells = <uint8_t*>target.view.buf
        cdef Py_ssize_t size = self.rows * self.cols, count = target.view.len // size
        cdef int failure
        if target.view.len % size:
            raise ValueError("the buffer does not hold whole grids")
        with nogil:
            failure = kernels.random_cells(&self.dice, first, count, size, cells, &searcher.work.watch)
        searcher.check(failure, NULL)


cdef Borrowed lend_maps(Job* job, maps, Py_ssize_t count, Py_ssize_t cells):
    cdef Borrowed held = borrow(maps, PyBUF_WRITABLE)
    job.maps, job.map_width = <uint8_t*>held.view.buf, held.view.itemsize
    if job.map_width not in (1, 2, 4, 8) or held.view.len // job.map_width // cells < count:
        raise ValueError("the maps are too small, or of the wrong type")
    return held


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
        PyErr_CheckSignals()
    except BaseException as error:
        (<Searcher>searcher).interruption = error
        return True
    return (<Searcher>searcher).flag is not None and (<Searcher>searcher).flag.raised


@cython.final
cdef class Searcher:
    """A workspace and the searches that use it, for one thread at a time. Searches release the GIL."""

    cdef Workspace work
    cdef public Flag flag
    cdef object interruption
    cdef Searcher below  # on a Shelf

    def __cinit__(self, Flag flag=None):
        self.flag = flag
        self.work.watch = Watch(POLL_WORK, poll_searcher, <void*>self)

    def __dealloc__(self):
        release_workspace(&self.work)

    cdef Workspace* ready(self) noexcept:
        self.work.kernels, self.work.tuning, self.work.forced = kernels, &tuning, forced
        self.work.trail.size, self.work.trail.first, self.work.trail.numbers = 0, 0, NULL
        self.work.tiles.next_end = 0
        return &self.work

    cdef int check(self, int64_t outcome, const Job* job, Py_ssize_t index=0) except -1:
        """Raise the failure that an outcome stands for, if any."""
        note_kernels(self.work.ran)
        self.work.ran = 0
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
            raise Stopped() if error is None else error
        finally:
            error = None

    def answer(self, Question question not None, batch, Py_ssize_t first, Py_ssize_t last, answers, extra=None):
        """Answer grids `first` to `last` - 1 of a Batch, in those places of `answers`, an int64 buffer.

        `extra` is an array for their maps, or for routes a list that gets (first, their trail).
        """
        cdef Job job = question.job
        cdef Workspace* work = self.ready()
        cdef Numbers numbers
        cdef Stack source
        cdef const Entry* entries
        cdef Py_ssize_t done
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE, last, sizeof(int64_t)), cells, listing
        if not 0 <= first <= last or last - first > INT32_MAX:
            raise ValueError("the range is invalid")
        job.answers = <int64_t*>target.view.buf + first
        if batch.shape is None:
            cells, listing = borrow(batch.cells, PyBUF_SIMPLE), borrow(batch.table, PyBUF_SIMPLE, last, sizeof(Entry))
            entries = <const Entry*>listing.view.buf + first
            if job.question == DISTANCES or not entries_fit(entries, last - first, cells.view.len):
                raise ValueError("the table is invalid")
            source = Stack(<uint8_t*>cells.view.buf, <uint8_t*>cells.view.buf + cells.view.len, last - first, 0, 0)
            with nogil:
                done = answer_mixed(work, &source, entries, &job)
        else:
            cells = borrow_numbers(batch.stack, &numbers)
            if cells is None or not is_valid_shape(numbers.shape[1], numbers.shape[2]) or last > numbers.shape[0]:
                raise ValueError("the stack is invalid")
            if job.question == DISTANCES:
                _maps = lend_maps(&job, extra, last, numbers.shape[1] * numbers.shape[2])
                job.maps += first * numbers.shape[1] * numbers.shape[2] * job.map_width
            with nogil:
                done = answer_numbers(work, &numbers, first, last - first, &job)
        if work.trail.size:
            extra.append((first, work.trail.data[: work.trail.size]))
        self.check(job.answers[done] if done < last - first else 0, &job, first + done)

    def answer_pairs(self, Question question not None, cells, pairs, Py_ssize_t first, Py_ssize_t last, answers):
        """Count the steps of queries `first` to `last` - 1; `pairs` holds four int64 each: a start, then an exit."""
        cdef Job job = plain_job(STEPS, question.job.timer)
        cdef Workspace* work = self.ready()
        cdef Point start, exit
        cdef Grid grid
        _held = hold_grid(cells, &grid, None)
        cdef Query query = query_between(&grid, job.timer, Points(&start, 1), Points(&exit, 1))
        cdef Borrowed source = borrow(pairs, PyBUF_SIMPLE, last, 4 * sizeof(int64_t))
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE, last, sizeof(int64_t))
        cdef const int64_t* pair
        cdef int64_t outcome = 0
        cdef Py_ssize_t index = first
        with nogil:
            for index in range(max(first, 0), last):
                pair = <const int64_t*>source.view.buf + 4 * index
                start, exit = Point(pair[0], pair[1]), Point(pair[2], pair[3])
                if not (are_open(&grid, query.starts) and are_open(&grid, query.exits)):
                    outcome = BAD_GRID
                else:
                    outcome = STOPPED if must_stop(&work.watch, 256) else answer_query(work, &query, &job, 0)
                if not is_answer(outcome):
                    break
                (<int64_t*>target.view.buf)[index] = outcome
        self.check(outcome, &job, index)

    def answer_random(self, RandomGrids grids not None, list questions not None, uint64_t first, answers):
        """Count the steps of grids `first` onwards, in a row of the 2-D int64 `answers` for each question."""
        cdef tuple asked = tuple(questions)
        cdef bytearray timers = bytearray(len(asked) * sizeof(Timer))
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE)
        cdef Workspace* work = self.ready()
        cdef Py_ssize_t at
        cdef int failure
        for at in range(len(asked)):
            (<Timer*><char*>timers)[at] = (<Question?>asked[at]).job.timer
        cdef Series series = Series(
            dice=grids.dice, rows=grids.rows, cols=grids.cols, first=first, timers=<Timer*><char*>timers,
            timer_count=len(asked), count=target.view.len // sizeof(int64_t) // max(1, len(asked)),
        )
        with nogil:
            failure = answer_series(work, &series, <int64_t*>target.view.buf)
        self.check(failure, NULL)

    def unfold(self, Question question not None, bytes trail not None, offsets, cells, timers):
        """Write out a trail's routes. `offsets` has the place of each in the other two, from the trail's first on."""
        cdef Trail packed = Trail(<uint8_t*><char*>trail, len(trail), 0, 0, NULL)
        cdef Borrowed places = borrow(offsets, PyBUF_SIMPLE, 1, sizeof(int64_t))
        self.write_routes(&packed, &question.job, <int64_t*>places.view.buf, places.view.len // 8 - 1, cells, timers)

    cdef int write_routes(
        self, const Trail* trail, const Job* job, const int64_t* offsets, Py_ssize_t count, cells, timers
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
                trail, offsets, count, room, job.timer, <int64_t*>points.view.buf, timer_left, &self.work.watch
            )
        return self.check(failure, job)

    cdef object result(self, int64_t outcome, const Job* job, allocate):
        cdef int64_t[2] offsets = [0, outcome + 1]
        self.check(outcome, job)
        if job.question != ROUTE:
            return outcome
        if outcome == NO_ROUTE:
            return None
        cells, timers = allocate((outcome + 1, 2)), allocate(outcome + 1) if job.timer.full != NO_TIMER else None
        self.write_routes(&self.work.trail, job, offsets, 1, cells, timers)
        return outcome, cells, timers


@cython.final
cdef class Shelf:
    """Idle searchers, for any thread to take. One whose search fails is not put back, which frees its memory."""

    cdef Searcher top

    cpdef Searcher take(self, Flag flag=None):
        cdef Searcher searcher
        with cython.critical_section(self):
            searcher = self.top
            if searcher is not None:
                self.top, searcher.below = searcher.below, None
        if searcher is None:
            return Searcher(flag)
        searcher.flag = flag
        return searcher

    cpdef put(self, Searcher searcher):
        if searcher is None:
            raise TypeError("expected a searcher")
        with cython.critical_section(self):
            searcher.below, self.top = self.top, searcher


cdef Shelf spares = Shelf()


def ask(str question not None, grid, timer, start_timer, method, allocate):
    """Answer one grid with its own ends. `allocate(shape)` makes the arrays for a map or a route.

    Give the steps or the smallest timer, -1 if there is none; or the map; or None or a route's (steps, cells, timers).
    """
    cdef Job job = read_job(question, timer, start_timer, method)
    cdef Grid cells
    cdef int64_t outcome
    cdef uint8_t room[WORD_CELLS]
    _held = hold_grid(grid, &cells, "steps_to_exit_many" if job.from_exits else BULK_CALLS[job.question], room)
    fewest = allocate((cells.rows, cells.cols)) if job.question == DISTANCES else None
    _maps = None if fewest is None else lend_maps(&job, fewest, 1, cells.rows * cells.cols)
    cdef bint may_transpose = job.question in (STEPS, MIN_TIMER) and job.method == AUTO
    if may_transpose and magnitude(cells.row_stride) < magnitude(cells.col_stride):
        cells = Grid(cells.cells, cells.cols, cells.rows, cells.col_stride, cells.row_stride, NULL)  # in memory order
    cdef Stack stack = Stack(cells.cells, cells.cells + cells.rows * cells.cols, 1, cells.rows, cells.cols)
    cdef bint is_tiny = is_packed(&cells) and cells.rows * cells.cols <= WORD_CELLS and job.method == AUTO
    job.answers = &outcome
    if is_tiny and job.question == STEPS and job.timer.first == job.timer.full == USUAL_TIMER and forced == AUTO:
        kernels.word_lanes(&stack, &job, INT32_MAX, NULL, NULL)  # takes less time than a searcher and a plan
        if is_answer(outcome):
            note_kernels(1 << WORD_LANES)
            return outcome
    cdef Searcher searcher = spares.take()
    cdef Workspace* work = searcher.ready()
    if is_tiny:
        answer_stack(work, &stack, &job, 0)  # over sooner than the GIL could be released
    else:
        with nogil:
            if is_packed(&cells):
                answer_stack(work, &stack, &job, 0)
            else:
                outcome = answer_grid(work, &cells, &job, 0)
    try:
        result = searcher.result(outcome, &job, allocate)
    except Refused as refusal:
        raise refusal.error or grid_error(grid) from None
    if spares.top is None and bytes_held(work) <= SPARE_BYTES:  # fresh pages cost more than a small search does
        spares.put(searcher)
    return result if fewest is None else fewest


def ask_between(
    str question not None, cells, timer, start_timer, start, exit, allocate, Shelf idle not None, Flag flag=None
):
    """As `ask`, between any ends, for a Maze with these idle searchers. A map needs only one of the two."""
    cdef Job job = read_job(question, timer, start_timer, "auto")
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
    cdef Query query = query_between(&grid, job.timer, as_points(starts), as_points(exits))
    fewest = allocate((grid.rows, grid.cols)) if job.question == DISTANCES else None
    _maps = None if fewest is None else lend_maps(&job, fewest, 1, grid.rows * grid.cols)
    cdef Searcher searcher = idle.take(flag)
    cdef Workspace* work = searcher.ready()
    with nogil:
        outcome = answer_query(work, &query, &job, 0)
    try:
        result = searcher.result(outcome, &job, allocate)
    except Refused as refusal:
        raise refusal.error or grid_error(cells) from None
    with nogil:
        tidy_plane(&work.plane)  # now, so that the next search does not pay for this one
    idle.put(searcher)
    return result if fewest is None else fewest
