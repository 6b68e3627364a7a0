"""The palette of a large grid's picture. A cell's code is its own entry."""

from nightmare._drawing import colours
from nightmare._drawing.colours import Colour, blend
from nightmare._rules import RESET, ROAD, SYMBOLS, WALL

TIMER_SHADES = 8
GREYS = 8  # for the caption's lettering

# Single pixels need a stronger green than large squares do, and paler walls to be seen against.
_CELLS = colours.CELLS | {WALL: (176, 181, 191), RESET: (0, 185, 60)}
_GROUND = [_CELLS[code] for code in range(len(SYMBOLS))]
_SHADES = [blend(colours.LOW_TIMER, colours.FULL_TIMER, shade / (TIMER_SHADES - 1)) for shade in range(TIMER_SHADES)]

PALETTE: list[Colour] = []


def _add(*entries: Colour) -> int:
    PALETTE.extend(entries)
    return len(PALETTE) - len(entries)


def _tinted(tint: Colour, shares: dict[int, float]) -> list[Colour]:
    return [blend(colour, tint, shares.get(code, 0)) for code, colour in enumerate(_GROUND)]


LAYER = len(_GROUND)  # entries in a layer, which has one for each code
GROUND_LAYER = _add(*_GROUND)
REACHED_LAYER = _add(*_tinted(colours.REACHED, {ROAD: 0.45, RESET: 0.3}))
BAND_LAYERS = _add(*(colour for shade in _SHADES for colour in _tinted(shade, {WALL: 0.45, ROAD: 1, RESET: 0.4})))
# The route's own cells, from here to REFILL. Within a band they are darker, or they would be lost in it.
ROUTE_SHADES = _add(*_SHADES)
BANDED_ROUTE_SHADES = _add(*(blend(shade, colours.INK, 0.5) for shade in _SHADES))
REVISIT = _add(colours.REVISIT)
REFILL = _add(colours.REFILL)
PAPER = _add(*(blend(colours.PAPER, colours.INK, grey / (GREYS - 1)) for grey in range(GREYS)))
