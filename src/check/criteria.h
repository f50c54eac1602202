/* The criteria, each in the file of its name. docs/ergodicity.md states and proves them.
 *
 * A criterion concludes what it can. It returns EPCA_NO_ANSWER, which is no failure, when its
 * budget runs out. */
#ifndef EPCA_CHECK_CRITERIA_H
#define EPCA_CHECK_CRITERIA_H

#include "check/inquiry.h"

typedef epca_status epca_criterion(epca_inquiry *self);

/* For Z^d. */
epca_criterion epca_check_percolation, epca_check_influences, epca_check_affine,
    epca_check_exact_test, epca_check_statistical_test, epca_check_measure;

/* For Z^d and tori. */
epca_criterion epca_check_majority, epca_check_orbits, epca_check_state_sets, epca_check_nilpotency;

/* For finite domains. */
epca_criterion epca_check_shared_mass, epca_check_invasion, epca_check_trap, epca_check_classes,
    epca_check_envelope_search, epca_check_coalescence;

/* In implications.c, these carry a verdict between the PCA and its envelope. */
epca_criterion epca_check_monotonicity;
void epca_draw_implication(epca_inquiry *self);

#endif
