from collections.abc import Callable
from typing import Any, Literal, Self, final, overload

from numpy.typing import NDArray

from nightmare._intake.batch import AnyBatch
from nightmare._intake.questions import Question, Results
from nightmare._kernels.index.storage import Index
from nightmare._rules import InputError

# Objects with the buffer protocol. NumPy's stubs declare it only from Python 3.12 on.
_Buffer = Any
_Allocate = Callable[[Any], NDArray[Any]]

METHODS: tuple[str, ...]

class Stopped(Exception): ...

class Refused(Exception):
    index: int
    error: InputError | None
    def __init__(self, index: int, error: InputError | None) -> None: ...

@final
class Flag:
    raised: bool

@final
class Searcher:
    flag: Flag | None
    def __new__(cls, flag: Flag | None = None) -> Self: ...
    def poll(self) -> None: ...
    def answer(self, question: Question, batch: AnyBatch, first: int, last: int, results: Results) -> None: ...
    def answer_pairs(
        self, question: Question, cells: _Buffer, index: Index | None, pairs: _Buffer, answers: _Buffer, seconds: float
    ) -> int: ...
    def list_rows(self, index: Index, top: int, bottom: int, room: int) -> int: ...
    def fill_table(self, index: Index, block: int) -> None: ...
    def unfold(self, question: Question, trail: bytes, offsets: _Buffer, cells: _Buffer, timers: _Buffer) -> None: ...

def take_searcher(idle: list[Searcher], flag: Flag | None) -> Searcher: ...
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
    idle: list[Searcher],
    flag: Flag | None = None,
    index: Index | None = None,
) -> Any: ...

@final
class RandomGrids:
    def __new__(cls, shape: tuple[int, int], *, seed: int, walls: int, resets: int, ends: str, exact: bool) -> Self: ...
    def draw(
        self,
        searcher: Searcher,
        out: NDArray[Any],
        first: int,
        attempts: NDArray[Any],
        straight: NDArray[Any] | None = None,
    ) -> None: ...
    def answer(
        self, searcher: Searcher, questions: list[Question], first: int, answers: NDArray[Any], straight: NDArray[Any]
    ) -> None: ...
    def thresholds(self, searcher: Searcher, question: Question, first: int, parts: NDArray[Any]) -> None: ...
