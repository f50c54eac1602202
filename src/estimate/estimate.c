/* Averages observables over a job's samples. Each chunk is summed by the thread that made it, and
 * the chunks are merged in order, so the threads cannot change a digit. */
#include "engine/readout.h"
#include "estimate/interval.h"
#include "estimate/panel.h"
#include "sampler/pipeline.h"

typedef struct {
    epca_problem problem;
    epca_panel panel;
    size_t count;
    epca_observer *observers; /* by thread, then by observable */
    epca_moments *moments;
    epca_pipeline *pipeline;
} estimator;

static epca_status digest(void *context, unsigned thread, const epca_chunk *chunk,
                          epca_error *error) {
    const estimator *self = context;
    epca_moments *moments = memset(chunk->digest, 0, self->count * sizeof *moments);
    size_t stride = epca_sample_stride(&self->problem.window);
    for (size_t done = 0; done < chunk->delivered; done += EPCA_TOTAL_BLOCK) {
        size_t count = EPCA_MIN(chunk->delivered - done, EPCA_TOTAL_BLOCK);
        for (size_t i = 0; i < self->count; i++) {
            double values[EPCA_TOTAL_BLOCK];
            EPCA_TRY(epca_observable_measure(&self->panel.observables[i],
                                             &self->observers[thread * self->count + i],
                                             chunk->samples + done * stride, count, values, error));
            epca_moments block = epca_moments_of(values, count);
            epca_moments_merge(&moments[i], &block);
        }
    }
    return EPCA_OK;
}

static epca_status average(estimator *self, epca_error *error) {
    for (;;) {
        const epca_chunk *chunk;
        epca_status status = epca_pipeline_next(self->pipeline, &chunk, error);
        if (!chunk) return status;
        for (size_t i = 0; chunk->delivered > 0 && i < self->count; i++)
            epca_moments_merge(&self->moments[i], (const epca_moments *)chunk->digest + i);
    }
}

static epca_status run(estimator *self, const epca_model *model, const epca_job *job,
                       const char *const *texts, epca_error *error) {
    EPCA_TRY(epca_problem_init(&self->problem, model, job, error));
    self->observers = EPCA_NEW(epca_observer, self->count * self->problem.threads);
    self->moments = EPCA_NEW(epca_moments, self->count);
    self->pipeline = epca_pipeline_new(
        &self->problem, (epca_digester){digest, self, self->count * sizeof(epca_moments)});
    if (!self->observers || !self->moments || !self->pipeline) return EPCA_NO_MEMORY(error);
    EPCA_TRY(epca_panel_init(&self->panel, model, &self->problem, texts, self->count, error));
    return average(self, error);
}

epca_status epca_estimate(const epca_model *model, const epca_job *job,
                          const char *const *observables, size_t count, double level,
                          epca_interval *intervals, epca_report *report, epca_error *error) {
    if (!(level > 0 && level < 1))
        return EPCA_REFUSE(error, "the level must lie between 0 and 1, such as 0.95");
    if (count == 0) return EPCA_REFUSE(error, "an estimate needs an observable");
    estimator self = {.count = count};
    epca_status status = run(&self, model, job, observables, error);
    if (status == EPCA_OK || status == EPCA_NO_ANSWER) {
        *report = epca_pipeline_report(self.pipeline);
        for (size_t i = 0; i < count; i++)
            intervals[i] = epca_interval_of(&self.moments[i], (double)report->unresolved,
                                            self.panel.observables[i].least,
                                            self.panel.observables[i].greatest, level);
    }
    epca_pipeline_free(self.pipeline);
    for (size_t i = 0; self.observers && i < count * self.problem.threads; i++)
        epca_observer_free(&self.observers[i]);
    free(self.observers);
    free(self.moments);
    epca_panel_free(&self.panel);
    epca_problem_free(&self.problem);
    return status;
}
