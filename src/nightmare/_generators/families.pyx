"""The structured families of grids. People publish seeds, so what these loops draw may never change.

Each family opens cells in a board of walls and chooses two of them as the ends. A last pass turns every cell
that is still merely OPEN into a road or a reset. Nothing is allocated: the board is the only workspace.
"""

from cpython.buffer cimport PyBUF_ND, PyBUF_WRITABLE
from libc.stdint cimport int64_t, uint64_t, uint8_t

from nightmare._generators.board cimport Board, cover, furnish
from nightmare._generators.maze cimport lay_maze
from nightmare._generators.revisit cimport lay_revisit
from nightmare._generators.rooms cimport lay_rooms
from nightmare._generators.serpentine cimport lay_serpentine
from nightmare._intake.cells cimport Borrowed, borrow
from nightmare._kernels.common cimport WALL, Dice
from nightmare._kernels.random.dice cimport series_key
from nightmare._kernels.random.splitmix cimport draw

cdef enum:
    MAZE, ROOMS, SERPENTINE, REVISIT


def draw_family(
    str family, out, *, uint64_t seed, uint64_t first, uint64_t attempt, uint64_t resets, bint corners, int64_t timer,
    poll,
):
    """Fill `out` with grids `first` onwards. `resets` is out of 2^32, and a `timer` of 0 means none.

    `poll` is called now and then, and may stop it with an error.
    """
    cdef int kind = ("maze", "rooms", "serpentine", "revisit").index(family)
    cdef Py_ssize_t index
    cdef Dice dice = Dice(seed=seed, attempt=attempt, walls=0, resets=resets, corners=corners, exact=False, bare=False)
    cdef Board board
    cdef Borrowed target = borrow(out, PyBUF_WRITABLE | PyBUF_ND)
    if target.view.ndim != 3 or target.view.itemsize != 1:
        raise ValueError("expected a 3-D array of bytes")
    board.rows, board.cols = target.view.shape[1], target.view.shape[2]
    board.size = board.rows * board.cols
    board.corners, board.timer, board.spent, board.poll = corners, timer, 0, <void*>poll
    if not 2 <= board.size < 1LL << 32:
        raise ValueError("a grid needs from 2 to 2^32 - 1 cells")

    with nogil:
        for index in range(target.view.shape[0]):
            board.cells = <uint8_t*>target.view.buf + index * board.size
            board.key, board.drawn = draw(series_key(&dice), first + index), 0
            cover(&board, WALL)
            if kind == MAZE:
                lay_maze(&board)
            elif kind == ROOMS:
                lay_rooms(&board)
            elif kind == SERPENTINE:
                lay_serpentine(&board)
            else:
                lay_revisit(&board)
            furnish(&board, resets)
