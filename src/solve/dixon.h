/* Solves A z = (1, 0, ..., 0) exactly, by Dixon's lifting: one factorization modulo a prime, then
 * one more digit of z in that base for each product, until fractions that solve it appear. */
#ifndef EPCA_SOLVE_DIXON_H
#define EPCA_SOLVE_DIXON_H

#include "solve/crew.h"

#include <gmp.h>

/* A is given by columns, has at most 4096 of them, and has no leading minor that is zero. z must be
 * positive; `solution` gets a multiple of it. */
epca_status epca_dixon(mpz_t *matrix, size_t size, epca_crew *crew, mpz_t *solution,
                       epca_error *error);

/* An array of zeros, or NULL. */
mpz_t *epca_integers_new(size_t count);
void epca_integers_free(mpz_t *self, size_t count);

#endif
