/* The widest vector of the instruction set that the kernel is being built for. */
#ifndef EPCA_ENGINE_KERNEL_VECTOR_H
#define EPCA_ENGINE_KERNEL_VECTOR_H

#include "engine/bits.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define JOIN(stem, suffix) stem##_##suffix
#define JOIN_EXPANDED(stem, suffix) JOIN(stem, suffix)
#define OF_THIS_KERNEL(stem) JOIN_EXPANDED(stem, KERNEL)

#if defined __AVX512F__
enum { VECTOR_BYTES = 64 };
#elif defined __AVX2__
enum { VECTOR_BYTES = 32 };
#else
enum { VECTOR_BYTES = 16 };
#endif

enum { VECTOR_WORDS = VECTOR_BYTES / 8, LINE_VECTORS = EPCA_LINE_BYTES / VECTOR_BYTES };

typedef uint64_t vector __attribute__((vector_size(VECTOR_BYTES)));

#define INLINE static inline __attribute__((always_inline))

INLINE vector load(const void *from) {
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(void *to, vector value) {
    memcpy(to, &value, sizeof value);
}

/* In each word. */
INLINE vector count_bits(vector bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    bits = (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f;
    for (int by = 8; by < 64; by *= 2) bits += bits >> by;
    return bits & 127;
}

#endif
