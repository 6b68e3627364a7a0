/* The primitives of simd.h on the generic vectors of GCC and Clang, which become SSE2 or NEON, or else as loops. */
#define ISA_NAME "portable"
#define VECTOR_BYTES 16
typedef int Shift;

/* These return the vector of `formula`, in which x and y are the elements of `a` and `b`. MASK is all ones if true. */
#define IN_A_LOOP(type, a, b, formula) {                        \
    type xs[16 / sizeof(type)], ys[16 / sizeof(type)];          \
    memcpy(xs, &(a), 16);                                       \
    memcpy(ys, &(b), 16);                                       \
    KEEP_LOOP                                                   \
    for (size_t i = 0; i < 16 / sizeof(type); i++) {            \
        const type x = xs[i], y = ys[i];                        \
        xs[i] = ((void)y, (type)(formula));                     \
    }                                                           \
    return v_load(xs);                                          \
}
#if defined(__GNUC__) && !defined(NIGHTMARE_PLAIN_C)
typedef uint64_t Vector __attribute__((vector_size(16), may_alias));
#define MASK(condition) ((Elements)(condition))
#define EACH(type, a, b, formula) {                             \
    typedef type Elements __attribute__((vector_size(16)));     \
    Elements x = (Elements)(a), y __attribute__((unused)) = (Elements)(b); \
    return (Vector)(formula);                                   \
}
PRIMITIVE uint64_t half_of(Vector v, int which) { return v[which]; }
PRIMITIVE Vector from_halves(uint64_t low, uint64_t high) { return (Vector){low, high}; }
#else
typedef struct { uint64_t half[2]; } Vector;
#define MASK(condition) (-(condition))
#define EACH IN_A_LOOP
PRIMITIVE uint64_t half_of(Vector v, int which) { return v.half[which]; }
PRIMITIVE Vector from_halves(uint64_t low, uint64_t high) { Vector v = {{low, high}}; return v; }
#endif

/* x where the condition holds, else y. GCC sees a minimum or maximum only in a loop that it has not unrolled. */
#if defined(__GNUC__) && !defined(__clang__)
#define KEEP_LOOP _Pragma("GCC unroll 1")
#define X_IF(type, condition) IN_A_LOOP(type, a, b, condition ? x : y)
#else
#define KEEP_LOOP
#define X_IF(type, condition) EACH(type, a, b, y ^ ((x ^ y) & MASK(condition)))
#endif
#define PICK(byte, word, condition) { if (width == 1) X_IF(byte, condition) else X_IF(word, condition) }
#define EACH_LANE(a, b, formula) { if (width == 4) EACH(uint32_t, a, b, formula) else EACH(uint64_t, a, b, formula) }
#define EACH_SIGNED(a, b, formula) { if (width == 1) EACH(int8_t, a, b, formula) else EACH(int16_t, a, b, formula) }
#define EACH_UNSIGNED(a, b, formula) { if (width == 1) EACH(uint8_t, a, b, formula) else EACH(uint16_t, a, b, formula) }

PRIMITIVE Vector v_load(const void *from) { Vector v; memcpy(&v, from, 16); return v; }
PRIMITIVE void v_store(void *to, Vector v) { memcpy(to, &v, 16); }
PRIMITIVE Vector v_and(Vector a, Vector b) EACH(uint64_t, a, b, x & y)
PRIMITIVE Vector v_or(Vector a, Vector b) EACH(uint64_t, a, b, x | y)
PRIMITIVE Vector v_xor(Vector a, Vector b) EACH(uint64_t, a, b, x ^ y)
PRIMITIVE Vector v_andnot(Vector a, Vector b) EACH(uint64_t, a, b, x & ~y)
PRIMITIVE Vector v_or_and(Vector a, Vector b, Vector c) { return v_or(a, v_and(b, c)); }
PRIMITIVE Vector v_and_or(Vector a, Vector b, Vector c) { return v_and(a, v_or(b, c)); }
PRIMITIVE Vector v_or3(Vector a, Vector b, Vector c) { return v_or(a, v_or(b, c)); }
PRIMITIVE Vector v_select(Vector mask, Vector a, Vector b) { return v_xor(b, v_and(mask, v_xor(a, b))); }
PRIMITIVE int v_any(Vector v) { return (half_of(v, 0) | half_of(v, 1)) != 0; }

