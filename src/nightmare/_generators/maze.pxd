"""Perfect mazes, by depth-first carving. A cell is opened only if it then touches one open cell, its parent,
so the open cells always form a tree. Cells point to their parents, and backtracking needs no stack.
"""

from nightmare._generators.board cimport OPEN, Board, down, is_inside, pick_ends, right, roll, spend
from nightmare._kernels.common cimport WALL


cdef inline bint can_open(const Board* board, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    cdef int way, touching = 0
    if not is_inside(board, row, col) or board.cells[row * board.cols + col] != WALL:
        return False
    for way in range(4):
        if is_inside(board, row + down(way), col + right(way)):
            touching += board.cells[(row + down(way)) * board.cols + col + right(way)] != WALL
    return touching <= 1


cdef inline int carve_tree(Board* board, Py_ssize_t root, int stride) except -1 nogil:
    """Grow a tree from `root`, `stride` cells at a time: 2 keeps it on a lattice, and 1 lets it wander."""
    cdef Py_ssize_t row = root // board.cols, col = root % board.cols
    cdef int ways[4]
    cdef int way, choices, _
    board.cells[root] = OPEN
    while True:
        spend(board, 4)
        choices = 0
        for way in range(4):
            ways[choices] = way
            choices += can_open(board, row + stride * down(way), col + stride * right(way))
        if choices:
            way = ways[roll(board, choices)]
            for _ in range(stride):
                row += down(way)
                col += right(way)
                board.cells[row * board.cols + col] = OPEN + (way ^ 2)
        elif row * board.cols + col == root:
            return 0
        else:
            way = board.cells[row * board.cols + col] - OPEN
            row += stride * down(way)
            col += stride * right(way)


cdef inline int lay_maze(Board* board) except -1 nogil:
    cdef Py_ssize_t row = 2 * roll(board, (board.rows + 1) // 2)
    cdef Py_ssize_t col = 2 * roll(board, (board.cols + 1) // 2)
    carve_tree(board, row * board.cols + col, 2)
    # With an even side the lattice stops short of the last corner, so a dead end leads there.
    board.cells[board.size - 1] = OPEN
    if board.rows % 2 == 0 and board.cols % 2 == 0:
        board.cells[board.size - 2] = OPEN
    return pick_ends(board)
