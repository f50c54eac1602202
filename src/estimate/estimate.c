/* Averages observables over a job's samples. Each chunk is summed by the thread that made it, and
 * the chunks are merged in order, so the threads cannot change a digit. */
#include "engine/readout.h"
#include "estimate/interval.h"
#include "estimate/observable.h"
#include "sampler/pipeline.h"

typedef struct {
    epca_problem problem;
    epca_observable *observables;
    size_t count;
    epca_observer *observers; /* by thread, then by observable */
    epca_moments *moments;
    epca_pipeline *pipeline;
    bool has_bounds;      /* whether samples begin with the job's whole window */
    epca_interner extras; /* the other cells, which follow it */
} estimator;

/* ---- The cells that the observables need ---- */

static epca_status place_reading(estimator *self, epca_reading *reading, epca_error *error) {
    epca_problem *problem = &self->problem;
    epca_bounds cell = {reading->cell, reading->cell}, image = cell;
    if (problem->system.shape == EPCA_ON_TORUS) {
        epca_bounds period = problem->bounds;
        for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
            period.high.at[axis] =
                period.low.at[axis] + epca_bounds_side(&problem->system.cells, axis) - 1;
        image.low = image.high = epca_bounds_wrap(&period, reading->cell);
    }
    if (self->has_bounds && epca_bounds_contain(&problem->bounds, &image)) {
        reading->place = epca_bounds_index(&problem->bounds, image.low);
        return EPCA_OK;
    }
    size_t known = self->extras.keys.count, first = problem->window.cell_count - known;
    uint32_t extra = epca_interner_add(&self->extras, &image.low, sizeof image.low);
    if (extra == EPCA_NONE) return EPCA_NO_MEMORY(error);
    reading->place = first + extra;
    return extra < known ? EPCA_OK : epca_window_add(&problem->window, &cell, error);
}

static epca_status place_readings(estimator *self, epca_observable *observable, epca_error *error) {
    for (size_t part = 0; part < observable->parts.count; part++) {
        epca_total *total = &observable->parts.items[part].total;
        for (size_t i = 0; !total->is_translated && i < total->readings.count; i++)
            EPCA_TRY(place_reading(self, &total->readings.items[i], error));
    }
    return EPCA_OK;
}

static epca_status prepare(estimator *self, const epca_model *model, const char *const *texts,
                           epca_error *error) {
    epca_problem *problem = &self->problem;
    self->has_bounds = problem->has_own_window;
    for (size_t i = 0; i < self->count; i++) {
        epca_observable *observable = &self->observables[i];
        EPCA_TRY(epca_observable_init(observable, model, problem, texts[i], error));
        for (size_t part = 0; part < observable->parts.count; part++)
            self->has_bounds |= observable->parts.items[part].total.is_translated;
    }
    if (self->has_bounds) EPCA_TRY(epca_problem_want_bounds(problem, error));
    for (size_t i = 0; i < self->count; i++)
        EPCA_TRY(place_readings(self, &self->observables[i], error));
    if (problem->window.cell_count > 0) return EPCA_OK;
    return epca_window_add(&problem->window,
                           &(epca_bounds){problem->bounds.low, problem->bounds.low}, error);
}

/* ---- Averaging ---- */

static epca_status digest(void *context, unsigned thread, const epca_chunk *chunk,
                          epca_error *error) {
    const estimator *self = context;
    epca_moments *moments = memset(chunk->digest, 0, self->count * sizeof *moments);
    size_t stride = epca_sample_stride(&self->problem.window);
    for (size_t done = 0; done < chunk->delivered; done += EPCA_TOTAL_BLOCK) {
        size_t count = EPCA_MIN(chunk->delivered - done, EPCA_TOTAL_BLOCK);
        for (size_t i = 0; i < self->count; i++) {
            double values[EPCA_TOTAL_BLOCK];
            EPCA_TRY(epca_observable_measure(&self->observables[i],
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
    self->observables = EPCA_NEW(epca_observable, self->count);
    self->observers = EPCA_NEW(epca_observer, self->count * self->problem.threads);
    self->moments = EPCA_NEW(epca_moments, self->count);
    self->pipeline = epca_pipeline_new(
        &self->problem, (epca_digester){digest, self, self->count * sizeof(epca_moments)});
    if (!self->observables || !self->observers || !self->moments || !self->pipeline)
        return EPCA_NO_MEMORY(error);
    EPCA_TRY(prepare(self, model, texts, error));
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
            intervals[i] =
                epca_interval_of(&self.moments[i], (double)report->unresolved,
                                 self.observables[i].least, self.observables[i].greatest, level);
    }
    epca_pipeline_free(self.pipeline);
    for (size_t i = 0; self.observables && i < count; i++)
        epca_observable_free(&self.observables[i]);
    for (size_t i = 0; self.observers && i < count * self.problem.threads; i++)
        epca_observer_free(&self.observers[i]);
    free(self.observables);
    free(self.observers);
    free(self.moments);
    epca_interner_free(&self.extras);
    epca_problem_free(&self.problem);
    return status;
}
