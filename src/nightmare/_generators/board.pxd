"""The grid that a family is drawing, and its stream of random numbers."""

from libc.stdint cimport int64_t, uint64_t, uint8_t
from libc.string cimport memset

from nightmare._kernels.common cimport EXIT, POLL_WORK, RESET, ROAD, START, WALL, rarely
from nightmare._kernels.random.dice cimport below
from nightmare._kernels.random.splitmix cimport draw

cdef enum:
    OPEN = 8  # in a tree, a cell holds OPEN plus the way to its parent
    NOWHERE = -1

cdef struct Board:
    uint8_t* cells
    Py_ssize_t rows, cols, size
    Py_ssize_t start, exit
    bint corners
    int64_t timer, spent
    uint64_t key, drawn
    void* poll  # a Python function, which raises an error if the work is to stop


cdef inline int down(int way) noexcept nogil:
    """The four ways go clockwise from up, which makes `way ^ 2` the opposite of `way`."""
    return (way == 2) - (way == 0)


cdef inline int right(int way) noexcept nogil:
    return (way == 1) - (way == 3)


cdef inline int spend(Board* board, int64_t work) except -1 nogil:
    """Every long loop comes through here, so that Ctrl-C is seen."""
    board.spent += work
    if rarely(board.spent > POLL_WORK):
        board.spent = 0
        with gil:
            (<object>board.poll)()
    return 0


cdef inline int cover(Board* board, uint8_t cell) except -1 nogil:
    cdef Py_ssize_t at = 0, count
    while at < board.size:
        count = min(board.size - at, <Py_ssize_t>POLL_WORK)
        memset(board.cells + at, cell, count)
        spend(board, count)
        at += count
    return 0


cdef inline uint64_t next_word(Board* board) except? 0 nogil:
    board.drawn += 1
    spend(board, 2)
    return draw(board.key, board.drawn - 1)


cdef inline Py_ssize_t roll(Board* board, Py_ssize_t limit) except -1 nogil:
    """The board's next number under `limit`."""
    return below(next_word(board), limit)


cdef inline bint is_inside(const Board* board, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return 0 <= row < board.rows and 0 <= col < board.cols


cdef inline Py_ssize_t pick_open(Board* board, Py_ssize_t taken) except -1 nogil:
    cdef Py_ssize_t at = roll(board, board.size)
    while board.cells[at] == WALL or at == taken:
        at = roll(board, board.size)
    return at


cdef inline int pick_ends(Board* board) except -1 nogil:
    board.start = 0 if board.corners else pick_open(board, NOWHERE)
    board.exit = board.size - 1 if board.corners else pick_open(board, board.start)
    return 0


cdef inline int furnish(Board* board, uint64_t resets) except -1 nogil:
    cdef Py_ssize_t at
    for at in range(board.size):
        if board.cells[at] >= OPEN:
            board.cells[at] = RESET if next_word(board) >> 32 < resets else ROAD
        if rarely(at % 4096 == 4095):
            spend(board, 4096)
    board.cells[board.start] = START
    if board.exit != NOWHERE:
        board.cells[board.exit] = EXIT
    return 0
