#include "solve/dixon.h"

#include "base/array.h"
#include "base/integer.h"

/* 4096 products of residues then fit in 128 bits. */
#define FIRST_PRIME_ABOVE (UINT64_C(1) << 57)

mpz_t *epca_integers_new(size_t count) {
    mpz_t *self = EPCA_NEW(mpz_t, count);
    for (size_t i = 0; self && i < count; i++) mpz_init(self[i]);
    return self;
}

void epca_integers_free(mpz_t *self, size_t count) {
    for (size_t i = 0; self && i < count; i++) mpz_clear(self[i]);
    free(self);
}

typedef struct {
    mpz_t *matrix;
    size_t size;
    epca_crew *crew;
    uint64_t prime;
    uint64_t *lower, *upper; /* the factors by rows; the first has ones on its diagonal */
    uint64_t *inverses;      /* of the second's diagonal */
    uint64_t *digits;
    mpz_t *remainder, *expansion; /* A expansion + modulus remainder = (1, 0, ..., 0) */
    mpz_t modulus;
} lifting;

/* ---- Modulo the prime ---- */

static uint64_t times(const lifting *self, uint64_t a, uint64_t b) {
    return (uint64_t)((epca_uint128)a * b % self->prime);
}

static uint64_t inverse(const lifting *self, uint64_t value) {
    uint64_t result = 1;
    for (uint64_t power = self->prime - 2; power > 0; power /= 2, value = times(self, value, value))
        if (power % 2) result = times(self, result, value);
    return result;
}

static uint64_t less_dot(const lifting *self, uint64_t value, const uint64_t *a, const uint64_t *b,
                         size_t length) {
    epca_uint128 total = 0;
    for (size_t i = 0; i < length; i++) total += (epca_uint128)a[i] * b[i];
    return (value + self->prime - (uint64_t)(total % self->prime)) % self->prime;
}

/* Column by column. False if the prime divides a leading minor. */
static bool factor_column(lifting *self, size_t j) {
    size_t size = self->size;
    uint64_t *column = self->digits;
    for (size_t i = 0; i < size; i++) {
        column[i] = less_dot(self, mpz_fdiv_ui(self->matrix[j * size + i], self->prime),
                             self->lower + i * size, column, EPCA_MIN(i, j));
        if (i == j) self->inverses[j] = inverse(self, column[j]);
        if (i <= j)
            self->upper[i * size + j] = column[i];
        else
            self->lower[i * size + j] = times(self, column[i], self->inverses[j]);
    }
    return column[j] != 0;
}

static epca_status factor(lifting *self, epca_error *error) {
    self->prime = FIRST_PRIME_ABOVE;
    for (size_t j = 0; j < self->size;) {
        if (j == 0) {
            mpz_set_ui(self->modulus, self->prime);
            mpz_nextprime(self->modulus, self->modulus);
            self->prime = mpz_get_ui(self->modulus);
            epca_crew_begin(self->crew, "factoring", self->size);
        }
        j = factor_column(self, j) ? j + 1 : 0;
        EPCA_TRY(epca_crew_end_step(self->crew, error));
    }
    return EPCA_OK;
}

static void lift(lifting *self) {
    size_t size = self->size;
    uint64_t *digits = self->digits;
    for (size_t i = 0; i < size; i++)
        digits[i] = less_dot(self, mpz_fdiv_ui(self->remainder[i], self->prime),
                             self->lower + i * size, digits, i);
    for (size_t i = size; i-- > 0;)
        digits[i] = times(self, self->inverses[i],
                          less_dot(self, digits[i], self->upper + i * size + i + 1, digits + i + 1,
                                   size - i - 1));
    for (size_t j = 0; j < size; j++) {
        mpz_addmul_ui(self->expansion[j], self->modulus, digits[j]);
        for (size_t i = 0; i < size; i++)
            if (mpz_sgn(self->matrix[j * size + i]))
                mpz_submul_ui(self->remainder[i], self->matrix[j * size + i], digits[j]);
    }
    for (size_t i = 0; i < size; i++)
        mpz_divexact_ui(self->remainder[i], self->remainder[i], self->prime);
    mpz_mul_ui(self->modulus, self->modulus, self->prime);
}

/* ---- Back to fractions ---- */

