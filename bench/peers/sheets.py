"""Small grids laid out on one sheet, so that a graph library pays its cost per call once for many of them."""

import numpy as np

SHEET_CELLS = 2**14  # a sheet's graph should stay in the cache


def sheets(grids):
    """Yield 2-D arrays of grids one above another, with walls between them, above, below and to the right."""
    count, rows, cols = grids.shape
    each = max(1, SHEET_CELLS // (rows * cols))
    for first in range(0, count, each):
        some = grids[first : first + each]
        sheet = np.zeros((1 + len(some) * (rows + 1), cols + 1), np.uint8)
        sheet[1:].reshape(len(some), rows + 1, cols + 1)[:, :rows, :cols] = some
        yield sheet
