#include "survey.h"

#include "formats/results_csv.h"
#include "plot.h"
#include "record.h"
#include "support/allocate.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FAILURES_NOTED = 5 };

epca_status survey_read(survey *self, const arguments *args, uint64_t default_samples,
                        epca_error *error) {
    TRY(request_read_sweep(args, default_samples, &self->asked, error));
    TRY(plot_prepare(&self->asked, error));
    progress_attach(&self->bar, &self->asked.job);
    self->count = epca_sweep_point_count(self->asked.sweep);
    self->points = allocate(self->count, sizeof *self->points);
    for (size_t i = 0; i < self->count; i++) {
        survey_point *point = &self->points[i];
        point->survey = self;
        point->status = request_at_point(&self->asked, i, &point->asked, &point->error);
        point->has_regions = point->status == EPCA_OK;
    }
    return EPCA_OK;
}

void survey_free(survey *self) {
    epca_study_free(self->study);
    output_close(&self->file);
    json_decref(self->document);
    for (size_t i = 0; i < self->count; i++) free(self->points[i].own), free(self->points[i].rows);
    free(self->points);
    free(self->label);
    request_free(&self->asked);
}

bool survey_is_sweep(const survey *self) {
    return epca_sweep_axis_count(self->asked.sweep) > 0;
}

static const char *csv_path(const survey *self) {
    return self->leaves_output ? NULL : arguments_text(self->asked.args, OPTION_OUTPUT);
}

/* ---- Running ---- */

static bool has_anything_to_show(const survey *self) {
    for (size_t i = 0; i < self->count; i++)
        if (self->points[i].status == EPCA_OK || self->points[i].status == EPCA_NO_ANSWER)
            return true;
    return false;
}

static epca_status run_study(survey *self, epca_status (*add)(survey_point *, epca_error *),
                             epca_error *error) {
    const char *path = csv_path(self);
    if (path) TRY(output_open(&self->file, path, error));
    /* It can be written, and a killed run should not leave it behind. */
    if (self->file.target) output_close(&self->file);
    TRY(epca_study_new(&self->asked.job, &self->study, error));
    for (survey_point *point = self->points; point < self->points + self->count; point++)
        if (point->status == EPCA_OK) point->status = add(point, &point->error);
    if (!has_anything_to_show(self)) return EPCA_OK;
    TRY(epca_study_run(self->study, error));
    size_t added = 0;
    for (survey_point *point = self->points; point < self->points + self->count; point++)
        if (point->status == EPCA_OK)
            point->status = epca_study_outcome(self->study, added++, &point->error);
    return EPCA_OK;
}

epca_status survey_run(survey *self, epca_status (*add)(survey_point *, epca_error *),
                       epca_error *error) {
    epca_status status = has_anything_to_show(self) ? run_study(self, add, error) : EPCA_OK;
    progress_finish(&self->bar);
    if (status != EPCA_OK || has_anything_to_show(self)) return status;
    *error = self->points[0].error;
    return self->points[0].status;
}

static epca_status calculate(void *context, const epca_job *job, char **result, epca_error *error) {
    const survey_point *point = context;
    json_t *rows = json_array();
    epca_status status = point->survey->calculation(point, job, rows, error);
    *result = json_dumps(rows, JSON_COMPACT);
    json_decref(rows);
    return status;
}

static epca_status add_calculation(survey_point *point, epca_error *error) {
    const request *asked = &point->asked;
    return epca_study_add_calculation(point->survey->study, asked->model, &asked->job,
                                      point->survey->label, calculate, point, &point->rows, error);
}

epca_status survey_calculate(survey *self, json_t *label, survey_calculation *calculation,
                             epca_error *error) {
    self->label = json_plain_text(label);
    json_decref(label);
    self->calculation = calculation;
    return survey_run(self, add_calculation, error);
}

/* ---- Results ---- */

void survey_calculated_rows(const survey_point *point, json_t *rows) {
    json_t *calculated = point->rows ? json_loads(point->rows, 0, NULL) : NULL;
    json_array_extend(rows, calculated);
    json_decref(calculated);
}

