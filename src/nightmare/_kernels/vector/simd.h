/* Vector primitives. Each simd_*.h defines the same names for one instruction set.
 *
 * Vector      VECTOR_BYTES bytes, seen as lanes of `width` 4 or 8 bytes, or as numbers of `width` 1 or 2.
 *
 * v_load                    from any address
 * v_and, v_or, v_xor        bitwise; v_andnot(a, b) is a & ~b; v_select(m, a, b) takes a where m is 1
 * v_or3, v_or_and, v_and_or a | b | c, a | (b & c), and a & (b | c)
 * v_any                     whether any bit is set
 * lanes_fill, _sub          per lane; _double and _halve shift by one
 * lanes_left, _right        shift by a Shift, made by lanes_shift from a count below the lane's bits
 * lanes_are_zero            all ones in each lane that is zero
 * lanes_set                 a bit for each 8-byte lane that is not zero
 * ints_min                  per signed 4-byte lane
 * words_add, _times         per 8-byte lane, modulo 2^64; _fold(v, n) is v ^ v >> n
 * bytes_by_band(p, n, low, high, bytes)  read n (2 or 4) vectors of unsigned numbers of n bytes, and give a byte for
 *                           each: the first of `bytes` up to `low`, the second up to `high`, and the third above that.
 *                           `low` is at most `high`, and both fit in n bytes.
 * numbers_*                 per number, signed unless they say otherwise; equal and greater give all ones for true;
 *                           abs and less_one leave the lowest number as it is
 * bytes_fill, _max_unsigned, _min_unsigned  as numbers_*, of width 1
 * shorts_left, _right       shift each 16 bits
 * bytes_differing           a bit for each byte
 * v_slide(v, beside, n, f)  drop the first n (2, 4 or 16) bytes of v, and append the first n of `beside`;
 *                           unless f, drop the last n, and prepend the last n of `beside`
 * rim_of_shorts             only for AVX, on the 32 rows of 16 bits of a tile's plane: a bit for each of 3 x 3 parts that
 *                           is not zero: the first 4, all, or the last 4 rows, by the low 2, all, or the high 2 bits.
 *                           The rows are dealt among the plane's vectors in turn.
 * rows_slide                as v_slide within each 16 bytes, by 1, 2 or 4
 * copy_between(to, from, first, last, n)  copy n (16, 32 or a vector's) bytes, as zeros outside first <= i < last; each
 *                           of those is from 0 to n
 * rows_split(p, stride, ..) read 16 bytes for each 8-byte lane; give the even and the odd bytes
 * bytes_to_words(v, out)    for each of up to 32 places, write its byte of v[0] to v[3] as one number
 * turned_rows(p, pitch, n, size, even, odd)  take p[i], p[i + pitch] and p[i + 2 * pitch] as one long number. Lane k
 *                           of `even` gets `size` (16 or 32) bits of it for i = 2k, from bit n + k; lane k of `odd`
 *                           gets those for i = 2k + 1, from bit n + k + 1. n + k is under 32 + size. Above the
 *                           `size` bits of a lane is junk.
 * turned_words(p, d, pitch, n, out)  likewise 8 bits of 8 lanes, as a word, for n < 32. out[0] and out[1] get the
 *                           even and the odd of p, and out[2] and out[3] those of p + d.
 * fours_split(p, out)       read four words for each 8-byte lane; out[k] gets word k of each four
 * first_word                of a vector
 * words_slide(v, word)      drop the first word of v, and append this one
 * words_tops                a bit for each word: its highest
 * words_of_bits             a word for each bit: 0 or 1. There must be no more bits than words.
 * words_across(p, pitch, n) word k is 64 bits of p[k] and then p[k + pitch], from bit n + k, which is under 64
 * rows_to_bits(p, stride, open, resets)  read a vector of cells at each of 8 strides; bit k of each byte says whether
 *                           its cell in row k is no wall, and whether it is a reset. Any cell above 4 gives junk.
 * columns_from(n, skew)     bit k of byte i says whether n + i + k * skew is 0 or more; skew is 1 or -1
 * bytes_to_diagonals(v, reversed, out, pitch)  word i has byte i of each of v[0] to v[7], or if reversed the byte as far
 *                           from their ends. The even words are written to `out`, and the odd to out + pitch.
 * cell_planes(p, out, n)    read 64 cells; the 4 bytes at out + (2 * bit + parity) * n get that bit of
 *                           the 32 cells at even or odd places. A cell above 7 reads as 7.
 */
#ifndef NIGHTMARE_SIMD_H
#define NIGHTMARE_SIMD_H

#include "../platform.h"

#if defined(NIGHTMARE_AVX512)
#include "simd_avx512.h"
#elif defined(NIGHTMARE_AVX2)
#include "simd_avx2.h"
#elif defined(NIGHTMARE_PORTABLE)
#include "simd_portable.h"
#else /* any other module would get the narrowest vectors, whatever the CPU */
#error "only build.pxi may cimport from _kernels/vector; call through work.kernels"
#endif

#define VECTOR_SHIFT (4 + VECTOR_BYTES / 32) /* Cython cannot divide in a constant */

PRIMITIVE Vector bytes_fill(int value) { return numbers_fill(value, 1); }
PRIMITIVE Vector bytes_max_unsigned(Vector a, Vector b) { return numbers_max_unsigned(a, b, 1); }
PRIMITIVE Vector bytes_min_unsigned(Vector a, Vector b) { return numbers_min_unsigned(a, b, 1); }

#if VECTOR_BYTES < 32
#define rim_of_shorts(plane) 0u
#endif

#define ONES UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX
PRIMITIVE void copy_between(uint8_t *to, const uint8_t *from, ptrdiff_t first, ptrdiff_t last, int size) {
    static const uint64_t step[16] = {0, 0, 0, 0, 0, 0, 0, 0, ONES, ONES};
    const uint8_t *from_first = (const uint8_t *)step + 64 - first, *from_last = (const uint8_t *)step + 64 - last;
#if VECTOR_BYTES > 16
    if (size == VECTOR_BYTES) {
        Vector cells = v_and(v_load(from), v_andnot(v_load(from_first), v_load(from_last)));
        memcpy(to, &cells, VECTOR_BYTES);
    } else if (size == 32) {
        __m256i mask = _mm256_loadu_si256((const void *)from_first) & ~_mm256_loadu_si256((const void *)from_last);
        _mm256_storeu_si256((void *)to, _mm256_loadu_si256((const void *)from) & mask);
    } else {
        __m128i mask = _mm_loadu_si128((const void *)from_first) & ~_mm_loadu_si128((const void *)from_last);
        _mm_storeu_si128((void *)to, _mm_loadu_si128((const void *)from) & mask);
    }
#else
    for (int at = 0; at < size; at += 16)
        v_store(to + at, v_and(v_load(from + at), v_andnot(v_load(from_first + at), v_load(from_last + at))));
#endif
}

PRIMITIVE Vector columns_from(ptrdiff_t first, ptrdiff_t skew) {
    static const uint64_t ramps[2][18] = {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF7F3F1F0F070301, ONES, ONES},
                                          {0, 0, 0, 0, 0, 0, 0, 0, 0xFEFCF8F0E0C08000, UINT64_MAX, ONES, ONES}};
    first = first < -72 ? -72 : first > 8 ? 8 : first;
    return v_load((const uint8_t *)ramps[skew > 0] + 72 + first);
}

#endif
