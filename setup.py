"""Build the extensions.

NIGHTMARE_BUILD=checked adds bounds checks, AddressSanitizer and UBSan.
NIGHTMARE_BUILD=plain leaves out every compiler hint and intrinsic outside the AVX builds.
"""

import multiprocessing
import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("src/nightmare")
BUILD = os.environ.get("NIGHTMARE_BUILD", "fast")
CHECKED = BUILD == "checked"
WINDOWS = os.name == "nt"
UNIVERSAL = sysconfig.get_platform().endswith("universal2")  # a Mac build for Intel and Arm in one file
AMD64 = sysconfig.get_platform().endswith(("x86_64", "amd64")) and sys.maxsize > 2**32  # the BSDs say amd64
X86 = UNIVERSAL or (AMD64 and not WINDOWS)  # the flags below are not MSVC's

# platform.h's cpu_level() must test for everything that these allow.
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]
AVX512 = [*AVX2, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mprefer-vector-width=512"]
WIDE_FLAGS = {"avx2": [*AVX2, "-DNIGHTMARE_AVX2"], "avx512": [*AVX512, "-DNIGHTMARE_AVX512"]}

# These count on inlining to turn arguments such as the lane width into constants.
# Before 3.3, Cython marks recursive helpers of its own as inline too, and that does not compile.
SPECIALISED = ("portable", "avx2", "avx512", "best_timer")

# These have no hot loop, and build much sooner with less optimisation.
GLUE = ("cpu", "hooks", "questions", "_core", "stream")

SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
FLAGS = {
    "fast": ["-O3", "-g0", "-fno-wrapv"],
    "plain": ["-O3", "-g0", "-DNIGHTMARE_PLAIN_C"],
    "checked": ["-O1", "-g1", "-fno-wrapv", "-DNIGHTMARE_CHECKED", *SANITIZE],
}[BUILD]


def extension(source: Path) -> Extension:
    flags = [*FLAGS, "-fno-strict-aliasing"]
    is_vector_build = source.parent.name == "vector"
    for flag in ["-DNIGHTMARE_WIDE_BUILDS", *WIDE_FLAGS.get(source.stem, [])] if X86 else []:
        flags += ["-Xarch_x86_64", flag] if UNIVERSAL else [flag]
    if BUILD == "fast" and source.stem in SPECIALISED:
        flags.append("-DCYTHON_INLINE=inline __attribute__((always_inline))")
    if BUILD == "fast" and source.stem in WIDE_FLAGS:  # packing a hop's fields into a vector delays its key
        flags.append("-fno-tree-slp-vectorize")
    if BUILD == "fast" and source.stem == "scanner":  # its loops are so short that where they fall is worth a fifth
        flags.append("-falign-loops=64")
    if BUILD == "fast" and source.stem in GLUE:
        flags.append("-O1")
    return Extension(
        ".".join(source.relative_to("src").with_suffix("").parts),
        [source.as_posix()],
        define_macros=[("NIGHTMARE_PORTABLE", None)] if is_vector_build else [],  # unless a wider one is defined
        include_dirs=[PACKAGE.as_posix(), (PACKAGE / "_kernels").as_posix()],
        depends=[header.as_posix() for header in PACKAGE.rglob("*.h")],
        extra_compile_args=["/O2", "/std:c11"] if WINDOWS else flags,
        extra_link_args=SANITIZE,
    )


sources = [source for source in sorted(Path("src").rglob("*.pyx")) if X86 or source.stem not in WIDE_FLAGS]
sources.sort(key=lambda source: source.stem not in SPECIALISED)  # the slowest first, so that no core ends up idle
setup(
    ext_modules=cythonize(
        [extension(source) for source in sources],
        nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
        build_dir=f"build/{BUILD}",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "freethreading_compatible": True,
            "auto_pickle": False,
            "autotestdict": False,
        },
    ),
    options={"build": {"build_base": f"build/{BUILD}"}, "build_ext": {"parallel": os.cpu_count()}},
)
