/* The invariant measure of a chain with one closed class, by each of three methods. */
#ifndef EPCA_SOLVE_MEASURE_H
#define EPCA_SOLVE_MEASURE_H

#include "sampler/problem.h"
#include "solve/crew.h"
#include "solve/schedule.h"

/* The equations pi P = pi, and what is needed to solve them. */
typedef struct {
    const epca_problem *problem;
    const epca_chain *chain;
    const epca_schedule *schedule;
    const uint8_t *is_recurrent; /* by configuration */
    size_t class_size;
    epca_crew *crew;
} epca_balance;

/* Zeroed, it is empty. */
typedef struct {
    epca_solver solver;
    double *probabilities;              /* by configuration; zero for the transient ones alone */
    double error;                       /* bounds the sum of their absolute errors */
    double residual;                    /* the sum of the absolute values of pi P - pi */
    EPCA_ARRAY(__mpq_struct) fractions; /* if they are exact: of the recurrent ones, in order */
} epca_measure;

/* No method answers with a larger error. */
#define EPCA_GREATEST_ERROR 1e-10

/* The memory that the solver needs, as far as that is known before the class is. */
double epca_measure_bytes(const epca_schedule *schedule, epca_solver solver, unsigned threads);

/* Free the measure whatever the status. */
epca_status epca_measure_init(epca_measure *self, const epca_balance *balance, epca_solver solver,
                              epca_error *error);
void epca_measure_free(epca_measure *self);

/* ---- The methods. Each fills `probabilities` and `error`. ---- */

/* Gives EPCA_NO_ANSWER if it cannot prove its error small. */
epca_status epca_solve_by_krylov(const epca_balance *balance, epca_measure *measure,
                                 epca_error *error);
double epca_krylov_bytes(const epca_schedule *schedule, unsigned threads);

/* These two build the matrix of the class, and refuse one that is too large. */
epca_status epca_solve_by_elimination(const epca_balance *balance, epca_measure *measure,
                                      epca_error *error);
epca_status epca_solve_by_lifting(const epca_balance *balance, epca_measure *measure,
                                  epca_error *error);

#endif
