#include "commands/command.h"
#include "formats/solution.h"
#include "progress.h"
#include "record.h"
#include "support/message.h"

#include <string.h>

enum { MOST_JSON_CONFIGURATIONS = 4096 };

static const char *const solver_names[] = {
    [EPCA_SOLVER_AUTO] = "auto",
    [EPCA_SOLVER_KRYLOV] = "krylov",
    [EPCA_SOLVER_ELIMINATION] = "elimination",
    [EPCA_SOLVER_RATIONAL] = "rational",
};

typedef struct {
    request asked;
    progress_bar bar;
    text_list observables;
    epca_solution *solution;
    output file; /* unopened without -o */
    json_t *document;
} solving;

static epca_status read_solver(const arguments *args, epca_solver *solver, epca_error *error) {
    const char *name = arguments_text(args, OPTION_SOLVER);
    bool is_rational = arguments_text(args, OPTION_RATIONAL);
    *solver = is_rational ? EPCA_SOLVER_RATIONAL : EPCA_SOLVER_AUTO;
    if (!name) return EPCA_OK;
    if (is_rational)
        return fail(error, EPCA_BAD_INPUT, "--rational and --solver conflict; give only one");
    for (; *solver <= EPCA_SOLVER_RATIONAL; ++*solver)
        if (strcmp(name, solver_names[*solver]) == 0) return EPCA_OK;
    return arguments_reject(args, OPTION_SOLVER, "auto, krylov, elimination or rational", error);
}

static json_t *make_result(const solving *self, size_t index) {
    epca_mean mean = epca_solution_mean(self->solution, index);
    json_t *result = json_object();
    record_parameters(result, self->asked.model);
    json_put(result, "observable", json_text(self->observables.items[index]));
    json_put(result, "mean", json_finite(mean.mean));
    json_put(result, "error_bound", json_finite(mean.error_bound));
    if (mean.fraction) json_put(result, "fraction", json_text(mean.fraction));
    return result;
}

static json_t *make_law(const epca_window_law *law) {
    json_t *list = json_array();
    for (size_t i = 0; i < law->configurations; i++)
        json_array_append_new(list, law->fractions ? json_text(law->fractions[i])
                                                   : json_finite(law->probabilities[i]));
    return list;
}

static json_t *make_document(const solving *self) {
    epca_summary summary = epca_solution_summary(self->solution);
    epca_window_law law = epca_solution_law(self->solution);
    json_t *document = json_object(), *results = json_array();
    record_system(document, &self->asked);
    json_put(document, "configurations", json_unsigned(summary.configurations));
    json_put(document, "recurrent", json_unsigned(summary.recurrent));
    json_put(document, "period", json_unsigned(summary.period));
    json_put(document, "solver", json_text(solver_names[summary.solver]));
    json_put(document, "residual", json_finite(summary.residual));
    json_put(document, "error_bound", json_finite(summary.error_bound));
    if (self->asked.job.window.dimension > 0 && law.configurations <= MOST_JSON_CONFIGURATIONS)
        json_put(document, "law", make_law(&law));
    for (size_t i = 0; i < self->observables.count; i++)
        json_array_append_new(results, make_result(self, i));
    json_put(document, "results", results);
    return document;
}

static epca_status solve(solving *self, const arguments *args, epca_error *error) {
    const char *path = arguments_text(args, OPTION_OUTPUT);
    epca_solver solver;
    TRY(request_check_output(args, ".csv", error));
    TRY(read_solver(args, &solver, error));
    TRY(request_read(args, 1, &self->asked, error));
    self->observables = request_observables(&self->asked);
    if (path) TRY(output_open(&self->file, path, error));

    progress_attach(&self->bar, &self->asked.job);
    epca_status status =
        epca_solve(self->asked.model, &self->asked.job, solver, self->observables.items,
                   self->observables.count, &self->solution, error);
    progress_finish(&self->bar);
    if (status != EPCA_OK) return status;

    self->document = make_document(self);
    if (arguments_text(args, OPTION_JSON))
        json_print(stdout, self->document);
    else
        solution_print_text(self->solution, self->asked.model, self->document);
    TRY(flush_standard_output(error));
    if (!path) return EPCA_OK;
    TRY(solution_write_csv(self->solution, self->asked.model, &self->file, error));
    return output_commit(&self->file, error);
}

static epca_status run(const arguments *args, epca_error *error) {
    solving self = {0};
    epca_status status = solve(&self, args, error);
    output_close(&self.file);
    json_decref(self.document);
    epca_solution_free(self.solution);
    request_free(&self.asked);
    return status;
}

const command solve_command = {
    .name = "solve",
    .usage = "MODEL [OPTIONS]",
    .summary = "Compute the invariant measure of a small finite system",
    .details = "MODEL is a model file or a built-in from 'epca models'. Needs a finite domain,\n"
               "of up to about 25 two-state cells. Draws no samples: every result comes with a\n"
               "proven bound on its error, or as an exact fraction. -o writes the law of the\n"
               "window as .csv. Observables are those of 'epca estimate'.\n",
    .examples = "  epca solve majority --ring 15 --observe 'x[0] == x[1]'\n"
                "  epca solve majority --box=-4..4 --window 0..1 --rational\n"
                "  epca solve parallel-ising --torus 3x3 -o law.csv\n",
    .option_groups = GROUP_MODEL | GROUP_DOMAIN | GROUP_SOLVING | GROUP_OBSERVABLES |
                     GROUP_MACHINE | GROUP_OUTPUT | GROUP_HELP,
    .run = run,
};
