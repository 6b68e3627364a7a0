"""Sharing work among threads, so that Ctrl-C or an error stops all of them."""

from __future__ import annotations

import os

from nightmare._core import Flag, Refused, Searcher, Stopped
from nightmare._intake.questions import Question, Results
from nightmare._rules import whole_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from nightmare._intake.batch import AnyBatch

MOST_THREADS = 256
CHUNK_CELLS = 1 << 22  # the most that a thread takes at a time
THREAD_CELLS = 1 << 19  # the least that repays starting a thread
CLASSIC_SLOWNESS = 32  # about how many times as long a cell takes with a method other than auto


def thread_count(threads: object) -> int:
    """Check a `threads` argument; None means the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1)
    if hasattr(os, "process_cpu_count"):  # from Python 3.13; it honours PYTHON_CPU_COUNT
        return os.process_cpu_count() or 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_out(
    work: Callable[[Searcher, int, int], bool | None],
    count: int,
    *,
    chunk: int,
    threads: int,
    searcher: Searcher | None = None,
) -> None:
    """Call `work(searcher, first, last)` over range(count), `chunk` at a time, each thread with its own searcher.

    Chunks are taken in order. Once `work` returns True no more are taken, but those begun are finished.
    `searcher` is used if one thread is enough.
    """
    threads = min(threads, -(-count // chunk), MOST_THREADS)
    if threads <= 1:
        searcher = searcher or Searcher()
        for first in range(0, count, chunk):
            if work(searcher, first, min(first + chunk, count)):
                break
        return
    import threading  # concurrent.futures takes no work once the main thread has ended

    firsts, lock, stop = iter(range(0, count, chunk)), threading.Lock(), Flag()
    errors: list[BaseException] = []

    def take_chunks() -> None:
        nonlocal firsts
        try:
            searcher = Searcher(stop)
            while not stop.raised:
                with lock:
                    first = next(firsts, None)
                if first is None:
                    return
                if work(searcher, first, min(first + chunk, count)):
                    firsts = iter(())
        except Stopped:
            pass  # another thread failed, and its error is the one to raise
        except BaseException as error:
            errors.append(error)
            stop.raised = True

    helpers = [threading.Thread(target=take_chunks) for _ in range(threads - 1)]
    try:
        for helper in helpers:
            try:
                helper.start()
            except RuntimeError:  # the system allows no more threads, or Python is ending; fewer do the same work
                break
        take_chunks()
        for helper in helpers:
            while helper.is_alive():
                helper.join(0.05)  # on Windows, a wait with no timeout ignores Ctrl-C
    finally:
        stop.raised = True
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if errors:
        raise errors[0]


def answer_batch(question: Question, batch: AnyBatch, results: Results, *, threads: int, searcher: Searcher) -> None:
    """As `Searcher.answer`, over threads. It raises `Refused` for the first grid that has no answer."""
    work = batch.size * CLASSIC_SLOWNESS if question.is_classic else batch.size
    threads = max(1, min(threads, work // THREAD_CELLS))
    chunks = max(4 * threads if threads > 1 else 1, batch.size // CHUNK_CELLS)
    if chunks == 1:
        searcher.answer(question, batch, 0, batch.count, results)
        return
    refusals: list[Refused] = []

    def answer(searcher: Searcher, first: int, last: int) -> bool:
        try:
            searcher.answer(question, batch, first, last, results)
        except Refused as refusal:
            refusals.append(refusal)
        return bool(refusals)

    share_out(answer, batch.count, chunk=max(1, -(-batch.count // chunks)), threads=threads, searcher=searcher)
    if refusals:
        raise min(refusals, key=lambda refusal: refusal.index)
