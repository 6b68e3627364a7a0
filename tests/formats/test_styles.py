"""Any grid, in any style, reads back as itself or comes with a note or an error. It is never another in silence."""

import json
import random

import pytest
from saved_files import outcome

from nightmare._formats.legend import KINDS

ALPHABETS = ["01234", "#.SER", "# SER", "W.ABR", "W ABR", "X_SER", "10SER", "1 SER", "/~SER", "█·SER"]
HEADERS = [None, None, None, "hdu", "cases", "zoj", "json", "printed"]
LABELS = [None, None, None, None, "columns", "rows", "both", "names"]


def random_grid(rng):
    rows, cols, roads = rng.randint(1, 6), rng.randint(2, 7), rng.choice([0, 2, 8])
    cells = [2, 3, *rng.choices([0, 1, 4], [3, roads, 1], k=rows * cols - 2)]
    rng.shuffle(cells)
    return [cells[at : at + cols] for at in range(0, len(cells), cols)]


def labelled(rows, labels, first):
    """One or two numbered labels are cells as well, and only an empty corner tells them apart."""
    names = [f"c{col}" if labels == "names" else str(first + col) for col in range(len(rows[0]))]
    if labels == "both" or (labels == "rows" and len(rows) > 2):
        rows = [[str(first + number), *row] for number, row in enumerate(rows)]
    if labels == "both":
        return [["", *names], *rows]
    return [names, *rows] if labels == "names" or (labels == "columns" and len(names) > 2) else rows


def styled(rng, alphabet):
    """Give some grids, and their text."""
    header, labels = rng.choice(HEADERS), rng.choice(LABELS)
    gap = "" if " " in alphabet else rng.choice(["", "", " ", "  ", ",", ";", "\t", ", "])
    if header or gap not in (",", ";", "\t"):
        labels = None
    grids = [random_grid(rng) for _ in range(1 if labels else rng.randint(1, 3))]
    lines = [str(len(grids))] if header == "hdu" else []
    for grid in grids:
        rows = labelled([[alphabet[cell] for cell in row] for row in grid], labels, rng.randint(0, 1))
        if header == "json":
            lines.append(json.dumps(rows if gap else ["".join(row) for row in rows]))
            continue
        if header == "printed":
            lines += [*map(str, rows), ""]
            continue
        if header:
            lines.append(f"{len(grid[0])} {len(grid)}" if header == "zoj" else f"{len(grid)} {len(grid[0])}")
        lines += [gap.join(row) for row in rows] + ([] if header else [""])
    return grids, rng.choice(["\n", "\r\n"]).join([*lines, "0 0" if header == "zoj" else ""])


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_no_grid_is_misread_in_silence(alphabet):
    rng, right = random.Random(alphabet), 0
    for _ in range(500):
        pairs = zip(KINDS, alphabet, "#.SER", strict=True)
        legend = {kind: new for kind, new, usual in pairs if new != usual and (new != " " or rng.random() < 0.3)}
        legend = legend if legend and alphabet != "01234" else None
        grids, text = styled(rng, alphabet)
        found, notes, error = outcome(text, legend=legend)
        assert found == grids or notes or error, (text, legend)
        assert outcome(text, sizes=[rng.randint(1, 9)], legend=legend) == (found, notes, error), (text, legend)
        right += found == grids
    assert right > (300 if " " in alphabet else 450)  # or refusing everything would pass
