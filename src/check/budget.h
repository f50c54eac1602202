/* The work that a criterion may still do. It is counted, never timed, so verdicts do not depend on
 * the machine; a unit is worth about a nanosecond. */
#ifndef EPCA_CHECK_BUDGET_H
#define EPCA_CHECK_BUDGET_H

#include "sampler/watch.h"

typedef struct {
    double left, unwatched;
    epca_watch *watch;
    epca_error *error;
} epca_budget;

/* Gives EPCA_NO_ANSWER, with no message, if the work is more than is left. */
static inline epca_status epca_budget_spend(epca_budget *self, double work) {
    if (work > self->left) return EPCA_NO_ANSWER;
    self->left -= work;
    if ((self->unwatched += work) < 0x1p22) return EPCA_OK;
    self->unwatched = 0;
    epca_watch_tick(self->watch);
    return epca_watch_check(self->watch, self->error);
}

#endif
