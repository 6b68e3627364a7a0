"""The C and Numba peers each have a form with branches and one without. A workload gets the faster."""

from functools import partial
from time import perf_counter


def state_type(timer):
    if timer <= 250:
        return "uint8"
    return "uint16" if timer <= 65_000 else "uint32"


def faster_form(forms, grids, timer):
    """Race the forms on these grids, and give the winner's search."""

    def seconds(form):
        form(grids[:1, :1, :1] * 0 + 2, timer)  # compile before timing
        times = []
        while len(times) < 3 and sum(times) < 0.3:
            began = perf_counter()
            form(grids, timer)
            times.append(perf_counter() - began)
        return min(times)

    return partial(min(forms, key=seconds), grids, timer)
