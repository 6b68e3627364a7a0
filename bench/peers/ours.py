"""The public call on one thread, its checking of the input included."""

import nightmare


def prepare(grids, timer):
    if len(grids) == 1:
        return lambda: [nightmare.solve(grids[0], timer=timer)]
    return lambda: nightmare.solve_many(grids, timer=timer, threads=1)
