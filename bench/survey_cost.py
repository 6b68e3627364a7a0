"""What `survey` costs beyond making and solving its grids: on local threads, and for each task on Dask.

Usage: python bench/survey_cost.py [--grids N] [--tasks N]
"""

import argparse
import logging
import time
from unittest import mock

import nightmare
from nightmare._survey import cluster

SHAPE, SEED, WALLS, RESETS = (8, 8), 1, 0.2, 0.15
SLICE = 1_000_000  # grids that the baseline holds at a time; 10^8 at once would take 7 GB
ROUNDS = 3


def survey(count, **engine):
    (row,) = nightmare.survey(count, shapes=[SHAPE], walls=[WALLS], resets=[RESETS], seed=SEED, **engine)
    return row["solved"]


def timed(function, *arguments, **options):
    began = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - began, result


def generate_and_solve(count, threads):
    """Give the seconds spent in the two calls, and the grids solved. Counting them is not timed."""
    seconds = solved = 0
    for first in range(0, count, SLICE):
        options = {"seed": SEED, "walls": WALLS, "resets": RESETS, "first": first, "threads": threads}
        making, grids = timed(nightmare.generate, min(SLICE, count - first), SHAPE, **options)
        solving, answers = timed(nightmare.solve_many, grids, threads=threads)
        seconds += making + solving
        solved += int((answers >= 0).sum())
    return seconds, solved


def compare_on_threads(count, threads):
    rounds = [(generate_and_solve(count, threads), timed(survey, count, threads=threads)) for _ in range(ROUNDS)]
    if len({solved for pair in rounds for _, solved in pair}) != 1:
        raise SystemExit("survey and solve_many disagree")
    baseline, ours = (min(side)[0] for side in zip(*rounds, strict=True))
    label = "one thread" if threads == 1 else "all cores"
    print(f"{label}: survey {ours:.2f} s, generate + solve_many {baseline:.2f} s, ratio {ours / baseline:.2f}")


def dask_seconds_per_task(tasks):
    """Time tasks of one grid each, so that the client, the scheduler and the workers do nothing but pass them on."""
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=logging.ERROR, **loopback) as workers,
        Client(workers) as client,
        mock.patch.object(cluster, "LONGEST_TASK", 0),
    ):
        survey(100, client=client)  # the workers import the package
        seconds, solved = min(timed(survey, tasks, client=client) for _ in range(ROUNDS))
    if solved != survey(tasks):
        raise SystemExit("the cluster and local threads disagree")
    return seconds / tasks


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--grids", type=int, default=10**8)
    parser.add_argument("--tasks", type=int, default=2000)
    args = parser.parse_args()

    print(f"{args.grids:,} grids of 8x8 ({nightmare.isa()}), best of {ROUNDS}")
    compare_on_threads(args.grids, 1)
    compare_on_threads(args.grids, None)

    cost, full_task = dask_seconds_per_task(args.tasks), cluster.LONGEST_TASK
    print(f"Dask, two workers on loopback: {cost * 1e3:.2f} ms a task, over {args.tasks:,} tasks")
    print(f"a full task is {full_task:.2f} s of work, so one scheduler feeds about {full_task / cost:.0f} threads")


if __name__ == "__main__":
    main()
