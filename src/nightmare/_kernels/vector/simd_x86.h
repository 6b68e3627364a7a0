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

PRIMITIVE Vector ints_min(Vector a, Vector b) { return OP(min_epi32)(a, b); }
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

/* A shift by 32 or more gives 0, and so does a negative one. */
PRIMITIVE Vector turned(const uint32_t *words, ptrdiff_t pitch, int shift, int size) {
    static const uint32_t lanes[16] = {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8};
    Vector first = OP(add_epi32)(v_load(lanes), lanes_fill(shift, 4)), bits = lanes_fill(32, 4);
    Vector middle = v_load(words + pitch), to_middle = lanes_sub(bits, first, 4);
    Vector rows = v_or3(lanes_right(v_load(words), first, 4), lanes_left(middle, to_middle, 4),
                        lanes_right(middle, lanes_sub(first, bits, 4), 4));
    if (size == 16) return rows;
    return v_or(rows, lanes_left(v_load(words + 2 * pitch), OP(add_epi32)(to_middle, bits), 4));
}

PRIMITIVE void turned_rows(const uint32_t *words, ptrdiff_t pitch, int shift, int size, Vector *even, Vector *odd) {
    const int lanes = VECTOR_BYTES / 4;
    unzip_lanes(turned(words, pitch, shift, size), turned(words + lanes, pitch, shift + lanes / 2, size), even, odd);
}

/* The rest work on 32 bytes, whatever a Vector holds. */
#define HALF(name) _mm256_##name

PRIMITIVE void bytes_to_words(const Vector *bytes, uint32_t *out) {
    __m256i parts[4];
    for (int at = 0; at < 4; at++) { /* zipping works within each 16 bytes, so the order is mended first */
        memcpy(parts + at, bytes + at, 32);
        parts[at] = HALF(permutevar8x32_epi32)(parts[at], HALF(setr_epi32)(0, 2, 4, 6, 1, 3, 5, 7));
    }
    __m256i low[2] = {HALF(unpacklo_epi8)(parts[0], parts[1]), HALF(unpackhi_epi8)(parts[0], parts[1])};
    __m256i high[2] = {HALF(unpacklo_epi8)(parts[2], parts[3]), HALF(unpackhi_epi8)(parts[2], parts[3])};
    for (int at = 0; at < 2; at++) {
        HALF(storeu_si256)((__m256i *)out + 2 * at, HALF(unpacklo_epi16)(low[at], high[at]));
        HALF(storeu_si256)((__m256i *)out + 2 * at + 1, HALF(unpackhi_epi16)(low[at], high[at]));
    }
}

PRIMITIVE __m256i words_from_bit(const uint32_t *words, ptrdiff_t pitch, int shift) {
    __m256i right = HALF(set1_epi32)(shift), left = HALF(sub_epi32)(HALF(set1_epi32)(32), right);
    return HALF(srlv_epi32)(HALF(loadu_si256)((const __m256i *)words), right) |
           HALF(sllv_epi32)(HALF(loadu_si256)((const __m256i *)(words + pitch)), left);
}

PRIMITIVE void turned_words(const uint32_t *words, ptrdiff_t further, ptrdiff_t pitch, int shift, uint64_t *out) {
    __m256i rows[2];
    for (int at = 0; at < 2; at++) { /* both planes share a lane, with 16 bits each */
        __m256i second = HALF(slli_epi32)(words_from_bit(words + further + 8 * at, pitch, shift), 16);
        rows[at] = HALF(blend_epi16)(words_from_bit(words + 8 * at, pitch, shift), second, 0xAA);
        __m256i turn = HALF(add_epi32)(HALF(setr_epi32)(0, 1, 1, 2, 2, 3, 3, 4), HALF(set1_epi32)(4 * at));
        rows[at] = HALF(srlv_epi32)(rows[at], turn);
        rows[at] = HALF(shuffle_epi8)(rows[at], HALF(set1_epi64x)(0x0E060A020C040800));
    }
    __m256i pairs = HALF(unpacklo_epi32)(rows[0], rows[1]); /* each word's rows come two at a time, from both halves */
    pairs = HALF(permute4x64_epi64)(pairs, 0xD8);
    __m128i order = _mm_setr_epi16(0x0100, 0x0908, 0x0504, 0x0D0C, 0x0302, 0x0B0A, 0x0706, 0x0F0E);
    pairs = HALF(shuffle_epi8)(pairs, HALF(broadcastsi128_si256)(order));
    HALF(storeu_si256)((__m256i *)out, pairs);
}

