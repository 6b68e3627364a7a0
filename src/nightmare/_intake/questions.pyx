"""What is asked of the grids, and where the results go. The kernels take the two together, as a Job."""

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE
from libc.stdint cimport uint8_t

from nightmare._intake.cells cimport borrow
from nightmare._intake.points cimport read_pair
from nightmare._kernels.common cimport (
    DISTANCES, ROUTE, STEPS, USUAL_TIMER, Job, Points, Timer, no_timer, plain_job, timer_from_exits, whole_timer,
)
from nightmare._kernels.names cimport AUTO

from nightmare import _rules
from nightmare._rules import check_choice, check_ends, check_timers

cdef tuple METHODS = _rules.METHODS
cdef tuple QUESTIONS = ("steps", "route", "distances", "min-timer")  # and "steps-to-exit", a kind of "distances"
cdef object usual_timer = USUAL_TIMER, max_timer = _rules.MAX_TIMER


cdef Timer read_timer(timer, start_timer) except *:
    cdef bint is_plain = timer is None or type(timer) is int and 1 <= timer <= max_timer
    if start_timer is not None or not is_plain:
        timer, start_timer = check_timers(timer, start_timer)
    if timer is None:
        return no_timer()
    return Timer(full=timer, first=start_timer or timer, spare=0)


cdef Job read_job(str question, timer, start_timer, method, ends) except *:
    cdef Job job = plain_job(STEPS, whole_timer(USUAL_TIMER))
    if ends is not None:
        job.is_crossing = check_ends(ends)
    if question == "steps" and timer is usual_timer and start_timer is None and method is METHODS[AUTO]:
        return job  # a tiny grid is searched in the time that the rest takes
    job.timer = read_timer(timer, start_timer)
    if question == "steps-to-exit":
        job.question, job.from_exits = DISTANCES, True
        job.timer = timer_from_exits(job.timer)
    else:
        job.question = QUESTIONS.index(question)
    if type(method) is not str or <str>method != "auto":
        job.method = METHODS.index(check_choice("method", method, METHODS))
    if job.method != AUTO and job.question != STEPS:
        raise ValueError("the classic methods only count steps")
    if job.is_crossing and job.question == DISTANCES:
        raise ValueError("a map has no edges for ends")
    return job


cdef Borrowed lend_maps(Job* job, maps, Py_ssize_t count, Py_ssize_t cells):
    cdef Borrowed held = borrow(maps, PyBUF_WRITABLE)
    job.maps, job.map_width = <uint8_t*>held.view.buf, held.view.itemsize
    if job.map_width not in (1, 2, 4, 8) or held.view.len // job.map_width // cells < count:
        raise ValueError("the maps are too small, or of the wrong type")
    return held


@cython.final
cdef class Question:
    """What to ask of many grids: one of QUESTIONS, with checked arguments.

    A `start` or an `exit` takes the place of each grid's own. A grid in which it is no open cell is refused.
    """

    def __cinit__(
        self, str question not None, timer=None, *, start_timer=None, method="auto", ends=None, start=None, exit=None
    ):
        self.job = read_job(question, timer, start_timer, method, ends)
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
cdef class Results:
    """For one batch: an int64 buffer for the outcomes, and an array for any maps.

    Routes are added to `trails`, packed, each part as (its first grid, its bytes).
    """

    def __cinit__(self, answers, *, maps=None):
        self.answers, self.maps, self.trails = answers, maps, []
