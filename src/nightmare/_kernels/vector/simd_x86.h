/* The primitives of simd.h that AVX2 and AVX-512 spell alike. OP(name) is the intrinsic of the right size. */

PRIMITIVE Vector lanes_sub(Vector a, Vector b, int width) {
    return width == 4 ? OP(sub_epi32)(a, b) : OP(sub_epi64)(a, b);
}
PRIMITIVE Shift lanes_shift(int count, int width) { return lanes_fill(count, width); }
PRIMITIVE Vector lanes_left(Vector v, Shift by, int width) {
    return width == 4 ? OP(sllv_epi32)(v, by) : OP(sllv_epi64)(v, by);
}
PRIMITIVE Vector lanes_right(Vector v, Shift by, int width) {
    return width == 4 ? OP(srlv_epi32)(v, by) : OP(srlv_epi64)(v, by);
}
PRIMITIVE Vector lanes_double(Vector v, int width) { return width == 4 ? OP(add_epi32)(v, v) : OP(add_epi64)(v, v); }
PRIMITIVE Vector lanes_halve(Vector v, int width) { return width == 4 ? OP(srli_epi32)(v, 1) : OP(srli_epi64)(v, 1); }

PRIMITIVE Vector words_add(Vector a, Vector b) { return OP(add_epi64)(a, b); }
PRIMITIVE Vector words_fold(Vector v, int by) { return v_xor(v, OP(srli_epi64)(v, by)); }

PRIMITIVE Vector numbers_fill(int value, int width) {
    return width == 1 ? OP(set1_epi8)((char)value) : OP(set1_epi16)((short)value);
}
PRIMITIVE Vector numbers_max(Vector a, Vector b, int width) {
    return width == 1 ? OP(max_epi8)(a, b) : OP(max_epi16)(a, b);
}
PRIMITIVE Vector numbers_max_unsigned(Vector a, Vector b, int width) {
    return width == 1 ? OP(max_epu8)(a, b) : OP(max_epu16)(a, b);
}
PRIMITIVE Vector numbers_min_unsigned(Vector a, Vector b, int width) {
    return width == 1 ? OP(min_epu8)(a, b) : OP(min_epu16)(a, b);
}
PRIMITIVE Vector numbers_sub(Vector a, Vector b, int width) {
    return width == 1 ? OP(sub_epi8)(a, b) : OP(sub_epi16)(a, b);
}
PRIMITIVE Vector numbers_abs(Vector v, int width) { return width == 1 ? OP(abs_epi8)(v) : OP(abs_epi16)(v); }
PRIMITIVE Vector numbers_less_one(Vector v, int width) {
    return width == 1 ? OP(subs_epi8)(v, numbers_fill(1, 1)) : OP(subs_epi16)(v, numbers_fill(1, 2));
}

PRIMITIVE Vector shorts_left(Vector v, int by) { return by == 1 ? OP(add_epi16)(v, v) : OP(slli_epi16)(v, by); }
PRIMITIVE Vector shorts_right(Vector v, int by) { return OP(srli_epi16)(v, by); }

PRIMITIVE Vector rows_slide(Vector v, Vector beside, int bytes, int forward) {
    if (forward) return bytes == 1 ? OP(alignr_epi8)(beside, v, 1) : OP(alignr_epi8)(beside, v, 2);
    return bytes == 1 ? OP(alignr_epi8)(v, beside, 15) : OP(alignr_epi8)(v, beside, 14);
}
PRIMITIVE Vector v_slide(Vector v, Vector beside, int bytes, int forward) {
    Vector rows = slide_16(v, beside, forward);
    return bytes == 16 ? rows : rows_slide(v, rows, bytes, forward);
}
