"""Running a contestant's program once, within limits of time and output. This is not a sandbox."""

import contextlib
import glob
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import IO

from nightmare._rules import InputError

OUTPUT_LIMIT = 64 * 1024  # bytes kept of each stream; a right output is under 1 KiB


@dataclass(frozen=True)
class Outcome:
    status: int | None  # negative for a signal; None if the program had to be stopped
    output: bytes
    errors: bytes  # the end of standard error
    is_flooded: bool  # standard output passed OUTPUT_LIMIT
    has_read: bool  # any of its input


def run_program(command: Sequence[str], text: str, time_limit: float) -> Outcome:
    """Run `command`, with no shell, on `text`. When this returns, the program and its children have been ended."""
    with tempfile.TemporaryFile() as source:  # unlike a pipe, a file cannot block us if it goes unread
        source.write(text.encode())
        source.seek(0)
        started: Future[subprocess.Popen[bytes]] = Future()
        # Signals interrupt only the main thread. There they could lose a new program, or leave the lock of `poll` held.
        parent = threading.Thread(target=_be_parent, args=(command, source, started), daemon=True)
        try:
            parent.start()
            process = started.result()
            deadline = time.monotonic() + time_limit
            output, errors = _Drain(process.stdout, keeps_end=False), _Drain(process.stderr, keeps_end=True)
            while (status := process.returncode) is None and not output.is_full and time.monotonic() < deadline:
                time.sleep(0.001)
        finally:
            if not started.cancel() and not started.exception():
                _end(started.result())
                parent.join()
        has_read = os.lseek(source.fileno(), 0, os.SEEK_CUR) > 0
    return Outcome(status, output.finish(), errors.finish(), output.is_full, has_read)


def _be_parent(command: Sequence[str], source: IO[bytes], started: Future[subprocess.Popen[bytes]]) -> None:
    """Start the program and wait for it. Sandboxes ask to die with their parent, which on Linux means this thread."""
    if started.set_running_or_notify_cancel():
        try:
            started.set_result(_start(command, source))
        except Exception as error:
            started.set_exception(error)
        else:
            started.result().wait()


def _start(command: Sequence[str], source: IO[bytes]) -> subprocess.Popen[bytes]:
    try:
        pipe = subprocess.PIPE
        return subprocess.Popen(command, bufsize=0, stdin=source, stdout=pipe, stderr=pipe, start_new_session=True)
    except OSError as error:
        name, hint = command[0], ""
        if os.path.isfile(name) and isinstance(error, FileNotFoundError):
            hint = "; check its #! line" if os.path.dirname(name) else f"; for the file in this folder, write ./{name}"
        elif os.path.isfile(name):
            hint = "; if this is source code, compile it or put its interpreter first"
        elif " " in name:
            hint = "; no shell is used, so give the program and its arguments as separate words"
        raise InputError(f"cannot start {name!r}: {error.strerror}{hint}") from None


def _end(process: subprocess.Popen[bytes]) -> None:
    """Kill the program, its process group, and any descendants that have left the group."""
    if sys.platform == "win32":
        if process.returncode is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        descendants = _descendants(process.pid) if process.returncode is None else []
        for target in (-process.pid, *descendants):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(target, signal.SIGKILL)
    process.kill()


def _descendants(pid: int) -> list[int]:
    """A live process's children, and theirs, where the system lists them (Linux)."""
    family = [pid]
    for parent in family:
        for path in glob.glob(f"/proc/{parent}/task/*/children"):
            with contextlib.suppress(OSError), open(path) as children:
                family += map(int, children.read().split())
    return family[1:]


class _Drain:
    """Empties a pipe in the background, and keeps its first or its last OUTPUT_LIMIT bytes."""

    def __init__(self, pipe: IO[bytes] | None, *, keeps_end: bool) -> None:
        assert pipe is not None
        self.is_full = False
        self._kept = b""
        self._thread = threading.Thread(target=self._read, args=(pipe, keeps_end), daemon=True)
        self._thread.start()

    def _read(self, pipe: IO[bytes], keeps_end: bool) -> None:
        with pipe:
            while chunk := pipe.read(OUTPUT_LIMIT):
                data = self._kept + chunk
                self._kept = data[-OUTPUT_LIMIT:] if keeps_end else data[:OUTPUT_LIMIT]
                self.is_full |= len(data) > OUTPUT_LIMIT

    def finish(self) -> bytes:
        self._thread.join(0.5)  # a daemon that the program left behind may hold the pipe open for ever
        return self._kept
