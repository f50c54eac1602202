#include "cluster.h"
#include "commands/command.h"
#include "formats/solution.h"
#include "record.h"
#include "survey.h"

#include <math.h>
#include <string.h>

enum { MOST_JSON_CONFIGURATIONS = 4096 };

typedef struct {
    epca_solver solver;
    text_list observables;
    epca_solution *solution; /* unless this is a sweep, which keeps only the means */
} solving;

static epca_status read_solver(const arguments *args, epca_solver *solver, epca_error *error) {
    const char *name = arguments_text(args, OPTION_SOLVER);
    bool is_rational = arguments_text(args, OPTION_RATIONAL);
    *solver = is_rational ? EPCA_SOLVER_RATIONAL : EPCA_SOLVER_AUTO;
    if (!name) return EPCA_OK;
    if (is_rational)
        return fail(error, EPCA_BAD_INPUT, "--rational and --solver conflict; give only one");
    for (; *solver <= EPCA_SOLVER_RATIONAL; ++*solver)
        if (strcmp(name, epca_solver_name(*solver)) == 0) return EPCA_OK;
    return arguments_reject(args, OPTION_SOLVER, "auto, krylov, elimination or rational", error);
}

static epca_status find_solution(const survey_point *point, const epca_job *job,
                                 epca_solution **solution, epca_error *error) {
    const solving *self = point->survey->context;
    return epca_solve(point->asked.model, job, self->solver, self->observables.items,
                      self->observables.count, solution, error);
}

/* Without a solution, the mean is null. */
static json_t *describe_mean(const solving *self, const epca_solution *solution, size_t index) {
    epca_mean mean = solution ? epca_solution_mean(solution, index) : (epca_mean){NAN, NAN, NULL};
    json_t *row = json_object();
    json_put(row, "observable", json_text(self->observables.items[index]));
    json_put(row, "mean", json_finite(mean.mean));
    json_put(row, "error_bound", json_finite(mean.error_bound));
    if (mean.fraction) json_put(row, "fraction", json_text(mean.fraction));
    return row;
}

static void record_chain(json_t *record, const epca_summary *summary) {
    json_put(record, "configurations", json_unsigned(summary->configurations));
    json_put(record, "recurrent", json_unsigned(summary->recurrent));
    json_put(record, "period", json_unsigned(summary->period));
    json_put(record, "solver", json_text(epca_solver_name(summary->solver)));
    json_put(record, "residual", json_finite(summary->residual));
}

static json_t *make_record(const survey *all) {
    json_t *record = json_object();
    record_system(record, &all->points[0].asked);
    return record;
}

/* ---- A sweep ---- */

static epca_status solve_point(const survey_point *point, const epca_job *job, json_t *rows,
                               epca_error *error) {
    const solving *self = point->survey->context;
    epca_solution *solution;
    TRY(find_solution(point, job, &solution, error));
    epca_summary summary = epca_solution_summary(solution);
    for (size_t i = 0; i < self->observables.count; i++) {
        json_t *row = describe_mean(self, solution, i);
        record_chain(row, &summary);
        json_array_append_new(rows, row);
    }
    epca_solution_free(solution);
    return EPCA_OK;
}

static void add_rows(const survey_point *point, json_t *rows) {
    const solving *self = point->survey->context;
    survey_calculated_rows(point, rows);
    for (size_t i = json_array_size(rows); i < self->observables.count; i++)
        json_array_append_new(rows, describe_mean(self, self->solution, i));
}

static epca_status solve_sweep(survey *all, epca_error *error) {
    const solving *self = all->context;
    json_t *label = json_pack("[ss]", "solve", epca_solver_name(self->solver));
    for (size_t i = 0; i < self->observables.count; i++)
        json_array_append_new(label, json_text(self->observables.items[i]));
    TRY(survey_calculate(all, label, solve_point, error));
    survey_gather(all, make_record(all), add_rows);
    return survey_finish(all, solution_print_sweep, error);
}

