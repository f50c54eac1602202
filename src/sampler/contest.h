/* Chooses between the two couplings of a rule with more than two states, by pilot runs. Any true
 * coupling gives exact samples, so the choice bears only on whether and how fast they come. */
#ifndef EPCA_SAMPLER_CONTEST_H
#define EPCA_SAMPLER_CONTEST_H

#include "sampler/problem.h"

/* Leaves the winner as the problem's system, and frees its rival. */
epca_status epca_choose_layout(epca_problem *problem, epca_error *error);

#endif
