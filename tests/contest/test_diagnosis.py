"""Programs whose mistake is easy to miss or to misname, and programs that need a hint."""

import re
import subprocess
import sys
from functools import partial

import pytest
from contestants import SOLUTIONS, call, compiled, named, output_of, section, solution

from nightmare._contest import stressing

pytestmark = pytest.mark.slow

IN_PYTHON = """
rows, cols = map(int, input().split())
grid = [list(map(int, input().split())) for _ in range(rows)]
best = [[0] * {side} for _ in range({side})] if {side} else [[0] * cols for _ in grid]
queue = [(row, col, 6, 0) for row in range(rows) for col in range(cols) if grid[row][col] == 2]
for row, col, timer, steps in queue:
    for r, c in (row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1):
        if {low} and r < rows and c < cols and timer > 1 and grid[r][c]:
            if grid[r][c] == 3:
                raise SystemExit(print(steps + 1))
            if (left := 6 if grid[r][c] == 4 else timer - 1) > best[r][c]:
                best[r][c] = left
                queue.append((r, c, left, steps + 1))
print(-1)
"""


def stress(capfd, judge, *command, flags=()):
    return call(capfd, "stress", "--judge", judge, *flags, "--", *command)[1]


def hints(report):
    return " ".join(re.findall("^hint: (.*)", report, re.MULTILINE | re.DOTALL)).replace("\n", " ")


@pytest.mark.parametrize(
    ("cap", "by_edge", "judge"),
    [(2, 0, "hdu"), (4, 0, "luogu"), (4, 0, "zoj"), (1, 1, "luogu"), (2, 1, "hdu"), (2, 1, "zoj")],
)
def test_a_cap_on_uses_is_caught_and_not_misnamed(cap, by_edge, judge, tmp_path, capfd):
    command = [compiled(SOLUTIONS / "capped_uses.c", tmp_path / "a", f"-DCAP={cap}", f"-DBY_EDGE={by_edge}"), judge]
    report = stress(capfd, judge, *command, flags=("--runs", 0))
    assert (report[:3], named(report)) == ("WA:", [])
    call(capfd, "testset", "--judge", judge, tmp_path)
    tests = tmp_path.glob("*capped-uses*.in")
    assert any(output_of(command, path.read_text()) != path.with_suffix(".out").read_text() for path in tests)


@pytest.mark.parametrize(("cap", "requeues"), [(20, 0), (100, 0), (200, 0), (1000, 1)])
def test_a_cap_on_work_is_not_taken_for_a_step_bound(cap, requeues, tmp_path, capfd):
    program = compiled(SOLUTIONS / "capped_pops.c", tmp_path / "a", f"-DCAP={cap}", f"-DREQUEUES={requeues}")
    report = stress(capfd, "luogu", program, "luogu")
    assert (report[:3], named(report)) == ("WA:", [])


def test_walking_ant_has_five_foods_at_most(tmp_path_factory, capfd):
    program = solution("five_foods", tmp_path_factory)
    assert [stress(capfd, judge, program, judge)[:3] for judge in ("zoj", "hdu")] == ["AC:", "WA:"]


@pytest.mark.parametrize(("side", "first"), [(8, 0), (8, 1), (7, 0)])
def test_small_arrays_in_c(side, first, tmp_path, capfd):
    program = compiled(SOLUTIONS / "small_arrays.c", tmp_path / "a", f"-DSIDE={side}", f"-DFIRST={first}")
    assert named(stress(capfd, "luogu", program)) == ["arrays too small for the largest grid"]


@pytest.mark.parametrize(
    ("side", "low", "mistake"),
    [
        (8, "r >= 0 <= c", "arrays too small for the largest grid"),
        (0, "True", "index -1 wrapping round an edge"),
        (0, "r >= 0", "index -1 wrapping round an edge"),
        (20, "r >= -rows and c >= -cols", "index -1 wrapping round an edge"),
    ],
)
def test_mistakes_in_python(side, low, mistake, capfd):
    command = (sys.executable, "-I", "-S", "-c", IN_PYTHON.format(side=side, low=low))
    assert named(stress(capfd, "luogu", *command, flags=("--time-limit", 20))) == [mistake]


@pytest.mark.parametrize("has_file", [False, True])
def test_a_program_that_reads_a_file_gets_a_hint(has_file, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    opening = '#ifndef ONLINE_JUDGE\nfreopen("in.txt", "r", stdin);\n#endif\n    int is_zoj'
    (tmp_path / "contest.h").write_text((SOLUTIONS / "contest.h").read_text().replace("    int is_zoj", opening))
    (tmp_path / "a.c").write_text((SOLUTIONS / "right.c").read_text())
    (tmp_path / ("in.txt" if has_file else "other")).write_text("1\n1 3\n2 1 3\n")
    report = stress(capfd, "hdu", compiled("a.c", tmp_path / "a"), "hdu")
    assert "-DONLINE_JUDGE" in hints(report) and named(report) == []
    assert stress(capfd, "hdu", compiled("a.c", tmp_path / "a", "-DONLINE_JUDGE"), "hdu")[:3] == "AC:"


@pytest.mark.parametrize("arguments", [("-c", "if"), ("no-such-program.py",)])
def test_a_program_that_never_starts_gets_no_hint(arguments, capfd):
    report = stress(capfd, "luogu", sys.executable, *arguments, flags=("--time-limit", 20))
    assert report.startswith("RE:") and "hint" not in report


@pytest.mark.parametrize(("judge", "meant"), [("hdu", "luogu"), ("luogu", "hdu"), ("hdu", "zoj")])
def test_a_program_for_another_judge_gets_a_hint(judge, meant, tmp_path_factory, capfd):
    report = stress(capfd, judge, solution("right", tmp_path_factory), meant)
    assert f"passes as `{meant}`" in hints(report) and named(report) == []


def test_an_ordinary_mistake_gets_no_hint(tmp_path_factory, capfd):
    report = stress(capfd, "hdu", solution("visited_flag", tmp_path_factory), "hdu")
    assert (report[:3], hints(report)) == ("WA:", "")


def test_a_slow_case_stays_clearly_slow(tmp_path_factory, capfd, monkeypatch):
    monkeypatch.setattr(stressing, "shrink", partial(stressing.shrink, seconds=4))
    command = [solution("exponential", tmp_path_factory), "hdu"]
    report = stress(capfd, "hdu", *command, flags=("--time-limit", 0.1))
    assert report.startswith("TLE:")
    with pytest.raises(subprocess.TimeoutExpired):
        subprocess.run(command, input=section(report, "input").encode(), timeout=0.1)


def test_a_program_just_over_the_limit_is_said_to_be(capfd):
    program = "import sys, time; sys.stdin.read() == '1 2\\n2 3\\n' and time.sleep(1.1)"
    report = stress(capfd, "luogu", sys.executable, "-I", "-S", "-c", program, flags=("--runs", 0))
    assert report.startswith("TLE:") and "may pass on another run" in hints(report)


@pytest.mark.parametrize(
    "failing", ["while True: print(0)", 'import sys; sys.exit("can\'t open in.txt")', "import time; time.sleep(60)"]
)
def test_a_program_that_misses_its_file_gets_a_hint_however_it_fails(failing, capfd, monkeypatch):
    monkeypatch.setattr(stressing, "shrink", lambda cases, fails, substitutes: (cases, True))
    limit = 0.05 if "sleep" in failing else 20
    report = stress(capfd, "luogu", sys.executable, "-I", "-S", "-c", failing, flags=("--time-limit", limit))
    assert "-DONLINE_JUDGE" in hints(report)
