/* The primitives of simd.h for AVX-512 F, BW, DQ and VL. */
#include <immintrin.h>

#define ISA_NAME "avx512"
#define VECTOR_BYTES 64
typedef __m512i Vector;
typedef __m512i Shift;
#define OP(name) _mm512_##name

PRIMITIVE Vector v_load(const void *from) { return _mm512_loadu_si512(from); }
/* Operators, unlike intrinsics, are merged into three-input instructions. */
PRIMITIVE Vector v_and(Vector a, Vector b) { return a & b; }
PRIMITIVE Vector v_or(Vector a, Vector b) { return a | b; }
PRIMITIVE Vector v_xor(Vector a, Vector b) { return a ^ b; }
PRIMITIVE Vector v_andnot(Vector a, Vector b) { return a & ~b; }
PRIMITIVE Vector v_or_and(Vector a, Vector b, Vector c) { return _mm512_ternarylogic_epi64(a, b, c, 0xF8); }
PRIMITIVE Vector v_and_or(Vector a, Vector b, Vector c) { return _mm512_ternarylogic_epi64(c, b, a, 0xA8); }
PRIMITIVE Vector v_or3(Vector a, Vector b, Vector c) { return _mm512_ternarylogic_epi64(a, b, c, 0xFE); }
PRIMITIVE Vector v_select(Vector mask, Vector a, Vector b) { return _mm512_ternarylogic_epi64(mask, a, b, 0xCA); }
PRIMITIVE int v_any(Vector v) { return _mm512_test_epi32_mask(v, v) != 0; }

PRIMITIVE Vector lanes_fill(uint64_t value, int width) {
    return width == 4 ? _mm512_set1_epi32((int)value) : _mm512_set1_epi64((long long)value);
}
PRIMITIVE Vector lanes_are_zero(Vector v, int width) {
    return width == 4 ? _mm512_movm_epi32(_mm512_testn_epi32_mask(v, v))
                      : _mm512_movm_epi64(_mm512_testn_epi64_mask(v, v));
}
PRIMITIVE unsigned lanes_set(Vector v) { return _mm512_test_epi64_mask(v, v); }

PRIMITIVE Vector numbers_equal(Vector a, Vector b, int width) {
    return width == 1 ? _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)) : _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b));
}
PRIMITIVE Vector numbers_greater(Vector a, Vector b, int width) {
    return width == 1 ? _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b)) : _mm512_movm_epi16(_mm512_cmpgt_epi16_mask(a, b));
}
PRIMITIVE uint64_t bytes_differing(Vector a, Vector b) { return _mm512_cmpneq_epi8_mask(a, b); }

PRIMITIVE Vector slide_16(Vector v, Vector beside, int forward) {
    return forward ? _mm512_alignr_epi64(beside, v, 2) : _mm512_alignr_epi64(v, beside, 6);
}

PRIMITIVE void unzip_lanes(Vector a, Vector b, Vector *even, Vector *odd) {
    static const uint32_t evens[16] = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    *even = _mm512_permutex2var_epi32(a, v_load(evens), b);
    *odd = _mm512_permutex2var_epi32(a, v_load(evens) | lanes_fill(1, 4), b);
}

PRIMITIVE Vector every_other_row(const uint8_t *from, ptrdiff_t stride) {
    Vector rows = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)from));
    rows = _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(from + 2 * stride)), 1);
    rows = _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(from + 4 * stride)), 2);
    return _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(from + 6 * stride)), 3);
}

PRIMITIVE Vector dealt_lanes(void) { return _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15); }
PRIMITIVE Vector lanes_by_index(Vector v, Vector index) { return _mm512_permutexvar_epi32(index, v); }

#include "simd_x86.h"

PRIMITIVE uint64_t first_word(Vector v) { return (uint64_t)_mm_cvtsi128_si64(_mm512_castsi512_si128(v)); }
PRIMITIVE Vector words_slide(Vector v, uint64_t word) { return _mm512_alignr_epi64(lanes_fill(word, 8), v, 1); }
PRIMITIVE unsigned words_tops(Vector v) { return _mm512_movepi64_mask(v); }
PRIMITIVE Vector words_of_bits(unsigned bits) { return _mm512_maskz_mov_epi64((__mmask8)bits, lanes_fill(1, 8)); }

PRIMITIVE Vector words_times(Vector v, uint64_t factor) { return _mm512_mullo_epi64(v, lanes_fill(factor, 8)); }

PRIMITIVE uint64_t numbers_above(const Vector *numbers, uint32_t limit, int width) {
    uint64_t above = 0;
    for (int at = 0; at < width; at++)
        above |= width == 2 ? (uint64_t)_mm512_cmpgt_epu16_mask(numbers[at], numbers_fill((int)limit, 2)) << 32 * at
                            : (uint64_t)_mm512_cmpgt_epu32_mask(numbers[at], lanes_fill(limit, 4)) << 16 * at;
    return above;
}

PRIMITIVE Vector bytes_by_band(const Vector *numbers, int width, uint32_t low, uint32_t high, uint32_t bytes) {
    Vector first = numbers_fill((int)bytes, 1), second = numbers_fill((int)(bytes >> 8), 1);
    Vector lower = _mm512_mask_blend_epi8(numbers_above(numbers, low, width), first, second);
    return _mm512_mask_blend_epi8(numbers_above(numbers, high, width), lower, numbers_fill((int)(bytes >> 16), 1));
}

PRIMITIVE unsigned rim_of_shorts(const Vector *plane) {
    const Vector v = plane[0];
    const long long low = 0x0003000300030003, high = (long long)0xC000C000C000C000;
    Vector all = v | _mm512_shuffle_i64x2(v, v, 0x4E);
    all |= _mm512_shuffle_i64x2(all, all, 0xB1);
    all |= _mm512_shuffle_epi32(all, _MM_PERM_BADC);
    Vector rows = _mm512_permutex2var_epi64(v, _mm512_setr_epi64(0, 0, 0, 8, 8, 7, 7, 7), all);
    unsigned rim = _mm512_test_epi64_mask(rows, _mm512_setr_epi64(low, -1, high, low, high, low, -1, high));
    return (rim & 0x0F) | v_any(v) << 4 | (rim & 0xF0) << 1;
}

PRIMITIVE void rows_split(const uint8_t *from, ptrdiff_t stride, Vector *even, Vector *odd) {
    Vector a = every_other_row(from, stride), b = every_other_row(from + stride, stride);
    Vector low = _mm512_set1_epi16(0xFF);
    *even = _mm512_packus_epi16(a & low, b & low);
    *odd = _mm512_packus_epi16(_mm512_srli_epi16(a, 8), _mm512_srli_epi16(b, 8));
}

PRIMITIVE void cell_planes(const uint8_t *from, void *out, int stride) {
    Vector cells = _mm512_min_epu8(v_load(from), numbers_fill(7, 1));
    for (int plane = 0; plane < 6; plane++) {
        uint32_t bits = _mm512_test_epi16_mask(cells, _mm512_set1_epi16(1 << (plane / 2 + plane % 2 * 8)));
        memcpy((char *)out + plane * stride, &bits, 4);
    }
}
