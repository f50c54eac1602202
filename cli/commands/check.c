#include "commands/command.h"
#include "formats/diagnosis.h"
#include "record.h"
#include "support/number.h"
#include "survey.h"

static epca_status read_effort(const arguments *args, double *effort, epca_error *error) {
    const char *text = arguments_text(args, OPTION_EFFORT);
    *effort = 1;
    if (!text || (number_read_real(text, effort) && 0 < *effort && *effort <= EPCA_MAX_EFFORT))
        return EPCA_OK;
    return arguments_reject(args, OPTION_EFFORT, "a number above 0 and at most 1e6", error);
}

static epca_status diagnose(const survey_point *point, const epca_job *job, json_t *rows,
                            epca_error *error) {
    const double *effort = point->survey->context;
    epca_diagnosis found;
    TRY(epca_check(point->asked.model, job, *effort, &found, error));
    json_array_append_new(rows, diagnosis_record(&found, point->asked.model));
    return EPCA_OK;
}

static epca_status check(survey *self, const arguments *args, epca_error *error) {
    double *effort = self->context;
    TRY(request_check_output(args, ".csv", error));
    TRY(read_effort(args, effort, error));
    TRY(survey_read(self, args, 1, error));
    TRY(survey_calculate(self, json_pack("[sf]", "check", *effort), diagnose, error));
    json_t *record = json_object();
    record_request(record, &self->points[0].asked);
    json_put(record, "effort", json_finite(*effort));
    survey_gather(self, record, survey_calculated_rows);
    return survey_finish(self, diagnosis_print_text, error);
}

static epca_status run(const arguments *args, epca_error *error) {
    survey self = {.context = &(double){0}};
    epca_status status = check(&self, args, error);
    survey_free(&self);
    return status;
}

const command check_command = {
    .name = "check",
    .usage = "MODEL [OPTIONS]",
    .summary = "Say whether the PCA and its envelope are ergodic, and why",
    .details = "MODEL is a model file or a built-in from 'epca models'. Each verdict is\n"
               "'ergodic', 'not ergodic' or 'unknown', and the exit code is 0 for all three. It\n"
               "rests on a proof, or on a statistical test that errs with probability at most\n"
               "1e-9. Numbered statements are those of Busic, Mairesse and Marcovici.\n",
    .examples = "  epca check noisy-xor -p epsilon=0.17\n"
                "  epca check majority --ring 9\n"
                "  epca check eca -p rule=0:255:1 -o rules.csv\n",
    .option_groups = GROUP_MODEL | GROUP_DOMAIN | GROUP_SAMPLING | GROUP_CHECKING | GROUP_MACHINE |
                     GROUP_OUTPUT | GROUP_SWEEP | GROUP_LONG_RUNS | GROUP_HELP,
    .options_left_out = OPTION_BIT(OPTION_WINDOW) | OPTION_BIT(OPTION_SAMPLES) |
                        OPTION_BIT(OPTION_METHOD) | OPTION_BIT(OPTION_MAX_DEPTH) |
                        OPTION_BIT(OPTION_MAX_TIME),
    .run = run,
};
