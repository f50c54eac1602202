/* A formula of a sample. Its aggregates, and its parts that read few cells, are tabulated; what
 * joins them is evaluated exactly, once for each combination of their values. */
#ifndef EPCA_ESTIMATE_OBSERVABLE_H
#define EPCA_ESTIMATE_OBSERVABLE_H

#include "estimate/total.h"

typedef struct {
    const epca_formula *formula;
    epca_total total;
} epca_part;

typedef struct {
    const epca_model *model;
    const epca_problem *problem;
    epca_arena arena;
    const epca_formula *formula;
    EPCA_ARRAY(epca_part) parts;
    double least, greatest; /* may be infinite */
} epca_observable;

/* One thread's memory of an observable's values. Zeroed, it is empty. */
typedef struct {
    epca_interner combinations;
    EPCA_ARRAY(double) values;
    EPCA_ARRAY(int64_t) totals, latest;
    /* Joining can magnify the rounding of the parts without limit, as a comparison does. If asked,
     * the observer bounds how far that has moved any value so far. Otherwise it refuses a value
     * that may have moved far. */
    bool tracks_doubt;
    double doubt;
} epca_observer;

/* Free the observable whatever the status. Its readings still need their places. */
epca_status epca_observable_init(epca_observable *self, const epca_model *model,
                                 const epca_problem *problem, const char *text, epca_error *error);
void epca_observable_free(epca_observable *self);

/* Its values, from the totals of its parts. Each part's begin `stride` after the last part's. */
epca_status epca_observable_join(const epca_observable *self, epca_observer *observer,
                                 const int64_t *totals, size_t stride, size_t count, double *values,
                                 epca_error *error);

/* Its values on up to EPCA_TOTAL_BLOCK samples. */
epca_status epca_observable_measure(const epca_observable *self, epca_observer *observer,
                                    const uint8_t *samples, size_t count, double *values,
                                    epca_error *error);

/* Refuses an observable whose tables are rounded. */
epca_status epca_observable_check_exact(const epca_observable *self, epca_error *error);

/* Its value on one sample, once that check has passed. Refuses an irrational value. */
epca_status epca_observable_measure_exactly(const epca_observable *self, const uint8_t *sample,
                                            mpq_t value, epca_error *error);

void epca_observer_free(epca_observer *self);

#endif
