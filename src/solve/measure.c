#include "solve/measure.h"

#include "solve/product.h"
#include "solve/roster.h"

#include <float.h>
#include <math.h>

/* Up to here elimination takes a small part of a second, and its relative errors are better. */
enum { FEW_ROWS = 512, FEW_MOVES = 1 << 24 };

/* What the search for classes needs for each configuration; the Krylov method needs more. */
enum { SEARCH_BYTES = 40 };

double epca_measure_bytes(const epca_schedule *schedule, epca_solver solver, unsigned threads) {
    if (solver == EPCA_SOLVER_AUTO || solver == EPCA_SOLVER_KRYLOV)
        return epca_krylov_bytes(schedule, threads);
    return SEARCH_BYTES * (double)schedule->chain->configuration_count +
           epca_product_bytes(schedule, EPCA_IN_DOUBLES, threads);
}

static epca_status solve_by(epca_measure *self, const epca_balance *balance, epca_solver solver,
                            epca_error *error) {
    self->solver = solver;
    if (solver == EPCA_SOLVER_KRYLOV) return epca_solve_by_krylov(balance, self, error);
    if (solver == EPCA_SOLVER_RATIONAL) return epca_solve_by_lifting(balance, self, error);
    return epca_solve_by_elimination(balance, self, error);
}

static epca_status solve_somehow(epca_measure *self, const epca_balance *balance,
                                 epca_error *error) {
    if (balance->class_size <= FEW_ROWS && epca_roster_moves(balance) <= FEW_MOVES)
        return solve_by(self, balance, EPCA_SOLVER_ELIMINATION, error);
    epca_status status = solve_by(self, balance, EPCA_SOLVER_KRYLOV, error);
    if (status != EPCA_NO_ANSWER) return status;
    epca_error why;
    status = solve_by(self, balance, EPCA_SOLVER_ELIMINATION, &why);
    if (status == EPCA_OK) return status;
    if (status != EPCA_BAD_INPUT) return EPCA_FAIL(error, status, "%s", why.message);
    epca_error_append(error, ", and %s. Try fewer cells.", why.message);
    return EPCA_NO_ANSWER;
}

static epca_status find_residual(epca_measure *self, const epca_balance *balance,
                                 epca_error *error) {
    size_t count = balance->chain->configuration_count;
    epca_product product;
    epca_status status = epca_product_init(&product, balance->schedule, balance->crew,
                                           EPCA_IN_DOUBLES, EPCA_FORWARD, error);
    double *image = EPCA_NEW(double, count);
    if (status == EPCA_OK && !image) status = EPCA_NO_MEMORY(error);
    if (status == EPCA_OK) status = epca_product_apply(&product, self->probabilities, image, error);
    for (size_t i = 0; status == EPCA_OK && i < count; i++)
        self->residual += fabs(image[i] - self->probabilities[i]);
    epca_product_free(&product);
    free(image);
    return status;
}

epca_status epca_measure_init(epca_measure *self, const epca_balance *balance, epca_solver solver,
                              epca_error *error) {
    size_t count = balance->chain->configuration_count;
    *self = (epca_measure){.probabilities = EPCA_NEW(double, count)};
    if (!self->probabilities) return EPCA_NO_MEMORY(error);
    EPCA_TRY(solver == EPCA_SOLVER_AUTO ? solve_somehow(self, balance, error)
                                        : solve_by(self, balance, solver, error));
    if (self->error > EPCA_GREATEST_ERROR)
        return EPCA_FAIL(error, EPCA_NO_ANSWER,
                         "no exact answer: the error can only be bounded by %.2g", self->error);
    for (size_t i = 0; i < count; i++)
        if (balance->is_recurrent[i])
            self->probabilities[i] = fmax(self->probabilities[i], DBL_MIN);
    return solver == EPCA_SOLVER_RATIONAL ? EPCA_OK : find_residual(self, balance, error);
}

void epca_measure_free(epca_measure *self) {
    for (size_t i = 0; i < self->fractions.count; i++) mpq_clear(&self->fractions.items[i]);
    free(self->fractions.items);
    free(self->probabilities);
}
