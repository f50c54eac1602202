/* Averages observables over a job's samples. Each chunk is summed by the thread that made it, and
 * the chunks are merged in order, so neither threads nor ranks can change a digit. */
#include "engine/readout.h"
#include "estimate/correlation.h"
#include "estimate/estimator.h"
#include "model/identity.h"

typedef epca_estimator estimator;

static size_t count_means(const estimator *self) {
    return self->question.count * (self->question.distance + 1);
}

static epca_status pose(epca_drawing *drawing, epca_unit *unit) {
    estimator *self = (estimator *)drawing;
    const epca_panel *panel;
    EPCA_TRY(self->way->pose(self, unit, &panel));
    for (size_t i = 0; i < self->question.count; i++) {
        epca_put_real(&drawing->own_facts, panel->observables[i].least);
        epca_put_real(&drawing->own_facts, panel->observables[i].greatest);
    }
    return EPCA_OK;
}

static void release(epca_experiment *base) {
    estimator *self = (estimator *)base;
    self->way->release(self);
    epca_problem_free(&self->drawing.problem);
}

static epca_status digest(epca_drawing *drawing, epca_unit *unit, const epca_chunk *chunk) {
    const estimator *self = (estimator *)drawing;
    epca_moments *moments = EPCA_NEW(epca_moments, count_means(self));
    if (!moments) return EPCA_NO_MEMORY(&unit->error);
    epca_status status = self->way->measure(self, unit, chunk, moments);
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
    epca_interval *interval = self->intervals;
    for (size_t i = 0; i < self->question.count; i++) {
        double least = epca_get_real(&ranges), greatest = epca_get_real(&ranges);
        for (uint64_t distance = 0; distance <= self->question.distance; distance++) {
            epca_moments moments = epca_moments_get(&sums);
            *interval++ = self->way->interval_of(self, &moments, least, greatest, distance);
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

epca_status epca_check_level(double *level, epca_error *error) {
    if (*level == 0) *level = EPCA_DEFAULT_LEVEL;
    if (*level > 0 && *level < 1) return EPCA_OK;
    return EPCA_REFUSE(error, "the level must lie between 0 and 1, such as 0.95");
}

epca_status epca_estimator_new(const epca_estimator_way *way, const epca_model *model,
                               const epca_job *job, const epca_question *question,
                               epca_interval *intervals, epca_report *report,
                               epca_experiment **made, epca_error *error) {
    epca_question checked = *question;
    EPCA_TRY(epca_check_level(&checked.level, error));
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
    estimator *self = calloc(1, way->size);
    if (!self) return EPCA_NO_MEMORY(error);
    *self = (estimator){
        .way = way, .model = model, .question = checked, .intervals = intervals, .report = report};
    epca_drawing_init(&self->drawing, &ESTIMATING, &AVERAGING, job, identity);
    *made = &self->drawing.base;
    return EPCA_OK;
}

/* ---- The plain way: each sample, or each pair for a correlation, is looked at once ---- */

typedef struct {
    estimator base;
    epca_panel panel;
    epca_observer *observers; /* by worker, then by observable */
} looker;

static epca_status pose_panel(estimator *base, epca_unit *unit, const epca_panel **panel) {
    looker *self = (looker *)base;
    epca_drawing *drawing = &base->drawing;
    size_t count = base->question.count;
    *panel = &self->panel;
    EPCA_TRY(epca_problem_init(&drawing->problem, base->model, &unit->job, &unit->error));
    drawing->problem.pairs_samples = base->question.distance > 0;
    if (drawing->problem.pairs_samples)
        return epca_correlation_pose(&self->panel, base->model, &drawing->problem, &base->question,
                                     &unit->error);
    EPCA_TRY(epca_panel_init(&self->panel, base->model, &drawing->problem,
                             base->question.observables, count, &unit->error));
    self->observers = EPCA_NEW(epca_observer, count * drawing->base.worker_count);
    return self->observers ? EPCA_OK : EPCA_NO_MEMORY(&unit->error);
}

static void release_panel(estimator *base) {
    looker *self = (looker *)base;
    size_t count = base->question.count * base->drawing.base.worker_count;
    for (size_t i = 0; self->observers && i < count; i++) epca_observer_free(&self->observers[i]);
    free(self->observers);
    epca_panel_free(&self->panel);
}

static epca_status look(const estimator *base, epca_unit *unit, const epca_chunk *chunk,
                        epca_moments *moments) {
    const looker *self = (const looker *)base;
    if (base->question.distance > 0)
        return epca_correlation_measure(&self->panel, &base->question, chunk, moments,
                                        &unit->error);
    size_t stride = epca_sample_stride(&base->drawing.problem.window);
    epca_observer *observers = &self->observers[unit->worker * base->question.count];
    for (size_t done = 0; done < chunk->delivered; done += EPCA_TOTAL_BLOCK) {
        size_t count = EPCA_MIN(chunk->delivered - done, EPCA_TOTAL_BLOCK);
        for (size_t i = 0; i < base->question.count; i++) {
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

static epca_interval interval_of(const estimator *self, const epca_moments *moments, double least,
                                 double greatest, uint64_t distance) {
    double level = self->question.level;
    if (self->question.distance == 0)
        return epca_interval_of(moments, (double)self->report->unresolved, least, greatest, level);
    return epca_correlation_interval(moments, self->drawing.base.wanted, least, greatest,
                                     distance == 0, level);
}

static const epca_estimator_way LOOKING = {sizeof(looker), pose_panel, look, release_panel,
                                           interval_of};

epca_status epca_study_add_estimate(epca_study *self, const epca_model *model, const epca_job *job,
                                    const epca_question *question, epca_interval *intervals,
                                    epca_report *report, epca_error *error) {
    epca_experiment *experiment;
    EPCA_TRY(
        epca_estimator_new(&LOOKING, model, job, question, intervals, report, &experiment, error));
    return epca_study_add(self, experiment, error);
}

epca_status epca_estimate(const epca_model *model, const epca_job *job,
                          const epca_question *question, epca_interval *intervals,
                          epca_report *report, epca_error *error) {
    epca_experiment *experiment;
    EPCA_TRY(
        epca_estimator_new(&LOOKING, model, job, question, intervals, report, &experiment, error));
    return epca_run_alone(job, experiment, error);
}
