/* Vector primitives. Each simd_*.h defines the same names for one instruction set.
 *
 * Vector      VECTOR_BYTES bytes, seen as bytes or as lanes of `width` (4 or 8) bytes.
 * ByteMask    one truth value for each byte of a Vector.
 *
 * v_load, v_store           unaligned memory access
 * v_and, v_or, v_xor        bitwise; v_andnot(a, b) is a & ~b; v_select(m, a, b) takes a where m is 1
 * v_or3, v_or_and           a | b | c, and a | (b & c)
 * v_any                     whether any bit is set
 * lanes_fill, _sub          per lane; _double and _halve shift by one
 * lanes_left, _right        shift by a Shift, made by lanes_shift from a count below the lane's bits
 * lanes_are_zero            all ones in each lane that is zero
 * lanes_set                 a bit for each 8-byte lane that is not zero
 * bytes_*                   per byte; max and greater are signed; differing gives a bit for each byte
 * rows_rotate(v, phase)     rotate each 8-byte lane by a byte: up if lane + phase is even, else down
 * rows_split(p, stride, ..) read 16 bytes for each 8-byte lane; give the even and the odd bytes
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
#else
#include "simd_portable.h"
#endif

#endif
