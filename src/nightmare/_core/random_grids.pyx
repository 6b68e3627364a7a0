"""Grids of independent random cells, to be drawn whole or only as far as a search needs."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE
from libc.stdint cimport int64_t, uint64_t, uint8_t

from nightmare._core.questions cimport Question
from nightmare._core.searcher cimport Searcher
from nightmare._intake.cells cimport Borrowed, borrow, is_valid_shape
from nightmare._kernels.common cimport NO_TIMER, Dice, Series, Timer
from nightmare._kernels.random.series cimport answer_series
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

    cdef Series series_of(self, uint64_t first, Py_ssize_t count, Borrowed straight):
        cdef Series series = Series(
            dice=self.dice, rows=self.rows, cols=self.cols, first=first, count=count, timers=NULL, timer_count=0,
            straight=NULL,
        )
        if straight is not None:
            series.straight = <int64_t*>straight.view.buf
        return series

    def draw(self, out, uint64_t first, straight=None):
        """Fill `out` with grids `first` onwards, and any int64 `straight` with the steps between each one's ends."""
        cdef Borrowed target = borrow(out, PyBUF_WRITABLE)
        cdef Py_ssize_t size = self.rows * self.cols, count = target.view.len // size
        cdef Borrowed apart = None if straight is None else borrow(straight, PyBUF_WRITABLE, count, sizeof(int64_t))
        cdef Series series = self.series_of(first, count, apart)
        cdef Searcher searcher = Searcher.__new__(Searcher)
        cdef Workspace* work = searcher.ready()
        cdef int failure
        if target.view.len % size:
            raise ValueError("the buffer does not hold whole grids")
        with nogil:
            failure = work.kernels.random_cells(&series, <uint8_t*>target.view.buf, &work.watch)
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
        """Fill the int64 `parts` with the least resets, out of 2^32, that let grids `first` onwards be crossed, or -1."""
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
