"""A scene as a PNG file. This module and those that it imports need Pillow."""

import zlib
from typing import BinaryIO

from PIL import Image

from nightmare._drawing.close_up import draw_close_up
from nightmare._drawing.lettering import draw_caption
from nightmare._drawing.scene import Scene
from nightmare._drawing.wide_shot import PAPER, draw_wide_shot, ring_the_ends

WANTED_SIDE = 1800  # pixels
LARGEST_CELL = 80
SMALLEST_CLOSE_UP_CELL = 18


def write_png(scene: Scene, headline: str, file: BinaryIO) -> None:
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
        ring_the_ends(page, scene, picture.size, margin)
    # A large random grid is noise, in which zlib's search for repeats takes seconds and finds little.
    page.save(file, "PNG", compress_type=zlib.Z_RLE if cell_pixels == 1 else zlib.Z_DEFAULT_STRATEGY)
