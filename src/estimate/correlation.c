#include "estimate/correlation.h"

#include "engine/readout.h"
#include "estimate/dot.h"

#include <inttypes.h>
#include <stdio.h>

static const epca_total *total_of(const epca_observable *observable) {
    return &observable->parts.items[0].total;
}

static epca_point shift_at(const epca_problem *problem, const epca_question *question,
                           uint64_t distance) {
    int first = EPCA_MAX_DIMENSION - problem->system.dimension;
    epca_point shift = {{0}};
    bool is_given = false;
    for (int axis = first; axis < EPCA_MAX_DIMENSION; axis++) {
        shift.at[axis] = (int64_t)distance * question->along[axis - first];
        is_given |= question->along[axis - first] != 0;
    }
    if (!is_given) shift.at[first] = (int64_t)distance;
    return shift;
}

/* The translates whose shift is a translate too, once it has wrapped round a torus. */
static epca_bounds paired_translates(const epca_total *total, epca_point shift) {
    epca_bounds paired = total->translates;
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++) {
        if (epca_goes_round(&total->problem->system, &paired, axis)) continue;
        *(shift.at[axis] < 0 ? &paired.low.at[axis] : &paired.high.at[axis]) -= shift.at[axis];
    }
    return paired;
}

static epca_status check_question(const epca_problem *problem, const epca_question *question,
                                  epca_error *error) {
    if (problem->system.shape == EPCA_ON_LIST)
        return EPCA_REFUSE(error, "listed cells have no distances, and so no correlation function");
    if (problem->system.shape == EPCA_ON_LATTICE && !problem->has_own_window)
        return EPCA_REFUSE(error, "on the infinite lattice, a correlation needs a --window");
    if (problem->samples < 2) return EPCA_REFUSE(error, "a correlation needs two samples or more");
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++) {
        int64_t step = question->along[axis];
        if (step < -EPCA_MAX_DISTANCE || step > EPCA_MAX_DISTANCE ||
            (step != 0 && axis >= problem->system.dimension))
            return EPCA_REFUSE(error,
                               "the step of a correlation needs %d coordinates, each of "
                               "size %d at most",
                               problem->system.dimension, EPCA_MAX_DISTANCE);
    }
    return EPCA_OK;
}

static epca_status check_observable(const epca_observable *observable, const char *text,
                                    const epca_question *question, epca_error *error) {
    if (observable->formula->kind != EPCA_MEAN)
        return EPCA_REFUSE(error, "the brackets of '%.100s' do not match", text);
    const epca_total *total = total_of(observable);
    epca_bounds paired =
        paired_translates(total, shift_at(observable->problem, question, question->distance));
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        if (epca_bounds_side(&paired, axis) < 1)
            return EPCA_REFUSE(
                error, "no two translates of '%.100s' fit in the window at distance %" PRIu64, text,
                question->distance);
    return epca_problem_check_memory(
        observable->problem, 2 * sizeof(double) * epca_bounds_volume(&total->translates), error);
}

epca_status epca_correlation_pose(epca_panel *panel, const epca_model *model, epca_problem *problem,
                                  const epca_question *question, epca_error *error) {
    EPCA_TRY(check_question(problem, question, error));
    char **means = EPCA_NEW(char *, question->count);
    size_t count = 0;
    while (means && count < question->count &&
           asprintf(&means[count], "mean(%s)", question->observables[count]) >= 0)
        count++;
    epca_status status =
        count < question->count
            ? EPCA_NO_MEMORY(error)
            : epca_panel_init(panel, model, problem, (const char **)means, count, error);
    for (size_t i = 0; i < count; i++) {
        if (status == EPCA_OK)
            status =
                check_observable(&panel->observables[i], question->observables[i], question, error);
        free(means[i]);
    }
    free(means);
    return status;
}

static double mean_product(const epca_total *total, const double *field, epca_point shift) {
    const epca_bounds *all = &total->translates, paired = paired_translates(total, shift);
    size_t length = (size_t)epca_bounds_side(&paired, EPCA_LAST_AXIS);
    double sum = 0;
    for (size_t row = 0; row < epca_bounds_row_count(&paired); row++) {
        epca_point from = epca_bounds_row_start(&paired, row);
        epca_run to = epca_run_wrap(all, (epca_run){epca_point_add(from, shift), length});
        const double *a = field + epca_bounds_index(all, from),
                     *b = field + epca_bounds_index(all, to.start);
        sum += epca_dot(a, b, to.length);
        if (to.length < length)
            sum += epca_dot(a + to.length, b + to.length - length, length - to.length);
    }
    return sum / epca_bounds_volume(&paired);
}

static void measure_pairs(const epca_total *total, const epca_question *question,
                          const epca_chunk *chunk, double *field, epca_moments *moments) {
    size_t stride = epca_sample_stride(&total->problem->window),
           size = (size_t)epca_bounds_volume(&total->translates);
    double scale = mpq_get_d(total->scale);
    for (size_t first = 0; first + 1 < chunk->count; first += 2) {
        epca_total_list(total, chunk->samples + first * stride, field);
        epca_total_list(total, chunk->samples + (first + 1) * stride, field + size);
        for (size_t i = 0; i < size; i++) field[i] = (field[i] - field[size + i]) / scale;
        for (uint64_t distance = 0; distance <= question->distance; distance++) {
            double value =
                mean_product(total, field, shift_at(total->problem, question, distance)) / 2;
            epca_moments_merge(&moments[distance], &(epca_moments){1, value, 0, value, value});
        }
    }
}

epca_status epca_correlation_measure(const epca_panel *panel, const epca_question *question,
                                     const epca_chunk *chunk, epca_moments *moments,
                                     epca_error *error) {
    for (size_t i = 0; chunk->delivered == chunk->count && i < panel->count; i++) {
        const epca_total *total = total_of(&panel->observables[i]);
        double *field = EPCA_NEW(double, 2 * (size_t)epca_bounds_volume(&total->translates));
        if (!field) return EPCA_NO_MEMORY(error);
        measure_pairs(total, question, chunk, field, moments + i * (question->distance + 1));
        free(field);
    }
    return EPCA_OK;
}

epca_interval epca_correlation_interval(const epca_moments *moments, uint64_t samples, double least,
                                        double greatest, bool is_variance, double level) {
    uint64_t pairs = samples / 2;
    double extreme = (greatest - least) * (greatest - least) / 2;
    return epca_interval_of(moments, (double)pairs - moments->count, is_variance ? 0 : -extreme,
                            extreme, level);
}
