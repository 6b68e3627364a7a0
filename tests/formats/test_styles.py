"""Any grid, in any style, reads back as itself. It may be refused only if its text is some other grid's too."""

import json
import random
import re

import numpy as np
import pytest
from saved_files import outcome

from nightmare._formats.legend import KINDS

ALPHABETS = ["01234", "#.SER", "#.ser", "# SER", "W.ABR", "W ABR", "X_SER", "10SER", "1 SER", "10234", "/~SER", "█·SER"]
LAYOUTS = ["bare", "bare", "titled", "labelled", "hdu", "cases", "zoj", "json", "printed"]
GAPS = ["", "", " ", "  ", ",", ";", "\t", ", "]
# Refusals whose other reading no format gives: a header whose cases were lost, and floor with gaps between its cells.
UNREAD_RIVALS = "count with no cases|size with no rows|every other column"


def random_grid(rng):
    rows, cols = rng.choice([(rng.randint(1, 6), rng.randint(2, 7)), (rng.randint(2, 5), rng.randint(1, 3))])
    cells = [2, 3, *rng.choices([0, 1, 4], [3, rng.choice([0, 2, 8]), 1], k=rows * cols - 2)]
    rng.shuffle(cells)
    return [cells[at : at + cols] for at in range(0, len(cells), cols)]


def labelled(rng, rows):
    """One or two numbered labels are cells as well, and only a corner or names tell them apart."""
    first = rng.randint(0, 1)
    numbers, names = zip(*((str(first + col), f"c{col}") for col in range(len(rows[0]))), strict=True)
    indexed = [[str(first + number), *row] for number, row in enumerate(rows)]
    choices = [
        [names, *rows],
        *([heading, *indexed] for heading in (names, ["", *names], ["id", *names], ["", *numbers])),
    ]
    if len(names) > 2:
        choices.append([numbers, *rows])
    if len(rows) > 2:
        choices.append(indexed)
    return rng.choice(choices)


def styled(rng, grids, alphabet, layout, gap):
    lines = [str(len(grids))] if layout == "hdu" else []
    for number, grid in enumerate(grids):
        rows = [[alphabet[cell] for cell in row] for row in grid]
        if layout == "json":
            lines.append(json.dumps(rows if gap else ["".join(row) for row in rows]))
        elif layout == "printed":
            lines += [*map(str, rows), ""]
        elif layout in ("hdu", "cases", "zoj"):
            sides = (len(grid[0]), len(grid)) if layout == "zoj" else (len(grid), len(grid[0]))
            lines += ["{} {}".format(*sides), *map(gap.join, rows)]
        elif layout == "titled":
            lines += [f"Level {number}:", *map(gap.join, rows)]
        else:
            lines += [*map(gap.join, labelled(rng, rows) if layout == "labelled" else rows), ""]
    return rng.choice(["\n", "\r\n"]).join([*lines, "0 0" if layout == "zoj" else ""])


def without_margin(grid):
    """The grid less any floor along its edges that only walls touch, which spaces cannot tell from a margin."""
    cells = np.array(grid)
    for _ in range(4):
        depth = (cells != 1).any(axis=1).argmax()
        cells = np.rot90(cells[depth:] if not cells[depth].any() else cells)
    return cells.tolist()


def readings(text, legend):
    """What the first grids of the text are under each way of choosing."""
    found = [outcome(text, format, legend=legend)[0] for format in ("matrix", "trimmed", "rows", "json")]
    found += [outcome(text, format, legend=legend)[0] for format in ("hdu", "cases", "zoj")]
    return [*found, outcome(text, legend={**(legend or {}), "road": " "})[0]]


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_a_grid_reads_as_itself_unless_it_is_ambiguous(alphabet):
    rng = random.Random(alphabet)
    for _ in range(600):
        pairs = zip(KINDS, alphabet, "#.SER", strict=True)
        legend = {kind: new for kind, new, usual in pairs if new.upper() != usual and new != " "}
        legend = dict(zip(KINDS, alphabet, strict=True)) if alphabet == "10234" else legend
        layout, gap = rng.choice(LAYOUTS), rng.choice(GAPS)
        if " " in alphabet:
            layout, gap = layout.replace("labelled", "bare"), ""
            if layout in ("json", "printed") or rng.random() < 0.3:
                legend["road"] = " "
        legend = None if alphabet == "01234" else legend or None
        grids = [random_grid(rng) for _ in range(rng.randint(1, 3))]
        if layout == "labelled":
            grids, gap = (
                [next(grid for grid in iter(lambda: random_grid(rng), None) if grid[0][1:])],
                rng.choice(",;\t"),
            )
        text = styled(rng, grids, alphabet, layout, gap)

        found, notes, error = outcome(text, legend=legend)
        assert outcome(text, sizes=[rng.randint(1, 9)], legend=legend) == (found, notes, error), (text, legend)
        expected = grids[: len(found)] if error else grids
        if " " in alphabet and "road" not in (legend or {}):
            assert list(map(without_margin, found)) == list(map(without_margin, expected)), (text, legend)
        else:
            assert found == expected, (text, legend)
        if error and "may be labels or cells" in error:
            edges = [grids[0][0], [row[0] for row in grids[0]]]
            assert {"012", "0123", "01234"} & {"".join(alphabet[cell] for cell in edge) for edge in edges}, text
            assert outcome(text, "matrix", legend=legend)[0] == grids, (text, legend)
        elif error and not re.search(UNREAD_RIVALS, error):
            refused = grids[len(found)]
            texts = [text] * (not found) + [styled(rng, [refused], alphabet, layout, gap)]
            firsts = [reading[0] for text in texts for reading in readings(text, legend) if reading]
            assert "--format" in error, (text, legend, error)
            assert refused in firsts and any(first != refused for first in firsts), (text, legend, error)