/* By Euclid's algorithm, a multiplier that takes the residue to within `bound` of zero. */
static void find_denominator(mpz_t multiplier, mpz_srcptr residue, mpz_srcptr modulus,
                             mpz_srcptr bound) {
    mpz_t larger, smaller, earlier, quotient;
    mpz_init_set(larger, modulus);
    mpz_init_set(smaller, residue);
    mpz_inits(earlier, quotient, NULL);
    mpz_set_ui(multiplier, 1);
    while (mpz_cmp(smaller, bound) > 0) {
        mpz_fdiv_qr(quotient, larger, larger, smaller);
        mpz_addmul(earlier, quotient, multiplier);
        mpz_swap(larger, smaller);
        mpz_swap(earlier, multiplier);
    }
    mpz_clears(larger, smaller, earlier, quotient, NULL);
}

/* Whether one small denominator makes every entry of the expansion a small whole number. */
static bool guess(const lifting *self, mpz_t *solution) {
    enum { SPARE_BITS = 16 }; /* so that a wrong guess seldom passes */
    mpz_t bound, denominator, factor;
    mpz_inits(bound, factor, NULL);
    mpz_init_set_ui(denominator, 1);
    mpz_setbit(bound, mpz_sizeinbase(self->modulus, 2) / 2 - SPARE_BITS);
    bool is_small = true;
    for (size_t i = 0; is_small && i < self->size; i++) {
        mpz_mul(solution[i], self->expansion[i], denominator);
        mpz_mod(solution[i], solution[i], self->modulus);
        if (mpz_cmp(solution[i], bound) <= 0) continue;
        find_denominator(factor, solution[i], self->modulus, bound);
        mpz_mul(denominator, denominator, factor);
        for (size_t j = 0; j <= i; j++) mpz_mul(solution[j], solution[j], factor);
        mpz_mod(solution[i], solution[i], self->modulus);
        is_small = mpz_cmp(denominator, bound) <= 0;
    }
    mpz_clears(bound, denominator, factor, NULL);
    return is_small;
}

static epca_status verify(const lifting *self, mpz_t *solution, bool *holds, epca_error *error) {
    mpz_t total;
    mpz_init(total);
    epca_status status = EPCA_OK;
    for (size_t i = 0; *holds && status == EPCA_OK && i < self->size; i++) {
        mpz_set_ui(total, 0);
        for (size_t j = 0; j < self->size; j++)
            mpz_addmul(total, self->matrix[j * self->size + i], solution[j]);
        *holds = mpz_sgn(total) == (i == 0);
        status = epca_crew_check(self->crew, error);
    }
    mpz_clear(total);
    return status;
}

static epca_status solve(lifting *self, mpz_t *solution, epca_error *error) {
    EPCA_TRY(factor(self, error));
    mpz_set_ui(self->modulus, 1);
    mpz_set_ui(self->remainder[0], 1);
    epca_crew_begin(self->crew, "finding digits", 0);
    bool is_solved = false;
    for (size_t digits = 1, next_guess = 1; !is_solved; digits++) {
        lift(self);
        EPCA_TRY(epca_crew_end_step(self->crew, error));
        if (digits < next_guess) continue;
        next_guess += 1 + digits / 8;
        is_solved = guess(self, solution);
        EPCA_TRY(verify(self, solution, &is_solved, error));
    }
    return EPCA_OK;
}

epca_status epca_dixon(mpz_t *matrix, size_t size, epca_crew *crew, mpz_t *solution,
                       epca_error *error) {
    lifting self = {.matrix = matrix,
                    .size = size,
                    .crew = crew,
                    .lower = EPCA_NEW(uint64_t, size * size),
                    .upper = EPCA_NEW(uint64_t, size * size),
                    .inverses = EPCA_NEW(uint64_t, size),
                    .digits = EPCA_NEW(uint64_t, size),
                    .remainder = epca_integers_new(size),
                    .expansion = epca_integers_new(size)};
    mpz_init(self.modulus);
    bool has_room = self.lower && self.upper && self.inverses && self.digits && self.remainder &&
                    self.expansion;
    epca_status status = has_room ? solve(&self, solution, error) : EPCA_NO_MEMORY(error);
    mpz_clear(self.modulus);
    free(self.lower);
    free(self.upper);
    free(self.inverses);
    free(self.digits);
    epca_integers_free(self.remainder, size);
    epca_integers_free(self.expansion, size);
    return status;
}
