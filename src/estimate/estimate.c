/* Averages observables over a job's samples. Each chunk is summed by the thread that made it, and
 * the chunks are merged in order, so neither threads nor ranks can change a digit. */
#include "engine/readout.h"
#include "estimate/correlation.h"
#include "model/identity.h"
#include "sampler/drawing.h"

/* A digest, like the ledger's sums, is the moments of each observable. The facts are their ranges.
 */
typedef struct {
    epca_drawing drawing;
    const epca_model *model;
    epca_question question;
    epca_interval *intervals;
    epca_report *report;
    epca_panel panel;
    epca_observer *observers; /* by worker, then by observable */
} estimator;

static size_t count_means(const estimator *self) {
    return self->question.count * (self->question.distance + 1);
}

static epca_status pose(epca_drawing *drawing, epca_unit *unit) {
    estimator *self = (estimator *)drawing;
    size_t count = self->question.count;
    EPCA_TRY(epca_problem_init(&drawing->problem, self->model, &unit->job, &unit->error));
    drawing->problem.pairs_samples = self->question.distance > 0;
    if (drawing->problem.pairs_samples)
        EPCA_TRY(epca_correlation_pose(&self->panel, self->model, &drawing->problem,
                                       &self->question, &unit->error));
    else
        EPCA_TRY(epca_panel_init(&self->panel, self->model, &drawing->problem,
                                 self->question.observables, count, &unit->error));
    for (size_t i = 0; i < count; i++) {
        epca_put_real(&drawing->own_facts, self->panel.observables[i].least);
        epca_put_real(&drawing->own_facts, self->panel.observables[i].greatest);
    }
    self->observers = EPCA_NEW(epca_observer, count * drawing->base.worker_count);
    return self->observers ? EPCA_OK : EPCA_NO_MEMORY(&unit->error);
}

static void release(epca_experiment *base) {
    estimator *self = (estimator *)base;
    for (size_t i = 0; self->observers && i < self->question.count * base->worker_count; i++)
        epca_observer_free(&self->observers[i]);
    free(self->observers);
    epca_panel_free(&self->panel);
    epca_problem_free(&self->drawing.problem);
}

static epca_status measure(const estimator *self, epca_unit *unit, const epca_chunk *chunk,
                           epca_moments *moments) {
    if (self->question.distance > 0)
        return epca_correlation_measure(&self->panel, &self->question, chunk, moments,
                                        &unit->error);
    size_t stride = epca_sample_stride(&self->drawing.problem.window);
    epca_observer *observers = &self->observers[unit->worker * self->question.count];
    for (size_t done = 0; done < chunk->delivered; done += EPCA_TOTAL_BLOCK) {
        size_t count = EPCA_MIN(chunk->delivered - done, EPCA_TOTAL_BLOCK);
        for (size_t i = 0; i < self->question.count; i++) {
            double values[EPCA_TOTAL_BLOCK];
            EPCA_TRY(epca_observable_measure(&self->panel.observables[i], &observers[i],
                                             chunk->samples + done * stride, count, values,
                                             &unit->error));
            epca_moments block = epca_moments_of(values, count);
            epca_moments_merge(&moments[i], &block);
        }
    }
    return EPCA_OK;
}

static epca_status digest(epca_drawing *drawing, epca_unit *unit, const epca_chunk *chunk) {
    const estimator *self = (estimator *)drawing;
    epca_moments *moments = EPCA_NEW(epca_moments, count_means(self));
    if (!moments) return EPCA_NO_MEMORY(&unit->error);
    epca_status status = measure(self, unit, chunk, moments);
    for (size_t i = 0; i < count_means(self); i++) epca_moments_put(&moments[i], &unit->output);
    free(moments);
    return status;
}

