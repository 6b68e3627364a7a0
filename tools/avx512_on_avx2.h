/* For tools/platforms.sh: the AVX-512 intrinsics by way of SIMDe, and in plain C the few that it lacks. */
#include <Python.h>
#include <immintrin.h>
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

typedef int16_t Shorts __attribute__((vector_size(64)));
typedef uint16_t UnsignedShorts __attribute__((vector_size(64)));
typedef uint32_t UnsignedInts __attribute__((vector_size(64)));

/* In each `span` bytes, put `high` after `low` and drop the first `count`. */
static inline simde__m512i align_right(simde__m512i high, simde__m512i low, int count, int span) {
    simde__m512i result;
    for (int at = 0; at < 64; at += span) {
        memcpy((char *)&result + at, (char *)&low + at + count, span - count);
        memcpy((char *)&result + at + span - count, (char *)&high + at, count);
    }
    return result;
}

/* Each group of four items of `size` bytes is put in the order of `choice`. */
static inline simde__m512i reorder(simde__m512i v, int choice, int size) {
    simde__m512i result;
    for (int at = 0; at < 64 / size; at++)
        memcpy((char *)&result + at * size, (char *)&v + ((at & ~3) + (choice >> at % 4 * 2 & 3)) * size, size);
    return result;
}

#undef _mm512_alignr_epi8
#undef _mm512_alignr_epi64
#undef _mm512_shuffle_epi32
#undef _mm512_shuffle_i64x2
#undef _mm512_cmpneq_epi8_mask
#undef _mm512_cmpeq_epi16_mask
#undef _mm512_cmpgt_epi16_mask
#undef _mm512_cmpgt_epu16_mask
#undef _mm512_cmpgt_epu32_mask
#undef _mm512_testn_epi32_mask
#define _mm512_alignr_epi8(high, low, count) align_right(high, low, count, 16)
#define _mm512_alignr_epi64(high, low, count) align_right(high, low, 8 * (count), 64)
#define _mm512_shuffle_epi32(v, choice) reorder(v, choice, 4)
#define _mm512_shuffle_i64x2(v, same, choice) reorder(v, choice, 16)
#define _mm512_cmpneq_epi8_mask(a, b) (~_mm512_cmpeq_epi8_mask(a, b))
#define _mm512_cmpeq_epi16_mask(a, b) _mm512_movepi16_mask((simde__m512i)((Shorts)(a) == (Shorts)(b)))
#define _mm512_cmpgt_epi16_mask(a, b) _mm512_movepi16_mask((simde__m512i)((Shorts)(a) > (Shorts)(b)))
#define _mm512_cmpgt_epu16_mask(a, b) _mm512_movepi16_mask((simde__m512i)((UnsignedShorts)(a) > (UnsignedShorts)(b)))
#define _mm512_cmpgt_epu32_mask(a, b) _mm512_movepi32_mask((simde__m512i)((UnsignedInts)(a) > (UnsignedInts)(b)))
#define _mm512_testn_epi32_mask(a, b) ((uint16_t) ~_mm512_test_epi32_mask(a, b))
