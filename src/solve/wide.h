/* Numbers from zero up, with 64 binary digits and no limit on the exponent. A stiff chain's
 * probabilities pass below the range of doubles. Each operation loses less than one part in 2^63.
 */
#ifndef EPCA_SOLVE_WIDE_H
#define EPCA_SOLVE_WIDE_H

#include "formula/number.h"

#include <math.h>

#define EPCA_WIDE_ROUNDING 0x1p-63

/* digits * 2^exponent, with the first digit set unless it is zero. */
typedef struct {
    uint64_t digits;
    int64_t exponent;
} epca_wide;

#define EPCA_WIDE_ZERO ((epca_wide){0, INT64_MIN / 4})
#define EPCA_WIDE_ONE ((epca_wide){UINT64_C(1) << 63, -63})

/* Zero is a factor only on one side. */
static inline epca_wide epca_wide_times(epca_wide a, epca_wide b) {
    epca_uint128 product = (epca_uint128)a.digits * b.digits;
    uint64_t high = (uint64_t)(product >> 64), is_short = ~high >> 63;
    return (epca_wide){high << is_short | ((uint64_t)product >> 63 & is_short),
                       a.exponent + b.exponent + 64 - (int64_t)is_short};
}

static inline epca_wide epca_wide_plus(epca_wide a, epca_wide b) {
    int64_t exponent = EPCA_MAX(a.exponent, b.exponent);
    int64_t a_shift = exponent - a.exponent, b_shift = exponent - b.exponent;
    uint64_t a_part = a.digits >> (a_shift & 63) & -(uint64_t)(a_shift < 64);
    uint64_t sum = a_part + (b.digits >> (b_shift & 63) & -(uint64_t)(b_shift < 64));
    uint64_t carry = sum < a_part;
    return (epca_wide){sum >> carry | carry << 63, exponent + (int64_t)carry};
}

static inline epca_wide epca_wide_over(epca_wide a, epca_wide b) {
    int shift = a.digits >= b.digits ? 63 : 64;
    return (epca_wide){(uint64_t)(((epca_uint128)a.digits << shift) / b.digits),
                       a.exponent - b.exponent - shift};
}

static inline epca_wide epca_wide_from_rational(mpq_srcptr value) {
    if (mpq_sgn(value) == 0) return EPCA_WIDE_ZERO;
    size_t shift = 64 + mpz_sizeinbase(mpq_denref(value), 2);
    mpz_t digits;
    mpz_init(digits);
    mpz_mul_2exp(digits, mpq_numref(value), shift);
    mpz_tdiv_q(digits, digits, mpq_denref(value));
    size_t excess = mpz_sizeinbase(digits, 2) - 64;
    mpz_tdiv_q_2exp(digits, digits, excess);
    epca_wide result = {mpz_get_ui(digits), (int64_t)excess - (int64_t)shift};
    mpz_clear(digits);
    return result;
}

/* For a number that is at most 1. */
static inline double epca_wide_to_double(epca_wide self) {
    return ldexp((double)self.digits, (int)EPCA_MAX(self.exponent, INT16_MIN));
}

#endif
