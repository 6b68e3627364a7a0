from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

def draw_family(
    family: str,
    out: NDArray[np.uint8],
    *,
    seed: int,
    first: int,
    attempt: int,
    resets: int,
    corners: bool,
    timer: int,
    poll: Callable[[], None],
) -> None: ...
