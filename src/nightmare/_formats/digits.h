/* The one vector primitive of the text scanner. */
#include "platform.h"

/* Read 16 bytes that should be 8 cells, each a digit from 0 to 4 and then `gap`; write 8 cells.
 * The result has bit i set if byte i is not what it should be. */
#if defined(__SSE2__) && !defined(NIGHTMARE_PLAIN_C)
#include <emmintrin.h>

PRIMITIVE unsigned take_digits(const uint8_t *text, uint8_t gap, uint8_t *cells) {
    __m128i values = _mm_xor_si128(_mm_loadu_si128((const __m128i *)text), _mm_set1_epi16((short)(gap << 8 | '0')));
    _mm_storel_epi64((__m128i *)cells, _mm_packus_epi16(_mm_and_si128(values, _mm_set1_epi16(0xFF)), values));
    return (unsigned)_mm_movemask_epi8(_mm_adds_epu8(values, _mm_set1_epi16(0x7F7B)));
}
#else
PRIMITIVE unsigned take_digits(const uint8_t *text, uint8_t gap, uint8_t *cells) {
    const uint64_t pairs = 0x0001000100010001ull;
    unsigned wrong = 0;
    for (int half = 0; half < 2; half++) {
        uint64_t values = load64(text + 8 * half) ^ (uint64_t)(gap << 8 | '0') * pairs;
        uint64_t high = (values | ((values & 0x7F7F * pairs) + 0x7F7B * pairs)) & 0x8080 * pairs;
        wrong |= (unsigned)(high * 0x0002040810204081ull >> 56) << 8 * half;
        values &= 0xFF * pairs;
        values = (values | values >> 8) & 0x0000FFFF0000FFFFull;
        uint32_t four = (uint32_t)(values | values >> 16);
        memcpy(cells + 4 * half, &four, 4);
    }
    return wrong;
}
#endif
