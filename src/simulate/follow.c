/* Estimates from exact samples that are run on. A sample covers all that the observables will
 * depend on, and the noise after it is fresh, so every time has the invariant law. */
#include "engine/readout.h"
#include "estimate/average.h"
#include "estimate/estimator.h"
#include "model/identity.h"
#include "simulate/batch.h"

/* A chunk has one thread unless it is alone. A board this large can then be shared. */
#define BATCH_BITS 0x1p20

typedef struct {
    epca_estimator base;
    uint64_t steps;
    epca_course course;
} follower;

static epca_status pose(epca_estimator *base, epca_unit *unit, const epca_panel **panel) {
    follower *self = (follower *)base;
    epca_course *course = &self->course;
    epca_problem *sampled = &base->drawing.problem;
    *panel = &course->panel;
    EPCA_TRY(epca_course_init(course, base->model, &unit->job,
                              &(epca_scenario){.steps = self->steps, .question = base->question},
                              &unit->error));
    EPCA_TRY(epca_problem_init(sampled, base->model, &unit->job, &unit->error));
    sampled->bounds = course->cells;
    return epca_problem_want_bounds(sampled, &unit->error);
}

static void release(epca_estimator *base) {
    epca_course_free(&((follower *)base)->course);
}

/* The sums are by observable, then by lane. */
static epca_status sum_over_time(epca_batch *batch, const epca_start *start, double *sums) {
    const epca_course *course = batch->course;
    size_t count = batch->selection.count;
    EPCA_TRY(epca_batch_start(batch, start));
    for (uint64_t time = 0; time < course->times.count; time++) {
        EPCA_TRY(epca_batch_advance_to(batch, time));
        for (size_t i = 0; i < course->observable_count; i++) {
            EPCA_TRY(epca_batch_measure(batch, i));
            for (size_t lane = 0; lane < count; lane++)
                sums[i * count + lane] += batch->values[lane];
        }
    }
    return EPCA_OK;
}

static epca_status follow_batch(const epca_course *course, epca_unit *unit, uint64_t first,
                                const epca_tiling *samples, epca_moments *moments) {
    size_t count = samples->count;
    double *sums = EPCA_NEW(double, course->observable_count *count);
    if (!sums) return EPCA_NO_MEMORY(&unit->error);
    epca_watch watch;
    epca_watch_init(&watch, &unit->job);
    watch.max_seconds = 0; /* the limit is on the search into the past */
    epca_batch batch;
    epca_batch_spec spec = {EPCA_FOR_FOLLOWING, first, count,
                            .lanes = epca_lanes_for(&course->problem.system, count)};
    epca_status status = epca_batch_init(&batch, course, &spec, &watch, unit->job.threads);
    if (status == EPCA_OK) status = sum_over_time(&batch, &(epca_start){.tiling = *samples}, sums);
    if (status != EPCA_OK) unit->error = batch.runner.error;
    for (size_t i = 0; i < course->observable_count * count; i++)
        sums[i] /= (double)course->times.count;
    for (size_t i = 0; i < course->observable_count; i++) {
        epca_moments more = epca_moments_of(sums + i * count, count);
        epca_moments_merge(&moments[i], &more);
    }
    epca_batch_free(&batch);
    free(sums);
    return status;
}

static epca_status measure(const epca_estimator *base, epca_unit *unit, const epca_chunk *chunk,
                           epca_moments *moments) {
    const epca_course *course = &((const follower *)base)->course;
    size_t stride = epca_sample_stride(&base->drawing.problem.window),
           fitting = (size_t)(BATCH_BITS / epca_bounds_volume(&course->cells)),
           most = epca_lanes_for(&course->problem.system, fitting < 8 ? 1 : fitting);
    for (size_t done = 0; done < chunk->delivered; done += most) {
        epca_tiling samples = {course->cells, chunk->samples + done * stride,
                               EPCA_MIN(chunk->delivered - done, most), stride};
        EPCA_TRY(follow_batch(course, unit, chunk->first + done, &samples, moments));
    }
    return EPCA_OK;
}

static epca_interval interval_of(const epca_estimator *self, const epca_moments *moments,
                                 double least, double greatest, uint64_t distance) {
    (void)distance;
    double unresolved = (double)self->report->unresolved, level = self->question.level;
    if (unresolved > 0 || moments->count < 2)
        return epca_interval_of(moments, unresolved, least, greatest, level);
    epca_average average = epca_average_of(*moments);
    return epca_average_interval(&average, least, greatest, &(epca_confidence){.level = level});
}

static const epca_estimator_way FOLLOWING = {sizeof(follower), pose, measure, release, interval_of};

epca_status epca_study_add_followed_estimate(epca_study *self, const epca_model *model,
                                             const epca_job *job, const epca_question *question,
                                             uint64_t steps, epca_interval *intervals,
                                             epca_report *report, epca_error *error) {
    if (steps == 0)
        return epca_study_add_estimate(self, model, job, question, intervals, report, error);
    if (question->distance > 0)
        return EPCA_REFUSE(error, "a correlation cannot be followed in time");
    epca_experiment *experiment;
    EPCA_TRY(epca_estimator_new(&FOLLOWING, model, job, question, intervals, report, &experiment,
                                error));
    ((follower *)experiment)->steps = steps;
    experiment->identity = epca_identify_word(experiment->identity, steps);
    return epca_study_add(self, experiment, error);
}
