"""A time limit on code that has none of its own."""

import _thread
import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

# The signal is only simulated, so any that the platform knows and nothing else uses will serve.
ALARM = signal.Signals["SIGBREAK" if sys.platform == "win32" else "SIGALRM"]


class TimeUp(BaseException):
    """Like KeyboardInterrupt, this must pass through the interrupted code's own error handling."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TimeUp inside the block after `seconds`. Main thread only; compiled searches notice it like Ctrl-C."""
    armed = True

    def ring(*_: object) -> None:
        if armed:
            raise TimeUp

    before = signal.signal(ALARM, ring)
    timer = threading.Timer(seconds, _thread.interrupt_main, [ALARM])
    timer.daemon = True
    try:
        timer.start()
        yield
    finally:
        armed = False
        timer.cancel()
        timer.join()
        signal.signal(ALARM, before)
