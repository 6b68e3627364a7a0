"""A survey from start to finish: resume, run, save and write."""

import contextlib
import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from nightmare._files import check_writable, has_room_beside, is_replaceable, sole_writer
from nightmare._formats.extensions import table_format_of
from nightmare._formats.writing import open_target
from nightmare._rules import DEFAULT_TIMER, InputError, shown
from nightmare._survey.checkpoint import Checkpoint, insist
from nightmare._survey.cluster import run_on_cluster
from nightmare._survey.connection import check_client
from nightmare._survey.ledger import Ledger
from nightmare._survey.local import run_on_threads
from nightmare._survey.pace import Pace
from nightmare._survey.progress import progress_bar
from nightmare._survey.study import Study, check_study
from nightmare._survey.table import Row, as_csv, rows_of
from nightmare._survey.tasks import Result, Task
from nightmare._threads import thread_count

Tell = Callable[[str], None]


def survey(
    count: int,
    *,
    shapes: Iterable[Sequence[int]],
    walls: Iterable[float],
    resets: Iterable[float],
    timers: Iterable[int | None] = (DEFAULT_TIMER,),
    seed: int,
    ends: str = "random",
    exact_shares: bool = False,
    threads: int | None = None,
    client: Any = None,
    output: str | os.PathLike[str] | None = None,
    progress: bool = False,
) -> list[dict[str, Any]]:
    """Solve `count` random grids at every combination of shape, wall share, reset share and timer.

    The grids of a combination are those of `generate(count, shape, seed=seed, walls=..., resets=..., ends=ends)`.
    The result does not depend on `threads`, on `client`, or on whether the survey was resumed.

    Args:
        count: Grids for each combination; at least 1.
        shapes, walls, resets, timers: The values to combine. No wall share and reset share may sum past 1.
        seed, exact_shares: As for `generate`.
        ends: "random" or "corners", as for `generate`. Or "edges": on the grids of `ends="none"`, from any open cell
            of the first column, with a full timer, to any of the last.
        threads: How many local threads; by default, one for each core. Not used with a client.
        client: A `dask.distributed.Client` to run on. Its cluster needs this version of the package.
        output: A CSV, TSV or JSON file to write. Until then, work is saved beside it, and the same call resumes.
        progress: Show a progress bar on standard error; needs tqdm.

    Returns:
        A dict for each combination, with the timer varying fastest; `pandas.DataFrame` takes the list. The keys are
        rows, cols, walls, resets, timer, count, solved, share, share_low and share_high (a 95% Wilson interval),
        mean_steps, min_steps, max_steps, sd_steps and mean_straight (over the solved grids; None if there are too
        few), and ends, seed and exact_shares. mean_straight is the mean steps if there were no walls and no timer.

    Raises:
        InputError: The parameters are impossible, the saved work is another survey's, another survey is writing
            `output`, or versions differ.
        ConnectionError: The cluster was lost, stopped answering, or cancelled the work.

    Of a large grid, only the cells that a search needs are drawn. Memory does not grow with `count`.

    >>> rows = survey(1000, shapes=[(16, 16)], walls=[0.2], resets=[0.05, 0.2], seed=1)
    >>> [(row["resets"], row["solved"]) for row in rows]
    [(0.05, 347), (0.2, 945)]
    """
    study = check_study(
        count, shapes=shapes, walls=walls, resets=resets, timers=timers, seed=seed, ends=ends, exact_shares=exact_shares
    )
    if not isinstance(output, str | os.PathLike | None):
        raise InputError(f"output must be a path, not {shown(output)}")
    path = None if output is None else os.fsdecode(output)
    return run_study(
        study, threads=threads, client=client, output=path, progress=progress, tell=lambda _: None, warn=warnings.warn
    )


def run_study(
    study: Study, *, threads: int | None, client: Any, output: str | None, progress: bool, tell: Tell, warn: Tell
) -> list[Row]:
    """`tell` is given news, and `warn` faults that the survey outlives."""
    threads, ledger = thread_count(threads), Ledger(study)
    if client is not None:
        check_client(client)

    def record(task: Task, result: Result) -> None:
        ledger.add(task, result.tallies)
        pace.note(task, result.seconds)
        advance()
        if checkpoint:
            checkpoint.save_if_due()

    with open_checkpoint(output, ledger, tell=tell, warn=warn) as checkpoint:
        pace = Pace(ledger)
        with progress_bar(pace, progress) as advance:
            if client is None:
                run_on_threads(ledger, pace, record, threads=threads)
            else:
                run_on_cluster(ledger, pace, record, client=client, tell=tell)
        rows = rows_of(ledger)
        if output is not None and checkpoint:
            insist(lambda: write_rows(rows, output))
        elif output is not None:  # a pipe or a device may have taken a part, so it gets one try
            write_rows(rows, output)
    return rows


def write_rows(rows: list[Row], output: str) -> None:
    with open_target(output) as file:
        if (format := table_format_of(output)) == "json":
            file.write(json.dumps(rows).encode() + b"\n")
        else:
            file.write(as_csv(rows, "\t" if format == "tsv" else ","))


@contextlib.contextmanager
def open_checkpoint(output: str | None, ledger: Ledger, *, tell: Tell, warn: Tell) -> Iterator[Checkpoint | None]:
    """Resume any saved work. Save it again if the block fails, and otherwise discard it."""
    if output is not None:
        table_format_of(output)
        check_writable(output)
    if output is None or not is_replaceable(output):  # a descriptor, a pipe or a device has no place beside it
        yield None
        return
    if not has_room_beside(output):
        warn(f"the folder of {output} may not be written, so no work is saved on the way")
        yield None
        return
    with sole_writer(output):
        checkpoint = Checkpoint(output, ledger, warn)
        checkpoint.load()
        if ledger.work_done():
            tell(f"resuming from {checkpoint.path}, {percent_done(ledger)} done")
        try:
            yield checkpoint
        except BaseException:
            if ledger.work_done():
                insist(checkpoint.save)
                tell(f"stopped with {percent_done(ledger)} saved in {checkpoint.path}; the same command resumes")
            raise
        checkpoint.discard()


def percent_done(ledger: Ledger) -> str:
    return f"{1000 * ledger.work_done() // ledger.work_in_all() / 10}%"
