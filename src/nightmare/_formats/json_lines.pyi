from collections.abc import Iterator

def json_lines(
    answers: bytes,
    trails: list[tuple[int, bytes]],
    count: int,
    first_case: int,
    timer: int | None,
    start_timer: int | None,
    origin: bytes,
) -> Iterator[bytes]: ...
