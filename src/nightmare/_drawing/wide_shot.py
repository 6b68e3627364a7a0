"""A large grid as a palette image, a few pixels a cell or fewer.

It has to read at two scales. Zoomed in, the route's own cells are coloured by the timer. Fitted to a
screen, where single cells vanish, a band of tint follows the route, rings mark the ends, and dots the
resets that it uses.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from nightmare._drawing import colours
from nightmare._drawing.lettering import Key
from nightmare._drawing.scene import Scene, Walk
from nightmare._rules import EXIT, RESET, ROAD, START, SYMBOLS, WALL

LONGEST_SIDE = 8192  # in pixels; image viewers refuse much more, so past it cells are sampled
SHORTEST_SIDE = 48  # a thinner grid is stretched
MOST_RINGS = 16
MOST_DOTS = 2000
TIMER_SHADES = 8

CODES = range(len(SYMBOLS))
# Palette entries: three layers of cell codes, then the route, then greys for the caption's lettering.
REACHED_LAYER, BAND_LAYER, FIRST_SHADE = len(CODES), 2 * len(CODES), 3 * len(CODES)
REVISIT = FIRST_SHADE + TIMER_SHADES
REFILL = REVISIT + 1
PAPER = REFILL + 1
PALETTE = [
    *(colours.CELLS[code] for code in CODES),
    *(colours.within_reach(code) for code in CODES),
    *(colours.blend(colours.CELLS[code], (255, 120, 110), 0.45 if code == WALL else 0.8) for code in CODES),
    *(colours.blend(colours.LOW_TIMER, colours.FULL_TIMER, k / (TIMER_SHADES - 1)) for k in range(TIMER_SHADES)),
    colours.REVISIT,
    colours.REFILL,
    *(colours.blend(colours.PAPER, colours.INK, k / 7) for k in range(8)),
]


def draw_wide_shot(scene: Scene, cell_pixels: int) -> tuple[Image.Image, list[Key]]:
    rows, cols = scene.grid.shape
    # An odd stride, because corridors on every other row would make an even one see only walls, or none.
    tall, wide = (-(-side // LONGEST_SIDE) | 1 for side in (rows, cols))
    pixels = scene.grid[::tall, ::wide].copy()
    keys = [Key(colours.CELLS[code], name) for code, name in ((START, "start"), (EXIT, "exit"), (RESET, "reset"))]
    if scene.walk is None:
        assert scene.reached is not None
        pixels += scene.reached[::tall, ::wide] * np.uint8(REACHED_LAYER)
        keys.append(Key(colours.within_reach(ROAD), "within reach"))
    else:
        keys += _paint_walk(pixels, scene.walk, scene.timer, tall, wide)
    pixels[scene.exits[:, 0] // tall, scene.exits[:, 1] // wide] = EXIT
    pixels[scene.start[0] // tall, scene.start[1] // wide] = START

    image = Image.fromarray(pixels)
    image.putpalette([channel for colour in PALETTE for channel in colour])
    width, height = (side * max(cell_pixels, -(-SHORTEST_SIDE // side)) for side in image.size)
    if tall * wide > 1:
        keys.append(Key(None, f"one cell in each {tall}x{wide} is drawn"))
    return image.resize((width, height), Image.Resampling.NEAREST), keys


def dot_the_refills(page: Image.Image, scene: Scene, size: tuple[int, int], margin: int) -> None:
    """Enlarge the resets that the route uses, as far as their spacing along it leaves room."""
    if (walk := scene.walk) is None or not 0 < (count := int(walk.is_refill.sum())) <= MOST_DOTS:
        return
    wide, tall = size[0] / scene.grid.shape[1], size[1] / scene.grid.shape[0]
    radius = min(margin / 3, min(wide, tall) * len(walk) / count / 6)
    pen = ImageDraw.Draw(page)
    if radius > max(2, min(wide, tall)):
        for row, col in zip(walk.rows[walk.is_refill], walk.cols[walk.is_refill], strict=True):
            x, y = margin + (col + 0.5) * wide, margin + (row + 0.5) * tall
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), REFILL, PAPER, int(radius / 4))


def ring_the_ends(page: Image.Image, scene: Scene, size: tuple[int, int], margin: int) -> None:
    """Ring the start and the exits of a picture of `size` that lies on `page`, inside `margin`."""
    rows, cols = scene.grid.shape
    exits = scene.exits.tolist() if len(scene.exits) <= MOST_RINGS else []
    if scene.walk is not None:
        exits = [[scene.walk.rows[-1], scene.walk.cols[-1]]]
    for (row, col), code in [*((cell, EXIT) for cell in exits), (scene.start, START)]:
        x, y = margin + int((col + 0.5) * size[0] / cols), margin + int((row + 0.5) * size[1] / rows)
        radius = margin if code == EXIT else 3 * margin // 4  # both show when the ends are close together
        box = x - radius, y - radius, x + radius + 1, y + radius + 1
        patch = page.crop(box)
        beneath = np.array(patch)
        pen = ImageDraw.Draw(patch)
        for inset, thickness, ink in ((0, margin // 3, PAPER), (margin // 18, 2 * margin // 9, code)):
            pen.ellipse((inset, inset, 2 * radius - inset, 2 * radius - inset), None, ink, thickness)
        # A ring passes under the route and its ends: it is large enough to hide the whole of a short one.
        is_kept = (beneath == START) | (beneath == EXIT) | ((beneath >= FIRST_SHADE) & (beneath <= REFILL))
        page.paste(patch, box, Image.fromarray(~is_kept))


def _paint_walk(pixels: NDArray[np.uint8], walk: Walk, timer: int | None, tall: int, wide: int) -> list[Key]:
    rows, cols = walk.rows // tall, walk.cols // wide
    if block := max(pixels.shape) // 400:
        pixels += _band(pixels.shape, rows, cols, block) * np.uint8(BAND_LAYER)
    if timer is None or walk.timer_left is None:
        pixels[rows, cols] = FIRST_SHADE
        keys = [Key(colours.LOW_TIMER, "route")]
    else:
        pixels[rows, cols] = FIRST_SHADE + (walk.timer_left - 1) * (TIMER_SHADES - 1) // max(1, timer - 1)
        keys = [Key(colours.FULL_TIMER, "route, timer full"), Key(colours.LOW_TIMER, "timer low")]
    pixels[rows[walk.is_revisit], cols[walk.is_revisit]] = REVISIT
    pixels[rows[walk.is_refill], cols[walk.is_refill]] = REFILL
    if walk.is_refill.any():
        keys.append(Key(colours.REFILL, "reset used"))
    if walk.is_revisit.any():
        keys.append(Key(colours.REVISIT, "revisited"))
    return keys


def _band(shape: tuple[int, ...], rows: NDArray[np.int64], cols: NDArray[np.int64], block: int) -> NDArray[np.bool_]:
    """The pixels in the blocks that the route crosses, and in the blocks around those."""
    near = np.zeros((shape[0] // block + 3, shape[1] // block + 3), bool)
    near[rows // block + 1, cols // block + 1] = True
    near = near[:-2] | near[1:-1] | near[2:]
    near = near[:, :-2] | near[:, 1:-1] | near[:, 2:]
    return near.repeat(block, axis=1).repeat(block, axis=0)[: shape[0], : shape[1]]
