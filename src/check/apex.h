/* The law at the apex of one cell's cone, summed over every history. */
#ifndef EPCA_CHECK_APEX_H
#define EPCA_CHECK_APEX_H

#include "check/profile.h"

/* A PCA on the profile's V, with any alphabet. Weights must not be negative, and need not sum to 1:
 * upper bounds on them give upper bounds on the law. */
typedef struct {
    size_t letter_count, word_count;
    double *table; /* by word, as in epca_profile_law, then by letter */
} epca_automaton;

/* The table starts at zero. Free it whatever the status. */
epca_status epca_automaton_init(epca_automaton *self, const epca_profile *profile,
                                size_t letter_count, epca_budget *budget);

/* The weight of each letter in one cell, `depth` steps after independent cells with the weights
 * `start`. The cost is exponential in the width of the cone. Short of underflow, rounding changes
 * each result by less than one part in a million. */
epca_status epca_apex_law(const epca_automaton *automaton, const epca_profile *profile,
                          const double *start, unsigned depth, epca_budget *budget, double *law);

#endif
