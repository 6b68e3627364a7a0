"""A finished survey as rows, and as CSV."""

import csv
import io
import math
from typing import Any

import numpy as np

from nightmare._generators.recipe import Recipe
from nightmare._generators.shares import WHOLE, least_shares
from nightmare._survey.ledger import Ledger
from nightmare._survey.study import Study
from nightmare._survey.tally import Tally

Row = dict[str, Any]

Z = 1.959963984540054  # the normal distribution holds 95% within this many standard deviations
UNCROSSED_ONE_IN = 20  # if more grids than this can never be crossed, a mean of the rest would mislead
SMALL_SAMPLE_T = (12.7062, 4.30265, 3.18245, 2.77645, 2.57058, 2.44691, 2.36462, 2.30600, 2.26216, 2.22814)


def wilson_interval(solved: int, count: int) -> tuple[float, float]:
    """Uses only operations that IEEE 754 rounds exactly, so every machine gives the same digits."""
    centre = solved + Z * Z / 2
    radius = Z * math.sqrt(solved * (count - solved) / count + Z * Z / 4)
    low, high = (centre - radius) / (count + Z * Z), (centre + radius) / (count + Z * Z)
    return (low if solved else 0.0), (min(high, 1.0) if solved < count else 1.0)


def student_t(freedom: int) -> float:
    """As Z, for the mean of a sample. Past the table, Fisher's series is good to five digits."""
    if freedom <= len(SMALL_SAMPLE_T):
        return SMALL_SAMPLE_T[freedom - 1]
    square = Z * Z
    terms = (
        (square + 1) / 4,
        ((5 * square + 16) * square + 3) / 96,
        (((3 * square + 19) * square + 17) * square - 15) / 384,
        ((((79 * square + 776) * square + 1482) * square - 1920) * square - 945) / 92160,
    )
    return Z * math.fsum([1, *(term / freedom**power for power, term in enumerate(terms, 1))])


def survey_row(study: Study, recipe: Recipe, timer: int | None, tally: Tally) -> Row:
    low, high = wilson_interval(tally.solved, study.count)
    return {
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
        "mean_steps": tally.mean_of(tally.total),
        "min_steps": tally.fewest if tally.solved else None,
        "max_steps": tally.most if tally.solved else None,
        "sd_steps": tally.deviation(),
        "mean_straight": tally.mean_of(tally.straight),
        "ends": study.ends,
        "seed": study.seed,
        "exact_shares": study.exact_shares,
    }


def threshold_row(study: Study, recipe: Recipe, timer: int | None, tally: Tally) -> Row:
    """Its tally counts in halves of a part."""
    row: Row = {
        "rows": recipe.rows,
        "cols": recipe.cols,
        "walls": recipe.walls,
        "timer": timer,
        "seed": study.seed,
        "count": study.count,
        "crossed": tally.solved,
        **dict.fromkeys(["threshold", "threshold_low", "threshold_high", "sd", "min", "max"]),
    }
    if tally.solved:
        row["min"], row["max"] = least_shares(np.array([tally.fewest, tally.most])).tolist()
    if (deviation := tally.deviation()) is not None:
        row["sd"] = deviation / (2 * WHOLE)
    if UNCROSSED_ONE_IN * (study.count - tally.solved) > study.count:
        return row
    row["threshold"] = tally.total / (tally.solved * 2 * WHOLE)
    if deviation is not None:
        radius = student_t(tally.solved - 1) * row["sd"] / math.sqrt(tally.solved)
        row["threshold_low"] = max(0.0, row["threshold"] - radius)
        row["threshold_high"] = min(1.0, row["threshold"] + radius)
    return row


def rows_of(ledger: Ledger) -> list[Row]:
    study = ledger.study
    row_of = threshold_row if study.question == "thresholds" else survey_row
    return [
        row_of(study, recipe, timer, tally)
        for recipe, entry in zip(study.points, ledger.entries, strict=True)
        for timer, tally in zip(study.timers, entry.tallies, strict=True)
    ]


def as_csv(rows: list[Row], delimiter: str = ",") -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows({**row, "timer": row["timer"] or "none"} for row in rows)
    return text.getvalue().encode()
