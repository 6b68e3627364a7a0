"""The colours of a PNG picture."""

from nightmare._rules import EXIT, RESET, ROAD, START, WALL

Colour = tuple[int, int, int]

PAPER: Colour = (255, 255, 255)
INK: Colour = (30, 34, 44)
CELLS: dict[int, Colour] = {
    WALL: (66, 72, 86),
    ROAD: (243, 242, 237),
    START: (33, 102, 214),
    EXIT: (205, 32, 54),
    RESET: (150, 214, 164),
}
REACHED: Colour = (70, 150, 255)
ROUTE: Colour = (235, 110, 0)
DISC: Colour = (255, 226, 170)
REVISIT: Colour = (150, 50, 200)
REFILL: Colour = (0, 90, 50)
FULL_TIMER: Colour = (255, 205, 0)
LOW_TIMER: Colour = (220, 45, 0)


def blend(base: Colour, tint: Colour, share: float) -> Colour:
    red, green, blue = (round(low + (high - low) * share) for low, high in zip(base, tint, strict=True))
    return red, green, blue


def within_reach(code: int) -> Colour:
    return blend(CELLS[code], REACHED, 0.45) if code in (ROAD, RESET) else CELLS[code]
