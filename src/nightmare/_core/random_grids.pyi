from typing import Any, Self, final

from numpy.typing import NDArray

from nightmare._core.questions import Question
from nightmare._core.searcher import Searcher

@final
class RandomGrids:
    def __new__(
        cls, shape: tuple[int, int], *, seed: int, attempt: int, walls: int, resets: int, ends: str, exact: bool
    ) -> Self: ...
    def draw(self, out: NDArray[Any], first: int, straight: NDArray[Any] | None = None) -> None: ...
    def answer(
        self, searcher: Searcher, questions: list[Question], first: int, answers: NDArray[Any], straight: NDArray[Any]
    ) -> None: ...
    def thresholds(self, searcher: Searcher, question: Question, first: int, parts: NDArray[Any]) -> None: ...
