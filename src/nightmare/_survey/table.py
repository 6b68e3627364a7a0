"""A finished survey as rows, and as CSV."""

import csv
import io
import math
from typing import Any

from nightmare._survey.ledger import Ledger

Row = dict[str, Any]

Z = 1.959963984540054  # the normal distribution holds 95% within this many standard deviations


def wilson_interval(solved: int, count: int) -> tuple[float, float]:
    """Uses only operations that IEEE 754 rounds exactly, so every machine gives the same digits."""
    centre = solved + Z * Z / 2
    radius = Z * math.sqrt(solved * (count - solved) / count + Z * Z / 4)
    low, high = (centre - radius) / (count + Z * Z), (centre + radius) / (count + Z * Z)
    return (low if solved else 0.0), (min(high, 1.0) if solved < count else 1.0)


def rows_of(ledger: Ledger) -> list[Row]:
    study, rows = ledger.study, []
    for recipe, entry in zip(study.points, ledger.entries, strict=True):
        for timer, tally in zip(study.timers, entry.tallies, strict=True):
            low, high = wilson_interval(tally.solved, study.count)
            row = {
                "rows": recipe.rows,
                "cols": recipe.cols,
                "walls": recipe.walls,
                "resets": recipe.resets,
                "timer": timer,
                "count": study.count,
                "solved": tally.solved,
                "share": tally.solved / study.count,
                "share_low": low,
                "share_high": high,
                "mean_steps": tally.steps / tally.solved if tally.solved else None,
                "min_steps": tally.fewest if tally.solved else None,
                "max_steps": tally.most if tally.solved else None,
            }
            rows.append(row)
    return rows


def as_csv(rows: list[Row], delimiter: str = ",") -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows({**row, "timer": row["timer"] or "none"} for row in rows)
    return text.getvalue().encode()
