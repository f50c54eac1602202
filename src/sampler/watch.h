/* The clock of one thread's work. It can stop the work, but has no say in any result. */
#ifndef EPCA_SAMPLER_WATCH_H
#define EPCA_SAMPLER_WATCH_H

#include "base/error.h"

typedef struct {
    epca_status stop; /* once it is time to give up */
    epca_progress progress;
    epca_progress_callback *callback;
    void *context;
    double started, reported, max_seconds;
} epca_watch;

void epca_watch_init(epca_watch *self, const epca_job *job);

/* Looks at the clock, and reports progress if that is due.  */
void epca_watch_tick(epca_watch *self);

/* Whether the job may go on. */
epca_status epca_watch_check(epca_watch *self, epca_error *error);

#endif
