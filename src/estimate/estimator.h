/* The experiment that averages a value of each observable over a job's exact samples. */
#ifndef EPCA_ESTIMATE_ESTIMATOR_H
#define EPCA_ESTIMATE_ESTIMATOR_H

#include "estimate/interval.h"
#include "estimate/panel.h"
#include "sampler/drawing.h"

typedef struct epca_estimator epca_estimator;

/* How a sample gives its values. */
typedef struct {
    size_t size; /* of a structure that begins with the estimator, and is otherwise zeroed */
    /* Makes the drawing's problem, and the panel of the question's observables. */
    epca_status (*pose)(epca_estimator *self, epca_unit *unit, const epca_panel **panel);
    epca_status (*measure)(const epca_estimator *self, epca_unit *unit, const epca_chunk *chunk,
                           epca_moments *moments);
    void (*release)(epca_estimator *self);
    /* From the observable's range, once the report is made. */
    epca_interval (*interval_of)(const epca_estimator *self, const epca_moments *moments,
                                 double least, double greatest, uint64_t distance);
} epca_estimator_way;

/* A digest, like the ledger's sums, is the moments of each observable. The facts are ranges. */
struct epca_estimator {
    epca_drawing drawing;
    const epca_estimator_way *way;
    const epca_model *model;
    epca_question question;
    epca_interval *intervals;
    epca_report *report;
};

epca_status epca_estimator_new(const epca_estimator_way *way, const epca_model *model,
                               const epca_job *job, const epca_question *question,
                               epca_interval *intervals, epca_report *report,
                               epca_experiment **made, epca_error *error);

/* Fills in the default. */
epca_status epca_check_level(double *level, epca_error *error);

#endif
