/* Small integer functions. */
#ifndef EPCA_BASE_INTEGER_H
#define EPCA_BASE_INTEGER_H

#include <stddef.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 epca_uint128;
__extension__ typedef __int128 epca_int128;

#define EPCA_MIN(a, b) ((a) < (b) ? (a) : (b))
#define EPCA_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline size_t epca_divide_up(size_t value, size_t unit) {
    return (value + unit - 1) / unit;
}

static inline size_t epca_round_up(size_t value, size_t unit) {
    return epca_divide_up(value, unit) * unit;
}

/* The number of binary digits that tell `count` things apart. */
static inline unsigned epca_digits_for(uint64_t count) {
    return count <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(count - 1);
}

static inline uint64_t epca_common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : epca_common_divisor(b, a % b);
}

/* The remainder in [0, modulus). */
static inline int64_t epca_modulo(int64_t value, int64_t modulus) {
    int64_t remainder = value % modulus;
    return remainder < 0 ? remainder + modulus : remainder;
}

#endif
