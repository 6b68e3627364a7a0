"""Which of the vector builds this CPU runs."""

from cpython.pycapsule cimport PyCapsule_GetPointer

from nightmare._kernels.common cimport Ran, cpu_level
from nightmare._kernels.names cimport AUTO
from nightmare._kernels.tuning cimport measured_tuning
from nightmare._kernels.workspace cimport Kernels

import os

from nightmare._rules import InputError, shown

ISAS = ("portable", "avx2", "avx512")  # by cpu_level()


def available_isas():
    return ISAS[: cpu_level() + 1]


def use_isa(name):
    """Choose the vector build. One is imported only once the CPU is known to run it."""
    if name not in available_isas():
        cause = "is not available on this CPU" if name in ISAS else "is unknown"
        raise InputError(f"NIGHTMARE_ISA: {shown(name)} {cause}; choose from {', '.join(available_isas())}")
    build = __import__(f"nightmare._kernels.vector.{name}", fromlist=["kernels"])
    settings.kernels = <const Kernels*>PyCapsule_GetPointer(build.kernels, "nightmare.kernels")
    settings.tuning = measured_tuning(settings.kernels.vector_bytes)


def isa():
    return settings.kernels.name.decode()


def tuning():
    return <dict>settings.tuning


cdef void note_kernels(Ran ran) noexcept:
    if ran.kernels & ~settings.ran.kernels or ran.ways & ~settings.ran.ways:  # so that threads share it only to read
        settings.ran = Ran(settings.ran.kernels | ran.kernels, settings.ran.ways | ran.ways)


settings.forced, settings.ran = AUTO, Ran(0, 0)
use_isa(os.environ.get("NIGHTMARE_ISA") or ISAS[cpu_level()])
