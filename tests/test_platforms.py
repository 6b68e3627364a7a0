"""What differs between compilers, systems and builds of Python. tools/platforms.sh runs the tests on several."""

import errno
import io
import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from support import ROOT, random_grids

import nightmare
from nightmare._cli import console, main
from nightmare._kernels import cpu
from nightmare._threads import share_out, thread_count


def flags_on(platform, monkeypatch):
    """The compiler's flags for each extension, by its short name."""
    monkeypatch.delenv("NIGHTMARE_BUILD", raising=False)
    found = {}
    extension = lambda name, sources, **options: found.update({name.split(".")[-1]: options["extra_compile_args"]})  # noqa: E731
    monkeypatch.setitem(sys.modules, "setuptools", Mock(Extension=extension))
    monkeypatch.setitem(sys.modules, "Cython.Build", Mock())
    monkeypatch.setattr(sysconfig, "get_platform", lambda: platform)
    monkeypatch.chdir(ROOT)
    runpy.run_path("setup.py")
    return found


@pytest.mark.skipif(os.name == "nt" or len(cpu.available_isas()) == 1, reason="there are no AVX builds here")
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_cpu_is_asked_for_all_that_the_flags_allow(compiler, monkeypatch):
    def features(flags):
        macros = subprocess.check_output([compiler, *flags, "-dM", "-E", "-xc", os.devnull], text=True)
        return set(re.findall(r"#define __([A-Z0-9_]+)__ 1$", macros, re.MULTILINE))

    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    flags, header = flags_on("linux-x86_64", monkeypatch), (ROOT / "src/nightmare/_kernels/platform.h").read_text()
    asked = {name.upper() for name in re.findall(r'(?:bit_|supports\(")(\w+)', header)}
    allowed = features(flags["avx512"]) - features(flags["portable"]) - {"CRC32", "EVEX256", "EVEX512"}
    assert "AVX512BW" in allowed and allowed <= asked


@pytest.mark.skipif(os.name == "nt" or sys.maxsize < 2**32, reason="there are no AVX builds here")
@pytest.mark.parametrize("platform", ["freebsd-14.1-RELEASE-amd64", "openbsd-7.5-amd64"])
def test_amd64_is_x86_64(platform, monkeypatch):
    assert flags_on(platform, monkeypatch) == flags_on("linux-x86_64", monkeypatch)


@pytest.mark.skipif(os.name == "nt", reason="MSVC has flags of its own")
def test_only_the_intel_half_of_a_mac_build_gets_avx(monkeypatch):
    flags = flags_on("macosx-10.13-universal2", monkeypatch)["avx512"]
    assert all(
        flags[at - 1] == "-Xarch_x86_64" for at, flag in enumerate(flags) if flag.startswith(("-m", "-DNIGHTMARE"))
    )
    assert "-mavx512f" in flags and "avx512" not in flags_on("macosx-11.0-arm64", monkeypatch)


@pytest.mark.parametrize(("platform", "status"), [("win32", 0), ("linux", 2)])
def test_a_closed_pipe_is_einval_on_windows(platform, status, monkeypatch):
    monkeypatch.setattr(console, "sys", SimpleNamespace(platform=platform, stderr=None))
    monkeypatch.setattr(console, "os", Mock(write=Mock(side_effect=OSError(errno.EINVAL, "Invalid argument"))))
    assert main(["generate", "--size", "2x2", "--seed", "1"]) == main(["--version"]) == status


def test_the_default_threads_are_those_of_the_process(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 37, raising=False)
    assert thread_count(None) == 37


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python always has the GIL")
def test_the_gil_stays_off():
    script = "import nightmare as n, sys; [getattr(n, name) for name in n.__all__]"
    script += "; n.generate(1, (3, 3), seed=1, family='maze')"
    script += "; import nightmare._formats.json_lines; sys.exit(sys._is_gil_enabled())"
    assert subprocess.run([sys.executable, "-W", "error", "-c", script]).returncode == 0


def test_every_chunk_is_handed_out_once():
    taken = []
    share_out(lambda _, first, last: taken.extend(range(first, last)), 100_000, chunk=3, threads=8)
    assert sorted(taken) == list(range(100_000))


@pytest.mark.parametrize("take", [lambda grids: list(map(nightmare.solve, grids)), nightmare.solve_many])
def test_threads_share_a_reader(take):
    grids, file = random_grids(1, 40_000, 5, 5), io.BytesIO()
    nightmare.write(grids, file)
    with ThreadPoolExecutor(6) as pool:
        parts = list(pool.map(take, [nightmare.read(io.BytesIO(file.getvalue()))] * 6))
    assert sorted(np.concatenate(parts)) == sorted(nightmare.solve_many(grids))


@pytest.mark.parametrize("side", [8, 12, 150])
def test_threads_share_the_spare_searcher(side):
    grids = random_grids(2, 400_000 // side**2, side, side)
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: [nightmare.solve(grid, timer=7) for grid in grids], range(6)))
    assert answers == [nightmare.solve_many(grids, timer=7).tolist()] * 6
