/* The primitives of simd.h in standard C. Compilers turn the short loops into SSE2 or NEON. */
#define ISA_NAME "portable"
#define VECTOR_BYTES 16
#if defined(__GNUC__) && !defined(NIGHTMARE_PLAIN_C)
/* Only a hint to keep the value in a vector register: nothing below relies on it. */
typedef uint64_t Vector __attribute__((vector_size(16)));
#else
typedef struct { uint64_t half[2]; } Vector;
#endif
typedef int Shift;
typedef Vector ByteMask;

/* Return the vector of `formula`, in which x[i] and y[i] are the elements of `a` and `b`. */
#define EACH(type, a, b, formula) {                                     \
    type x[16 / sizeof(type)], y[16 / sizeof(type)], z[16 / sizeof(type)]; \
    memcpy(x, &(a), 16);                                                \
    memcpy(y, &(b), 16);                                                \
    KEEP_LOOP                                                           \
    for (size_t i = 0; i < 16 / sizeof(type); i++) z[i] = (type)(formula); \
    return v_load(z);                                                   \
}
#define EACH_LANE(a, b, formula) { if (width == 4) EACH(uint32_t, a, b, formula) else EACH(uint64_t, a, b, formula) }

PRIMITIVE Vector v_load(const void *from) { Vector v; memcpy(&v, from, 16); return v; }
PRIMITIVE void v_store(void *to, Vector v) { memcpy(to, &v, 16); }
PRIMITIVE uint64_t half_of(Vector v, int which) { return load64((const uint8_t *)&v + 8 * which); }
PRIMITIVE Vector from_halves(uint64_t low, uint64_t high) { uint64_t both[2] = {low, high}; return v_load(both); }

PRIMITIVE Vector v_and(Vector a, Vector b) EACH(uint64_t, a, b, x[i] & y[i])
PRIMITIVE Vector v_or(Vector a, Vector b) EACH(uint64_t, a, b, x[i] | y[i])
PRIMITIVE Vector v_xor(Vector a, Vector b) EACH(uint64_t, a, b, x[i] ^ y[i])
PRIMITIVE Vector v_andnot(Vector a, Vector b) EACH(uint64_t, a, b, x[i] & ~y[i])
PRIMITIVE Vector v_or_and(Vector a, Vector b, Vector c) { return v_or(a, v_and(b, c)); }
PRIMITIVE Vector v_or3(Vector a, Vector b, Vector c) { return v_or(a, v_or(b, c)); }
PRIMITIVE Vector v_select(Vector mask, Vector a, Vector b) { return v_xor(b, v_and(mask, v_xor(a, b))); }
PRIMITIVE int v_any(Vector v) { return (half_of(v, 0) | half_of(v, 1)) != 0; }

PRIMITIVE Vector lanes_fill(uint64_t value, int width) {
    uint64_t half = width == 4 ? (uint32_t)value * 0x100000001ull : value;
    return from_halves(half, half);
}
PRIMITIVE Vector lanes_sub(Vector a, Vector b, int width) EACH_LANE(a, b, x[i] - y[i])
PRIMITIVE Shift lanes_shift(int count, int width) { return count; }
PRIMITIVE Vector lanes_left(Vector v, Shift by, int width) EACH_LANE(v, v, x[i] << by)
PRIMITIVE Vector lanes_right(Vector v, Shift by, int width) EACH_LANE(v, v, x[i] >> by)
PRIMITIVE Vector lanes_double(Vector v, int width) EACH_LANE(v, v, x[i] << 1)
PRIMITIVE Vector lanes_halve(Vector v, int width) EACH_LANE(v, v, x[i] >> 1)
PRIMITIVE Vector lanes_are_zero(Vector v, int width) EACH_LANE(v, v, x[i] ? 0 : -1)
PRIMITIVE unsigned lanes_set(Vector v) { return (half_of(v, 0) != 0) | (half_of(v, 1) != 0) << 1; }

#define LOW_BITS 0x0101010101010101ull
/* The low bit of each of 8 bytes, as 8 bits: the product lines them up in its top byte. */
PRIMITIVE uint64_t gather_low_bits(uint64_t bytes) { return (bytes & LOW_BITS) * 0x0102040810204080ull >> 56; }

PRIMITIVE Vector bytes_fill(int value) { return lanes_fill((uint8_t)value * LOW_BITS, 8); }
PRIMITIVE Vector bytes_max(Vector a, Vector b) EACH(int8_t, a, b, x[i] > y[i] ? x[i] : y[i])
PRIMITIVE Vector bytes_max_unsigned(Vector a, Vector b) EACH(uint8_t, a, b, x[i] > y[i] ? x[i] : y[i])
PRIMITIVE Vector bytes_min_unsigned(Vector a, Vector b) EACH(uint8_t, a, b, x[i] < y[i] ? x[i] : y[i])
PRIMITIVE Vector bytes_sub_to_zero(Vector a, Vector b) EACH(uint8_t, a, b, (x[i] > y[i] ? x[i] : y[i]) - y[i])
PRIMITIVE ByteMask bytes_equal(Vector a, Vector b) EACH(int8_t, a, b, -(x[i] == y[i]))
PRIMITIVE ByteMask bytes_greater(Vector a, Vector b) EACH(int8_t, a, b, -(x[i] > y[i]))
PRIMITIVE ByteMask bytes_greater_within(ByteMask within, Vector a, Vector b) {
    return v_and(within, bytes_greater(a, b));
}
PRIMITIVE Vector bytes_select(ByteMask mask, Vector a, Vector b) { return v_or(v_and(a, mask), v_andnot(b, mask)); }
PRIMITIVE uint64_t bytes_differing(Vector a, Vector b) {
    Vector same = bytes_equal(a, b);
    return 0xFFFF ^ (gather_low_bits(half_of(same, 0)) | gather_low_bits(half_of(same, 1)) << 8);
}

PRIMITIVE Vector rows_rotate(Vector v, int phase) {
    Vector up = v_or(lanes_left(v, 8, 8), lanes_right(v, 56, 8));
    Vector down = v_or(lanes_right(v, 8, 8), lanes_left(v, 56, 8));
    return bytes_select(from_halves(phase ? 0 : ~0ull, phase ? ~0ull : 0), up, down);
}

PRIMITIVE void rows_split(const uint8_t *from, ptrdiff_t stride, Vector *even, Vector *odd) {
    uint8_t rows[32], low[16], high[16];
    memcpy(rows, from, 16);
    memcpy(rows + 16, from + stride, 16);
    KEEP_LOOP
    for (int i = 0; i < 16; i++) low[i] = rows[2 * i], high[i] = rows[2 * i + 1];
    *even = v_load(low);
    *odd = v_load(high);
}

PRIMITIVE void cell_planes(const uint8_t *from, void *out, int stride) {
    Vector cells[2][2];
    rows_split(from, 16, &cells[0][0], &cells[1][0]);
    rows_split(from + 32, 16, &cells[0][1], &cells[1][1]);
    for (int plane = 0; plane < 6; plane++) {
        uint32_t bits = 0;
        for (int eight = 0; eight < 4; eight++) {
            Vector capped = bytes_min_unsigned(cells[plane % 2][eight / 2], bytes_fill(7));
            bits |= (uint32_t)gather_low_bits(half_of(capped, eight % 2) >> plane / 2) << 8 * eight;
        }
        memcpy((char *)out + plane * stride, &bits, 4);
    }
}