PRIMITIVE Vector lanes_fill(uint64_t value, int width) {
    uint64_t half = width == 4 ? (uint32_t)value * 0x100000001ull : value;
    return from_halves(half, half);
}
PRIMITIVE Vector lanes_sub(Vector a, Vector b, int width) EACH_LANE(a, b, x - y)
PRIMITIVE Shift lanes_shift(int count, int width) { return count; }
PRIMITIVE Vector lanes_left(Vector v, Shift by, int width) EACH_LANE(v, v, x << by)
PRIMITIVE Vector lanes_right(Vector v, Shift by, int width) EACH_LANE(v, v, x >> by)
PRIMITIVE Vector lanes_double(Vector v, int width) EACH_LANE(v, v, x << 1)
PRIMITIVE Vector lanes_halve(Vector v, int width) EACH_LANE(v, v, x >> 1)
PRIMITIVE Vector lanes_are_zero(Vector v, int width) {
    if (width == 4) EACH(uint32_t, v, v, MASK(x == 0))
    EACH(uint64_t, v, v, ((x | (0 - x)) >> 63) - 1) /* SSE2 cannot compare 64 bits */
}
PRIMITIVE unsigned lanes_set(Vector v) { return (half_of(v, 0) != 0) | (half_of(v, 1) != 0) << 1; }
PRIMITIVE Vector ints_min(Vector a, Vector b) X_IF(int32_t, x < y)
PRIMITIVE Vector words_add(Vector a, Vector b) EACH(uint64_t, a, b, x + y)
PRIMITIVE Vector words_times(Vector v, uint64_t factor) EACH(uint64_t, v, v, x * factor)
PRIMITIVE Vector words_fold(Vector v, int by) EACH(uint64_t, v, v, x ^ x >> by)

PRIMITIVE Vector bytes_above(const Vector *numbers, uint32_t limit, int width) {
    uint16_t shorts[16];
    uint32_t ints[16];
    uint8_t above[16];
    memcpy(width == 2 ? (void *)shorts : (void *)ints, numbers, 16 * (size_t)width);
    KEEP_LOOP
    for (int i = 0; i < 16; i++) above[i] = (uint8_t)-(width == 2 ? shorts[i] > (uint16_t)limit : ints[i] > limit);
    return v_load(above);
}

#define LOW_BITS 0x0101010101010101ull
PRIMITIVE Vector bytes_by_band(const Vector *numbers, int width, uint32_t low, uint32_t high, uint32_t bytes) {
    Vector first = lanes_fill((uint8_t)bytes * LOW_BITS, 8), second = lanes_fill((uint8_t)(bytes >> 8) * LOW_BITS, 8);
    Vector lower = v_select(bytes_above(numbers, low, width), second, first);
    return v_select(bytes_above(numbers, high, width), lanes_fill((uint8_t)(bytes >> 16) * LOW_BITS, 8), lower);
}

PRIMITIVE Vector numbers_fill(int value, int width) {
    return lanes_fill(width == 1 ? (uint8_t)value * LOW_BITS : (uint16_t)value * 0x0001000100010001ull, 8);
}
PRIMITIVE Vector numbers_max(Vector a, Vector b, int width) PICK(int8_t, int16_t, x > y)
PRIMITIVE Vector numbers_max_unsigned(Vector a, Vector b, int width) PICK(uint8_t, uint16_t, x > y)
PRIMITIVE Vector numbers_min_unsigned(Vector a, Vector b, int width) PICK(uint8_t, uint16_t, x < y)
PRIMITIVE Vector numbers_equal(Vector a, Vector b, int width) EACH_SIGNED(a, b, MASK(x == y))
PRIMITIVE Vector numbers_greater(Vector a, Vector b, int width) EACH_SIGNED(a, b, MASK(x > y))
PRIMITIVE Vector numbers_sub(Vector a, Vector b, int width) EACH_UNSIGNED(a, b, x - y)
PRIMITIVE Vector numbers_abs(Vector v, int width) {
    Vector negative = numbers_greater(numbers_fill(0, 1), v, width);
    return numbers_sub(v_xor(v, negative), negative, width);
}
PRIMITIVE Vector numbers_less_one(Vector v, int width) {
    Vector has_room = numbers_greater(v, numbers_fill(1 << (8 * width - 1), width), width);
    EACH_UNSIGNED(v, has_room, x + y)
}
PRIMITIVE Vector shorts_left(Vector v, int by) EACH(uint16_t, v, v, x << by)
PRIMITIVE Vector shorts_right(Vector v, int by) EACH(uint16_t, v, v, x >> by)

