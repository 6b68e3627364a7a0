"""A scene as an image with its caption. This module and those that it imports need Pillow."""

import zlib
from typing import BinaryIO

from PIL import Image

from nightmare._drawing.close_up import draw_close_up
from nightmare._drawing.lettering import draw_caption
from nightmare._drawing.markers import mark_cells
from nightmare._drawing.palette import PAPER
from nightmare._drawing.scene import Scene
from nightmare._drawing.wide_shot import draw_wide_shot

WANTED_SIDE = 1800  # pixels
LARGEST_CELL = 80
SMALLEST_CLOSE_UP_CELL = 18


def draw_page(scene: Scene, headline: str) -> Image.Image:
    cell_pixels = max(1, min(LARGEST_CELL, WANTED_SIDE // max(scene.grid.shape)))
    is_close_up = cell_pixels >= SMALLEST_CLOSE_UP_CELL
    picture, keys = (draw_close_up if is_close_up else draw_wide_shot)(scene, cell_pixels)

    margin = max(18, min(max(picture.size), 4096) // 60)
    caption = draw_caption(headline, keys, margin)
    size = max(picture.width, caption.width) + 2 * margin, picture.height + caption.height + 3 * margin
    page = Image.new(picture.mode, size, "white" if is_close_up else PAPER)
    if not is_close_up:
        page.putpalette(picture.getpalette() or [])
        caption = caption.quantize(palette=picture, dither=Image.Dither.NONE)
    page.paste(picture, (margin, margin))
    page.paste(caption, (margin, picture.height + 2 * margin))
    if not is_close_up:
        mark_cells(page, scene, picture.size, margin)
    return page


def write_png(scene: Scene, headline: str, file: BinaryIO) -> None:
    is_noise = 2 * max(scene.grid.shape) > WANTED_SIDE
    # A large random grid is noise, in which zlib's search for repeats takes seconds and finds little.
    draw_page(scene, headline).save(file, "PNG", compress_type=zlib.Z_RLE if is_noise else zlib.Z_DEFAULT_STRATEGY)
