"""Running a survey's tasks on a Dask cluster. A task travels as a seed and a range, and comes back as totals."""

import contextlib
import pkgutil
import queue
import time
from collections.abc import Callable
from itertools import islice
from typing import Any

import nightmare
from nightmare._core import Flag, Searcher
from nightmare._rules import InputError
from nightmare._survey.connection import ask, import_distributed, plain_errors
from nightmare._survey.ledger import Ledger
from nightmare._survey.pace import Pace
from nightmare._survey.plan import cut_tasks
from nightmare._survey.tasks import Record, Result, Task, run_task

LONGEST_TASK = 1.0  # seconds; enough to dwarf what the scheduler spends on a task
TASKS_AHEAD = 32  # for each worker thread. An adaptive cluster grows only for over 5 s of waiting work a thread.
ROLL_CALL_SECONDS = 1.0

# Asked through the standard library, which a process has even if it lacks this package.
VERSION_QUERY = (pkgutil.resolve_name, "nightmare:__version__")


def check_version(place: str, theirs: object, ours: str) -> None:
    """`theirs` is the answer to VERSION_QUERY, or the error that it raised."""
    if theirs != ours:
        has = f"has nightmare {theirs}" if isinstance(theirs, str) else f"cannot import nightmare ({theirs})"
        raise InputError(f"{place} {has}; the whole cluster needs the client's version, {ours}")


def run_on_worker(task: Task, version: str) -> Result:
    """Workers can join between roll calls, so each task checks the version too."""
    check_version(f"the worker at {import_distributed().get_worker().address}", nightmare.__version__, version)
    return run_task(task, Searcher(Flag()))


class Roster:
    """The cluster's workers, which may come and go. Each has its version checked when it is first seen."""

    def __init__(self, client: Any, tell: Callable[[str], None]) -> None:
        self.client, self.tell = client, tell
        self.workers: dict[str, int] | None = None  # address: threads
        self.due = 0.0

    def threads(self) -> int:
        """At least 1, since an adaptive cluster starts workers only when there are tasks."""
        if time.monotonic() >= self.due:
            self.call_roll()
            self.due = time.monotonic() + ROLL_CALL_SECONDS
        return max(1, sum((self.workers or {}).values()))

    def call_roll(self) -> None:
        before, self.workers = self.workers, ask(self.client, self.client.nthreads)
        if not self.workers and before != {}:
            self.tell("the cluster has no workers; waiting for one")
        if joined := [address for address in self.workers or {} if address not in (before or {})]:
            versions = {}
            with contextlib.suppress(TimeoutError):  # a worker may be frozen; the next roll call tells
                versions = ask(self.client, self.client.run, *VERSION_QUERY, workers=joined, on_error="return")
            for address, version in versions.items():
                if not isinstance(version, OSError):  # it has left again
                    check_version(f"the worker at {address}", version, nightmare.__version__)


def run_on_cluster(ledger: Ledger, pace: Pace, record: Record, *, client: Any, tell: Callable[[str], None]) -> None:
    """Keep some tasks for each thread under way. Dask itself runs again those of a worker that is lost."""
    scheduler = f"the Dask scheduler at {client.scheduler.address}"
    roster = Roster(client, tell)
    running: dict[Any, Task] = {}
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    with plain_errors(client, scheduler):
        check_version(scheduler, scheduler_version(client), nightmare.__version__)
    tasks = cut_tasks(ledger, pace, longest=LONGEST_TASK, threads=roster.threads)
    try:
        while True:
            with plain_errors(client, scheduler):
                batch = list(islice(tasks, max(0, TASKS_AHEAD * roster.threads() - len(running))))
                futures = client.map(run_on_worker, batch, version=nightmare.__version__, pure=False) if batch else []
                for future, task in zip(futures, batch, strict=True):
                    running[future] = task
                    future.add_done_callback(finished.put)
                if not running:
                    return
                futures = drain(finished)
                try:
                    results = ask(client, client.gather, futures)
                except TimeoutError:  # the next roll call tells a frozen scheduler from a frozen worker
                    for future in futures:
                        finished.put(future)
                    continue
            for future, result in zip(futures, results, strict=True):
                record(running.pop(future), result)
    finally:
        for future in running:
            future.release()  # the scheduler drops a task that nobody wants


def scheduler_version(client: Any) -> object:
    try:
        return ask(client, client.run_on_scheduler, *VERSION_QUERY)
    except (ImportError, AttributeError) as error:
        return error


def drain(finished: queue.SimpleQueue[Any]) -> list[Any]:
    """Wait for a future, but no longer than until the next roll call; give all that are there."""
    try:
        first = finished.get(timeout=ROLL_CALL_SECONDS)
    except queue.Empty:
        return []
    return [first, *(finished.get() for _ in range(finished.qsize()))]
