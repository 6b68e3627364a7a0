"""The `nightmare` command: choose a subcommand, and turn errors into one line and an exit status.

Each subcommand is a module here with `configure(parser)` and `run(args) -> status`.
"""

import sys

from nightmare._cli.console import note
from nightmare._cli.shortcut import solve_if_simple
from nightmare._rules import InputError


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        if (status := solve_if_simple(words)) is not None:
            return status
        from nightmare._cli.parser import dispatch

        return dispatch(words)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except MemoryError:
        note("out of memory")
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename is not None else str(error))
    except (InputError, ImportError) as error:
        note(str(error))
    return 2
