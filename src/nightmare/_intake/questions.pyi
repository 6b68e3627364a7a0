from typing import Any, Self, final

__pyx_capi__: dict[str, object]

@final
class Question:
    def __new__(
        cls,
        question: str,
        timer: object = None,
        *,
        start_timer: object = None,
        method: object = "auto",
        ends: object = None,
        start: tuple[int, int] | None = None,
        exit: tuple[int, int] | None = None,
    ) -> Self: ...
    @property
    def is_classic(self) -> bool: ...

@final
class Results:
    answers: Any
    maps: Any
    trails: list[tuple[int, bytes]]
    def __new__(cls, answers: Any, *, maps: Any = None) -> Self: ...