static epca_status fold(epca_drawing *drawing, epca_unit *unit, epca_reader *digested,
                        epca_error *error) {
    const estimator *self = (estimator *)drawing;
    (void)unit;
    epca_writer sums = {0};
    epca_reader earlier = epca_reader_of(&drawing->now.sums);
    for (size_t i = 0; i < count_means(self); i++) {
        epca_moments all = epca_moments_get(&earlier), more = epca_moments_get(digested);
        epca_moments_merge(&all, &more);
        epca_moments_put(&all, &sums);
    }
    free(drawing->now.sums.items);
    drawing->now.sums = sums;
    return sums.has_failed ? EPCA_NO_MEMORY(error) : EPCA_OK;
}

static void conclude(epca_experiment *base) {
    const estimator *self = (estimator *)base;
    epca_reader sums = epca_reader_of(&self->drawing.now.sums),
                ranges = epca_reader_of(&self->drawing.facts);
    *self->report = epca_drawing_report(&self->drawing);
    const epca_question *question = &self->question;
    epca_interval *interval = self->intervals;
    for (size_t i = 0; i < question->count; i++) {
        double least = epca_get_real(&ranges), greatest = epca_get_real(&ranges);
        for (uint64_t distance = 0; distance <= question->distance; distance++) {
            epca_moments moments = epca_moments_get(&sums);
            *interval++ = question->distance > 0
                              ? epca_correlation_interval(&moments, base->wanted, least, greatest,
                                                          distance == 0, question->level)
                              : epca_interval_of(&moments, (double)self->report->unresolved, least,
                                                 greatest, question->level);
        }
    }
}

static void free_estimator(epca_experiment *base) {
    epca_drawing_free((epca_drawing *)base);
    free(base);
}

static const epca_experiment_type ESTIMATING = {EPCA_DRAWING_METHODS, .release = release,
                                                .conclude = conclude, .free = free_estimator};
static const epca_drawing_use AVERAGING = {pose, digest, fold, .stops_at_failure = false};

static epca_status new_estimator(const epca_model *model, const epca_job *job,
                                 const epca_question *question, epca_interval *intervals,
                                 epca_report *report, epca_experiment **made, epca_error *error) {
    if (!(question->level >= 0 && question->level < 1))
        return EPCA_REFUSE(error, "the level must lie between 0 and 1, such as 0.95");
    if (question->count == 0) return EPCA_REFUSE(error, "an estimate needs an observable");
    if (question->distance > EPCA_MAX_DISTANCE)
        return EPCA_REFUSE(error, "a correlation may reach a distance of %d at most",
                           EPCA_MAX_DISTANCE);
    EPCA_TRY(epca_check_job(job, error));
    uint64_t identity = epca_identify_text(epca_identify(model, job), "estimate");
    for (size_t i = 0; i < question->count; i++)
        identity = epca_identify_text(identity, question->observables[i]);
    identity = epca_identify_word(identity, question->distance);
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        identity = epca_identify_word(identity, (uint64_t)question->along[axis]);
    estimator *self = EPCA_NEW(estimator, 1);
    if (!self) return EPCA_NO_MEMORY(error);
    *self = (estimator){
        .model = model, .question = *question, .intervals = intervals, .report = report};
    if (question->level == 0) self->question.level = EPCA_DEFAULT_LEVEL;
    epca_drawing_init(&self->drawing, &ESTIMATING, &AVERAGING, job, identity);
    *made = &self->drawing.base;
    return EPCA_OK;
}

epca_status epca_study_add_estimate(epca_study *self, const epca_model *model, const epca_job *job,
                                    const epca_question *question, epca_interval *intervals,
                                    epca_report *report, epca_error *error) {
    epca_experiment *experiment;
    EPCA_TRY(new_estimator(model, job, question, intervals, report, &experiment, error));
    return epca_study_add(self, experiment, error);
}

epca_status epca_estimate(const epca_model *model, const epca_job *job,
                          const epca_question *question, epca_interval *intervals,
                          epca_report *report, epca_error *error) {
    epca_experiment *experiment;
    EPCA_TRY(new_estimator(model, job, question, intervals, report, &experiment, error));
    return epca_run_alone(job, experiment, error);
}
