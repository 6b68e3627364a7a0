"""The grids to time: generated ones, or the first of a file's."""

from collections.abc import Iterable
from dataclasses import dataclass
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

import nightmare
from nightmare._generators.recipe import DEFAULT_RESETS
from nightmare._rules import InputError

Grid = NDArray[np.uint8]
Grids = NDArray[np.uint8] | list[Grid]

# Pure Python gets through no more than this in its share of the time.
MOST_GRIDS = 50_000
MOST_CELLS = 2**24
SIZED_CELLS = 2**22  # for a size that is asked for
READING_SECONDS = 2.0


@dataclass(frozen=True)
class Workload:
    name: str
    grids: Grids
    is_sample: bool = False  # the source holds more grids than these


def generated(timer: int | None) -> list[Workload]:
    """Judge-sized grids, middling ones, and large ones that have to be crossed."""
    large = nightmare.generate(4, (512, 512), seed=1, ends="corners", solvable=timer is None or timer >= 6)
    return [
        Workload("random 8x8", nightmare.generate(20_000, (8, 8), seed=1)),
        Workload("random 64x64", nightmare.generate(500, (64, 64), seed=1)),
        Workload("random 512x512, corner to corner", large),
    ]


def of_size(shape: tuple[int, int], timer: int | None) -> Workload:
    """Solvable grids that have to be crossed. Below the usual timer they get more resets, or few would be solvable."""
    size = "{}x{}".format(*shape)
    count = min(max(1, SIZED_CELLS // max(1, shape[0] * shape[1])), 20_000)
    resets = min(max(DEFAULT_RESETS, 5.4 / (timer or 6) ** 2), 0.75)
    try:
        grids = nightmare.generate(count, shape, seed=1, resets=resets, ends="corners", solvable=True, timer=timer)
    except InputError as error:
        raise type(error)(f"--size {size}: {str(error).partition('; try')[0]}") from None
    return Workload(f"random {size}, corner to corner", grids)


def sampled(name: str, source: Iterable[Grid]) -> Workload:
    """Take the first grids of `source`: all of a small file, and as much of a large one as can be used."""
    deadline = perf_counter() + READING_SECONDS
    grids: list[Grid] = []
    cells, is_sample = 0, False
    for grid in source:
        if grids and (len(grids) == MOST_GRIDS or cells + grid.size > MOST_CELLS or perf_counter() > deadline):
            is_sample = True
            break
        grids.append(grid)
        cells += grid.size
    if len(grids) == 1:  # a list would be copied by every call that is timed
        return Workload(name, grids[0][np.newaxis], is_sample)
    is_uniform = len({grid.shape for grid in grids}) == 1
    return Workload(name, np.stack(grids) if is_uniform else grids, is_sample)
