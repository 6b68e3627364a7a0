"""One corridor from the first corner to the last. It sweeps every other row an odd number of times, so that it
ends on the right, and then runs down. Every (timer - 1)th cell from the start is a reset, so it can be walked.
"""

from nightmare._generators.board cimport OPEN, Board, is_inside, roll, spend
from nightmare._kernels.common cimport RESET


cdef inline int lay_serpentine(Board* board) except -1 nogil:
    cdef Py_ssize_t sweeps = (board.rows - 1) // 4 * 2 + 1
    cdef Py_ssize_t length = sweeps * (board.cols - 1) + board.rows
    cdef Py_ssize_t start = 0, exit = length - 1, step, row = 0, col = 0, at
    cdef int heading
    if not board.corners:
        start = roll(board, length)
        exit = roll(board, length - 1)
        exit += exit >= start

    for step in range(length):
        spend(board, 1)
        at = row * board.cols + col
        board.cells[at] = RESET if board.timer > 1 and (step - start) % (board.timer - 1) == 0 else OPEN
        if step == start:
            board.start = at
        if step == exit:
            board.exit = at
        heading = 1 if row % 4 == 0 else -1
        if row % 2 == 0 and row < 2 * sweeps and is_inside(board, row, col + heading):
            col += heading
        else:
            row += 1
    return 0
