"""The random streams of the generators. People publish seeds, so nothing here may ever change.

Word n of the stream with a given key is SplitMix64's output n for that key, so any word can be had
without the ones before it. Words 0 and 1 place the ends; a grid's other draws follow.
"""

from libc.stdint cimport uint64_t

from nightmare._kernels.common cimport Dice


cdef inline uint64_t draw(uint64_t key, uint64_t n) noexcept nogil:
    cdef uint64_t word = key + (n + 1) * 0x9E3779B97F4A7C15ULL
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ word >> 27) * 0x94D049BB133111EBULL
    return word ^ word >> 31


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
