"""The random streams of the generators. People publish seeds, so nothing here may ever change.

Each grid has a stream of its own. Words 0 and 1 place its ends, and its other draws follow.
"""

from libc.stdint cimport int32_t, uint64_t

from nightmare._kernels.common cimport RESET, ROAD, WALL, CellStream, Dice, Series, low_bits
from nightmare._kernels.random.splitmix cimport draw


cdef inline uint64_t series_key(const Dice* dice) noexcept nogil:
    """Word i of this stream is the key of grid i."""
    return draw(draw(dice.seed, 1 if dice.exact else 0), dice.attempt)


cdef inline uint64_t below(uint64_t word, uint64_t limit) noexcept nogil:
    """Scale a word to a number under `limit`, itself under 2^32."""
    return ((word >> 32) * limit + ((word & 0xFFFFFFFFULL) * limit >> 32)) >> 32


cdef inline void pick_two(uint64_t key, uint64_t limit, uint64_t* first, uint64_t* second) noexcept nogil:
    """Two different numbers under `limit`."""
    first[0] = below(draw(key, 0), limit)
    second[0] = below(draw(key, 1), limit - 1)
    second[0] += second[0] >= first[0]


cdef inline CellStream stream_for(const Dice* dice) noexcept nogil:
    """All that the grids of a series share. `open_grid_stream` makes it one grid's."""
    cdef CellStream stream
    stream.key, stream.ends[0], stream.ends[1] = 0, -1, -1
    stream.width = 4 if dice.exact else 2
    stream.walls, stream.resets = dice.walls, dice.resets
    cdef int further_bits = 32 - 8 * stream.width
    cdef uint64_t highest = low_bits(8 * stream.width)
    cdef uint64_t walls = dice.walls >> further_bits, resets = dice.resets >> further_bits
    stream.is_fine = (dice.walls | dice.resets) & low_bits(further_bits) != 0
    stream.last_wall, stream.last_road = max(walls, 1U) - 1, highest - min(resets, highest)
    # A share of zero has no last value, so its band takes the next band's cell instead.
    stream.road = ROAD if walls + resets <= highest else RESET
    stream.wall = WALL if walls else stream.road
    return stream


cdef inline void open_grid_stream(CellStream* stream, const Dice* dice, uint64_t number, uint64_t size) noexcept nogil:
    cdef uint64_t start = 0, exit = size - 1
    stream.key = draw(series_key(dice), number)
    if dice.bare:
        return
    if not dice.corners:
        pick_two(stream.key, size, &start, &exit)
    stream.ends[0], stream.ends[1] = start, exit


cdef inline int32_t straight_between(const Series* series, int32_t start, int32_t exit) noexcept nogil:
    """The steps between a grid's ends, were nothing in the way. With no division, a loop of these is vector code."""
    cdef int32_t cols = series.cols
    cdef double per_col = 1.0 / cols
    cdef int32_t down = <int32_t>((exit + 0.5) * per_col) - <int32_t>((start + 0.5) * per_col)
    cdef int32_t across = exit - start - down * cols
    return cols - 1 if series.dice.bare else max(down, -down) + max(across, -across)
