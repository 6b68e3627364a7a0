"""Running a survey's tasks on this machine's threads."""

import threading

from nightmare._core import Searcher
from nightmare._survey.ledger import Ledger
from nightmare._survey.pace import Pace
from nightmare._survey.plan import cut_tasks
from nightmare._survey.tasks import Record, run_task
from nightmare._threads import share_out

LONGEST_TASK = 0.05  # seconds; handing out a task is nearly free here, and small ones lose little to Ctrl-C


def run_on_threads(ledger: Ledger, pace: Pace, record: Record, *, threads: int) -> None:
    tasks = cut_tasks(ledger, pace, longest=LONGEST_TASK, threads=lambda: threads)
    lock = threading.Lock()

    def run_next(searcher: Searcher, _first: int, _last: int) -> bool:
        with lock:
            task = next(tasks, None)
        if task is not None:
            result = run_task(task, searcher)
            with lock:
                record(task, result)
        return task is None

    # Tasks are cut as they are taken, so their number is not known; the grids are a bound on it.
    share_out(run_next, ledger.study.count * len(ledger.entries), chunk=1, threads=threads)
