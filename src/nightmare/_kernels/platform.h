/* What differs between compilers and systems: hints, bit counts, CPU detection, zeroed pages. */
#ifndef NIGHTMARE_PLATFORM_H
#define NIGHTMARE_PLATFORM_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "nightmare needs a little-endian CPU"
#endif

/* NIGHTMARE_PLAIN_C takes the branches that other compilers get, so that they can be tested here. */
#if defined(__GNUC__) && !defined(NIGHTMARE_PLAIN_C)
#define PRIMITIVE static inline __attribute__((always_inline, unused))
#define rarely(condition) __builtin_expect(!!(condition), 0)
#define prefetch(base, offset) __builtin_prefetch((const void *)((uintptr_t)(base) + (offset)))
#define prefetch_far(base, offset) __builtin_prefetch((const void *)((uintptr_t)(base) + (offset)), 0, 2)
#define lowest_bit(bits) __builtin_ctzll(bits)
#define count_bits(bits) __builtin_popcountll(bits)
#else
#define PRIMITIVE static inline
#define rarely(condition) (condition)
#define prefetch(base, offset) ((void)0)
#define prefetch_far(base, offset) ((void)0)
PRIMITIVE int count_bits(uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}
PRIMITIVE int lowest_bit(uint64_t bits) { return count_bits((bits & (0 - bits)) - 1); }
#endif

/* A kernel's precondition. Only the sanitized build tests it. */
#if defined(NIGHTMARE_CHECKED)
#include <stdio.h>
#define require(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "a precondition of %s failed\n", __func__), abort()))
#else
#define require(condition) ((void)0)
#endif

PRIMITIVE uint64_t load64(const void *from) { uint64_t word; memcpy(&word, from, 8); return word; }
PRIMITIVE void store64(void *to, uint64_t word) { memcpy(to, &word, 8); }

/* 0 portable, 1 AVX2, 2 AVX-512. The built-in also asks whether the system saves the wide registers. */
#if defined(NIGHTMARE_CPU_LEVEL) /* tools/platforms.sh poses as other CPUs */
PRIMITIVE int cpu_level(void) { return NIGHTMARE_CPU_LEVEL; }
#elif defined(NIGHTMARE_WIDE_BUILDS)
#include <cpuid.h>
PRIMITIVE int cpu_level(void) {
    /* What the flags in setup.py imply, under GCC or clang. SSE4.2 includes CRC32. */
    const unsigned with_avx2 = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_XSAVE | bit_AVX;
    const unsigned with_avx512 = bit_FMA | bit_F16C;
    unsigned eax, ebx, features, edx;
    __cpuid(1, eax, ebx, features, edx);
    if (!((features & with_avx2) == with_avx2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
          __builtin_cpu_supports("bmi2"))) return 0;
    return 1 + ((features & with_avx512) == with_avx512 && __builtin_cpu_supports("avx512f") &&
                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512vl"));
}
#else
PRIMITIVE int cpu_level(void) { return 0; }
#endif

/* Zeroed memory that costs nothing until it is touched. Sanitizers guard only calloc. */
#if defined(__linux__) && !defined(NIGHTMARE_CHECKED)
#include <sys/mman.h>
#define MAPPED_FROM ((size_t)1 << 20)
PRIMITIVE void pages_are_dense(void *pages, size_t size) {
    if (size >= MAPPED_FROM) madvise(pages, size, MADV_HUGEPAGE);
}
PRIMITIVE void *pages_new(size_t size, int dense) {
    if (size < MAPPED_FROM) return calloc(size, 1);
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return NULL;
    madvise(pages, size, dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return pages;
}
PRIMITIVE void pages_free(void *pages, size_t size) {
    if (size < MAPPED_FROM) free(pages);
    else munmap(pages, size);
}
#else
PRIMITIVE void pages_are_dense(void *pages, size_t size) {}
PRIMITIVE void *pages_new(size_t size, int dense) { return calloc(size, 1); }
PRIMITIVE void pages_free(void *pages, size_t size) { free(pages); }
#endif

#endif
