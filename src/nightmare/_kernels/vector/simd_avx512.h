/* The primitives of simd.h for AVX-512 F, BW, DQ and VL. */
#include <immintrin.h>

#define ISA_NAME "avx512"
#define VECTOR_BYTES 64
typedef __m512i Vector;
typedef __m512i Shift;
typedef __mmask64 ByteMask;

PRIMITIVE Vector v_load(const void *from) { return _mm512_loadu_si512(from); }
PRIMITIVE void v_store(void *to, Vector v) { _mm512_storeu_si512(to, v); }
/* Operators, unlike intrinsics, are merged into three-input instructions. */
PRIMITIVE Vector v_and(Vector a, Vector b) { return a & b; }
PRIMITIVE Vector v_or(Vector a, Vector b) { return a | b; }
PRIMITIVE Vector v_xor(Vector a, Vector b) { return a ^ b; }
PRIMITIVE Vector v_andnot(Vector a, Vector b) { return a & ~b; }
PRIMITIVE Vector v_or_and(Vector a, Vector b, Vector c) { return _mm512_ternarylogic_epi64(a, b, c, 0xF8); }
PRIMITIVE Vector v_or3(Vector a, Vector b, Vector c) { return _mm512_ternarylogic_epi64(a, b, c, 0xFE); }
PRIMITIVE Vector v_select(Vector mask, Vector a, Vector b) { return _mm512_ternarylogic_epi64(mask, a, b, 0xCA); }
PRIMITIVE int v_any(Vector v) { return _mm512_test_epi32_mask(v, v) != 0; }

PRIMITIVE Vector lanes_fill(uint64_t value, int width) {
    return width == 4 ? _mm512_set1_epi32((int)value) : _mm512_set1_epi64((long long)value);
}
PRIMITIVE Vector lanes_sub(Vector a, Vector b, int width) {
    return width == 4 ? _mm512_sub_epi32(a, b) : _mm512_sub_epi64(a, b);
}
PRIMITIVE Shift lanes_shift(int count, int width) { return lanes_fill(count, width); }
PRIMITIVE Vector lanes_left(Vector v, Shift by, int width) {
    return width == 4 ? _mm512_sllv_epi32(v, by) : _mm512_sllv_epi64(v, by);
}
PRIMITIVE Vector lanes_right(Vector v, Shift by, int width) {
    return width == 4 ? _mm512_srlv_epi32(v, by) : _mm512_srlv_epi64(v, by);
}
PRIMITIVE Vector lanes_double(Vector v, int width) {
    return width == 4 ? _mm512_add_epi32(v, v) : _mm512_add_epi64(v, v);
}
PRIMITIVE Vector lanes_halve(Vector v, int width) {
    return width == 4 ? _mm512_srli_epi32(v, 1) : _mm512_srli_epi64(v, 1);
}
PRIMITIVE Vector lanes_are_zero(Vector v, int width) {
    return width == 4 ? _mm512_movm_epi32(_mm512_testn_epi32_mask(v, v))
                      : _mm512_movm_epi64(_mm512_testn_epi64_mask(v, v));
}
PRIMITIVE unsigned lanes_set(Vector v) { return _mm512_test_epi64_mask(v, v); }

PRIMITIVE Vector bytes_fill(int value) { return _mm512_set1_epi8((char)value); }
PRIMITIVE Vector bytes_max(Vector a, Vector b) { return _mm512_max_epi8(a, b); }
PRIMITIVE Vector bytes_max_unsigned(Vector a, Vector b) { return _mm512_max_epu8(a, b); }
PRIMITIVE Vector bytes_min_unsigned(Vector a, Vector b) { return _mm512_min_epu8(a, b); }
PRIMITIVE Vector bytes_sub_to_zero(Vector a, Vector b) { return _mm512_subs_epu8(a, b); }
PRIMITIVE ByteMask bytes_equal(Vector a, Vector b) { return _mm512_cmpeq_epi8_mask(a, b); }
PRIMITIVE ByteMask bytes_greater(Vector a, Vector b) { return _mm512_cmpgt_epi8_mask(a, b); }
PRIMITIVE ByteMask bytes_greater_within(ByteMask within, Vector a, Vector b) {
    return _mm512_mask_cmpgt_epi8_mask(within, a, b);
}
PRIMITIVE Vector bytes_select(ByteMask mask, Vector a, Vector b) { return _mm512_mask_blend_epi8(mask, b, a); }
PRIMITIVE uint64_t bytes_differing(Vector a, Vector b) { return _mm512_cmpneq_epi8_mask(a, b); }

PRIMITIVE Vector rows_rotate(Vector v, int phase) {
    return _mm512_rolv_epi64(v, _mm512_broadcast_i32x4(_mm_set_epi64x(phase ? 8 : 56, phase ? 56 : 8)));
}

PRIMITIVE Vector every_other_row(const uint8_t *from, ptrdiff_t stride) {
    Vector rows = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)from));
    rows = _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(from + 2 * stride)), 1);
    rows = _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(from + 4 * stride)), 2);
    return _mm512_inserti32x4(rows, _mm_loadu_si128((const __m128i *)(from + 6 * stride)), 3);
}

PRIMITIVE void rows_split(const uint8_t *from, ptrdiff_t stride, Vector *even, Vector *odd) {
    Vector a = every_other_row(from, stride), b = every_other_row(from + stride, stride);
    Vector low = _mm512_set1_epi16(0xFF);
    *even = _mm512_packus_epi16(a & low, b & low);
    *odd = _mm512_packus_epi16(_mm512_srli_epi16(a, 8), _mm512_srli_epi16(b, 8));
}

PRIMITIVE void cell_planes(const uint8_t *from, void *out, int stride) {
    Vector cells = _mm512_min_epu8(v_load(from), bytes_fill(7));
    for (int plane = 0; plane < 6; plane++) {
        uint32_t bits = _mm512_test_epi16_mask(cells, _mm512_set1_epi16(1 << (plane / 2 + plane % 2 * 8)));
        memcpy((char *)out + plane * stride, &bits, 4);
    }
}
