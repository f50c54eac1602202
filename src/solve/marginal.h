/* The law of a window's cells. A word spells their states, the first cell's being the most
 * significant. Boundary cells are independent of each other and of the rest. */
#ifndef EPCA_SOLVE_MARGINAL_H
#define EPCA_SOLVE_MARGINAL_H

#include "solve/measure.h"

/* Zeroed, it is empty. */
typedef struct {
    size_t cell_count, word_count;
    double *probabilities; /* zero for the impossible words alone */
    mpq_t *fractions;      /* NULL unless the measure has them */
    double error;          /* bounds the sum of the absolute errors of the probabilities */
} epca_marginal;

/* Refuses a window whose law is too large. */
epca_status epca_marginal_check(const epca_problem *problem, const epca_window *window,
                                bool is_exact, epca_error *error);

/* Free the marginal whatever the status. */
epca_status epca_marginal_init(epca_marginal *self, const epca_balance *balance,
                               const epca_measure *measure, const epca_window *window,
                               epca_error *error);
void epca_marginal_free(epca_marginal *self);

/* A sum of any length that is as good as one rounding. */
typedef struct {
    double value, lost;
} epca_sum;

static inline void epca_sum_add(epca_sum *self, double term) {
    double value = self->value + term, taken = value - self->value;
    double lost = self->lost + ((self->value - (value - taken)) + (term - taken));
    self->value = value + lost;
    self->lost = lost - (self->value - value);
}

#endif
