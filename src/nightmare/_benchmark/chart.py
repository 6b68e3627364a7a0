"""Results as a slide: a panel for each workload, in which a line joins each method's two times.

The scale is logarithmic, so the length of a line is its ratio.
"""

import math
import os
from typing import Any

from nightmare._benchmark.race import Result, Row
from nightmare._benchmark.report import (
    duration_text,
    grids_text,
    ratio_text,
    setting,
    size_text,
    solvable_text,
    time_text,
)
from nightmare._benchmark.timing import Run
from nightmare._drawing.charts import new_figure
from nightmare._rules import printable

SLIDE_INCHES = (40 / 3, 7.5)
LONGEST_NAME = 60
MOST_TICKS = 12  # in all the panels of a line together
MOST_ABREAST = 3  # panels; any more go on further lines, and the page grows
PANELS_SHARE = 0.76  # of a slide's height
ROOM = 1.6  # a panel's width over that of its lines, which leaves space for their labels
CROWDED = 0.25  # of a panel's width; two times that are closer leave no room to centre their labels
PYTHON, COMPILED, INK, GREY, RULE = "#c8540a", "#1560bd", "#1e222c", "#5f6672", "#c9cdd4"
NO_TIME = {"given up": "too slow, and given up", "work budget": "no answer within its work budget"}