/* The top bit of each byte. */
PRIMITIVE unsigned top_bits(Vector v) {
#if defined(__SSE2__) && defined(__GNUC__) && !defined(NIGHTMARE_PLAIN_C)
    typedef char Bytes __attribute__((vector_size(16)));
    return (unsigned)__builtin_ia32_pmovmskb128((Bytes)v);
#else /* the product lines up eight of them in its top byte */
    const uint64_t tops = LOW_BITS << 7, line_up = 0x0002040810204081ull;
    return (unsigned)((half_of(v, 0) & tops) * line_up >> 56 | (half_of(v, 1) & tops) * line_up >> 56 << 8);
#endif
}
PRIMITIVE uint64_t bytes_differing(Vector a, Vector b) { return 0xFFFF ^ top_bits(numbers_equal(a, b, 1)); }

PRIMITIVE Vector rows_slide(Vector v, Vector beside, int bytes, int forward) {
    Vector middle = from_halves(half_of(forward ? v : beside, 1), half_of(forward ? beside : v, 0));
    if (forward) return v_or(lanes_right(v, 8 * bytes, 8), lanes_left(middle, 64 - 8 * bytes, 8));
    return v_or(lanes_left(v, 8 * bytes, 8), lanes_right(middle, 64 - 8 * bytes, 8));
}
PRIMITIVE Vector v_slide(Vector v, Vector beside, int bytes, int forward) {
    return bytes == 16 ? beside : rows_slide(v, beside, bytes, forward);
}

PRIMITIVE Vector every_other_byte(Vector a, Vector b, int odd) {
#if defined(__GNUC__) && !defined(NIGHTMARE_PLAIN_C)
    typedef uint8_t Bytes __attribute__((vector_size(16)));
#define PLACES(n) n, n + 2, n + 4, n + 6, n + 8, n + 10, n + 12, n + 14
#if defined(__clang__)
#define EVERY_OTHER(n) __builtin_shufflevector((Bytes)a, (Bytes)b, PLACES(n), PLACES(n + 16))
#else
#define EVERY_OTHER(n) __builtin_shuffle((Bytes)a, (Bytes)b, (Bytes){PLACES(n), PLACES(n + 16)})
#endif
    return (Vector)(odd ? EVERY_OTHER(1) : EVERY_OTHER(0));
#else
    uint8_t both[32], picked[16];
    v_store(both, a);
    v_store(both + 16, b);
    for (int i = 0; i < 16; i++) picked[i] = both[2 * i + odd];
    return v_load(picked);
#endif
}

PRIMITIVE void rows_split(const uint8_t *from, ptrdiff_t stride, Vector *even, Vector *odd) {
    *even = every_other_byte(v_load(from), v_load(from + stride), 0);
    *odd = every_other_byte(v_load(from), v_load(from + stride), 1);
}

PRIMITIVE void cell_planes(const uint8_t *from, void *out, int stride) {
    Vector cells[2][2];
    rows_split(from, 16, &cells[0][0], &cells[1][0]);
    rows_split(from + 32, 16, &cells[0][1], &cells[1][1]);
    for (int plane = 0; plane < 6; plane++) {
        uint32_t bits = 0;
        for (int half = 0; half < 2; half++) {
            Vector capped = numbers_min_unsigned(cells[plane % 2][half], numbers_fill(7, 1), 1);
            bits |= (uint32_t)top_bits(shorts_left(capped, 7 - plane / 2)) << 16 * half;
        }
        memcpy((char *)out + plane * stride, &bits, 4);
    }
}

PRIMITIVE void bytes_to_words(const Vector *bytes, uint32_t *out) {
    uint8_t parts[4][16], zipped[64];
    memcpy(parts, bytes, 64);
    KEEP_LOOP
    for (int i = 0; i < 16; i++)
        for (int part = 0; part < 4; part++) zipped[4 * i + part] = parts[part][i];
    memcpy(out, zipped, 64);
}

