"""The picture of a survey: a phase diagram, or curves if only one of the two shares varies."""

import math
from collections import defaultdict
from typing import Any

from nightmare._drawing.charts import new_figure
from nightmare._survey.table import Row

LABELS = {"walls": "share of walls", "resets": "share of resets", "share": "share of grids that are solvable"}
MOST_TICKS = 9


def plot(rows: list[Row]) -> Any:
    series: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        timer = "no timer" if row["timer"] is None else f"timer {row['timer']}"
        series[f"{row['rows']}x{row['cols']}, {timer}"].append(row)
    walls, resets = (sorted({row[name] for row in rows}) for name in ("walls", "resets"))
    figure = new_figure()
    title = f"{rows[0]['count']:,} random grids at each point"
    if len(walls) > 1 and len(resets) > 1:
        draw_phases(figure, series, walls, resets)
        figure.suptitle(f"{title}; the line marks half solvable")
    else:
        varied, fixed = ("walls", "resets") if len(walls) > 1 else ("resets", "walls")
        draw_curves(figure, series, varied)
        figure.suptitle(f"{title}, {fixed} {rows[0][fixed]:g}; 95% intervals")
    return figure


def draw_phases(figure: Any, series: dict[str, list[Row]], walls: list[float], resets: list[float]) -> None:
    """A panel for each size and timer. Every point gets a cell of the same size, however the shares are spaced."""
    across = len(series) if len(series) <= 3 else math.ceil(math.sqrt(len(series)))
    down = math.ceil(len(series) / across)
    figure.set_size_inches(max(6.4, 3.6 * across + 1), 3.4 * down + 0.6)
    for place, (name, rows) in enumerate(series.items(), 1):
        share_at = {(row["walls"], row["resets"]): row["share"] for row in rows}
        shares = [[share_at[wall, reset] for reset in resets] for wall in walls]
        axes = figure.add_subplot(down, across, place, title=name, xlabel=LABELS["resets"], ylabel=LABELS["walls"])
        image = axes.imshow(shares, origin="lower", aspect="auto", interpolation="nearest", vmin=0, vmax=1)
        if min(share_at.values()) < 0.5 < max(share_at.values()):
            axes.contour(shares, levels=[0.5], colors="white")
        for axis, values in ((axes.xaxis, resets), (axes.yaxis, walls)):
            ticks = range(0, len(values), math.ceil(len(values) / MOST_TICKS))
            axis.set_ticks(ticks, [f"{values[tick]:g}" for tick in ticks])
        axes.tick_params(axis="x", labelrotation=45)
    figure.colorbar(image, ax=figure.axes, label=LABELS["share"])


def draw_curves(figure: Any, series: dict[str, list[Row]], varied: str) -> None:
    figure.set_size_inches(8, 4.5)
    axes = figure.add_subplot(xlabel=LABELS[varied], ylabel=LABELS["share"], ylim=(-0.02, 1.02))
    for name, rows in series.items():
        points = sorted((row[varied], row["share"], row["share_low"], row["share_high"]) for row in rows)
        places, shares, lows, highs = zip(*points, strict=True)
        (line,) = axes.plot(places, shares, marker="o", markersize=3, label=name)
        axes.vlines(places, lows, highs, color=line.get_color())
    if 0 < 50 * places[0] <= places[-1]:
        axes.set_xscale("log")
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