def chart(results: list[Result], timer: int | None) -> Any:
    figure = new_figure()
    lines = math.ceil(len(results) / MOST_ABREAST)
    abreast = math.ceil(len(results) / lines)
    slides = 1 + PANELS_SHARE * (lines - 1)  # the height; the words keep their places at the top and the bottom
    figure.set_size_inches(SLIDE_INCHES[0], SLIDE_INCHES[1] * slides)
    figure.get_layout_engine().set(rect=(0.02, 0.06 / slides, 0.96, PANELS_SHARE * lines / slides), wspace=0.03)
    figure.text(0.025, 1 - 0.075 / slides, headline(results), size=26, weight="bold", color=INK)
    scale = "CPU time per grid on one thread, on a logarithmic scale"
    figure.text(0.025, 1 - 0.138 / slides, scale, size=17, color=GREY)
    small_print = f"{setting(timer)}. auto is set against the fastest method in Python."
    figure.text(0.025, 0.022 / slides, small_print, size=11, color=GREY, parse_math=False)

    panels = list(figure.subplots(lines, abreast, sharey=True, squeeze=False).flat)
    while len(panels) > len(results):
        panels.pop().remove()
    spans = [_decades(result) for result in results]
    width = ROOM * max(1, *(high - low for low, high in spans))  # the same in all, so that lines can be compared
    for axes, result, (low, high) in zip(panels, results, spans, strict=True):
        _draw_scale(axes, (low + high - width) / 2, (low + high + width) / 2, MOST_TICKS // abreast)
        _draw_panel(axes, result)
    for name, colour, marker in (("compiled", COMPILED, "o"), ("pure Python", PYTHON, "s")):
        panels[0].plot([], [], marker, color=colour, markersize=13, label=name)
    style = {"ncols": 2, "frameon": False, "fontsize": 17, "handletextpad": 0, "labelcolor": "markerfacecolor"}
    figure.legend(loc="center right", bbox_to_anchor=(0.985, 1 - 0.128 / slides), **style)
    return figure


def headline(results: list[Result]) -> str:
    """What auto gains on the best pure Python, as far as it was measured."""
    if any(result.disagreement for result in results):
        return "The methods gave different answers"
    # A grid with no route may be given up after a few cells, so that its ratio is that of setting up.
    autos = [result.rows[-1] for result in results if set(result.rows[-1].compiled.answers) != {-1}]
    if not autos or any(row.ratio is None for row in autos):
        return "Pure Python against compiled code"
    autos.sort(key=lambda row: row.ratio or 0)
    least, most = (ratio_text(row).strip("> x") for row in (autos[0], autos[-1]))
    if any(row.python.outcome == "time limit" for row in autos):
        span = f"at least {least}"
    else:
        span = least if least == most else f"{least} to {most}"
    return f"nightmare is {span} times as fast as pure Python"


def _has_times(row: Row) -> bool:
    """How soon compiled code was given up is no time to draw: it would pass for speed."""
    return row.python.outcome not in NO_TIME or row.compiled.outcome == "finished"


def _decades(result: Result) -> tuple[float, float]:
    """The logarithms of the least and the greatest time."""
    rows = filter(_has_times, result.rows)
    times = [time for row in rows for run in (row.python, row.compiled) if (time := run.seconds_per_grid)]
    return math.log10(min(times, default=1)), math.log10(max(times, default=1))


def _draw_scale(axes: Any, low: float, high: float, most_ticks: int) -> None:
    axes.set(xscale="log", xlim=(10**low, 10**high), axisbelow=True)
    step, inset = math.ceil((high - low) / most_ticks), (high - low) / 12
    decades = range(math.ceil(low + inset), math.floor(high - inset) + 1)
    ticks = [10.0**decade for decade in decades if decade % step == 0]
    axes.set_xticks(ticks, [_typeset(duration_text(tick)) for tick in ticks], size=13, color=GREY)
    axes.grid(axis="x", color="white", linewidth=1.5)
    axes.minorticks_off()
    axes.tick_params(length=0, pad=8)
    axes.spines[:].set_visible(False)


def _draw_panel(axes: Any, result: Result) -> None:
    title = axes.set_title("", size=15, color=INK, pad=10, parse_math=False)
    name = _legible(os.path.basename(result.workload.name), title.get_fontproperties())
    name = name.replace(f"{size_text(result)}, ", "")  # the next line has it, and a long title would touch the next
    title.set_text(f"{name}\n{size_text(result)}, {solvable_text(result)}")
    axes.set_ylim(len(result.rows) - 0.5, -0.5)
    axes.set_yticks(range(len(result.rows)), [row.method for row in result.rows], size=18, color=INK)
    for place, row in enumerate(result.rows):
        is_auto = row.method == "auto"
        axes.axhspan(place - 0.47, place + 0.47, color="#e3edfa" if is_auto else "#f4f5f7", linewidth=0, zorder=0)
        _draw_row(axes, row, place, "bold" if is_auto else "normal")


def _draw_row(axes: Any, row: Row, place: int, weight: str) -> None:
    across = axes.get_yaxis_transform()  # x is a share of the panel's width
    remark = {"transform": across, "size": 14, "ha": "center", "va": "center"}
    if not _has_times(row):
        axes.text(0.5, place, NO_TIME[row.python.outcome], color=GREY, **remark)
        return
    axes.text(0.02, place - 0.42, grids_text(row.python.count), transform=across, size=10, color=GREY, va="top")
    python, compiled = row.python.seconds_per_grid, row.compiled.seconds_per_grid
    if python is None:
        axes.text(0.5, place - 0.2, "too slow for Python", color=PYTHON, **remark)
    elif compiled and row.ratio:
        axes.plot([compiled, python], [place, place], color=RULE, linewidth=5)
        middle = math.sqrt(python * compiled)
        axes.text(middle, place - 0.11, _typeset(ratio_text(row)), size=20, weight=weight, color=INK, ha="center")
    _draw_time(axes, row.compiled, place, COMPILED, "o", python)
    _draw_time(axes, row.python, place, PYTHON, "s", compiled)


def _draw_time(axes: Any, run: Run, place: int, colour: str, marker: str, rival: float | None) -> None:
    if not (time := run.seconds_per_grid):
        return
    axes.plot(time, place, marker if run.outcome == "finished" else ">", color=colour, markersize=14)
    x, alignment = time, "center"
    low, high = axes.get_xlim()
    if rival and abs(math.log(time / rival, high / low)) < CROWDED:  # the labels stand back to back
        x, alignment = math.sqrt(time * rival), "right" if time < rival else "left"
    label = f" {_typeset(time_text(run))} "
    axes.text(x, place + 0.32, label, ha=alignment, size=14, color=colour, in_layout=False)


def _typeset(figure: str) -> str:
    return figure.replace("us", "\N{MICRO SIGN}s").replace("x", "\N{MULTIPLICATION SIGN}")


def _legible(name: str, font: Any) -> str:
    """A file's name, short enough to fit, with the code of any character that would be drawn as an empty box."""
    from matplotlib.font_manager import findfont, get_font

    glyphs = get_font(findfont(font)).get_charmap()
    text = "".join(char if ord(char) in glyphs else ascii(char)[1:-1] for char in printable(name))
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 3] + "..."
