from nightmare._kernels.tuning cimport Tuning
from nightmare._kernels.workspace cimport Kernels

# What every search in this process uses.
cdef struct Settings:
    const Kernels* kernels
    Tuning tuning
    int forced  # see hooks.pyx
    unsigned ran  # likewise

cdef Settings settings
cdef void note_kernels(unsigned bits) noexcept
