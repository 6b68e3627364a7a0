"""SplitMix64. People publish seeds, so nothing here may ever change."""

from libc.stdint cimport uint64_t

cdef extern from *:
    const uint64_t WORD_STRIDE "0x9E3779B97F4A7C15ULL"
    const uint64_t FIRST_FACTOR "0xBF58476D1CE4E5B9ULL"
    const uint64_t SECOND_FACTOR "0x94D049BB133111EBULL"


cdef inline uint64_t counter_for(uint64_t key, uint64_t n) noexcept nogil:
    return key + (n + 1) * WORD_STRIDE


cdef inline uint64_t draw(uint64_t key, uint64_t n) noexcept nogil:
    """Word n of the stream with this key, which needs none of the words before it."""
    cdef uint64_t word = counter_for(key, n)
    word = (word ^ word >> 30) * FIRST_FACTOR
    word = (word ^ word >> 27) * SECOND_FACTOR
    return word ^ word >> 31
