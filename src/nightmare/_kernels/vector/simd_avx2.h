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

#include "simd_x86.h"

PRIMITIVE Vector every_other_row(const uint8_t *from, ptrdiff_t stride) {
    Vector rows = _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)from));
    return _mm256_inserti128_si256(rows, _mm_loadu_si128((const __m128i *)(from + 2 * stride)), 1);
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
