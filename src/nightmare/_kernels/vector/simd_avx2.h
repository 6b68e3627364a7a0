/* The primitives of simd.h for AVX2. */
#include <immintrin.h>

#define ISA_NAME "avx2"
#define VECTOR_BYTES 32
typedef __m256i Vector;
typedef __m256i Shift;
#define OP(name) _mm256_##name

PRIMITIVE Vector v_load(const void *from) { return _mm256_loadu_si256((const __m256i *)from); }
PRIMITIVE Vector v_and(Vector a, Vector b) { return _mm256_and_si256(a, b); }
PRIMITIVE Vector v_or(Vector a, Vector b) { return _mm256_or_si256(a, b); }
PRIMITIVE Vector v_xor(Vector a, Vector b) { return _mm256_xor_si256(a, b); }
PRIMITIVE Vector v_andnot(Vector a, Vector b) { return _mm256_andnot_si256(b, a); }
PRIMITIVE Vector v_or_and(Vector a, Vector b, Vector c) { return v_or(a, v_and(b, c)); }
PRIMITIVE Vector v_and_or(Vector a, Vector b, Vector c) { return v_and(a, v_or(b, c)); }
PRIMITIVE Vector v_or3(Vector a, Vector b, Vector c) { return v_or(a, v_or(b, c)); }
PRIMITIVE Vector v_select(Vector mask, Vector a, Vector b) { return v_xor(b, v_and(mask, v_xor(a, b))); }
PRIMITIVE int v_any(Vector v) { return !_mm256_testz_si256(v, v); }

PRIMITIVE Vector lanes_fill(uint64_t value, int width) {
    return width == 4 ? _mm256_set1_epi32((int)value) : _mm256_set1_epi64x((long long)value);
}
PRIMITIVE Vector lanes_are_zero(Vector v, int width) {
    return width == 4 ? _mm256_cmpeq_epi32(v, _mm256_setzero_si256()) : _mm256_cmpeq_epi64(v, _mm256_setzero_si256());
}
PRIMITIVE unsigned lanes_set(Vector v) { return 15 ^ _mm256_movemask_pd(_mm256_castsi256_pd(lanes_are_zero(v, 8))); }

PRIMITIVE Vector numbers_equal(Vector a, Vector b, int width) {
    return width == 1 ? _mm256_cmpeq_epi8(a, b) : _mm256_cmpeq_epi16(a, b);
}
PRIMITIVE Vector numbers_greater(Vector a, Vector b, int width) {
    return width == 1 ? _mm256_cmpgt_epi8(a, b) : _mm256_cmpgt_epi16(a, b);
}
PRIMITIVE uint64_t bytes_differing(Vector a, Vector b) {
    return ~(uint32_t)_mm256_movemask_epi8(numbers_equal(a, b, 1));
}

PRIMITIVE Vector slide_16(Vector v, Vector beside, int forward) {
    return forward ? _mm256_permute2x128_si256(v, beside, 0x21) : _mm256_permute2x128_si256(beside, v, 0x21);
}

PRIMITIVE void unzip_lanes(Vector a, Vector b, Vector *even, Vector *odd) {
    __m256 first = _mm256_castsi256_ps(a), second = _mm256_castsi256_ps(b);
    *even = _mm256_permute4x64_epi64(_mm256_castps_si256(_mm256_shuffle_ps(first, second, 0x88)), 0xD8);
    *odd = _mm256_permute4x64_epi64(_mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xDD)), 0xD8);
}

PRIMITIVE Vector every_other_row(const uint8_t *from, ptrdiff_t stride) {
    Vector rows = _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)from));
    return _mm256_inserti128_si256(rows, _mm_loadu_si128((const __m128i *)(from + 2 * stride)), 1);
}

PRIMITIVE Vector dealt_lanes(void) { return _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7); }
PRIMITIVE Vector lanes_by_index(Vector v, Vector index) { return _mm256_permutevar8x32_epi32(v, index); }

#include "simd_x86.h"

PRIMITIVE uint64_t first_word(Vector v) { return (uint64_t)_mm_cvtsi128_si64(_mm256_castsi256_si128(v)); }
PRIMITIVE Vector words_slide(Vector v, uint64_t word) {
    return _mm256_alignr_epi8(slide_16(v, lanes_fill(word, 8), 1), v, 8);
}
PRIMITIVE unsigned words_tops(Vector v) { return (unsigned)_mm256_movemask_pd(_mm256_castsi256_pd(v)); }

