"""Sharing work among threads, so that Ctrl-C or an error stops all of them."""

from __future__ import annotations

import os

from nightmare import _core
from nightmare._rules import whole_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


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
    threads = min(threads, -(-count // chunk), 256)
    firsts = iter(range(0, count, chunk))
    stop = _core.Flag()
    done = False
    errors: list[BaseException] = []

    def take_chunks() -> None:
        nonlocal done
        searcher = _core.Searcher(stop)
        while not (done or stop.raised) and (first := next(firsts, None)) is not None:
            if work(searcher, first, min(first + chunk, count)):
                done = True

    def assist() -> None:
        try:
            take_chunks()
        except BaseException as error:
            errors.append(error)
            stop.raised = True

    if threads <= 1:
        return take_chunks()

    import threading

    helpers = [threading.Thread(target=assist, daemon=True) for _ in range(threads - 1)]
    try:
        for helper in helpers:
            try:
                helper.start()
            except RuntimeError:  # the system allows no more threads; fewer do the same work
                break
        take_chunks()
        for helper in helpers:
            while helper.is_alive():
                helper.join(0.05)  # on Windows, a wait with no timeout ignores Ctrl-C
    except _core.Stopped:
        pass  # a helper failed, and its error is raised below
    finally:
        stop.raised = True
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if errors:
        raise errors[0]
