#include "sampler/watch.h"

#include "base/clock.h"

void epca_watch_init(epca_watch *self, const epca_job *job) {
    *self = (epca_watch){.progress = {.wanted = job->samples, .pilot_unknown = 1},
                         .callback = job->progress,
                         .context = job->context,
                         .started = epca_now(),
                         .max_seconds = job->max_seconds};
    self->reported = self->started;
}

void epca_watch_tick(epca_watch *self) {
    if (self->stop != EPCA_OK) return;
    double time = epca_now();
    if (self->max_seconds > 0 && time - self->started > self->max_seconds)
        self->stop = EPCA_NO_ANSWER;
    if (!self->callback || time - self->reported < EPCA_REPORT_SECONDS) return;
    self->reported = time;
    self->progress.seconds = time - self->started;
    if (!self->callback(&self->progress, self->context)) self->stop = EPCA_INTERRUPTED;
}

epca_status epca_watch_check(epca_watch *self, epca_error *error) {
    if (self->stop == EPCA_OK) return EPCA_OK;
    if (self->stop == EPCA_INTERRUPTED) return EPCA_FAIL(error, EPCA_INTERRUPTED, "interrupted");
    return EPCA_FAIL(error, EPCA_NO_ANSWER,
                     "no exact answer: the time limit of %g s passed before every sample had "
                     "coalesced. Try a larger --max-time, fewer samples or a smaller domain.",
                     self->max_seconds);
}