#define BITS(n) {(n) & 1, (n) >> 1 & 1, (n) >> 2 & 1, (n) >> 3}
#define FOUR_BITS(n) BITS(n), BITS(n + 1), BITS(n + 2), BITS(n + 3)
PRIMITIVE Vector words_of_bits(unsigned bits) {
    static const Vector words[16] = {FOUR_BITS(0), FOUR_BITS(4), FOUR_BITS(8), FOUR_BITS(12)};
    return words[bits];
}

PRIMITIVE Vector words_times(Vector v, uint64_t factor) {
    Vector crossed = _mm256_mullo_epi32(v, lanes_fill(factor >> 32 | factor << 32, 8));
    crossed = v_and(_mm256_add_epi32(crossed, _mm256_slli_epi64(crossed, 32)), lanes_fill(0xFFFFFFFF00000000ull, 8));
    return _mm256_add_epi32(_mm256_mul_epu32(v, lanes_fill(factor, 8)), crossed);
}

/* Minus the count of limits that each number is above. AVX2 compares only signed numbers. */
PRIMITIVE Vector limits_passed(Vector v, uint32_t low, uint32_t high, int width) {
    if (width == 2) {
        v = v_xor(v, numbers_fill(0x8000, 2));
        return _mm256_add_epi16(_mm256_cmpgt_epi16(v, numbers_fill((int)(low ^ 0x8000), 2)),
                                _mm256_cmpgt_epi16(v, numbers_fill((int)(high ^ 0x8000), 2)));
    }
    v = v_xor(v, lanes_fill(0x80000000, 4));
    return _mm256_add_epi32(_mm256_cmpgt_epi32(v, lanes_fill(low ^ 0x80000000, 4)),
                            _mm256_cmpgt_epi32(v, lanes_fill(high ^ 0x80000000, 4)));
}

PRIMITIVE Vector bytes_by_band(const Vector *numbers, int width, uint32_t low, uint32_t high, uint32_t bytes) {
    Vector passed[4], bands;
    for (int at = 0; at < width; at++) passed[at] = limits_passed(numbers[at], low, high, width);
    if (width == 2) { /* packing works within each 16 bytes, so the order needs mending */
        bands = _mm256_permute4x64_epi64(_mm256_packs_epi16(passed[0], passed[1]), 0xD8);
    } else {
        bands = _mm256_packs_epi16(_mm256_packs_epi32(passed[0], passed[1]), _mm256_packs_epi32(passed[2], passed[3]));
        bands = _mm256_permutevar8x32_epi32(bands, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    }
    return _mm256_shuffle_epi8(lanes_fill(bytes, 4), _mm256_abs_epi8(bands));
}

PRIMITIVE unsigned rim_of_shorts(const Vector *plane) {
    const int low = 0x00030003, high = (int)0xC000C000;
    Vector v = v_or(plane[0], plane[1]), all = v_or(v, _mm256_permute4x64_epi64(v, 0x4E));
    all = v_or(all, _mm256_shuffle_epi32(all, 0x4E));
    all = v_or(all, _mm256_shuffle_epi32(all, 0xB1));
    Vector ends = _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 0, 0, 0, 7, 7, 7, 7));
    Vector rows = _mm256_blend_epi32(ends, all, 0x18);
    Vector parts = v_and(rows, _mm256_setr_epi32(low, -1, high, low, high, low, -1, high));
    unsigned rim = 255 ^ _mm256_movemask_ps(_mm256_castsi256_ps(lanes_are_zero(parts, 4)));
    return (rim & 0x0F) | v_any(v) << 4 | (rim & 0xF0) << 1;
}

PRIMITIVE void rows_split(const uint8_t *from, ptrdiff_t stride, Vector *even, Vector *odd) {
    Vector a = every_other_row(from, stride), b = every_other_row(from + stride, stride);
    Vector low = _mm256_set1_epi16(0xFF);
    *even = _mm256_packus_epi16(v_and(a, low), v_and(b, low));
    *odd = _mm256_packus_epi16(_mm256_srli_epi16(a, 8), _mm256_srli_epi16(b, 8));
}

PRIMITIVE void cell_planes(const uint8_t *from, void *out, int stride) {
    Vector cells[2];
    rows_split(from, 16, &cells[0], &cells[1]);
    for (int plane = 0; plane < 6; plane++) {
        Vector capped = numbers_min_unsigned(cells[plane % 2], numbers_fill(7, 1), 1);
        uint32_t bits = (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(capped, 7 - plane / 2));
        memcpy((char *)out + plane * stride, &bits, 4);
    }
}
