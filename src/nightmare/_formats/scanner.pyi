from typing import Self, final

from nightmare._formats.dialect import Dialect
from nightmare._formats.stream import Stream

DIGITS: dict[str, int]

@final
class Scanner:
    cases: int
    opening: bool
    closed: bool
    is_width_first: bool
    doubts: dict[str, int]
    def __new__(cls, text: Stream, dialect: Dialect) -> Self: ...
    def read_batch(self) -> tuple[bytearray, int, tuple[int, int] | None, bytearray] | None: ...

def answer_lines(answers: bytearray, count: int) -> bytes: ...
