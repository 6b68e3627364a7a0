"""Cell codes, defaults, limits and errors."""

WALL, ROAD, START, EXIT, RESET = range(5)
SYMBOLS = "#.SER"  # by cell code
CELL_RULE = "cells are 0 wall, 1 road, 2 start, 3 exit, 4 reset"
TEXT_RULE = "as text, cells are # wall, . road, S start, E exit, R reset"

DEFAULT_TIMER = 6
MAX_TIMER = 2**31 - 1
MAX_CELLS = 2**30  # with its border, such a grid still has 32-bit positions

METHODS = ("auto", "best-timer", "reset-bfs", "memo-dfs")
QUEUE_BUDGET = 10_000_000  # states that reset-bfs may queue, and visits that memo-dfs may have open
VISIT_BUDGET = 100_000_000  # visits that memo-dfs may try


class InputError(ValueError):
    """A grid, file or argument is not valid. The message names the place and the cause."""

    __module__ = "nightmare"


class LimitError(InputError):
    """The input is valid, but past a stated limit of size or work."""

    __module__ = "nightmare"


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    """Give `value` as an int, or raise an InputError that names the argument."""
    try:
        number = int(value)  # type: ignore[call-overload]
        is_whole = bool(number == value) and not type(value).__name__.startswith("bool")
    except (TypeError, ValueError, OverflowError):
        is_whole = False
    if not is_whole or number < low or (high is not None and number > high):
        span = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise InputError(f"{name} must be a whole number {span}, not {shown(value)}")
    return int(number)


def shown(value: object) -> str:
    """A short spelling of a user's value, for a message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number of over 38 digits"
    text = repr(value.item() if getattr(value, "ndim", None) == 0 else value)  # type: ignore[attr-defined]
    return text if len(text) <= 40 else text[:37] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def printable(text: str) -> str:
    """A user's text with its control characters shown, so that a terminal does not obey them."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def check_timer(timer: object) -> int | None:
    return None if timer is None else whole_number("timer", timer, 1, MAX_TIMER)


def check_timers(timer: object, start_timer: object) -> tuple[int | None, int | None]:
    full = check_timer(timer)
    if start_timer is None:
        return full, full
    if full is None:
        raise InputError("start_timer needs a timer, but the timer is none")
    return full, whole_number("start_timer", start_timer, 1, full)


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {shown(value)}")
    return value


def check_ends(ends: object) -> bool:
    """Whether a grid is to be crossed from edge to edge."""
    if ends is not None and not (isinstance(ends, str) and ends == "edges"):
        raise InputError(f'ends must be "edges", or None for the ends that the grid marks, not {shown(ends)}')
    return ends is not None


def check_size(rows: int, cols: int, prefix: str = "") -> None:
    if rows < 1 or cols < 1:
        raise InputError(f"{prefix}the grid is empty ({rows}x{cols})")
    if rows * cols > MAX_CELLS:
        raise LimitError(f"{prefix}a {rows}x{cols} grid is past the limit of {MAX_CELLS} (2^30) cells")


def check_end(name: str, point: object, cells: memoryview) -> tuple[int, int]:
    """Give `point` as the (row, col) of an open cell in the 2-D `cells`."""
    try:
        if isinstance(point, set | frozenset | dict | bytes):  # these unpack, but not as a row and a column
            raise TypeError
        row, col = point  # type: ignore[misc]
        if type(row) is not int or type(col) is not int:  # type: ignore[has-type]
            row, col = (whole_number(name, part, -(2**63)) for part in (row, col))  # type: ignore[has-type]
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a (row, col) pair of whole numbers, not {shown(point)}") from None
    rows, cols = cells.shape or ()
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(f"{name} ({shown(row)}, {shown(col)}) is outside the {rows}x{cols} grid")
    if cells[row, col] == WALL:
        raise InputError(f"{name} ({row}, {col}) is on a wall")
    return row, col


def start_error(starts: list[tuple[int, int]]) -> InputError:
    """The error for a grid with these starts; the first five are enough."""
    if not starts:
        return InputError("the grid has no start (a cell 2)")
    cells = ", ".join(f"({row}, {col})" for row, col in starts[:4]) + (" and more" if len(starts) > 4 else "")
    return InputError(f"the grid has several starts, at {cells}; it needs exactly one")


def budget_error(method: str) -> LimitError:
    budget = f"{QUEUE_BUDGET:,} queued states"
    if method == "memo-dfs":
        budget = f"{VISIT_BUDGET:,} visits, {QUEUE_BUDGET:,} deep"
    return LimitError(f"{method} reached its work budget ({budget}); method 'auto' has no such limit")


def placed(error: InputError, place: str, hint: str = "") -> InputError:
    """The same error, with where it happened in front."""
    return type(error)(f"{place}: {error}{hint}")
