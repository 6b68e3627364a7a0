# Choosing the vector build. A build is imported only once the CPU is known to run it.

ISAS = ("portable", "avx2", "avx512")  # by cpu_level()
cdef const Kernels* kernels = NULL


def available_isas():
    return ISAS[: cpu_level() + 1]


def use_isa(name):
    global kernels
    if name not in available_isas():
        cause = "is not available on this CPU" if name in ISAS else "is unknown"
        raise InputError(f"NIGHTMARE_ISA: {shown(name)} {cause}; choose from {', '.join(available_isas())}")
    build = __import__(f"nightmare._kernels.{name}", fromlist=["kernels"])
    kernels = <const Kernels*>PyCapsule_GetPointer(build.kernels, "nightmare.kernels")


def isa():
    return kernels.name.decode()


use_isa(os.environ.get("NIGHTMARE_ISA") or available_isas()[len(available_isas()) - 1])
