"""What every `--plot` shares. matplotlib is imported only when a chart is asked for."""

import io
import os
from typing import Any

from nightmare._extras import require
from nightmare._files import check_writable, whole_file
from nightmare._rules import InputError

CHART_FORMATS = ("png", "svg", "pdf")
DOTS_PER_INCH = 120


def new_figure() -> Any:
    """A bare Figure needs no display, and leaves pyplot's state alone."""
    return require("matplotlib.figure", "plot", "--plot").Figure(layout="constrained")


def check_chart(path: str, other_files: dict[str, str | None]) -> None:
    """Report now whatever would stop the chart after the work. `other_files` has the command's paths, by argument."""
    format = _format_of(path)
    check_writable(path)
    for argument, other in other_files.items():
        if other is not None and os.path.realpath(other) == os.path.realpath(path):
            raise InputError(f"--plot and {argument} both name {path}")
    new_figure().savefig(io.BytesIO(), format=format)  # each format has imports of its own


def save_chart(figure: Any, path: str) -> None:
    with whole_file(path) as file:
        figure.savefig(file, format=_format_of(path), dpi=DOTS_PER_INCH)


def _format_of(path: str) -> str:
    extension = os.path.splitext(path)[1][1:].lower()
    if extension not in CHART_FORMATS:
        raise InputError(f"{path}: a plot's name must end in one of .{', .'.join(CHART_FORMATS)}")
    return extension