/* Each row has its own domain and window. Where those vary, the record has them as typed. */
static json_t *describe_point(survey *self, const survey_point *point) {
    static const char *const PLACES[] = {"domain", "window"};
    json_t *described = json_object(), *own = json_object();
    record_parameters(described, &point->asked);
    record_system(own, &point->asked);
    for (size_t i = 0; survey_is_sweep(self) && i < sizeof PLACES / sizeof *PLACES; i++) {
        if (!point->has_regions) record_as_typed(own, PLACES[i], self->asked.args);
        json_t *place = json_object_get(own, PLACES[i]);
        if (place) json_object_set(described, PLACES[i], place);
        if (place && !json_equal(place, json_object_get(self->document, PLACES[i])))
            record_as_typed(self->document, PLACES[i], self->asked.args);
    }
    json_decref(own);
    return described;
}

static void gather_point(survey *self, const survey_point *point, survey_rows *add_rows,
                         json_t *results) {
    json_t *described = describe_point(self, point), *rows = json_array();
    add_rows(point, rows);
    if (json_array_size(rows) == 0 && point->status != EPCA_OK)
        json_array_append_new(rows, json_object());
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_copy(described);
        json_object_update(row, json_array_get(rows, i));
        json_array_set_new(rows, i, json_null()); /* a long series is then held only once */
        if (survey_is_sweep(self)) {
            json_put(row, "status", json_unsigned(point->status));
            json_put(row, "message", json_text(point->status ? point->error.message : NULL));
        }
        json_array_append_new(results, row);
    }
    json_decref(rows);
    json_decref(described);
}

void survey_gather(survey *self, json_t *record, survey_rows *add_rows) {
    const epca_sweep *sweep = self->asked.sweep;
    json_t *results = json_array(), *axes = json_array();
    self->document = record;
    for (size_t i = 0; i < self->count; i++)
        gather_point(self, &self->points[i], add_rows, results);
    for (size_t i = 0; i < epca_sweep_axis_count(sweep); i++)
        json_array_append_new(axes, json_text(request_axis_name(&self->asked, i)));
    if (survey_is_sweep(self)) json_object_set(record, "sweep", axes);
    json_decref(axes);
    json_put(record, "results", results);
}

static void note_failure(const survey *self, const survey_point *point) {
    char *text = allocate_text("%s", "");
    for (size_t i = 0; i < epca_sweep_axis_count(self->asked.sweep); i++)
        extend_list(&text, ", ", request_axis_name(&self->asked, i),
                    epca_model_parameter_formula(point->asked.model,
                                                 epca_sweep_axis(self->asked.sweep, i)));
    note("at %s: %s", text, point->error.message);
    free(text);
}

/* The machine's failure is the worst, then the highest code. */
static epca_status note_failures(const survey *self, size_t *count) {
    epca_status worst = EPCA_OK;
    for (const survey_point *point = self->points; point < self->points + self->count; point++) {
        if (point->status == EPCA_OK) continue;
        if (++*count <= MOST_FAILURES_NOTED && survey_is_sweep(self)) note_failure(self, point);
        if (worst != EPCA_SYSTEM_ERROR &&
            (point->status > worst || point->status == EPCA_SYSTEM_ERROR))
            worst = point->status;
    }
    return worst;
}

static epca_status write_files(survey *self, epca_error *error) {
    const char *path = csv_path(self);
    if (path) {
        if (!self->file.stream) TRY(output_open(&self->file, path, error));
        results_write_csv(self->file.stream, self->document);
        TRY(output_commit(&self->file, error));
    }
    return plot_write(self->asked.args, self->document, error);
}

static bool has_any_result(const survey *self) {
    for (size_t i = 0; i < self->count; i++)
        if (self->points[i].status == EPCA_OK) return true;
    return false;
}

/* The files come first, so that a reader who leaves early cannot lose them. */
epca_status survey_finish(survey *self, void (*print_text)(json_t *document), epca_error *error) {
    epca_status written = has_any_result(self) ? write_files(self, error) : EPCA_OK;
    if (arguments_text(self->asked.args, OPTION_JSON))
        json_print(stdout, self->document);
    else
        print_text(self->document);
    TRY(flush_standard_output(error));
    size_t failures = 0;
    epca_status worst = note_failures(self, &failures);
    TRY(written);
    if (worst == EPCA_OK) return EPCA_OK;
    if (!survey_is_sweep(self)) return fail(error, worst, "%s", self->points[0].error.message);
    return fail(error, worst, "%zu of the %zu points failed", failures, self->count);
}
