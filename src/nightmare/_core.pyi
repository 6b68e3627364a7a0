from collections.abc import Callable
from typing import Any, Literal, Self, final, overload

from numpy.typing import NDArray

from nightmare._batch import Batch
from nightmare._rules import InputError

# Objects with the buffer protocol. NumPy's stubs declare it only from Python 3.12 on.
_Buffer = Any
_Allocate = Callable[[Any], NDArray[Any]]

ISAS: tuple[str, ...]
KERNELS: tuple[str, ...]

class Stopped(Exception): ...

class Refused(Exception):
    index: int
    error: InputError | None
    def __init__(self, index: int, error: InputError | None) -> None: ...

@final
class Flag:
    raised: bool

@final
class Question:
    def __new__(
        cls,
        question: str,
        timer: object = None,
        start_timer: object = None,
        method: object = "auto",
        start: tuple[int, int] | None = None,
        exit: tuple[int, int] | None = None,
    ) -> Self: ...
    @property
    def is_classic(self) -> bool: ...

@final
class RandomGrids:
    def __new__(
        cls, shape: tuple[int, int], *, seed: int, attempt: int, walls: int, resets: int, ends: str, exact: bool
    ) -> Self: ...
    def draw(self, out: _Buffer, first: int) -> None: ...

@final
class Searcher:
    flag: Flag | None
    def __new__(cls, flag: Flag | None = None) -> Self: ...
    def answer(
        self, question: Question, batch: Batch, first: int, last: int, answers: _Buffer, extra: Any = None
    ) -> None: ...
    def answer_pairs(
        self, question: Question, cells: _Buffer, pairs: _Buffer, first: int, last: int, answers: _Buffer
    ) -> None: ...
    def answer_random(self, grids: RandomGrids, questions: list[Question], first: int, answers: _Buffer) -> None: ...
    def unfold(self, question: Question, trail: bytes, offsets: _Buffer, cells: _Buffer, timers: _Buffer) -> None: ...

@final
class Shelf:
    def take(self, flag: Flag | None = None) -> Searcher: ...
    def put(self, searcher: Searcher) -> None: ...

def available_isas() -> tuple[str, ...]: ...
def use_isa(name: str) -> None: ...
def isa() -> str: ...
def force_kernel(name: str) -> None: ...
def kernels_run() -> set[str]: ...
def retune(**changes: int) -> dict[str, int]: ...
@overload
def ask(
    question: Literal["steps", "min-timer"],
    grid: object,
    timer: object,
    start_timer: object,
    method: object,
    allocate: None,
) -> int: ...
@overload
def ask(
    question: Literal["route"], grid: object, timer: object, start_timer: object, method: object, allocate: _Allocate
) -> tuple[int, NDArray[Any], NDArray[Any] | None] | None: ...
@overload
def ask(
    question: Literal["distances", "steps-to-exit"],
    grid: object,
    timer: object,
    start_timer: object,
    method: object,
    allocate: _Allocate,
) -> NDArray[Any]: ...
def ask_between(
    question: str,
    cells: _Buffer,
    timer: object,
    start_timer: object,
    start: object,
    exit: object,
    allocate: _Allocate | None,
    idle: Shelf,
    flag: Flag | None = None,
) -> Any: ...
