"""Independent random cells: 16 bits of the grid's stream decide each one.
The loops are plain and of fixed length, so that the compiler vectorises them for each build.
"""

from libc.stdint cimport uint16_t, uint64_t, uint8_t
from libc.string cimport memcpy

from nightmare._kernels.common cimport EXIT, RESET, ROAD, START, WALL, Dice
from nightmare._kernels.dice cimport draw, pick_two, series_key

cdef enum:
    DRAWN_TOGETHER = 16


cdef inline void draw_64_cells(
    uint64_t key, uint64_t word, uint16_t last_wall, uint16_t last_road, uint8_t wall, uint8_t road, uint8_t* cells
) noexcept nogil:
    cdef uint64_t words[16]
    cdef uint16_t draws[64]
    cdef uint8_t drawn[64]
    cdef int at
    for at in range(16):
        words[at] = draw(key, word + at)
    memcpy(draws, words, 128)
    for at in range(64):
        drawn[at] = wall if draws[at] <= last_wall else road if draws[at] <= last_road else <uint8_t>RESET
    memcpy(cells, drawn, 64)


cdef inline void random_cells(
    const Dice* dice, uint64_t first, Py_ssize_t count, Py_ssize_t size, uint8_t* cells
) noexcept nogil:
    """Write grids `first` onwards, of `size` cells each."""
    cdef uint64_t series = series_key(dice)
    cdef uint64_t keys[DRAWN_TOGETHER]
    cdef uint64_t starts[DRAWN_TOGETHER]
    cdef uint64_t exits[DRAWN_TOGETHER]
    cdef uint8_t spill[64]
    cdef uint8_t* end = cells + count * size
    cdef Py_ssize_t done = 0, index, at
    # A share of zero has no last value, so its band takes the next band's cell instead.
    cdef uint8_t road = ROAD if dice.walls + dice.resets < 65536 else RESET
    cdef uint8_t wall = WALL if dice.walls else road
    cdef uint16_t last_wall = max(dice.walls, 1U) - 1, last_road = 65535 - min(dice.resets, 65535U)

    while done < count:
        for index in range(DRAWN_TOGETHER):
            keys[index] = draw(series, first + done + index)
            pick_two(keys[index], size, &starts[index], &exits[index])
        for index in range(min(<Py_ssize_t>DRAWN_TOGETHER, count - done)):
            at = 0
            while at < size:  # an overrun lands on the next grid, which is written later
                if end - cells - at >= 64:
                    draw_64_cells(keys[index], 2 + at // 4, last_wall, last_road, wall, road, cells + at)
                else:
                    draw_64_cells(keys[index], 2 + at // 4, last_wall, last_road, wall, road, spill)
                    memcpy(cells + at, spill, end - cells - at)
                at += 64
            cells[0 if dice.corners else starts[index]] = START
            cells[size - 1 if dice.corners else exits[index]] = EXIT
            cells += size
        done += DRAWN_TOGETHER
