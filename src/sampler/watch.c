#include "sampler/watch.h"

#include <time.h>

#define REPORT_SECONDS 0.1

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void epca_watch_init(epca_watch *self, const epca_job *job) {
    *self = (epca_watch){.progress = {.wanted = job->samples, .pilot_unknown = 1},
                         .callback = job->progress,
                         .context = job->context,
                         .started = now(),
                         .max_seconds = job->max_seconds};
    self->reported = self->started;
}

void epca_watch_end_pilot(epca_watch *self) {
    self->sampling_started = now();
}

void epca_watch_tick(epca_watch *self) {
    if (atomic_load(&self->stop) != EPCA_OK) return;
    double time = now();
    if (self->max_seconds > 0 && time - self->started > self->max_seconds)
        atomic_store(&self->stop, EPCA_NO_ANSWER);
    if (!self->callback || time - self->reported < REPORT_SECONDS) return;
    self->reported = time;
    self->progress.finished = atomic_load(&self->finished);
    self->progress.seconds = time - self->started;
    if (self->sampling_started > 0) self->progress.sampling_seconds = time - self->sampling_started;
    if (!self->callback(&self->progress, self->context))
        atomic_store(&self->stop, EPCA_INTERRUPTED);
}

epca_status epca_watch_check(epca_watch *self, epca_error *error) {
    int stop = atomic_load(&self->stop);
    if (stop == EPCA_OK) return EPCA_OK;
    if (stop == EPCA_INTERRUPTED) return EPCA_FAIL(error, EPCA_INTERRUPTED, "interrupted");
    return EPCA_FAIL(error, EPCA_NO_ANSWER,
                     "no exact answer: the time limit of %g s passed before every sample had "
                     "coalesced. Try a larger --max-time, fewer samples or a smaller domain.",
                     self->max_seconds);
}
