"""Signals that end the command. The library leaves all signals to the program that uses it."""

import contextlib
import signal
import threading
from collections.abc import Iterator

FATAL_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Terminated(BaseException):
    """Like KeyboardInterrupt, this must pass through all handling of errors."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


def _terminate(number: int, _frame: object) -> None:
    raise Terminated(number)


@contextlib.contextmanager
def tidy_termination() -> Iterator[None]:
    """Let a fatal signal unwind the block first, which saves work, removes half-written files and ends programs."""
    caught = []
    if threading.current_thread() is threading.main_thread():
        caught = [number for number in FATAL_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in caught:
            signal.signal(number, _terminate)
        yield
    except Terminated as ending:
        signal.signal(ending.number, signal.SIG_DFL)
        signal.raise_signal(ending.number)
        raise SystemExit(128 + ending.number) from None  # process 1, as in a container, is not ended by a signal
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