PRIMITIVE void fours_split(const uint64_t *words, Vector *out) {
    for (int half = 0; half < 2; half++) {
        const uint8_t *from = (const uint8_t *)(words + 2 * half);
        Vector even = every_other_row(from, 32), odd = every_other_row(from + 32, 32);
        out[2 * half] = OP(unpacklo_epi64)(even, odd);
        out[2 * half + 1] = OP(unpackhi_epi64)(even, odd);
    }
}

PRIMITIVE Vector words_across(const uint64_t *words, ptrdiff_t pitch, int shift) {
    static const uint64_t lanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    Vector right = words_add(v_load(lanes), lanes_fill(shift, 8)), left = lanes_sub(lanes_fill(64, 8), right, 8);
    return v_or(lanes_right(v_load(words), right, 8), lanes_left(v_load(words + pitch), left, 8));
}

PRIMITIVE void rows_to_bits(const uint8_t *cells, ptrdiff_t stride, Vector *open, Vector *resets) {
    const Vector codes = lanes_fill(0x1101010100, 8); /* by cell: open in the low half of a byte, reset in the high */
    Vector halves[2] = {lanes_fill(0, 8), lanes_fill(0, 8)};
    for (int row = 0; row < 8; row++)
        halves[row / 4] |= OP(shuffle_epi8)(shorts_left(codes, row % 4), v_load(cells + row * stride));
    Vector swapped = v_and(v_xor(shorts_right(halves[0], 4), halves[1]), numbers_fill(15, 1));
    *open = v_xor(halves[0], shorts_left(swapped, 4));
    *resets = v_xor(halves[1], swapped);
}

PRIMITIVE void bytes_to_diagonals(const Vector *bytes, int reversed, uint64_t *out, ptrdiff_t pitch) {
    /* Zipping works within each 16 bytes, so each byte is first moved to where its word will come out. */
    Vector fours = v_xor(dealt_lanes(), lanes_fill(reversed ? VECTOR_BYTES / 4 - 1 : 0, 4));
    Vector even = lanes_fill(reversed ? 0x0D0F090B05070103 : 0x0E0C0A0806040200, 8);
    Vector order = OP(unpacklo_epi64)(even, v_xor(even, numbers_fill(1, 1)));
    Vector a[8], b[8];
    for (int at = 0; at < 8; at++) b[at] = OP(shuffle_epi8)(lanes_by_index(bytes[at], fours), order);
    for (int at = 0; at < 4; at++) {
        a[at] = OP(unpacklo_epi8)(b[2 * at], b[2 * at + 1]);
        a[4 + at] = OP(unpackhi_epi8)(b[2 * at], b[2 * at + 1]);
    }
    for (int at = 0; at < 4; at++) {
        b[at / 2 * 4 + at % 2] = OP(unpacklo_epi16)(a[2 * at], a[2 * at + 1]);
        b[at / 2 * 4 + at % 2 + 2] = OP(unpackhi_epi16)(a[2 * at], a[2 * at + 1]);
    }
    for (int at = 0; at < 8; at++) {
        Vector words = at % 2 ? OP(unpackhi_epi32)(b[at - 1], b[at]) : OP(unpacklo_epi32)(b[at], b[at + 1]);
        memcpy(out + at / 4 * pitch + at % 4 * (VECTOR_BYTES / 8), &words, VECTOR_BYTES);
    }
}
