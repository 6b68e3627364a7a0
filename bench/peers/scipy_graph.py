"""SciPy's breadth_first_order on the graph of (cell, timer left), written straight into CSR arrays.

Every state has exactly four edges, so nothing is sorted or compacted; a move into a wall or to death
leads to node 0, a dead end. States with a timer of 1 can go nowhere and are left out. An exit refills
the timer, which makes it one node.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from peers.sheets import sheets

WALL, ROAD, START, EXIT, RESET = range(5)


def _build(sheet, timer):
    """Node `layer * cells + cell` has a timer of `timer - layer`. The last node leads to every start."""
    cells, width, layers = sheet.ravel(), sheet.shape[1], timer - 1
    size, starts = len(cells), np.flatnonzero(cells == START)
    places = np.arange(size, dtype=np.int32)
    refills, drains = places * (cells >= EXIT), (cells == ROAD) | (cells == START)

    states = layers * size
    indices = np.zeros(4 * states + len(starts), np.int32)
    indices[4 * states :] = starts
    edges = indices[: 4 * states].reshape(layers, size, 4)
    for layer in range(layers):
        entered = refills if layer == layers - 1 else refills + (places + np.int32((layer + 1) * size)) * drains
        for side, move in enumerate((-width, width, -1, 1)):
            edges[layer, width:-width, side] = entered[width + move : size - width + move]
    indptr = np.arange(0, 4 * states + 5, 4, dtype=np.int32)
    indptr[-1] = len(indices)
    weights = np.broadcast_to(1.0, len(indices))  # never read, so they take no memory
    return csr_array((weights, indices, indptr), shape=(states + 1,) * 2), np.flatnonzero(cells == EXIT)


def _search(graph, exits):
    source = graph.shape[0] - 1
    _, parents = breadth_first_order(graph, source)
    parents, answers = memoryview(parents), []
    for node in exits.tolist():
        steps = -1
        while (node := parents[node]) >= 0:
            steps += 1
        answers.append(steps)
    return answers


def prepare(grids, timer):
    graphs = [_build(sheet, timer) for sheet in sheets(grids)]
    return lambda: np.concatenate([_search(*graph) for graph in graphs])
