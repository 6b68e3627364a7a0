from nightmare._kernels.common cimport Ran
from nightmare._kernels.tuning cimport Tuning
from nightmare._kernels.workspace cimport Kernels

# What every search in this process uses.
cdef struct Settings:
    const Kernels* kernels
    Tuning tuning
    int forced  # the kernel that a test has asked for, or AUTO
    Ran ran  # since a test last asked

cdef Settings settings
cdef void note_kernels(Ran ran) noexcept
