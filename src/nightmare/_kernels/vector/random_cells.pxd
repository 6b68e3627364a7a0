"""Independent random cells: 16 bits of the grid's stream decide each one, or 32 for exact shares.
The loops are plain and of fixed length, so that the compiler vectorises them for each build.
"""

from libc.stdint cimport UINT32_MAX, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from nightmare._kernels.common cimport (
    EXIT, POLL_WORK, RESET, ROAD, START, STOPPED, WALL, Dice, Watch, must_stop, rarely,
)
from nightmare._kernels.dice cimport draw, pick_two, series_key

ctypedef fused draw_t:
    uint16_t
    uint32_t

cdef enum:
    DRAWN_TOGETHER = 16


cdef inline void draw_64_cells(
    uint64_t key, Py_ssize_t cell, draw_t last_wall, draw_t last_road, uint8_t wall, uint8_t road, uint8_t* cells
) noexcept nogil:
    cdef uint64_t words[32]
    cdef draw_t draws[64]
    cdef uint8_t drawn[64]
    cdef int at
    for at in range(8 * <int>sizeof(draw_t)):
        words[at] = draw(key, 2 + <size_t>cell // (8 // sizeof(draw_t)) + at)
    memcpy(draws, words, sizeof(draws))
    for at in range(64):
        drawn[at] = wall if draws[at] <= last_wall else road if draws[at] <= last_road else <uint8_t>RESET
    memcpy(cells, drawn, 64)


cdef inline int draw_grids(
    const Dice* dice, uint64_t first, Py_ssize_t count, Py_ssize_t size, uint8_t* cells, Watch* watch, draw_t highest
) noexcept nogil:
    cdef uint64_t series = series_key(dice)
    cdef uint64_t keys[DRAWN_TOGETHER]
    cdef uint64_t starts[DRAWN_TOGETHER]
    cdef uint64_t exits[DRAWN_TOGETHER]
    cdef uint8_t spill[64]
    cdef uint8_t* end = cells + count * size
    cdef Py_ssize_t done = 0, index, at
    # A share of zero has no last value, so its band takes the next band's cell instead.
    cdef uint8_t road = ROAD if dice.walls + dice.resets <= highest else RESET
    cdef uint8_t wall = WALL if dice.walls else road
    cdef draw_t last_wall = max(dice.walls, 1U) - 1, last_road = highest - min(dice.resets, highest)

    while done < count:
        for index in range(DRAWN_TOGETHER):
            keys[index] = draw(series, first + done + index)
            pick_two(keys[index], size, &starts[index], &exits[index])
        for index in range(min(<Py_ssize_t>DRAWN_TOGETHER, count - done)):
            at = 0
            while at < size:  # an overrun lands on the next grid, which is written later
                if end - cells - at >= 64:
                    draw_64_cells(keys[index], at, last_wall, last_road, wall, road, cells + at)
                else:
                    draw_64_cells(keys[index], at, last_wall, last_road, wall, road, spill)
                    memcpy(cells + at, spill, end - cells - at)
                at += 64
                if rarely(at % POLL_WORK == 0) and must_stop(watch, POLL_WORK):
                    return STOPPED
            cells[0 if dice.corners else starts[index]] = START
            cells[size - 1 if dice.corners else exits[index]] = EXIT
            cells += size
        done += DRAWN_TOGETHER
    return 0


cdef inline int random_cells(
    const Dice* dice, uint64_t first, Py_ssize_t count, Py_ssize_t size, uint8_t* cells, Watch* watch
) noexcept nogil:
    """Write grids `first` onwards, of `size` cells each. Give 0 or STOPPED."""
    if dice.exact:
        return draw_grids(dice, first, count, size, cells, watch, <uint32_t>UINT32_MAX)
    return draw_grids(dice, first, count, size, cells, watch, <uint16_t>0xFFFF)
