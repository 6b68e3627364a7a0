import contextlib
import itertools
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from support import COMMAND

from nightmare import InputError
from nightmare._contest.grids import drawn
from nightmare._contest.running import OUTPUT_LIMIT, Outcome, run_program
from nightmare._contest.verdicts import Trial

PYTHON = [sys.executable, "-I", "-S", "-c"]
SPAWN = "import subprocess, time; print(subprocess.Popen(['sleep', '60'], start_new_session={}).pid, flush=True); "

needs_linux = pytest.mark.skipif(
    not Path(f"/proc/self/task/{os.getpid()}/stat").exists(), reason="processes are watched through /proc"
)


def eventually(condition):
    for _ in range(1000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return True


@needs_linux
@pytest.mark.parametrize("leaves_the_group", [False, True])
def test_children_are_ended_at_the_limit(leaves_the_group):
    outcome = run_program([*PYTHON, SPAWN.format(leaves_the_group) + "time.sleep(60)"], "", 1)
    assert outcome.status is None
    assert eventually(lambda: has_ended(int(outcome.output)))


@needs_linux
def test_children_are_ended_when_the_program_exits():
    outcome = run_program([*PYTHON, SPAWN.format(False)], "", 20)
    assert outcome.status == 0
    assert eventually(lambda: has_ended(int(outcome.output)))


@needs_linux
def test_a_signal_as_the_program_starts_still_ends_it(monkeypatch):
    start, started = subprocess.Popen, []

    def start_and_interrupt(*arguments, **options):
        started.append(start(*arguments, **options))
        signal.raise_signal(signal.SIGUSR1)
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", start_and_interrupt)
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_program([*PYTHON, "import time; time.sleep(60)"], "", 30)
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert has_ended(started[0].pid)


@pytest.mark.parametrize("line", range(1, 9))
def test_an_interrupt_within_subprocess_does_not_hang_the_run(line):
    """One that comes as `poll` takes its lock leaves that held, and `wait` then never returns."""
    lines = itertools.count(1)

    def interrupt(frame, event, _):
        if event == "line" and frame.f_code.co_filename == subprocess.__file__ and next(lines) == line:
            raise KeyboardInterrupt
        return interrupt

    def run():
        sys.settrace(interrupt)
        with contextlib.suppress(KeyboardInterrupt):
            run_program([*PYTHON, "import time; time.sleep(60)"], "", 0.05)

    (runner := threading.Thread(target=run, daemon=True)).start()
    runner.join(20)
    assert not runner.is_alive()


@needs_linux
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_command_ends_the_program(number, tmp_path):
    mark = tmp_path / "pid"
    program = "import os, sys, time; print(os.getpid(), file=open(sys.argv[1], 'w'), flush=True); time.sleep(60)"
    with subprocess.Popen(
        [*COMMAND, "stress", "--judge", "hdu", "--time-limit", "30", "--", *PYTHON, program, mark],
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # background jobs inherit an ignored SIGINT
    ) as stress:
        assert eventually(lambda: mark.exists() and mark.read_text().endswith("\n"))
        stress.send_signal(number)
        assert stress.wait(20) == 128 + number
    assert has_ended(int(mark.read_text()))


@pytest.mark.skipif(shutil.which("setpriv") is None, reason="setpriv is not installed")
def test_a_program_that_asks_to_die_with_its_parent_runs_to_its_end(monkeypatch):
    def start_and_linger(*arguments, **options):
        """Until the program has asked, which it otherwise may do too late to matter."""
        process = start(*arguments, **options)
        process.stderr.read(1)
        return process

    start = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", start_and_linger)
    outcome = run_program(["setpriv", "--pdeathsig", "KILL", "sh", "-c", "echo >&2; sleep 0.2; cat"], "7\n", 20)
    assert (outcome.status, outcome.output) == (0, b"7\n")


def test_no_thread_outlives_a_run():
    before = set(threading.enumerate())
    run_program([*PYTHON, "pass"], "", 20)
    with pytest.raises(InputError, match="cannot start"):
        run_program(["./absent"], "", 20)
    assert eventually(lambda: set(threading.enumerate()) <= before)


def test_arguments_reach_the_program_as_typed():
    words = ["$HOME", "a; b", "*", "--"]
    assert run_program([*PYTHON, "import sys; print(sys.argv[1:])", *words], "", 20).output.decode() == f"{words}\n"


def test_debugging_output_is_capped_but_is_no_failure():
    outcome = run_program([*PYTHON, "import sys; sys.stderr.write('x' * 10**6 + 'end'); print(input())"], "7\n", 20)
    assert (outcome.status, outcome.output, outcome.is_flooded) == (0, b"7\n", False)
    assert len(outcome.errors) == OUTPUT_LIMIT and outcome.errors.endswith(b"end")


@pytest.mark.parametrize(
    ("output", "verdict"),
    [(b"1\n1", "AC"), (b"1 \r\n1\r\n\n", "AC"), (b"1 1\n", "WA"), (b"1\n\n1\n", "WA"), (b"1\n1\n1\n", "WA")],
)
def test_only_trailing_space_is_forgiven(output, verdict):
    assert Trial((drawn("SE"),) * 2, [1, 1], Outcome(0, output, b"", False, True)).verdict == verdict
