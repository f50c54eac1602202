/* Consecutive replicas, run forward together in the lanes of one board. */
#ifndef EPCA_SIMULATE_BATCH_H
#define EPCA_SIMULATE_BATCH_H

#include "base/bytes.h"
#include "sampler/runner.h"
#include "simulate/course.h"
#include "simulate/meter.h"

/* Failures are explained in the runner. */
typedef struct {
    const epca_course *course;
    epca_runner runner;
    epca_board board;
    epca_meter meter;
    epca_stream stream;
    uint64_t time;
    epca_selection selection;      /* the lanes that are measured; at first, the wanted ones */
    double values[EPCA_MAX_LANES]; /* in those */
} epca_batch;

typedef struct {
    epca_purpose purpose;
    uint64_t first;      /* replica */
    size_t count, lanes; /* the lanes past the count are run, but are not wanted */
    uint64_t time;       /* a multiple of the period */
} epca_batch_spec;

/* Its cells come from `start` at time 0, or else from `restore`. Free the batch in any case. */
epca_status epca_batch_init(epca_batch *self, const epca_course *course,
                            const epca_batch_spec *spec, epca_watch *watch, unsigned threads);
void epca_batch_free(epca_batch *self);

epca_status epca_batch_start(epca_batch *self, const epca_start *start);

void epca_batch_save(const epca_batch *self, epca_writer *state);
epca_status epca_batch_restore(epca_batch *self, epca_reader *state);

epca_status epca_batch_advance_to(epca_batch *self, uint64_t time);

/* Fills `values` with those of a formula of the course's panel. */
epca_status epca_batch_measure(epca_batch *self, size_t formula);

#endif
