/* Chooses a job's method and, beyond two states, its coupling, by a race of pilot runs. Any bound
 * of any true coupling gives exact samples, so the choice bears only on whether and how fast they
 * come. */
#ifndef EPCA_SAMPLER_CONTEST_H
#define EPCA_SAMPLER_CONTEST_H

#include "sampler/plan.h"

/* Adopts the winner's plan. After a failure, the problem's bound is the last that was tried. */
epca_status epca_hold_contest(epca_problem *problem, epca_plan *plan, epca_error *error);

/* Gives the problem the plan's system and bound, and frees the rival. */
epca_status epca_adopt_plan(epca_problem *problem, const epca_plan *plan, epca_error *error);

#endif
