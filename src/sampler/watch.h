/* The clock of a job. It can stop the job, but has no say in any result. */
#ifndef EPCA_SAMPLER_WATCH_H
#define EPCA_SAMPLER_WATCH_H

#include "base/error.h"

#include <stdatomic.h>

typedef struct {
    atomic_int stop; /* the status with which every thread should give up */
    atomic_uint_fast64_t finished;
    /* Only the thread that called the library changes the rest. */
    epca_progress progress;
    epca_progress_callback *callback;
    void *context;
    double started, sampling_started, reported, max_seconds;
} epca_watch;

void epca_watch_init(epca_watch *self, const epca_job *job);
void epca_watch_end_pilot(epca_watch *self);

/* Looks at the clock, and reports progress if that is due. Only for the calling thread. */
void epca_watch_tick(epca_watch *self);

/* Whether the job may go on. */
epca_status epca_watch_check(epca_watch *self, epca_error *error);

#endif
