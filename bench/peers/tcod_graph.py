"""tcod's CustomGraph over (timer spent, row, col).

Each grid gets an A* search, on one graph whose cost arrays are refilled. For tiny grids the calls would
cost more than A* saves, so they share a sheet, which Dijkstra floods from every start at once.
States with a timer of 1 can go nowhere and are left out. An exit refills the timer, which makes it one node.
"""

import numpy as np
import tcod.path

from peers.sheets import sheets

WALL, ROAD, START, EXIT, RESET = range(5)
MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1))
TINY_CELLS = 100


class Graph:
    def __init__(self, shape, timer):
        states = (timer - 1, *shape)
        self.roads, self.refills = np.zeros(shape, np.int8), np.zeros(states, np.int8)
        self.graph = tcod.path.CustomGraph(states)
        roads = np.broadcast_to(self.roads, states)
        for move in MOVES:
            self.graph.add_edge((1, *move), cost=roads)
            for spent in range(timer - 1):
                self.graph.add_edge((-spent, *move), cost=self.refills)
        self.graph.set_heuristic(cardinal=1)

    def search(self, roads, refills, starts, exits):
        self.roads[:], self.refills[0] = roads, refills
        finder = tcod.path.Pathfinder(self.graph)
        for start in starts:
            finder.add_root(start)
        finder.resolve(exits[0] if len(exits) == 1 else None)
        return [steps if (steps := finder.distance.item(node)) < 2**31 - 1 else -1 for node in exits]


def _nodes(sheet, code):
    return [(0, *divmod(place, sheet.shape[1])) for place in np.flatnonzero(sheet == code).tolist()]


def prepare(grids, timer):
    graphs, jobs = {}, []
    for sheet in sheets(grids) if grids[0].size <= TINY_CELLS else grids:
        if sheet.shape not in graphs:
            graphs[sheet.shape] = Graph(sheet.shape, timer)
        costs = (sheet == ROAD) | (sheet == START), sheet >= EXIT
        jobs.append((graphs[sheet.shape], *costs, _nodes(sheet, START), _nodes(sheet, EXIT)))
    return lambda: [steps for graph, *job in jobs for steps in graph.search(*job)]
