"""A scene as ASCII text, in as much detail as the width allows. Colour adds nothing that the characters lack."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nightmare._drawing.scene import Scene, Walk
from nightmare._rules import EXIT, RESET, ROAD, START, SYMBOLS, WALL

MOST_LINES = 130  # a terminal scrolls, but not usefully for thousands of lines
OVERVIEW_LINES = 48
MARGIN = 3  # cells kept around the route when the view is cropped

CELL_KEYS = ("# wall", "S start", "E exit", "R reset")
ARROWS = {(-1, 0): "^", (1, 0): "v", (0, -1): "<", (0, 1): ">"}

# Both colours are set wherever the background is, so that dark and light terminals read alike.
CELL_STYLES = {WALL: "38;5;244", ROAD: "", START: "1;38;5;231;48;5;26", EXIT: "1;38;5;231;48;5;160", RESET: "32"}
ROUTE_STYLE = "38;5;16;48;5;222"
REFILL_STYLE = "38;5;16;48;5;114"
REVISIT_STYLE = "38;5;16;48;5;213"
REACHED_STYLE = "38;5;16;48;5;153"


class Mark(NamedTuple):
    text: str
    style: str = ""


class View(NamedTuple):
    rows: range
    cols: range


class Drawing(NamedTuple):
    lines: list[list[Mark]]
    legend: list[str]


def draw_text(scene: Scene, width: int, *, colour: bool) -> str:
    """Draw the whole grid, or else the part that matters, or else an overview in which a character is many cells."""
    rows, cols = scene.grid.shape
    whole, cropped = View(range(rows), range(cols)), _around_the_action(scene)
    attempts = ((_roomy, whole), (_roomy, cropped), (_compact, whole), (_compact, cropped))
    for layout, view in attempts:
        if len(view.rows) <= MOST_LINES and len(view.cols) <= width and (drawing := layout(scene, view, width)):
            break
    else:
        view, drawing = cropped, _overview(scene, cropped, width)

    lines = ["".join(_paint(marks, colour)).rstrip() for marks in drawing.lines]
    lines += ["", *_wrap(drawing.legend, width)]
    if view != whole:
        lines.append(f"rows {view.rows[0]}-{view.rows[-1]}, columns {view.cols[0]}-{view.cols[-1]} of {rows}x{cols}")
    return "\n".join(lines) + "\n"


def _around_the_action(scene: Scene) -> View:
    if scene.walk is not None:
        used = scene.walk.rows, scene.walk.cols
    else:
        assert scene.reached is not None
        used = np.flatnonzero(scene.reached.any(axis=1)), np.flatnonzero(scene.reached.any(axis=0))
    if not len(used[0]):  # a crossing may have no start
        return View(*map(range, scene.grid.shape))
    spans = zip(used, scene.grid.shape, strict=True)
    return View(*(range(max(0, at.min() - MARGIN), min(size, at.max() + 1 + MARGIN)) for at, size in spans))


def _roomy(scene: Scene, view: View, width: int) -> Drawing | None:
    """Numbered rows and columns; each visit shows its timer and the way out."""
    gutter = len(str(view.rows[-1]))
    room = (width - gutter) // len(view.cols) - 1
    if room < 3:
        return None
    walk, route = scene.walk, {}
    if walk is not None:
        for cell, steps in walk.visits_by_cell().items():
            code = int(scene.grid[cell])
            timers = ["" if walk.timer_left is None else str(walk.timer_left[step]) for step in steps]
            visits = "".join(timer + _arrow(walk, step) for timer, step in zip(timers, steps, strict=True))
            route[cell] = Mark(("" if code == ROAD else SYMBOLS[code]) + visits, _route_style(code, len(steps)))
    span = max(3, len(str(view.cols[-1])), *(len(mark.text) for mark in route.values()))
    if span > room:
        return None

    def field(row: int, col: int) -> Mark:
        text, style = route.get((row, col)) or _plain(scene, row, col)
        if text == "#":
            return Mark(text * span, style)
        filler = ":" if style == REACHED_STYLE else " "
        return Mark(f"{text:{filler}^{span}}", style)

    lines = [[Mark(" " * gutter + "".join(f" {col:^{span}}" for col in view.cols), CELL_STYLES[WALL])]]
    for row in view.rows:
        fields = (mark for col in view.cols for mark in (Mark(" "), field(row, col)))
        lines.append([Mark(f"{row:{gutter}}", CELL_STYLES[WALL]), *fields])

    if walk is None:
        return Drawing(lines, [*CELL_KEYS, ": within reach"])
    legend = [*CELL_KEYS, "> next move" if scene.timer is None else "5> timer left, next move"]
    if walk.is_revisit.any():
        legend.append("2v4> two visits")
    return Drawing(lines, legend)


def _compact(scene: Scene, view: View, _width: int) -> Drawing:
    """One character a cell."""
    walk, route = scene.walk, {}
    timers = None if walk is None or scene.timer is None or scene.timer > 9 else walk.timer_left
    if walk is not None:
        for cell, steps in walk.visits_by_cell().items():
            code = int(scene.grid[cell])
            if code in (START, EXIT):
                continue
            if walk.is_refill[steps[0]]:
                text = "@"
            elif len(steps) > 1:
                text = "*"
            else:
                text = _arrow(walk, steps[0]) if timers is None else str(timers[steps[0]])
            route[cell] = Mark(text, _route_style(code, len(steps)))

    def character(row: int, col: int) -> Mark:
        mark = route.get((row, col)) or _plain(scene, row, col)
        return Mark("r", mark.style) if mark == ("R", REACHED_STYLE) else mark

    lines = [[character(row, col) for col in view.cols] for row in view.rows]
    if walk is None:
        return Drawing(lines, [*CELL_KEYS, ": within reach", "r reset within reach"])
    legend = [*CELL_KEYS, "> next move" if timers is None else "5 timer left", "* revisited"]
    if walk.is_refill.any():
        legend.append("@ reset used")
    return Drawing(lines, legend)


def _overview(scene: Scene, view: View, width: int) -> Drawing:
    """A character for each block of cells, showing the most important thing in it."""
    tall, wide = -(-len(view.rows) // OVERVIEW_LINES), -(-len(view.cols) // (width - 2))
    if wide > 1:
        wide = max(wide, min(tall // 2, len(view.cols) // 8))  # a character is twice as tall as it is wide
    top, left = view.rows.start, view.cols.start
    window = np.s_[top : view.rows.stop, left : view.cols.stop]
    marks = [Mark(" "), Mark("#", CELL_STYLES[WALL])]
    walls = scene.grid[window] == WALL
    blocks = (2 * _block_sums(walls, tall, wide) > _block_sums(np.ones_like(walls), tall, wide)).astype(np.uint8)

    def put(rows: NDArray[np.int64], cols: NDArray[np.int64], mark: Mark) -> None:
        inside = (rows >= top) & (rows < view.rows.stop) & (cols >= left) & (cols < view.cols.stop)
        blocks[(rows[inside] - top) // tall, (cols[inside] - left) // wide] = len(marks)
        marks.append(mark)

    if (walk := scene.walk) is not None:
        put(walk.rows, walk.cols, Mark("o", ROUTE_STYLE))
        put(walk.rows[walk.is_revisit], walk.cols[walk.is_revisit], Mark("*", REVISIT_STYLE))
        put(walk.rows[walk.is_refill], walk.cols[walk.is_refill], Mark("R", REFILL_STYLE))
        legend = ["o route", "* revisits"]
        if walk.is_refill.any():
            legend.append("R resets used")
    else:
        assert scene.reached is not None
        blocks[_block_sums(scene.reached[window], tall, wide) > 0] = len(marks)
        marks.append(Mark(":", REACHED_STYLE))
        legend = [": within reach"]
    put(scene.exits[:, 0], scene.exits[:, 1], Mark("E", CELL_STYLES[EXIT]))
    put(scene.starts[:, 0], scene.starts[:, 1], Mark("S", CELL_STYLES[START]))
    scale = f"a character is {tall}x{wide} cells (-o PICTURE.png shows more)"
    edge, side = [Mark(f"+{'-' * blocks.shape[1]}+", CELL_STYLES[WALL])], Mark("|", CELL_STYLES[WALL])
    lines = [edge, *([side, *(marks[block] for block in line), side] for line in blocks.tolist()), edge]
    return Drawing(lines, ["# mostly walls", "S start", "E exit", *legend, scale])


def _block_sums(flags: NDArray[np.bool_], tall: int, wide: int) -> NDArray[np.int64]:
    bands = [flags[top : top + tall].sum(axis=0, dtype=np.int32) for top in range(0, len(flags), tall)]
    return np.add.reduceat(bands, range(0, flags.shape[1], wide), axis=1, dtype=np.int64)


def _plain(scene: Scene, row: int, col: int) -> Mark:
    """The mark of a cell that is off the route."""
    code = int(scene.grid[row, col])
    if scene.reached is not None and scene.reached[row, col] and code in (ROAD, RESET):
        return Mark(":" if code == ROAD else "R", REACHED_STYLE)
    return Mark(SYMBOLS[code], CELL_STYLES[code])


def _route_style(code: int, visits: int) -> str:
    if code in (START, EXIT):
        return CELL_STYLES[code]
    if visits > 1:
        return REVISIT_STYLE
    return REFILL_STYLE if code == RESET else ROUTE_STYLE


def _arrow(walk: Walk, step: int) -> str:
    if step + 1 == len(walk):
        return ""
    return ARROWS[int(walk.rows[step + 1] - walk.rows[step]), int(walk.cols[step + 1] - walk.cols[step])]


def _paint(marks: list[Mark], colour: bool) -> Iterator[str]:
    for style, run in groupby(marks, key=lambda mark: mark.style):
        text = "".join(mark.text for mark in run)
        yield f"\x1b[{style}m{text}\x1b[0m" if colour and style else text


def _wrap(entries: list[str], width: int) -> list[str]:
    lines = entries[:1]
    for entry in entries[1:]:
        if len(lines[-1]) + 3 + len(entry) <= width:
            lines[-1] += "   " + entry
        else:
            lines.append(entry)
    return lines
