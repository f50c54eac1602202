#include "scenario.h"

#include "formats/saved.h"
#include "record.h"
#include "support/message.h"
#include "support/output.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const option_id CONFLICTS[][2] = {
    {OPTION_EVERY, OPTION_PER_DECADE}, {OPTION_BURN_IN, OPTION_PER_DECADE},
    {OPTION_BURN_IN, OPTION_FROM},     {OPTION_BURN_IN, OPTION_EACH},
    {OPTION_BURN_IN, OPTION_UNTIL},    {OPTION_UNTIL, OPTION_GIVEN}};

static epca_status check_conflicts(const arguments *args, epca_error *error) {
    for (size_t i = 0; i < sizeof CONFLICTS / sizeof *CONFLICTS; i++)
        if (arguments_text(args, CONFLICTS[i][0]) && arguments_text(args, CONFLICTS[i][1]))
            return fail(error, EPCA_BAD_INPUT, "%s and %s conflict; give only one",
                        option_label_of(CONFLICTS[i][0]).text,
                        option_label_of(CONFLICTS[i][1]).text);
    return EPCA_OK;
}

static epca_status read_times(const arguments *args, epca_scenario *scenario, epca_error *error) {
    uint64_t per_decade = 0;
    TRY(arguments_whole(args, OPTION_BURN_IN, 0, UINT64_MAX, &scenario->first_time, error));
    scenario->steps = epca_usual_steps(scenario->recording, scenario->first_time);
    TRY(arguments_whole(args, OPTION_STEPS, 0, UINT64_MAX, &scenario->steps, error));
    TRY(arguments_whole(args, OPTION_FROM, 0, UINT64_MAX, &scenario->first_time, error));
    TRY(arguments_whole(args, OPTION_EVERY, 1, UINT64_MAX, &scenario->every, error));
    TRY(arguments_whole(args, OPTION_PER_DECADE, 1, UINT_MAX, &per_decade, error));
    scenario->per_decade = (unsigned)per_decade;
    return EPCA_OK;
}

epca_status scenario_read(const arguments *args, epca_scenario *scenario, epca_error *error) {
    const char *until = arguments_text(args, OPTION_UNTIL);
    *scenario = (epca_scenario){.start = arguments_text(args, OPTION_START),
                                .changes = args->given[OPTION_SET].items,
                                .change_count = args->given[OPTION_SET].count,
                                .condition = until ? until : arguments_text(args, OPTION_GIVEN)};
    if (arguments_text(args, OPTION_EACH)) scenario->recording = EPCA_EACH_SERIES;
    if (arguments_text(args, OPTION_BURN_IN)) scenario->recording = EPCA_TIME_AVERAGES;
    if (until) scenario->recording = EPCA_STOPPING_TIMES;
    TRY(check_conflicts(args, error));
    TRY(request_read_level(args, &scenario->question.level, error));
    return read_times(args, scenario, error);
}

/* ---- Saved starts ---- */

static epca_status find_start_cells(const request *point, sample_set *set, epca_error *error) {
    const epca_job *job = &point->job;
    int64_t listed = (int64_t)epca_domain_cell_count(&job->domain, point->model);
    *set = (sample_set){point->model, &job->domain, job->domain.region, .cells = 1};
    if (job->domain.kind == EPCA_NATURAL_DOMAIN || job->domain.kind == EPCA_GRAPH)
        set->window = listed > 0 ? (epca_region){1, {0}, {listed - 1}} : job->window;
    if (set->window.dimension == 0)
        return fail(error, EPCA_BAD_INPUT,
                    "a saved start needs its place: give --ring, --torus, --box or --window");
    for (int axis = 0; axis < set->window.dimension; axis++)
        if (set->window.high[axis] < set->window.low[axis] ||
            __builtin_mul_overflow(set->cells, sample_set_side(set, axis), &set->cells))
            return fail(error, EPCA_BAD_INPUT, "the start's region is empty, or far too large");
    return EPCA_OK;
}

epca_status scenario_load_start(const request *point, epca_scenario *scenario, epca_error *error) {
    saved_set saved = {.path = scenario->start};
    bool is_npy = saved.path && path_has_extension(saved.path, ".npy");
    if (!saved.path || (!is_npy && !path_has_extension(saved.path, ".csv"))) return EPCA_OK;
    TRY(find_start_cells(point, &saved.set, error));
    FILE *file = fopen(saved.path, "rb");
    if (!file)
        return fail(error, EPCA_BAD_INPUT, "cannot read %s: %s", saved.path, strerror(errno));
    epca_status status = (is_npy ? saved_read_npy : saved_read_csv)(&saved, file, error);
    fclose(file);
    scenario->start = NULL;
    scenario->configurations = saved.states;
    scenario->configuration_count = saved.set.count;
    scenario->configuration_cells = saved.set.cells;
    return status;
}

/* ---- The record ---- */

void scenario_record(json_t *record, const request *asked, const epca_scenario *scenario) {
    const arguments *args = asked->args;
    const char *start = arguments_text(args, OPTION_START);
    json_put(record, "method", json_text("forward"));
    json_put(record, "start", json_text(start ? start : "random"));
    record_each(record, "set", &args->given[OPTION_SET]);
    json_put(record, "replicas", json_unsigned(asked->job.samples));
    json_put(record, "steps", json_unsigned(scenario->steps));
    json_put(record, scenario->recording == EPCA_TIME_AVERAGES ? "burn_in" : "from",
             json_unsigned(scenario->first_time));
    if (scenario->per_decade > 0)
        json_put(record, "per_decade", json_unsigned(scenario->per_decade));
    else
        json_put(record, "every", json_unsigned(scenario->every ? scenario->every : 1));
    if (scenario->condition)
        json_put(record, scenario->recording == EPCA_STOPPING_TIMES ? "until" : "given",
                 json_text(scenario->condition));
}
