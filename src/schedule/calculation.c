/* The experiment of one unit, which calls a function and keeps the text that it returns. */
#include "model/identity.h"
#include "schedule/experiment.h"

#include <string.h>

typedef struct {
    epca_experiment base;
    epca_calculation *function;
    void *context;
    char **result;
    bool is_issued;
} calculation;

static bool issue(epca_experiment *base, epca_writer *input) {
    calculation *self = (calculation *)base;
    (void)input;
    bool is_first = !self->is_issued;
    self->is_issued = true;
    return is_first;
}

static epca_status perform(epca_experiment *base, epca_unit *unit) {
    const calculation *self = (calculation *)base;
    char *text = NULL;
    epca_status status = self->function(self->context, &unit->job, &text, &unit->error);
    epca_put_text(&unit->output, text);
    free(text);
    return status;
}

static epca_status keep(calculation *self, epca_reader *text, epca_error *error) {
    snprintf(self->base.remark, sizeof self->base.remark, "done");
    self->base.is_over = true;
    *self->result = strdup(epca_get_text(text));
    return *self->result ? EPCA_OK : EPCA_NO_MEMORY(error);
}

static epca_status accept(epca_experiment *base, epca_unit *unit, epca_error *error) {
    base->status = unit->status;
    base->error = unit->error;
    epca_reader text = epca_reader_of(&unit->output);
    return unit->status == EPCA_OK ? keep((calculation *)base, &text, error) : EPCA_OK;
}

static void save(const epca_experiment *base, epca_writer *state) {
    const calculation *self = (const calculation *)base;
    if (*self->result) epca_put_text(state, *self->result);
}

static epca_status restore(epca_experiment *base, epca_reader *state, epca_error *error) {
    return state->left > 0 ? keep((calculation *)base, state, error) : EPCA_OK;
}

static void free_calculation(epca_experiment *base) {
    free(base);
}

static const epca_experiment_type CALCULATION = {.issue = issue,
                                                 .accept = accept,
                                                 .save = save,
                                                 .restore = restore,
                                                 .perform = perform,
                                                 .free = free_calculation};

epca_status epca_study_add_calculation(epca_study *self, const epca_model *model,
                                       const epca_job *job, const char *label,
                                       epca_calculation *function, void *context, char **result,
                                       epca_error *error) {
    *result = NULL;
    calculation *added = EPCA_NEW(calculation, 1);
    if (!added) return EPCA_NO_MEMORY(error);
    *added = (calculation){{.type = &CALCULATION,
                            .job = *job,
                            .identity = epca_identify_text(epca_identify(model, job), label),
                            .task = "calculating"},
                           function,
                           context,
                           result,
                           false};
    return epca_study_add(self, &added->base, error);
}
