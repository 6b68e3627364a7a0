"""The C and Numba peers each have a form with branches and one without. A workload gets the faster."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

import numpy as np


class Search(NamedTuple):
    form: Callable
    grids: np.ndarray
    timer: int

    def __call__(self):
        return self.form(self.grids, self.timer)


def state_type(timer):
    if timer <= 250:
        return "uint8"
    return "uint16" if timer <= 65_000 else "uint32"


def faster_form(forms, grids, timer):
    """Race the forms on these grids, and give the winner's search."""

    def seconds(form):
        form(np.full((1, 1, grids.shape[2]), 2, np.uint8), timer)  # compile before timing
        times = []
        while len(times) < 3 and sum(times) < 1:
            began = perf_counter()
            form(grids, timer)
            times.append(perf_counter() - began)
        return min(times)

    return Search(min(forms, key=seconds), grids, timer)
