"""Dots and rings over a large grid's picture, on the cells that would otherwise be too small to find."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from nightmare._drawing.palette import PAPER, REFILL, ROUTE_SHADES
from nightmare._drawing.scene import Scene
from nightmare._rules import EXIT, RESET, START

MOST_RINGS = 16
MOST_COVER = 0.08  # the share of the picture that one kind of dot may hide
MOST_RESETS = 1 << 21  # more would need too much memory to list, and show as a tint


def mark_cells(page: Image.Image, scene: Scene, size: tuple[int, int], margin: int) -> None:
    """Mark a picture of `size` that lies on `page`, inside `margin`. Marks grow with the margin."""
    plain = page.copy()
    pen = _Pen(page, scene, size, margin)
    is_unused = scene.grid == RESET
    if (walk := scene.walk) is not None:
        refills = np.column_stack((walk.rows, walk.cols))[walk.is_refill]
        is_unused[refills[:, 0], refills[:, 1]] = False
    if np.count_nonzero(is_unused) <= MOST_RESETS:
        pen.dots(np.column_stack(np.divmod(np.flatnonzero(is_unused), scene.grid.shape[1])), margin / 4, RESET)
    pen.dots(scene.exits, margin / 4, EXIT)

    ringed = scene.exits.tolist() if len(scene.exits) <= MOST_RINGS else []
    if walk is not None:
        ringed = [[walk.rows[-1], walk.cols[-1]]]
    for cell in ringed:
        pen.ring(cell, margin, EXIT)
    if len(scene.starts) == 1:  # its ring is smaller, so that both show when the ends are close together
        pen.ring(scene.starts[0].tolist(), 3 * margin // 4, START)
    else:
        pen.dots(scene.starts, margin / 4, START)
    _uncover(page, plain, range(ROUTE_SHADES, REFILL + 1))  # a ring is large enough to hide the whole of a short route

    if walk is not None and len(refills):
        spacing = pen.cell_pixels * len(walk) / len(refills)
        pen.dots(refills, min(margin / 2.5, spacing / 8), REFILL)
    _uncover(page, plain, (START, EXIT))


def _uncover(page: Image.Image, plain: Image.Image, entries: Container[int]) -> None:
    page.paste(plain, mask=plain.point([255 * (entry in entries) for entry in range(256)], "1"))


class _Pen:
    """Draws on cells, given as (row, column)."""

    def __init__(self, page: Image.Image, scene: Scene, size: tuple[int, int], margin: int) -> None:
        self._draw = ImageDraw.Draw(page)
        self._margin = margin
        self._extent = np.array(size[::-1])
        self._scale = self._extent / scene.grid.shape
        self.cell_pixels = float(self._scale.min())

    def dots(self, cells: NDArray[np.intp], largest: float, ink: int) -> None:
        """Dots as large as their number leaves room for. Cells that lie under one dot share it."""
        if not len(cells):
            return
        centres = self._centres(cells)
        radius = int(largest)
        while radius >= max(1, 0.7 * self.cell_pixels, self._margin // 12):
            apart = self._one_in_each_square(centres, 2 * radius + 1)
            if len(apart) == 1 or len(apart) * (2 * radius + 1) ** 2 <= MOST_COVER * self._extent.prod():
                rim = (radius + 1) // 4
                for y, x in (apart + self._margin).tolist():
                    self._disc(x, y, radius + rim, PAPER)
                for y, x in (apart + self._margin).tolist():
                    self._disc(x, y, radius, ink)
                return
            radius = 3 * radius // 4

    def ring(self, cell: list[int], radius: int, ink: int) -> None:
        margin = self._margin
        y, x = (self._centres(np.array(cell)) + margin).tolist()
        for reach, thickness, colour in ((radius, margin // 3, PAPER), (radius - margin // 18, 2 * margin // 9, ink)):
            self._draw.ellipse((x - reach, y - reach, x + reach, y + reach), None, colour, thickness)

    def _disc(self, x: int, y: int, radius: int, ink: int) -> None:
        self._draw.ellipse((x - radius, y - radius, x + radius, y + radius), ink)

    def _centres(self, cells: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.array((cells + 0.5) * self._scale, np.intp)

    def _one_in_each_square(self, centres: NDArray[np.intp], side: int) -> NDArray[np.intp]:
        chosen = np.full(self._extent // side + 1, -1)
        chosen[centres[:, 0] // side, centres[:, 1] // side] = np.arange(len(centres))
        return centres.take(chosen[chosen >= 0], axis=0)
