"""`draw`: the picture of `nightmare show -o`, from Python."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from nightmare._drawing.scene import compose
from nightmare._extras import require
from nightmare._intake.cells import checked_copy
from nightmare._rules import DEFAULT_TIMER, check_timers

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from PIL.Image import Image


def draw(
    grid: ArrayLike, *, timer: int | None = DEFAULT_TIMER, start_timer: int | None = None, ends: str | None = None
) -> Image:
    """Give a picture of a grid and a shortest route, or with none, of what can be reached. A notebook displays it.

    The arguments and errors are those of `solve`. It needs Pillow, which the extra `image` brings.

    >>> draw([[2, 1, 4, 1, 3]]).mode
    'RGB'
    """
    require("PIL.Image", "image", "a picture")
    from nightmare._drawing.page import draw_page

    scene = compose(np.asarray(checked_copy(grid)), *check_timers(timer, start_timer), ends=ends)
    return draw_page(scene, f"case 1: {scene.verdict}")
