"""The pictures of studies. Every axis is true to its values, and is logarithmic if they span a wide range."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from nightmare._drawing.charts import new_figure
from nightmare._rules import counted
from nightmare._survey.table import UNCROSSED_ONE_IN, Row

LABELS = {
    "walls": "share of walls",
    "resets": "share of resets",
    "timer": "timer",
    "rows": "rows",
    "cols": "columns",
    "share": "share of grids that are solvable",
    "threshold": "least share of resets for a crossing",
}
ENDS = {"random": "between random ends", "corners": "from corner to corner", "edges": "from edge to edge"}
WIDE_RANGE = 30  # the largest value over the smallest


def plot_survey(rows: list[Row]) -> Any:
    """A phase diagram, or curves if only one of the two shares varies."""
    series: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        timer = "no timer" if row["timer"] is None else f"timer {row['timer']}"
        series[f"{row['rows']}x{row['cols']}, {timer}"].append(row)
    walls, resets = (sorted({row[name] for row in rows}) for name in ("walls", "resets"))
    figure = new_figure()
    title = f"{rows[0]['count']:,} random grids at each point, {ENDS[rows[0]['ends']]}"
    if len(walls) > 1 and len(resets) > 1:
        draw_phases(figure, series, walls, resets)
        figure.suptitle(f"{title}\nThe line marks half solvable")
    else:
        varied, fixed = ("walls", "resets") if len(walls) > 1 else ("resets", "walls")
        draw_curves(figure, series, varied, "share").set_ylim(-0.02, 1.02)
        figure.suptitle(f"{title}\nShare of {fixed} {rows[0][fixed]:g}; 95% intervals")
    return figure


def plot_thresholds(rows: list[Row]) -> Any:
    """Against whatever takes the most values, with a curve for each combination of the rest."""
    varied = max(("timer", "walls", "cols", "rows"), key=lambda name: len({row[name] for row in rows}))
    ratio = Fraction(rows[0]["rows"], rows[0]["cols"])
    is_one_shape = all(Fraction(row["rows"], row["cols"]) == ratio for row in rows)
    series: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        size = f"{row['rows']}x{row['cols']}"
        if varied in ("rows", "cols"):
            other = "rows" if varied == "cols" else "cols"
            size = f"shaped {ratio.numerator}:{ratio.denominator}" if is_one_shape else f"{row[other]} {LABELS[other]}"
        names = {"size": size, "walls": f"walls {row['walls']:g}", "timer": f"timer {row['timer']}"}
        series[", ".join(text for name, text in names.items() if name != varied)].append(row)
    figure = new_figure()
    axes = draw_curves(figure, series, varied, "threshold")
    set_scale(axes.set_yscale, [row["threshold"] for row in rows if row["threshold"] is not None])
    if varied != "walls":  # thresholds go by powers of these
        places = sorted({row[varied] for row in rows})
        axes.set_xscale("log")
        axes.set_xticks(places, map(str, places))
        axes.set_xticks([], minor=True)
    title = f"{rows[0]['count']:,} random grids at each point, {ENDS['edges']}\nMeans and 95% intervals"
    if left_out := sum(row["threshold"] is None for row in rows):
        title += f"\nLeft out: {counted(left_out, 'point')} where over {1 / UNCROSSED_ONE_IN:.0%} can never be crossed"
    figure.suptitle(title)
    return figure


def set_scale(set_axis: Callable[..., None], values: Sequence[float]) -> None:
    """A logarithmic axis that must also show 0 is linear up to the least other value."""
    least = min((value for value in values if value > 0), default=math.inf)
    if WIDE_RANGE * least > max(values, default=0):
        set_axis("linear")
    elif 0 in values:
        set_axis("symlog", linthresh=least)
    else:
        set_axis("log")


def cell_edges(axis: Any, values: list[float]) -> Any:
    """Halfway between the values, on the axis's scale."""
    scale = axis.get_transform()
    padded = np.pad(scale.transform(np.array(values)), 1, "reflect", reflect_type="odd")
    return scale.inverted().transform((padded[1:] + padded[:-1]) / 2)


def draw_phases(figure: Any, series: dict[str, list[Row]], walls: list[float], resets: list[float]) -> None:
    """A panel for each size and timer."""
    across = len(series) if len(series) <= 3 else math.ceil(math.sqrt(len(series)))
    down = math.ceil(len(series) / across)
    figure.set_size_inches(max(6.4, 3.6 * across + 1), 3.4 * down + 0.8)
    for place, (name, rows) in enumerate(series.items(), 1):
        share_at = {(row["walls"], row["resets"]): row["share"] for row in rows}
        shares = [[share_at[wall, reset] for reset in resets] for wall in walls]
        axes = figure.add_subplot(down, across, place, title=name, xlabel=LABELS["resets"], ylabel=LABELS["walls"])
        set_scale(axes.set_xscale, resets)
        set_scale(axes.set_yscale, walls)
        mesh = axes.pcolormesh(cell_edges(axes.xaxis, resets), cell_edges(axes.yaxis, walls), shares, vmin=0, vmax=1)
        if min(share_at.values()) < 0.5 < max(share_at.values()):
            axes.contour(resets, walls, shares, levels=[0.5], colors="white")
    figure.colorbar(mesh, ax=figure.axes, label=LABELS["share"])


def draw_curves(figure: Any, series: dict[str, list[Row]], varied: str, measured: str) -> Any:
    """Give the axes. A point with no value is left out, and one with no interval gets no bar."""
    figure.set_size_inches(8, 4.7)
    axes = figure.add_subplot(xlabel=LABELS[varied], ylabel=LABELS[measured])
    columns = varied, measured, f"{measured}_low", f"{measured}_high"
    for name, rows in series.items():
        points = np.array([[row[column] for column in columns] for row in rows], float)
        places, values, lows, highs = points[points[:, 0].argsort()].T
        if np.isnan(values).all():
            name += " (left out)"
        (line,) = axes.plot(places, values, marker="o", markersize=3, label=name)
        axes.vlines(places, lows, highs, color=line.get_color())
    set_scale(axes.set_xscale, places.tolist())
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return axes
