"""Many queries on one map, by an index of its resets that is built with SciPy and read with NumPy.

An answer is the least of first leg + way between two resets + last leg, or else a way that needs no reset.
Cells are (row, col) pairs, and a timer of t allows t - 1 steps.
"""

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.sparse.csgraph import breadth_first_order, dijkstra

from peers.sheets import SHEET_CELLS

RESET = 4
FAR = 2**29  # no way; three of them still add up in an int32
CHUNK = 1024  # queries at a time, so that their pairs of legs stay in the cache


def _flood(sheet, sources, limit):
    """The steps to each cell from the nearest source, or FAR if that is over `limit`.

    breadth_first_order is several times faster than dijkstra, but gives no depths. So a chain of extra nodes
    is searched along with the sheet, and each link marks the end of a level. A move into a wall leads to node 0.
    """
    size, width = sheet.size, sheet.shape[1]
    root = size + limit + 1
    indices = np.zeros(4 * root + len(sources) + 1, np.int32)
    edges, entered = indices[: 4 * root].reshape(root, 4), np.arange(size, dtype=np.int32) * sheet.ravel()
    for side, move in enumerate((-width, width, -1, 1)):
        edges[width : size - width, side] = entered[width + move : size - width + move]
    edges[size:-1, 0] = np.arange(size + 1, root)
    indices[4 * root :] = [*sources, size]
    indptr = np.arange(0, 4 * root + 5, 4, dtype=np.int32)
    indptr[-1] = len(indices)
    graph = csr_array((np.broadcast_to(1.0, len(indices)), indices, indptr), shape=(root + 1,) * 2)

    order = breadth_first_order(graph, root, return_predecessors=False)[1:]
    level_ends = np.flatnonzero(order >= size) + 1
    steps = np.full(root, FAR, np.int32)
    steps[order[: level_ends[-1]]] = np.repeat(np.arange(limit + 1, dtype=np.int32), np.diff(level_ends, prepend=0))
    return steps[:size].reshape(sheet.shape)


def _flood_windows(is_open, sources, lows, highs, limit):
    """Yield each source's number and the steps from it within its window, `lows` up to `highs`, in any order.

    Windows of like width share a sheet, so that SciPy's cost per call is paid once for many.
    """
    heights, widths = (highs - lows).T
    by_width = np.argsort(widths)
    sheet_numbers = np.cumsum((heights * widths)[by_width]) // (8 * SHEET_CELLS)
    for some in np.split(by_width, np.flatnonzero(np.diff(sheet_numbers)) + 1):
        tops = np.cumsum(heights[some] + 1) - heights[some]
        sheet = np.zeros((heights[some].sum() + len(some) + 1, widths[some].max() + 1), bool)
        places = []
        for top, (row, col), (end_row, end_col) in zip(
            tops.tolist(), lows[some].tolist(), highs[some].tolist(), strict=True
        ):
            places.append(np.s_[top : top + end_row - row, : end_col - col])
            sheet[places[-1]] = is_open[row:end_row, col:end_col]
        rows, cols = (sources[some] - lows[some]).T
        steps = _flood(sheet, (tops + rows) * sheet.shape[1] + cols, limit)
        for number, place in zip(some.tolist(), places, strict=True):
            yield number, steps[place]


def _legs(is_open, resets, reach):
    """A CSR array, cells by resets, of the steps between each cell and each reset within reach."""
    lows, highs = np.maximum(resets - reach, 0), np.minimum(resets + reach + 1, is_open.shape)
    numbers = np.arange(is_open.size, dtype=np.int32).reshape(is_open.shape)
    cells, lengths = [None] * len(resets), [None] * len(resets)
    for reset, steps in _flood_windows(is_open, resets, lows, highs, reach):
        (row, col), (end_row, end_col), is_near = lows[reset], highs[reset], steps < FAR
        cells[reset], lengths[reset] = numbers[row:end_row, col:end_col][is_near], steps[is_near].astype(np.int16)
    indptr = np.cumsum([0, *map(len, cells)], dtype=np.int32)
    return csc_array((np.concatenate(lengths), np.concatenate(cells), indptr), (is_open.size, len(resets))).tocsr()


