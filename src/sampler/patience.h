/* When to give up on coalescence, and what to say then.
 *
 * By default a search has a fixed budget of work, worth a few seconds. Past it, the search goes on
 * only while the share of unknown cells is still clearly falling as the depth grows. */
#ifndef EPCA_SAMPLER_PATIENCE_H
#define EPCA_SAMPLER_PATIENCE_H

#include "engine/census.h"
#include "sampler/problem.h"

#define EPCA_WORK_BUDGET 0x1p33

typedef struct {
    double unknown, total;
} epca_tally;

/* Zeroed, it has seen nothing. */
typedef struct {
    epca_tally octaves[64]; /* by the logarithm of the number of steps */
    unsigned latest;
} epca_patience;

/* Notes the state of an envelope this many steps after it was wholly unknown. */
void epca_patience_note(epca_patience *self, uint64_t steps, const epca_census *census);

bool epca_patience_is_spent(const epca_patience *self, double work);

/* Each explains itself and returns EPCA_NO_ANSWER. */
epca_status epca_give_up_stalled(const epca_patience *self, uint64_t depth,
                                 const epca_problem *problem, epca_error *error);
epca_status epca_give_up_at_max_depth(uint64_t depth, const epca_problem *problem,
                                      epca_error *error);
epca_status epca_give_up_for_memory(uint64_t depth, double bytes, const epca_problem *problem,
                                    epca_error *error);
epca_status epca_give_up_at_once(const epca_problem *problem, epca_error *error);
epca_status epca_give_up_on_several_measures(epca_error *error);

#endif
