"""A small grid as an image: the route is a line with arrows, and each visit a disc that holds its timer."""

from itertools import pairwise
from math import hypot

import numpy as np
from PIL import Image, ImageDraw

from nightmare._drawing import colours
from nightmare._drawing.lettering import Key, font
from nightmare._drawing.scene import Scene, Walk
from nightmare._rules import EXIT, RESET, ROAD, START, SYMBOLS, WALL

OVERSAMPLING = 2  # Pillow's shapes have hard edges; drawing large and shrinking smooths them
SMALLEST_TEXT = 8 * OVERSAMPLING

Point = tuple[float, float]


def draw_close_up(scene: Scene, cell_pixels: int) -> tuple[Image.Image, list[Key]]:
    side = cell_pixels * OVERSAMPLING
    image = _squares(scene, side)
    pen = ImageDraw.Draw(image)
    visits = {} if scene.walk is None else scene.walk.visits_by_cell()

    for row, col in np.argwhere(scene.grid > ROAD).tolist():
        code = int(scene.grid[row, col])
        # On the route, the letter moves to a corner that the discs leave free.
        across, down, size = (0.85, 0.16, 0.24) if (row, col) in visits else (0.5, 0.5, 0.45)
        if size * side >= SMALLEST_TEXT:
            ink = colours.blend(colours.CELLS[RESET], colours.INK, 0.6) if code == RESET else colours.PAPER
            place = (col + across) * side, (row + down) * side
            pen.text(place, SYMBOLS[code], ink, font(round(size * side)), anchor="mm")

    keys = [Key(colours.CELLS[code], name) for code, name in ((START, "start"), (EXIT, "exit"), (RESET, "reset"))]
    if scene.walk is None:
        keys.append(Key(colours.within_reach(ROAD), "within reach"))
    else:
        keys += _draw_walk(pen, scene.walk, visits, side)
    return image.reduce(OVERSAMPLING), keys


def _squares(scene: Scene, side: int) -> Image.Image:
    codes = range(len(SYMBOLS))
    pixels = np.array([colours.CELLS[code] for code in codes], np.uint8)[scene.grid]
    if scene.reached is not None:
        shaded = np.array([colours.within_reach(code) for code in codes], np.uint8)
        pixels[scene.reached] = shaded[scene.grid[scene.reached]]
    rows, cols = scene.grid.shape
    image = Image.fromarray(pixels).resize((cols * side, rows * side), Image.Resampling.NEAREST)
    pen, rule = ImageDraw.Draw(image), colours.blend(colours.CELLS[ROAD], colours.CELLS[WALL], 0.2)
    for y in range(0, image.height + 1, side):
        pen.rectangle((0, y - 1, image.width, y), rule)
    for x in range(0, image.width + 1, side):
        pen.rectangle((x - 1, 0, x, image.height), rule)
    return image


def _draw_walk(pen: ImageDraw.ImageDraw, walk: Walk, visits: dict[tuple[int, int], list[int]], side: int) -> list[Key]:
    # The visits to one cell stand along its diagonal, which keeps the way in apart from the way back.
    roomy = side >= 48 * OVERSAMPLING
    centres: list[Point] = [(0, 0)] * len(walk)
    radii = [0.0] * len(walk)
    for (row, col), steps in visits.items():
        for order, step in enumerate(steps):
            shift = 0.5 + 0.8 * ((order + 0.5) / len(steps) - 0.5)
            centres[step] = (col + shift) * side, (row + shift) * side
            radii[step] = side * min(0.21 if roomy else 0.34, 0.54 / len(steps))

    pen.line(centres, colours.ROUTE, round(side * (0.055 if roomy else 0.12)), joint="curve")
    for tail, head in pairwise(centres):
        pen.polygon(_arrowhead(tail, head, side * (0.1 if roomy else 0.17)), colours.ROUTE)

    labelled = False
    for step, ((x, y), radius) in enumerate(zip(centres, radii, strict=True)):
        label = "" if walk.timer_left is None else str(walk.timer_left[step])
        size = round(radius * min(1.45, 3 / max(1, len(label))))
        if size < SMALLEST_TEXT:
            label = ""
        radius *= 1 if label else 0.5
        fill, rim = (colours.REVISIT,) * 2 if walk.is_revisit[step] else (colours.DISC, colours.ROUTE)
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill, rim, max(2, side // 32))
        if label:
            pen.text((x, y), label, colours.PAPER if walk.is_revisit[step] else colours.INK, font(size), anchor="mm")
            labelled = True

    keys = [Key(colours.ROUTE, "route, with the timer left" if labelled else "route")]
    if walk.is_revisit.any():
        keys.append(Key(colours.REVISIT, "revisited"))
    return keys


def _arrowhead(tail: Point, head: Point, size: float) -> list[Point]:
    """A triangle halfway along the line."""
    x, y = (tail[0] + head[0]) / 2, (tail[1] + head[1]) / 2
    scale = size / hypot(head[0] - tail[0], head[1] - tail[1])
    dx, dy = (head[0] - tail[0]) * scale, (head[1] - tail[1]) * scale
    return [(x + dx, y + dy), (x - 0.7 * dx - dy, y - 0.7 * dy + dx), (x - 0.7 * dx + dy, y - 0.7 * dy - dx)]