PRIMITIVE uint32_t word_from_bit(const uint32_t *words, ptrdiff_t pitch, unsigned shift) {
    words += shift / 32 * pitch;
    return (uint32_t)((words[0] | (uint64_t)words[pitch] << 32) >> shift % 32);
}

/* SSE2 cannot shift each lane by its own count. */
PRIMITIVE void turned_rows(const uint32_t *words, ptrdiff_t pitch, int shift, int size, Vector *even, Vector *odd) {
    uint64_t halves[4] = {0, 0, 0, 0};
    for (int i = 0; i < 8; i++)
        halves[i % 2 * 2 + i / 4] |= (uint64_t)word_from_bit(words + i, pitch, shift + (i + 1) / 2) << i / 2 % 2 * 32;
    *even = from_halves(halves[0], halves[1]);
    *odd = from_halves(halves[2], halves[3]);
}

PRIMITIVE void turned_words(const uint32_t *words, ptrdiff_t further, ptrdiff_t pitch, int shift, uint64_t *out) {
    for (int plane = 0; plane < 2; plane++, words += further) {
        Vector rows[4];
        uint32_t bits[16];
        uint64_t colours[2] = {0, 0};
        for (int at = 0; at < 4; at++)
            rows[at] = v_or(lanes_right(v_load(words + 4 * at), shift, 4),
                            lanes_left(lanes_double(v_load(words + pitch + 4 * at), 4), 31 - shift, 4));
        memcpy(bits, rows, 64);
        for (int i = 0; i < 16; i++) colours[i % 2] |= (uint64_t)(bits[i] >> (i + 1) / 2 & 0xFF) << i / 2 * 8;
        out[2 * plane] = colours[0];
        out[2 * plane + 1] = colours[1];
    }
}

PRIMITIVE void fours_split(const uint64_t *words, Vector *out) {
    for (int at = 0; at < 4; at++) out[at] = from_halves(words[at], words[4 + at]);
}

PRIMITIVE uint64_t first_word(Vector v) { return half_of(v, 0); }
PRIMITIVE Vector words_slide(Vector v, uint64_t word) { return from_halves(half_of(v, 1), word); }
PRIMITIVE unsigned words_tops(Vector v) {
#if defined(__SSE2__) && defined(__GNUC__) && !defined(NIGHTMARE_PLAIN_C)
    typedef double Doubles __attribute__((vector_size(16)));
    return (unsigned)__builtin_ia32_movmskpd((Doubles)v);
#else
    return (unsigned)(half_of(v, 0) >> 63 | half_of(v, 1) >> 63 << 1);
#endif
}
PRIMITIVE Vector words_of_bits(unsigned bits) {
    static const uint64_t words[4][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    return v_load(words[bits]);
}
PRIMITIVE Vector words_across(const uint64_t *words, ptrdiff_t pitch, int shift) {
    return from_halves(words[0] >> shift | words[pitch] << 1 << (63 - shift),
                       words[1] >> (shift + 1) | words[pitch + 1] << (63 - shift));
}

PRIMITIVE void rows_to_bits(const uint8_t *cells, ptrdiff_t stride, Vector *open, Vector *resets) {
    *open = *resets = lanes_fill(0, 8);
    for (int row = 7; row >= 0; row--) {
        Vector some = v_load(cells + row * stride);
        *open = numbers_sub(shorts_left(*open, 1), numbers_greater(some, numbers_fill(0, 1), 1), 1);
        *resets = numbers_sub(shorts_left(*resets, 1), numbers_greater(some, numbers_fill(3, 1), 1), 1);
    }
}

PRIMITIVE void bytes_to_diagonals(const Vector *bytes, int reversed, uint64_t *out, ptrdiff_t pitch) {
    Vector dealt[8], next[8];
    uint64_t words[16];
    memcpy(dealt, bytes, sizeof dealt);
    for (int round = 0; round < 4; round++) { /* each moves the lowest bit of a byte's index to the top */
        for (int at = 0; at < 8; at++) next[at] = every_other_byte(dealt[at % 4 * 2], dealt[at % 4 * 2 + 1], at / 4);
        memcpy(dealt, next, sizeof dealt);
    }
    memcpy(words, dealt, sizeof words);
    for (int i = 0; i < 16; i++) out[i % 2 * pitch + i / 2] = words[reversed ? 15 - i : i];
}
