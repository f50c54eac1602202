#include "commands/command.h"
#include "formats/diagnosis.h"
#include "progress.h"
#include "record.h"
#include "support/message.h"
#include "support/number.h"

#include <stdio.h>

static epca_status read_effort(const arguments *args, double *effort, epca_error *error) {
    const char *text = arguments_text(args, OPTION_EFFORT);
    *effort = 1;
    if (!text || (number_read_real(text, effort) && 0 < *effort && *effort <= EPCA_MAX_EFFORT))
        return EPCA_OK;
    return arguments_reject(args, OPTION_EFFORT, "a number above 0 and at most 1e6", error);
}

static void print_json(const request *asked, double effort, const epca_diagnosis *found) {
    json_t *document = json_object(), *results = json_array(), *result = json_object();
    record_request(document, asked);
    json_put(document, "effort", json_finite(effort));
    record_parameters(result, asked->model);
    diagnosis_record(result, found, asked->model);
    json_array_append_new(results, result);
    json_put(document, "results", results);
    json_print(stdout, document);
    json_decref(document);
}

static epca_status check(const arguments *args, request *asked, epca_error *error) {
    double effort;
    TRY(read_effort(args, &effort, error));
    TRY(request_read(args, 1, asked, error));
    progress_bar bar;
    epca_diagnosis found;
    progress_attach(&bar, &asked->job);
    epca_status status = epca_check(asked->model, &asked->job, effort, &found, error);
    progress_finish(&bar);
    TRY(status);
    if (arguments_text(args, OPTION_JSON))
        print_json(asked, effort, &found);
    else
        diagnosis_print_text(&found, asked->model, asked->job.seed);
    return EPCA_OK;
}

static epca_status run(const arguments *args, epca_error *error) {
    request asked = {0};
    epca_status status = check(args, &asked, error);
    request_free(&asked);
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
                "  epca check eca -p rule=8 --json\n",
    .option_groups = GROUP_MODEL | GROUP_DOMAIN | GROUP_SAMPLING | GROUP_CHECKING | GROUP_MACHINE |
                     GROUP_JSON | GROUP_HELP,
    .options_left_out = OPTION_BIT(OPTION_WINDOW) | OPTION_BIT(OPTION_SAMPLES) |
                        OPTION_BIT(OPTION_METHOD) | OPTION_BIT(OPTION_MAX_DEPTH) |
                        OPTION_BIT(OPTION_MAX_TIME),
    .run = run,
};
