"""One thread's searches of many grids: their memory, their errors, and stopping them."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport perf_counter
from libc.stdint cimport INT32_MAX, int64_t, uint8_t

from nightmare._core.cpu cimport note_kernels, settings
from nightmare._core.questions cimport Question, Results, lend_maps
from nightmare._intake.cells cimport Borrowed, borrow, borrow_numbers, hold_grid, is_valid_shape, narrow_cells
from nightmare._intake.narrowing cimport Numbers, is_contiguous
from nightmare._kernels.answers cimport answer_trip
from nightmare._kernels.common cimport (
    BAD_GRID, DISTANCES, GRID_CHANGED, NO_MEMORY, OVER_BUDGET, POLL_WORK, STEPS, STOPPED, TOO_FAR, Entry, Grid, Job,
    Point, Points, Stack, Trip, Watch, are_open, is_answer, must_stop, plain_job, trip_between,
)
from nightmare._kernels.lanes.batch cimport answer_mixed, answer_stack
from nightmare._kernels.memory cimport reserve
from nightmare._kernels.routes.trail cimport Trail, unfold_trail
from nightmare._kernels.workspace cimport Workspace, release_workspace

from nightmare._rules import METHODS, LimitError, budget_error

cdef enum:
    NARROWED_CELLS = 1 << 18  # converted to bytes at a time, so that they are still in the cache when searched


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

    def __cinit__(self, Flag flag=None):
        self.flag = flag
        self.work.watch = Watch(POLL_WORK, poll_searcher, <void*>self)

    def __dealloc__(self):
        release_workspace(&self.work)

    cdef Workspace* ready(self) noexcept:
        self.work.kernels, self.work.tuning, self.work.forced = settings.kernels, &settings.tuning, settings.forced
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
            results.trails.append((first, work.trail.data[: work.trail.size]))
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
        """Likewise for grids of one shape."""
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

    def answer_pairs(self, Question question not None, cells, pairs, Py_ssize_t count, answers, double seconds):
        """Count the steps of queries; `pairs` holds four int64 each: a start, then an exit.

        None is begun after so many seconds, except the first. Give how many were answered.
        """
        cdef Job job = plain_job(STEPS, question.job.timer)
        cdef Workspace* work = self.ready()
        cdef Point start, exit
        cdef Grid grid
        _held = hold_grid(cells, &grid, None)
        cdef Trip trip = trip_between(&grid, job.timer, Points(&start, 1), Points(&exit, 1))
        cdef Borrowed source = borrow(pairs, PyBUF_SIMPLE, count, 4 * sizeof(int64_t))
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE, count, sizeof(int64_t))
        cdef const int64_t* pair
        cdef int64_t outcome = 0
        cdef Py_ssize_t index = 0
        cdef double deadline = perf_counter() + seconds
        with nogil:
            while index < count and (index == 0 or perf_counter() < deadline):
                pair = <const int64_t*>source.view.buf + 4 * index
                start, exit = Point(pair[0], pair[1]), Point(pair[2], pair[3])
                if not (are_open(&grid, trip.starts) and are_open(&grid, trip.exits)):
                    outcome = BAD_GRID
                elif must_stop(&work.watch, 256):
                    outcome = STOPPED
                else:
                    outcome = answer_trip(work, &trip, &job, 0)
                if not is_answer(outcome):
                    break
                (<int64_t*>target.view.buf)[index] = outcome
                index += 1
        self.check(outcome, &job, index)
        return index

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
