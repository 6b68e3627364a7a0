"""The structured families of grids. People publish seeds, so what these loops draw may never change.

Each family opens cells in a board of walls and chooses two of them as the ends. A last pass turns every cell
that is still merely OPEN into a road or a reset. Nothing is allocated: the board is the only workspace.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from nightmare._kernels.common cimport EXIT, POLL_WORK, RESET, ROAD, START, WALL, Dice
from nightmare._kernels.dice cimport below, draw, series_key

cdef enum:
    OPEN = 8  # in a tree, a cell holds OPEN plus the way to its parent
    NOWHERE = -1
    LONGEST_ROOM = 7

cdef enum:
    MAZE, ROOMS, SERPENTINE, REVISIT

cdef struct Board:
    uint8_t* cells
    Py_ssize_t rows, cols, size
    Py_ssize_t start, exit
    bint corners
    int64_t timer
    uint64_t key, drawn

# The four ways, in an order that makes `way ^ 2` the opposite of `way`.
cdef int[4] DOWN = [-1, 0, 1, 0]
cdef int[4] RIGHT = [0, 1, 0, -1]


cdef inline Py_ssize_t roll(Board* board, Py_ssize_t limit) except -1 nogil:
    """The board's next number under `limit`. Every long loop comes through here, so this is where Ctrl-C is seen."""
    board.drawn += 1
    if board.drawn % POLL_WORK == 0:
        with gil:
            PyErr_CheckSignals()
    return below(draw(board.key, board.drawn - 1), limit)


cdef inline bint is_inside(const Board* board, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    return 0 <= row < board.rows and 0 <= col < board.cols


cdef Py_ssize_t pick_open(Board* board, Py_ssize_t taken) except -1 nogil:
    cdef Py_ssize_t at = roll(board, board.size)
    while board.cells[at] == WALL or at == taken:
        at = roll(board, board.size)
    return at


cdef int pick_ends(Board* board) except -1 nogil:
    board.start = 0 if board.corners else pick_open(board, NOWHERE)
    board.exit = board.size - 1 if board.corners else pick_open(board, board.start)
    return 0


cdef int furnish(Board* board, uint32_t resets) except -1 nogil:
    cdef Py_ssize_t at
    for at in range(board.size):
        if board.cells[at] >= OPEN:
            board.cells[at] = RESET if roll(board, 65536) < resets else ROAD
    board.cells[board.start] = START
    if board.exit != NOWHERE:
        board.cells[board.exit] = EXIT
    return 0


include "layouts/maze.pxi"
include "layouts/revisit.pxi"
include "layouts/rooms.pxi"
include "layouts/serpentine.pxi"


def draw_family(
    str family, uint8_t[:, :, ::1] out, uint64_t seed, uint64_t first, uint64_t attempt, uint32_t resets,
    bint corners, int64_t timer,
):
    """Fill `out` with grids `first` onwards. `resets` is out of 65536, and a `timer` of 0 means none."""
    cdef int kind = ("maze", "rooms", "serpentine", "revisit").index(family)
    cdef Py_ssize_t index
    cdef Dice dice = Dice(seed=seed, attempt=attempt, walls=0, resets=resets, corners=corners)
    cdef Board board
    board.rows, board.cols, board.size = out.shape[1], out.shape[2], out.shape[1] * out.shape[2]
    board.corners, board.timer = corners, timer
    if not 2 <= board.size < 1LL << 32:
        raise ValueError("a grid needs from 2 to 2^32 - 1 cells")

    with nogil:
        for index in range(out.shape[0]):
            board.cells = &out[index, 0, 0]
            board.key, board.drawn = draw(series_key(&dice), first + index), 0
            memset(board.cells, WALL, board.size)
            if kind == MAZE:
                lay_maze(&board)
            elif kind == ROOMS:
                lay_rooms(&board)
            elif kind == SERPENTINE:
                lay_serpentine(&board)
            else:
                lay_revisit(&board)
            furnish(&board, resets)
