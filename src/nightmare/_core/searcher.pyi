from typing import Any, Self, final

from nightmare._core.questions import Question, Results
from nightmare._intake.batch import AnyBatch
from nightmare._rules import InputError

# Objects with the buffer protocol. NumPy's stubs declare it only from Python 3.12 on.
_Buffer = Any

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
    def answer(self, question: Question, batch: AnyBatch, first: int, last: int, results: Results) -> None: ...
    def answer_pairs(
        self, question: Question, cells: _Buffer, pairs: _Buffer, count: int, answers: _Buffer, seconds: float
    ) -> int: ...
    def unfold(self, question: Question, trail: bytes, offsets: _Buffer, cells: _Buffer, timers: _Buffer) -> None: ...