def _table(legs, reset_cells):
    """The fewest steps between all resets."""
    between = dijkstra(legs[reset_cells])
    return np.minimum(between, FAR, out=between).astype(np.int32)


def _by_resets(legs, table, starts, exits, left):
    """The fewest steps over at least one reset. Exits with equally many legs go together, so nothing is padded."""
    fewest, counts = np.full(len(starts), FAR, np.int32), np.diff(legs.indptr)
    exit_counts = counts[exits]
    for count in np.unique(exit_counts[exit_counts > 0]):
        alike = np.flatnonzero(exit_counts == count)
        for some in np.split(alike, range(CHUNK, len(alike), CHUNK)):
            firsts = legs[starts[some]]
            owners = np.repeat(np.arange(len(some)), np.diff(firsts.indptr))
            in_time = np.flatnonzero(firsts.data < left[some][owners])
            owners, lasts = owners[in_time], legs.indptr[exits[some]] + np.arange(count)[:, None]
            pairs = legs.indices[lasts].take(owners, axis=1) + firsts.indices[in_time] * len(table)
            onward = table.take(pairs) + legs.data[lasts].take(owners, axis=1)
            np.minimum.at(fewest, some[owners], onward.min(axis=0) + firsts.data[in_time])
    return fewest


def _has_clear_elbow(is_open, starts, exits):
    """Whether one of the two ways with a single turn meets no wall, which saves a search."""
    (row, col), (end_row, end_col) = starts.T, exits.T
    down, across = np.cumsum(~is_open, axis=0), np.cumsum(~is_open, axis=1)
    across_first = (across[row, col] == across[row, end_col]) & (down[row, end_col] == down[end_row, end_col])
    down_first = (down[row, col] == down[end_row, col]) & (across[end_row, col] == across[end_row, end_col])
    return (across_first & is_open[row, end_col]) | (down_first & is_open[end_row, col])


def _searched(is_open, starts, exits, limits):
    """The fewest steps with no reset, or FAR if over the limit: a search for each start, in the box that can matter."""
    margins = ((limits - abs(starts - exits).sum(axis=1)) // 2)[:, None]
    lows = np.maximum(np.minimum(starts, exits) - margins, 0)
    highs = np.minimum(np.maximum(starts, exits) + margins + 1, is_open.shape)
    start_cells = np.ravel_multi_index(starts.T, is_open.shape)
    by_start = np.argsort(start_cells)
    firsts = np.flatnonzero(np.diff(start_cells[by_start], prepend=-1))
    lows, highs = np.minimum.reduceat(lows[by_start], firsts), np.maximum.reduceat(highs[by_start], firsts)
    groups, fewest = np.split(by_start, firsts[1:]), np.empty(len(starts), np.int32)
    for group, steps in _flood_windows(is_open, starts[by_start[firsts]], lows, highs, int(limits.max())):
        rows, cols = (exits[groups[group]] - lows[group]).T
        fewest[groups[group]] = steps[rows, cols]
    return np.where(fewest <= limits, fewest, FAR)


def solve_many(grid, timer, starts, exits, left):
    """Build the index and answer each query. The grid has a reset at least, and the timer is under 2^15."""
    is_open = grid != 0
    legs = _legs(is_open, np.argwhere(grid == RESET), timer - 1)
    table = _table(legs, np.flatnonzero(grid == RESET))
    start_cells, exit_cells = (np.ravel_multi_index(ends.T, grid.shape) for ends in (starts, exits))
    fewest = _by_resets(legs, table, start_cells, exit_cells, left)

    # All ways between two cells have the same parity, so a shorter one saves two steps at least.
    straight, limits = abs(starts - exits).sum(axis=1), np.minimum(left - 1, fewest - 2)
    near = np.flatnonzero(straight <= limits)
    is_clear = _has_clear_elbow(is_open, starts[near], exits[near])
    clear, unsure = near[is_clear], near[~is_clear]
    fewest[clear] = straight[clear]
    if len(unsure):
        fewest[unsure] = np.minimum(fewest[unsure], _searched(is_open, starts[unsure], exits[unsure], limits[unsure]))
    return np.where(fewest < FAR, fewest, -1).astype(np.int64)
