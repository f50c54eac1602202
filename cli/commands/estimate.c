#include "commands/command.h"
#include "formats/estimates.h"
#include "record.h"
#include "support/allocate.h"
#include "support/number.h"
#include "survey.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_SAMPLES = 10000 };

typedef struct {
    epca_question question;
    uint64_t followed_steps;
} estimating;

typedef struct {
    epca_report report;
    epca_interval intervals[];
} findings;

/* The step may use parameters, so each point has its own. */
static epca_status read_step(const request *asked, epca_question *question, epca_error *error) {
    const arguments *args = asked->args;
    const char *along = arguments_text(args, OPTION_ALONG);
    if (!along) return EPCA_OK;
    if (question->distance == 0) return fail(error, EPCA_BAD_INPUT, "--along needs --correlation");
    epca_region step;
    TRY(epca_region_parse(asked->model, along, &step, error));
    bool is_point = step.dimension == request_dimension(asked), moves = false;
    for (int axis = 0; axis < step.dimension; axis++) {
        question->along[axis] = step.low[axis];
        is_point &= step.low[axis] == step.high[axis];
        moves |= step.low[axis] != 0;
    }
    if (is_point && moves) return EPCA_OK;
    return arguments_reject(args, OPTION_ALONG, "a whole number for each axis, not all 0", error);
}

static size_t count_means(const epca_question *question) {
    return question->count * (question->distance + 1);
}

static epca_status add_point(survey_point *point, epca_error *error) {
    const estimating *wanted = point->survey->context;
    epca_question question = wanted->question;
    TRY(read_step(&point->asked, &question, error));
    findings *found = point->own =
        allocate(1, sizeof *found + count_means(&question) * sizeof *found->intervals);
    return epca_study_add_followed_estimate(point->survey->study, point->asked.model,
                                            &point->asked.job, &question, wanted->followed_steps,
                                            found->intervals, &found->report, error);
}

static void add_rows(const survey_point *point, json_t *rows) {
    const estimating *wanted = point->survey->context;
    const epca_question *question = &wanted->question;
    const epca_job *job = &point->asked.job;
    const findings *found = point->own;
    bool has_run = point->status == EPCA_OK || point->status == EPCA_NO_ANSWER;
    epca_report report = has_run ? found->report : (epca_report){.unresolved = job->samples};
    for (size_t i = 0; i < count_means(question); i++) {
        epca_interval interval =
            has_run ? found->intervals[i] : (epca_interval){NAN, NAN, NAN, NAN};
        json_t *row = json_object();
        json_put(row, "observable", json_text(question->observables[i / (question->distance + 1)]));
        if (question->distance > 0)
            json_put(row, "distance", json_unsigned(i % (question->distance + 1)));
        estimates_put_interval(row, &interval, job->samples);
        json_put(row, "unresolved", json_unsigned(report.unresolved));
        record_report(row, job, &report);
        json_array_append_new(rows, row);
    }
}

static epca_status estimate(survey *self, const arguments *args, epca_error *error) {
    estimating *wanted = self->context;
    epca_question *question = &wanted->question;
    TRY(request_check_output(args, ".csv", error));
    TRY(request_read_level(args, &question->level, error));
    TRY(survey_read(self, args, DEFAULT_SAMPLES, error));
    TRY(arguments_whole(args, OPTION_CORRELATION, 1, EPCA_MAX_DISTANCE, &question->distance,
                        error));
    TRY(arguments_whole(args, OPTION_FOLLOW, 0, UINT64_MAX, &wanted->followed_steps, error));
    text_list observables =
        question->distance > 0 ? request_fields(&self->asked) : request_observables(&self->asked);
    question->observables = observables.items;
    question->count = observables.count;
    TRY(survey_run(self, add_point, error));

    json_t *record = json_object();
    record_request(record, &self->points[0].asked);
    json_put(record, "level", json_finite(question->level));
    if (wanted->followed_steps > 0)
        json_put(record, "follow", json_unsigned(wanted->followed_steps));
    if (question->distance > 0) json_put(record, "statistic", json_text("covariance"));
    if (arguments_text(args, OPTION_ALONG))
        json_put(record, "along", json_text(arguments_text(args, OPTION_ALONG)));
    survey_gather(self, record, add_rows);
    epca_status status = survey_finish(self, estimates_print_text, error);
    for (const survey_point *point = self->points; point < self->points + self->count; point++) {
        const findings *found = point->own;
        if (point->status != EPCA_OK || !found->report.absorbing) continue;
        note_absorbing(survey_is_sweep(self));
        break;
    }
    return status;
}

static epca_status run(const arguments *args, epca_error *error) {
    survey self = {.context = &(estimating){.followed_steps = 0}};
    epca_status status = estimate(&self, args, error);
    survey_free(&self);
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
    .examples =
        "  epca estimate majority --box=-16..16 --observe 'x[0] == x[1]' -n 1e5\n"
        "  epca estimate hard-core -p p=0.1:0.5:0.1 -o density.csv\n"
        "  epca estimate parallel-ising -p beta=0.2 --torus L,L -p L=16 \\\n"
        "      --observe 'abs(mean(self))' --level 0.99\n"
        "  epca estimate majority -p alpha=0.5 --box=-64..64 --correlation 20 --plot c.svg\n",
    .option_groups = GROUP_MODEL | GROUP_DOMAIN | GROUP_SAMPLING | GROUP_OBSERVABLES |
                     GROUP_STATISTICS | GROUP_ESTIMATING | GROUP_MACHINE | GROUP_OUTPUT |
                     GROUP_SWEEP | GROUP_PLOT | GROUP_LONG_RUNS | GROUP_HELP,
    .run = run,
};
