"""Grids in which every route repeats a cell. The open cells form a tree, so the only route that repeats nothing is
the direct path. Resets are laid along it as far apart as the timer allows, one step to its side where possible.
A reset at the side leaves the path itself `timer` steps without one, which is fatal; with the side trips, no
stretch is over `timer - 1`. Both facts hold in either direction, and whatever resets are added off the path.
"""

from libc.stdint cimport int64_t

from nightmare._generators.board cimport NOWHERE, OPEN, Board, down, is_inside, pick_open, right, roll, spend
from nightmare._generators.maze cimport carve_tree
from nightmare._kernels.common cimport RESET, ROAD, WALL


cdef inline Py_ssize_t side_cell(const Board* board, Py_ssize_t at, Py_ssize_t parent) noexcept nogil:
    """An open neighbour off the path, or NOWHERE. The path behind `at` is no longer marked OPEN."""
    cdef Py_ssize_t row, col
    cdef int way
    for way in range(4):
        row, col = at // board.cols + down(way), at % board.cols + right(way)
        if is_inside(board, row, col) and board.cells[row * board.cols + col] >= OPEN:
            if row * board.cols + col != parent:
                return row * board.cols + col
    return NOWHERE


cdef inline int lay_side_trips(Board* board) except -1 nogil:
    """Walk from the exit to the start, laying resets; tell whether any lies off the path."""
    cdef Py_ssize_t at = board.exit, parent, side, last_side = NOWHERE
    cdef int64_t since_reset = 0, since_side = 0
    cdef bint has_side_trip = False
    cdef int way
    while at != board.start:
        spend(board, 4)
        way = board.cells[at] - OPEN
        parent = at + down(way) * board.cols + right(way)
        board.cells[at] = ROAD
        if since_reset == board.timer - 1:
            if last_side == NOWHERE:
                board.cells[at], since_reset = RESET, 0
            else:
                board.cells[last_side], since_reset = RESET, since_side
                has_side_trip, last_side = True, NOWHERE
        side = side_cell(board, at, parent)
        if side != NOWHERE and since_reset >= 2:  # any sooner, the trip would gain nothing
            last_side, since_side = side, 1
        at = parent
        since_reset += 1
        since_side += 1
    return has_side_trip


cdef inline int lay_revisit(Board* board) except -1 nogil:
    """A draw that needs no side trip is left without an exit, so that it is rejected as unsolvable."""
    board.start = 0 if board.corners else roll(board, board.size)
    carve_tree(board, board.start, 1)
    board.exit = board.size - 1 if board.corners else pick_open(board, board.start)
    if board.cells[board.exit] == WALL or not lay_side_trips(board):
        board.exit = NOWHERE
    return 0
