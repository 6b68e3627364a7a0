"""Rooms, by recursive division. Walls lie on odd rows and columns and doors on even ones,
so no later wall blocks a door, and every room can be reached.
"""

from nightmare._generators.board cimport OPEN, Board, cover, pick_ends, roll, spend
from nightmare._kernels.common cimport WALL

cdef enum:
    LONGEST_ROOM = 7


cdef inline int divide(
    Board* board, Py_ssize_t corner, Py_ssize_t length, Py_ssize_t along, Py_ssize_t breadth, Py_ssize_t across
) except -1 nogil:
    """Divide an area of `length` by `breadth` cells, which lie `along` and `across` apart in memory."""
    cdef Py_ssize_t cut, at, _
    if length < breadth:
        length, along, breadth, across = breadth, across, length, along
    if length <= LONGEST_ROOM:
        return 0
    cut = 3 + 2 * roll(board, (length - 4) // 2)
    spend(board, breadth)
    for at in range(breadth):
        board.cells[corner + cut * along + at * across] = WALL
    for _ in range(1 + breadth // LONGEST_ROOM):
        at = 2 * roll(board, (breadth + 1) // 2)
        board.cells[corner + cut * along + at * across] = OPEN
    divide(board, corner, cut, along, breadth, across)
    return divide(board, corner + (cut + 1) * along, length - cut - 1, along, breadth, across)


cdef inline int lay_rooms(Board* board) except -1 nogil:
    cover(board, OPEN)
    divide(board, 0, board.rows, board.cols, board.cols, 1)
    return pick_ends(board)
