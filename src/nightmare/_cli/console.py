"""Results go to standard output, and messages to standard error."""

import errno
import os
import sys

from nightmare._rules import printable


def note(message: str) -> None:
    """Print one line on standard error."""
    if sys.stderr is not None:
        try:
            print(f"nightmare: {printable(message)}", file=sys.stderr, flush=True)
        except OSError:  # there is nowhere left to say so, and the answers may still get through
            sys.stderr = None


def emit(result: bytes | bytearray | memoryview | str) -> None:
    """Write to standard output at once, so that a failure is reported here and not at exit."""
    data = memoryview(result.encode(errors="surrogateescape") if isinstance(result, str) else result)
    try:
        while data:
            try:
                data = data[os.write(1, data) :]
            except BlockingIOError:  # whoever started us left the pipe non-blocking
                import select

                select.select([], [1], [])
    except OSError as error:
        is_closed_pipe = sys.platform == "win32" and error.errno == errno.EINVAL
        raise OSError(errno.EPIPE if is_closed_pipe else error.errno, error.strerror, "standard output") from None
