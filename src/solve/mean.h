/* The mean of an observable under the law of the cells that it reads. */
#ifndef EPCA_SOLVE_MEAN_H
#define EPCA_SOLVE_MEAN_H

#include "estimate/observable.h"
#include "solve/marginal.h"

/* Any fraction's text goes in the arena. */
epca_status epca_mean_of(const epca_observable *observable, const epca_marginal *law,
                         epca_crew *crew, epca_arena *arena, epca_mean *mean, epca_error *error);

#endif
