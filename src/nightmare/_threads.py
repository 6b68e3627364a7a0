"""Sharing work among threads, so that Ctrl-C or an error stops all of them."""

from __future__ import annotations

import _thread
import os

from nightmare import _core
from nightmare._rules import whole_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MOST_THREADS = 256


def thread_count(threads: object) -> int:
    """Check a `threads` argument; None means the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads, 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def share_out(work: Callable[[_core.Searcher, int, int], bool | None], count: int, chunk: int, threads: int) -> None:
    """Call `work(searcher, first, last)` over range(count), `chunk` at a time, each thread with its own searcher.

    Chunks are taken in order. Once `work` returns True no more are taken, but those begun are finished.
    """
    threads = min(threads, -(-count // chunk), MOST_THREADS)
    firsts, lock, stop = iter(range(0, count, chunk)), _thread.allocate_lock(), _core.Flag()

    def take_chunks() -> None:
        nonlocal firsts
        searcher = _core.Searcher(stop)
        try:
            while not stop.raised:
                with lock:
                    first = next(firsts, None)
                if first is None:
                    return
                if work(searcher, first, min(first + chunk, count)):
                    firsts = iter(())
        except _core.Stopped:
            pass  # another thread failed, and its error is the one to raise
        except BaseException:
            stop.raised = True
            raise

    if threads <= 1:
        return take_chunks()

    import contextlib
    from concurrent.futures import ThreadPoolExecutor, wait

    with ThreadPoolExecutor(threads - 1) as pool:
        helpers = []
        try:
            with contextlib.suppress(RuntimeError):  # the system allows no more threads; fewer do the same work
                for _ in range(threads - 1):
                    helpers.append(pool.submit(take_chunks))
            take_chunks()
            while wait(helpers, 0.05).not_done:  # on Windows, a wait with no timeout ignores Ctrl-C
                pass
        finally:
            stop.raised = True
    for helper in helpers:
        helper.result()
