"""Memory is bounded, and Ctrl-C or a lack of memory leaves the process usable. Each runs in a process of its own."""

import os
import subprocess
import sys

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="uses signals and limits")]


def python(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=100)
    assert done.stderr == ""
    return done.stdout.split()


# Resets down a slope send wave after wave over the room below, and the exit is just out of reach.
# Ticks that come while no one looks for signals count as one, so only a search that keeps looking sees the tenth.
ENDLESS = """
import itertools, signal, threading, numpy as np, nightmare
side = 6000
grid = np.ones((side, side), np.uint8)
for row in range(side // 2 - 1):
    grid[row + 1 : row + 3, 2 * row : 2 * row + 2] = 0
    grid[row, 2 * row] = 4
grid[: side // 2, -2:] = 1
grid[: side // 2 - 1, -3] = 0
grid[0, :] = 1
grid[0, 0], grid[-1, 0], grid[-2, 0], grid[-1, 1] = 2, 3, 0, 0
maze = nightmare.Maze(grid, timer=4 * side)
many = side - 5 - np.argwhere(np.ones((400, 400)))  # all different, or they would share a map
ticks = itertools.count(1)
def tick(*_):
    if next(ticks) == 10:
        raise KeyboardInterrupt
signal.signal(signal.SIGALRM, tick)
signal.setitimer(signal.ITIMER_REAL, {delay}, 0.002)
try:
    {call}
except KeyboardInterrupt:
    print("interrupted", threading.active_count(), nightmare.solve([[2, 1, 3]]), maze.solve((0, 0), (0, 9)))
signal.setitimer(signal.ITIMER_REAL, 0)
"""


@pytest.mark.parametrize(
    "call",
    [
        "nightmare.solve(grid, timer=4 * side, method='best-timer')",
        "nightmare.solve_many([grid] * 2, timer=4 * side, method='best-timer', threads=2)",
        "maze.distances((0, 0))",
        "maze.solve_many(many, many - (0, 5000), threads=2)",
    ],
)
def test_ctrl_c_stops_a_search(call):
    delay = 0.002 if "distances" in call else 0.5  # the others go on for minutes, and may have threads to start
    assert python(ENDLESS.format(call=call, delay=delay)) == ["interrupted", "1", "2", "9"]


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer needs all of the address space")
def test_a_failed_allocation_is_a_memory_error_and_leaks_nothing():
    program = """
import resource, numpy as np, nightmare
from nightmare import solve, route, min_timer
grid = np.full((8000, 8000), 4, np.uint8)
grid[0, 0], grid[-1, -1] = 2, 3
def size():
    return int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
before = size()
resource.setrlimit(resource.RLIMIT_AS, (before + 30_000_000, -1))
calls = [solve, route, min_timer, *(lambda g, m=m: solve(g, method=m) for m in ("best-timer", "reset-bfs", "memo-dfs"))]
failures = 0
for call in calls * 20:
    if failures == len(calls):  # the heap has grown to what one round needs
        before = size()
    try:
        call(grid)
    except MemoryError:
        failures += 1
print(failures, size() - before < 2_000_000)
resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
print(solve(grid))
"""
    assert python(program) == ["120", "True", "15998"]


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer needs all of the address space")
def test_hops_fail_cleanly_wherever_memory_runs_out():
    """Every reset here touches hundreds, so the queues take far more than the planes."""
    program = """
import resource, numpy as np, nightmare
from nightmare import route
from nightmare._kernels import hooks
grid = np.full((40, 40), 4, np.uint8)
grid[0, 0], grid[-1, -1] = 2, 3
hooks.force_kernel("hops")
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
outcomes = set()
for room in range(18, 31):
    for timer, ends in [(30, None), (40, "edges")]:
        resource.setrlimit(resource.RLIMIT_AS, (size + 2**room, -1))
        try:
            outcomes.add(route(grid, timer=timer, ends=ends).steps)
        except MemoryError:
            outcomes.add(0)
print(*sorted(outcomes))
"""
    assert python(program) == ["0", "39", "78"]


COUNTING_SIGNALS = """
import os, signal, numpy as np, nightmare
from contextlib import suppress
from nightmare import LimitError
nightmare.generate(1, (2, 2), seed=1), nightmare.write, nightmare.solve([[2]], method="memo-dfs")
grid, heard = np.ones((1, 1, 2**27), np.uint8), []
signal.signal(signal.SIGVTALRM, lambda *_: heard.append(True))
signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
{call}
signal.setitimer(signal.ITIMER_VIRTUAL, 0)
print(len(heard))
"""


