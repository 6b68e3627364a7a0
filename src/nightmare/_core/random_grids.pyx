"""Grids of independent random cells, to be drawn whole or only as far as a search needs."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE
from libc.stdint cimport int64_t, uint64_t, uint8_t

from nightmare._core.questions cimport Question
from nightmare._core.searcher cimport Searcher
from nightmare._intake.cells cimport Borrowed, borrow, is_valid_shape
from nightmare._kernels.common cimport NO_TIMER, Dice, Timer
from nightmare._kernels.random.series cimport Series, answer_series, measure_straight_ways
from nightmare._kernels.random.thresholds cimport find_thresholds
from nightmare._kernels.workspace cimport Workspace


@cython.final
cdef class RandomGrids:
    """A series of grids of independent cells. `walls` and `resets` are out of 2^32."""

    cdef Dice dice
    cdef Py_ssize_t rows, cols

    def __cinit__(self, shape, *, uint64_t seed, uint64_t attempt, uint64_t walls, uint64_t resets, ends, exact):
        cdef uint64_t whole = <uint64_t>1 << 32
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
        cdef Searcher searcher = Searcher.__new__(Searcher)
        cdef Workspace* work = searcher.ready()
        cdef uint8_t* cells = <uint8_t*>target.view.buf
        cdef Py_ssize_t size = self.rows * self.cols, count = target.view.len // size
        cdef int failure
        if target.view.len % size:
            raise ValueError("the buffer does not hold whole grids")
        with nogil:
            failure = work.kernels.random_cells(&self.dice, first, count, size, cells, &work.watch)
        searcher.check(failure, NULL)

    def answer(self, Searcher searcher not None, list questions not None, uint64_t first, answers):
        """Count the steps of grids `first` onwards, in a row of the 2-D int64 `answers` for each question."""
        cdef tuple asked = tuple(questions)
        cdef bytearray timers = bytearray(len(asked) * sizeof(Timer))
        cdef Borrowed target = borrow(answers, PyBUF_WRITABLE)
        cdef Workspace* work = searcher.ready()
        cdef Py_ssize_t at
        cdef int failure
        for at in range(len(asked)):
            (<Timer*><char*>timers)[at] = (<Question?>asked[at]).job.timer
        cdef Series series = self.series_from(first, target)
        series.timers, series.timer_count = <Timer*><char*>timers, len(asked)
        series.count //= max(1, len(asked))
        with nogil:
            failure = answer_series(work, &series, <int64_t*>target.view.buf)
        searcher.check(failure, NULL)

    cdef Series series_from(self, uint64_t first, Borrowed target):
        return Series(
            dice=self.dice, rows=self.rows, cols=self.cols, first=first, timers=NULL, timer_count=1,
            count=target.view.len // sizeof(int64_t),
        )

    def straight_ways(self, uint64_t first, steps):
        """Fill the int64 `steps` with those between the ends of grids `first` onwards, were nothing in the way."""
        cdef Borrowed target = borrow(steps, PyBUF_WRITABLE)
        cdef Series series = self.series_from(first, target)
        with nogil:
            measure_straight_ways(&series, <int64_t*>target.view.buf)

    def thresholds(self, Searcher searcher not None, Question question not None, uint64_t first, parts):
        """Fill the int64 `parts` with the least resets, out of 2^32, that let grids `first` onwards be crossed, or -1."""
        cdef Borrowed target = borrow(parts, PyBUF_WRITABLE)
        cdef Series series = self.series_from(first, target)
        cdef Workspace* work = searcher.ready()
        cdef int failure
        if not self.dice.bare or question.job.timer.full == NO_TIMER:
            raise ValueError("a threshold needs a timer, and grids with no ends")
        series.timers = &question.job.timer
        with nogil:
            failure = find_thresholds(work, &series, <int64_t*>target.view.buf)
        searcher.check(failure, NULL)
