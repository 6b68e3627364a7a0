from collections import deque
from collections.abc import Callable
from typing import Any, Literal, overload

from numpy.typing import NDArray

from nightmare._core.searcher import Flag, Searcher

_Allocate = Callable[[Any], NDArray[Any]]

def take_searcher(idle: deque[Searcher], flag: Flag | None) -> Searcher: ...
@overload
def ask(
    question: Literal["steps", "min-timer"],
    grid: object,
    timer: object,
    start_timer: object,
    method: object,
    ends: object,
    allocate: None,
) -> int: ...
@overload
def ask(
    question: Literal["route"],
    grid: object,
    timer: object,
    start_timer: object,
    method: object,
    ends: object,
    allocate: _Allocate,
) -> tuple[int, NDArray[Any], NDArray[Any] | None] | None: ...
@overload
def ask(
    question: Literal["distances", "steps-to-exit"],
    grid: object,
    timer: object,
    start_timer: object,
    method: object,
    ends: object,
    allocate: _Allocate,
) -> NDArray[Any]: ...
def ask_between(
    question: str,
    cells: NDArray[Any],
    timer: object,
    start_timer: object,
    start: object,
    exit: object,
    allocate: _Allocate | None,
    idle: deque[Searcher],
    flag: Flag | None = None,
) -> Any: ...
