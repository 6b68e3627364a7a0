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
    if (bytes == 4) return forward ? OP(alignr_epi8)(beside, v, 4) : OP(alignr_epi8)(v, beside, 12);
    if (forward) return bytes == 1 ? OP(alignr_epi8)(beside, v, 1) : OP(alignr_epi8)(beside, v, 2);
    return bytes == 1 ? OP(alignr_epi8)(v, beside, 15) : OP(alignr_epi8)(v, beside, 14);
}
PRIMITIVE Vector v_slide(Vector v, Vector beside, int bytes, int forward) {
    Vector rows = slide_16(v, beside, forward);
    return bytes == 16 ? rows : rows_slide(v, rows, bytes, forward);
}

PRIMITIVE void shorts_zip(Vector low, Vector high, uint32_t *out) {
    __m256i a, b;
    memcpy(&a, &low, 32);
    memcpy(&b, &high, 32);
    a = _mm256_permute4x64_epi64(a, 0xD8);
    b = _mm256_permute4x64_epi64(b, 0xD8);
    _mm256_storeu_si256((__m256i *)out, _mm256_unpacklo_epi16(a, b));
    _mm256_storeu_si256((__m256i *)out + 1, _mm256_unpackhi_epi16(a, b));
}

/* A shift by 32 or more gives 0, and so does a negative one. */
PRIMITIVE Vector turned_rows(const uint32_t *words, ptrdiff_t pitch, int shift, int size) {
    static const uint32_t lanes[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Vector first = OP(add_epi32)(v_load(lanes), lanes_fill(shift, 4)), middle = v_load(words + pitch);
    Vector rows = v_or3(lanes_right(v_load(words), first, 4), lanes_left(middle, lanes_sub(lanes_fill(32, 4), first, 4), 4),
                        lanes_right(middle, lanes_sub(first, lanes_fill(32, 4), 4), 4));
    if (size == 16) return rows;
    return v_or(rows, lanes_left(v_load(words + 2 * pitch), lanes_sub(lanes_fill(64, 4), first, 4), 4));
}

PRIMITIVE __m256i words_from_bit(const uint32_t *words, ptrdiff_t pitch, int shift) {
    __m256i right = _mm256_set1_epi32(shift), left = _mm256_sub_epi32(_mm256_set1_epi32(32), right);
    return _mm256_or_si256(_mm256_srlv_epi32(_mm256_loadu_si256((const __m256i *)words), right),
                           _mm256_sllv_epi32(_mm256_loadu_si256((const __m256i *)(words + pitch)), left));
}

PRIMITIVE void turned_words(const uint32_t *a, const uint32_t *b, ptrdiff_t pitch, int shift, uint64_t *to_a, uint64_t *to_b) {
    __m256i rows = _mm256_blend_epi16(words_from_bit(a, pitch, shift), _mm256_slli_epi32(words_from_bit(b, pitch, shift), 16), 0xAA);
    rows = _mm256_srlv_epi32(rows, _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    rows = _mm256_shuffle_epi8(rows, _mm256_set1_epi64x(0x0E0A06020C080400));
    __m128i both = _mm_unpacklo_epi32(_mm256_castsi256_si128(rows), _mm256_extracti128_si256(rows, 1));
    _mm_storel_epi64((__m128i *)to_a, both);
    _mm_storeh_pi((__m64 *)to_b, _mm_castsi128_ps(both));
}
