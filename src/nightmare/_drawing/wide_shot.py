"""A large grid as a palette image, a few pixels a cell or fewer.

It has to read at two scales. Zoomed in, the route's own cells are coloured by the timer. Fitted to a
screen, where single cells vanish, a band in the same colours follows the route, and `markers` shows the rest.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from nightmare._drawing import colours, palette
from nightmare._drawing.lettering import Key
from nightmare._drawing.palette import PALETTE, TIMER_SHADES
from nightmare._drawing.scene import Scene, Walk
from nightmare._rules import EXIT, RESET, ROAD, START

LONGEST_SIDE = 8192  # in pixels; image viewers refuse much more, so past it cells are sampled
SHORTEST_SIDE = 48  # a thinner grid is stretched
BLOCKS_ACROSS = 330  # a band is three blocks wide


def draw_wide_shot(scene: Scene, cell_pixels: int) -> tuple[Image.Image, list[Key]]:
    rows, cols = scene.grid.shape
    # An odd stride, because corridors on every other row would make an even one see only walls, or none.
    tall, wide = (-(-side // LONGEST_SIDE) | 1 for side in (rows, cols))
    pixels = scene.grid[::tall, ::wide].copy()
    keys = [Key(PALETTE[code], name) for code, name in ((START, "start"), (EXIT, "exit"), (RESET, "reset"))]
    if scene.walk is None:
        assert scene.reached is not None
        pixels += scene.reached[::tall, ::wide] * np.uint8(palette.REACHED_LAYER)
        keys.append(Key(PALETTE[palette.REACHED_LAYER + ROAD], "within reach"))
    else:
        keys += _paint_walk(pixels, scene.walk, scene.timer, tall, wide)
    pixels[scene.exits[:, 0] // tall, scene.exits[:, 1] // wide] = EXIT
    pixels[scene.starts[:, 0] // tall, scene.starts[:, 1] // wide] = START

    image = Image.fromarray(pixels)
    image.putpalette([channel for colour in PALETTE for channel in colour])
    width, height = (side * max(cell_pixels, -(-SHORTEST_SIDE // side)) for side in image.size)
    if tall * wide > 1:
        keys.append(Key(None, f"one cell in each {tall}x{wide} is drawn"))
    return image.resize((width, height), Image.Resampling.NEAREST), keys


def _paint_walk(pixels: NDArray[np.uint8], walk: Walk, timer: int | None, tall: int, wide: int) -> list[Key]:
    rows, cols = walk.rows // tall, walk.cols // wide
    if timer is None or walk.timer_left is None:
        shades = np.full(len(walk), TIMER_SHADES // 2)
        keys = [Key(PALETTE[palette.ROUTE_SHADES + TIMER_SHADES // 2], "route")]
    else:
        shades = np.minimum((walk.timer_left - 1) * TIMER_SHADES // max(1, timer - 1), TIMER_SHADES - 1)
        keys = [Key(colours.FULL_TIMER, "route, timer full"), Key(colours.LOW_TIMER, "timer low")]
    if block := max(pixels.shape) // BLOCKS_ACROSS:
        pixels += _band(pixels.shape, rows // block, cols // block, shades, block)
    pixels[rows, cols] = shades + (palette.BANDED_ROUTE_SHADES if block else palette.ROUTE_SHADES)
    pixels[rows[walk.is_revisit], cols[walk.is_revisit]] = palette.REVISIT
    pixels[rows[walk.is_refill], cols[walk.is_refill]] = palette.REFILL
    if walk.is_refill.any():
        keys.append(Key(colours.REFILL, "reset used"))
    if walk.is_revisit.any():
        keys.append(Key(colours.REVISIT, "revisited"))
    return keys


def _band(
    shape: tuple[int, ...], rows: NDArray[np.int64], cols: NDArray[np.int64], shades: NDArray[np.int64], block: int
) -> NDArray[np.uint8]:
    """Each pixel's layer. A block that the route crosses or borders takes the mean shade of the visits around it."""
    down, across = shape[0] // block + 3, shape[1] // block + 3
    places = (rows + 1) * across + cols + 1

    def sums_around(weights: NDArray[np.int64] | None) -> NDArray[np.int64]:
        sums = np.bincount(places, weights, down * across).astype(np.int64).reshape(down, across)
        sums = sums[:-2] + sums[1:-1] + sums[2:]
        return sums[:, :-2] + sums[:, 1:-1] + sums[:, 2:]

    visits = sums_around(None)
    means = np.rint(sums_around(shades) / visits.clip(1))
    layers = np.where(visits, palette.BAND_LAYERS + palette.LAYER * means, palette.GROUND_LAYER).astype(np.uint8)
    return layers.repeat(block, axis=1).repeat(block, axis=0)[: shape[0], : shape[1]]
