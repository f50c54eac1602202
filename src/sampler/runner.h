/* One thread's engine, with its count of work and its eye on the watch. */
#ifndef EPCA_SAMPLER_RUNNER_H
#define EPCA_SAMPLER_RUNNER_H

#include "engine/engine.h"
#include "sampler/problem.h"

typedef struct {
    const epca_problem *problem;
    epca_engine engine;
    epca_watch *watch;
    double checked_work;
    double most_work; /* if positive, more than this ends in EPCA_NO_ANSWER, with no message */
    epca_error error;
} epca_runner;

/* The threads share the steps of large boards. Free the runner in any case. */
epca_status epca_runner_init(epca_runner *self, const epca_problem *problem, epca_watch *watch,
                             unsigned threads);

static inline void epca_runner_free(epca_runner *self) {
    epca_engine_free(&self->engine);
}

void epca_runner_seed(epca_runner *self, epca_purpose purpose, uint64_t first_sample,
                      uint64_t epoch);

epca_status epca_runner_check_watch(epca_runner *self);

epca_status epca_runner_advance(epca_runner *self, epca_board *board, uint64_t steps);

#endif
