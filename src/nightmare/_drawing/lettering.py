"""The caption under a PNG picture: a headline, and a key to the colours."""

from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from nightmare._drawing import colours


class Key(NamedTuple):
    colour: colours.Colour | None
    meaning: str


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def draw_caption(headline: str, keys: list[Key], size: int) -> Image.Image:
    """Two lines of lettering `size` pixels tall, on a strip just wide enough."""
    small = font(round(size * 0.85))
    widths = [small.getlength(key.meaning) + size * (1 if key.colour is None else 2.1) for key in keys]
    strip = Image.new("RGB", (round(max(font(size).getlength(headline), sum(widths) - size)) + 2, 3 * size), "white")
    pen = ImageDraw.Draw(strip)
    pen.text((0, 0.7 * size), headline, colours.INK, font(size), anchor="lm")
    x, y = 0.0, 2.3 * size
    for key, width in zip(keys, widths, strict=True):
        if key.colour is not None:
            pen.rectangle((x, y - 0.4 * size, x + 0.8 * size, y + 0.4 * size), key.colour)
        pen.text((x + (0 if key.colour is None else 1.1 * size), y), key.meaning, colours.INK, small, anchor="lm")
        x += width
    return strip