@pytest.mark.parametrize(
    "call",
    [
        "nightmare.generate(1, (2**15, 2**14), seed=1, exact_shares=True)",
        *(f"nightmare.Maze(np.broadcast_to(np.array({cell}), (2**13, 2**13)))" for cell in ("'R'", "4, 'e'")),
        *(f"nightmare.generate(1, (9000, 9000), seed=1, family={name!r})" for name in ("serpentine", "rooms")),
        "with suppress(LimitError): nightmare.solve(['S' + 'R' * 255] + [256 * 'R'] * 255, method='memo-dfs')",
        *(f"nightmare.thresholds(1, {case}, seed=1)" for case in ("(12000, 12000)", "(20000, 20000), timer=300")),
        *(f"nightmare.thresholds(1, {case}, seed=1)" for case in ("(16384, 16384), timer=1", "(10**6, 64), timer=2")),
        "nightmare.survey(1, shapes=[(9000, 9000)], walls=[0.2], resets=[0.09], seed=1, ends='edges', threads=1)",
        *(f"nightmare.write(grid, {name!r})" for name in ("a.npy.gz", "a.json.gz")),
    ],
)
def test_signals_are_heard_all_through_long_work(call, tmp_path, monkeypatch):
    """Signals that come during one stretch of compiled code are heard as one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NIGHTMARE_ISA", "portable")  # wider vectors may finish before ten signals have come
    assert int(python(COUNTING_SIGNALS.format(call=call))[0]) >= 10


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer needs all of the address space")
@pytest.mark.parametrize("call", ["solve", "Maze"])
def test_no_room_for_a_copy_is_a_memory_error_alone(call):
    program = f"""
import resource, nightmare
call, grid = nightmare.{call}, [[1] * 20000] * 20000
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 100_000_000, -1))
for _ in range(20):
    [str(number) * 9 for number in range(99)]  # leaves junk where the next object will be
    try:
        call(grid)
    except MemoryError:
        print("refused")
"""
    assert python(program) == ["refused"] * 20


def memory_for(call, after):
    """The bytes by which a call raises the peak of resident memory. Unlike tracemalloc, this sees the kernels' own."""
    program = f"""
import os, re
from nightmare import survey
from nightmare._cli import main
def peak():
    return 1024 * int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1])
{after}
before = peak()
{call}
print(peak() - before)
"""
    (growth,) = python(program)
    return int(growth)


def test_a_survey_makes_no_array_of_a_huge_grid():
    call = "survey(4, shapes=[({side}, {side})], walls=[0.2], resets=[0.05], seed=1, threads=1)"
    assert memory_for(call.format(side=32768), after=call.format(side=8)) < 32768**2 // 10


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer has memory of its own")
@pytest.mark.parametrize("timer", [5, 6, 12])
def test_short_searches_in_many_places_do_not_add_up(timer):
    call = "survey(5000, shapes=[({side}, {side})], walls=[0.2], resets=[0.002], timers=[{timer}], seed=1, threads=1)"
    assert memory_for(call.format(side=32768, timer=timer), after=call.format(side=8, timer=timer)) < 50_000_000


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer has memory of its own")
@pytest.mark.parametrize("timer", [5, 12, 40_000])
def test_a_maze_does_not_grow_with_its_short_queries(timer):
    prepare = f"""
import numpy as np, nightmare
grid = np.ones((16384, 16384), np.uint8)  # kept, so that the peak is not past
maze, starts = nightmare.Maze(grid, timer={timer}), np.random.default_rng(1).integers(0, 16000, (30_000, 2))
"""
    assert memory_for("assert (maze.solve_many(starts, starts + 2, threads=1) == 4).all()", prepare) < 50_000_000


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer holds on to freed memory")
@pytest.mark.parametrize(
    "call",
    [
        "survey({count}, shapes=[(8, 8)], walls=[0.2], resets=[0.15], seed=1, threads=1)",
        "assert main(['generate', '--size', '8x8', '--count', '{count}', '-o', os.devnull]) == 0",
    ],
    ids=["survey", "generate"],
)
def test_memory_does_not_grow_with_the_count(call):
    assert memory_for(call.format(count=8_000_000), after=call.format(count=400_000)) < 4_000_000


def test_ctrl_c_is_never_lost_in_an_array_of_symbols():
    program = """
import signal, numpy as np, nightmare
solve, grid = nightmare.solve, np.full((500, 500), "R")
grid[0, :2] = "S", "E"
solve(grid)
signal.signal(signal.SIGALRM, signal.default_int_handler)
for form in [grid, list(grid)] * 10:
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.003)
        while signal.getitimer(signal.ITIMER_REAL)[0]:
            solve(form)
        solve(form)
    except KeyboardInterrupt:
        print("interrupted")
"""
    assert python(program) == ["interrupted"] * 20


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer holds on to freed memory")
@pytest.mark.parametrize(("shape", "timer"), [((40, 130_000), 12), ((8192, 8192), 6)], ids=str)
def test_little_memory_is_kept_between_calls(shape, timer):
    program = f"""
import resource, numpy as np, nightmare
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * resource.getpagesize()
grid = np.full({shape}, 4, np.uint8)
grid[0, 0], grid[-1, -1] = 2, 3
nightmare.route([[2, 3]])
before = resident()
nightmare.route(grid, timer={timer})
print(resident() - before)
"""
    assert int(python(program)[0]) < 48 << 20