/* ---- One system, with its law ---- */

static json_t *make_law(const epca_window_law *law) {
    json_t *list = json_array();
    for (size_t i = 0; i < law->configurations; i++)
        json_array_append_new(list, law->fractions ? json_text(law->fractions[i])
                                                   : json_finite(law->probabilities[i]));
    return list;
}

static json_t *describe_solution(const survey *all, const epca_solution *solution) {
    epca_summary summary = epca_solution_summary(solution);
    epca_window_law law = epca_solution_law(solution);
    json_t *record = make_record(all);
    record_chain(record, &summary);
    json_put(record, "error_bound", json_finite(summary.error_bound));
    if (all->points[0].asked.job.window.dimension > 0 &&
        law.configurations <= MOST_JSON_CONFIGURATIONS)
        json_put(record, "law", make_law(&law));
    return record;
}

static epca_status solve_alone(survey *all, const arguments *args, epca_error *error) {
    solving *self = all->context;
    const survey_point *point = all->points;
    const char *path = arguments_text(args, OPTION_OUTPUT);
    if (point->status != EPCA_OK) return fail(error, point->status, "%s", point->error.message);
    if (arguments_text(args, OPTION_CHECKPOINT) || arguments_text(args, OPTION_PLOT))
        return fail(error, EPCA_BAD_INPUT,
                    "'epca solve' takes --checkpoint and --plot only for a sweep");
    if (cluster_is_follower()) return EPCA_OK;
    if (path) TRY(output_open(&all->file, path, error));
    epca_status status = find_solution(point, &point->asked.job, &self->solution, error);
    progress_finish(&all->bar);
    TRY(status);

    survey_gather(all, describe_solution(all, self->solution), add_rows);
    if (path)
        status = solution_write_csv(self->solution, point->asked.model, &point->asked.job.domain,
                                    &all->file, error);
    if (path && status == EPCA_OK) status = output_commit(&all->file, error);
    if (arguments_text(args, OPTION_JSON))
        json_print(stdout, all->document);
    else
        solution_print_text(self->solution, point->asked.model, all->document);
    return status;
}

static epca_status solve(survey *all, const arguments *args, epca_error *error) {
    solving *self = all->context;
    TRY(request_check_output(args, ".csv", error));
    TRY(read_solver(args, &self->solver, error));
    TRY(survey_read(all, args, 1, error));
    self->observables = request_observables(&all->asked);
    return survey_is_sweep(all) ? solve_sweep(all, error) : solve_alone(all, args, error);
}

static epca_status run(const arguments *args, epca_error *error) {
    solving self = {0};
    survey all = {.context = &self};
    epca_status status = solve(&all, args, error);
    epca_solution_free(self.solution);
    survey_free(&all);
    return status;
}

const command solve_command = {
    .name = "solve",
    .usage = "MODEL [OPTIONS]",
    .summary = "Compute the invariant measure of a small finite system",
    .details = "MODEL is a model file or a built-in from 'epca models'. Needs a finite domain,\n"
               "of up to about 25 two-state cells. Draws no samples: every result comes with a\n"
               "proven bound on its error, or as an exact fraction. -o writes the law of the\n"
               "window as .csv, or a sweep's means. Observables are those of 'epca estimate'.\n",
    .examples = "  epca solve majority --ring 15 --observe 'x[0] == x[1]'\n"
                "  epca solve majority --box=-4..4 --window 0..1 --rational\n"
                "  epca solve parallel-ising --torus 3x3 -o law.csv\n",
    .option_groups = GROUP_MODEL | GROUP_DOMAIN | GROUP_SOLVING | GROUP_OBSERVABLES |
                     GROUP_MACHINE | GROUP_OUTPUT | GROUP_SWEEP | GROUP_PLOT | GROUP_LONG_RUNS |
                     GROUP_HELP,
    .run = run,
};
