#include "commands/command.h"
#include "formats/estimates.h"
#include "progress.h"
#include "record.h"
#include "support/allocate.h"
#include "support/number.h"
#include "support/output.h"

#include <stdlib.h>

enum { DEFAULT_SAMPLES = 10000 };
static const double DEFAULT_LEVEL = 0.95;

typedef struct {
    request asked;
    progress_bar bar;
    estimates found;
    output file; /* unopened without -o */
    json_t *document;
} estimation;

static epca_status read_level(const arguments *args, double *level, epca_error *error) {
    const char *text = arguments_text(args, OPTION_LEVEL);
    *level = DEFAULT_LEVEL;
    if (!text || (number_read_real(text, level) && 0 < *level && *level < 1)) return EPCA_OK;
    bool is_percentage = 1 < *level && *level < 100;
    double example = is_percentage ? *level / 100 : DEFAULT_LEVEL;
    char wanted[96];
    snprintf(wanted, sizeof wanted, "a number between 0 and 1, such as %.12g for %.12g%%", example,
             100 * example);
    return arguments_reject(args, OPTION_LEVEL, wanted, error);
}

static epca_status prepare(estimation *self, const arguments *args, epca_error *error) {
    const char *path = arguments_text(args, OPTION_OUTPUT);
    TRY(request_check_output(args, ".csv", error));
    TRY(read_level(args, &self->found.level, error));
    TRY(request_read(args, DEFAULT_SAMPLES, &self->asked, error));
    text_list observables = request_observables(&self->asked);
    self->found.observables = observables.items;
    self->found.count = observables.count;
    self->found.samples = self->asked.job.samples;
    self->found.intervals = allocate(self->found.count, sizeof(epca_interval));
    return path ? output_open(&self->file, path, error) : EPCA_OK;
}

static json_t *make_result(const request *asked, const estimates *found, size_t index) {
    const epca_interval *interval = &found->intervals[index];
    json_t *result = json_object();
    record_parameters(result, asked->model);
    json_put(result, "observable", json_text(found->observables[index]));
    json_put(result, "mean", json_finite(interval->mean));
    json_put(result, "low", json_finite(interval->low));
    json_put(result, "high", json_finite(interval->high));
    json_put(result, "standard_error", json_finite(interval->standard_error));
    json_put(result, "samples", json_unsigned(found->samples));
    json_put(result, "unresolved", json_unsigned(found->report.unresolved));
    record_report(result, &asked->job, &found->report);
    return result;
}

static json_t *make_document(const request *asked, const estimates *found) {
    json_t *document = json_object(), *results = json_array();
    record_request(document, asked);
    json_put(document, "level", json_finite(found->level));
    for (size_t i = 0; i < found->count; i++)
        json_array_append_new(results, make_result(asked, found, i));
    json_put(document, "results", results);
    return document;
}

static epca_status estimate(estimation *self, const arguments *args, epca_error *error) {
    estimates *found = &self->found;
    TRY(prepare(self, args, error));
    progress_attach(&self->bar, &self->asked.job);
    epca_status status =
        epca_estimate(self->asked.model, &self->asked.job,
                      &(epca_question){found->observables, found->count, found->level},
                      found->intervals, &found->report, error);
    progress_finish(&self->bar);
    if (status != EPCA_OK && status != EPCA_NO_ANSWER) return status;

    self->document = make_document(&self->asked, found);
    if (arguments_text(args, OPTION_JSON))
        json_print(stdout, self->document);
    else
        estimates_print_text(found, self->document);
    TRY(flush_standard_output(error));
    if (status != EPCA_OK) return status;

    note_if_absorbing(&found->report);
    if (!self->file.stream) return EPCA_OK;
    estimates_write_csv(self->file.stream, self->document);
    return output_commit(&self->file, error);
}

static epca_status run(const arguments *args, epca_error *error) {
    estimation self = {0};
    epca_status status = estimate(&self, args, error);
    output_close(&self.file);
    json_decref(self.document);
    free(self.found.intervals);
    request_free(&self.asked);
    return status;
}

const command estimate_command = {
    .name = "estimate",
    .usage = "MODEL [OPTIONS]",
    .summary = "Estimate means under the invariant measure, with confidence intervals",
    .details = "MODEL is a model file or a built-in from 'epca models'. Uses 10,000 exact\n"
               "samples unless -n says otherwise. -o writes .csv. In an observable, cells are\n"
               "x[i], x[i,j] or x[name], and mean(F), sum(F) and any(F) range over the\n"
               "translates of F in the window. Without --observe, estimates the frequency of\n"
               "each state.\n",
    .examples = "  epca estimate majority --box=-16..16 --observe 'x[0] == x[1]' -n 1e5\n"
                "  epca estimate hard-core -p p=0.3 --json\n"
                "  epca estimate parallel-ising -p beta=0.2 --torus L,L -p L=16 \\\n"
                "      --observe 'abs(mean(self))' --level 0.99\n",
    .option_groups = GROUP_MODEL | GROUP_DOMAIN | GROUP_SAMPLING | GROUP_OBSERVABLES |
                     GROUP_STATISTICS | GROUP_MACHINE | GROUP_OUTPUT | GROUP_HELP,
    .run = run,
};
