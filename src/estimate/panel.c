#include "estimate/panel.h"

#include <stdio.h>

static epca_status place_reading(epca_panel *self, epca_reading *reading, epca_error *error) {
    epca_problem *problem = self->problem;
    epca_bounds cell = {reading->cell, reading->cell}, image = cell;
    if (problem->system.shape == EPCA_ON_TORUS) {
        epca_bounds period = epca_period_from(&problem->system.cells, problem->bounds.low);
        image.low = image.high = epca_bounds_wrap(&period, reading->cell);
    }
    if (self->has_bounds && epca_bounds_contain(&problem->bounds, &image)) {
        reading->place = epca_bounds_index(&problem->bounds, image.low);
        return EPCA_OK;
    }
    size_t known = self->extras.keys.count, first = problem->window.cell_count - known;
    uint32_t extra = epca_interner_add(&self->extras, &image.low, sizeof image.low);
    if (extra == EPCA_NONE) return EPCA_NO_MEMORY(error);
    reading->place = first + extra;
    return extra < known ? EPCA_OK : epca_window_add(&problem->window, &cell, error);
}

static epca_status place_readings(epca_panel *self, epca_observable *observable,
                                  epca_error *error) {
    for (size_t part = 0; part < observable->parts.count; part++) {
        epca_total *total = &observable->parts.items[part].total;
        for (size_t i = 0; !total->is_translated && i < total->readings.count; i++)
            EPCA_TRY(place_reading(self, &total->readings.items[i], error));
    }
    return EPCA_OK;
}

epca_status epca_panel_init(epca_panel *self, const epca_model *model, epca_problem *problem,
                            const char *const *texts, size_t count, epca_error *error) {
    *self = (epca_panel){.problem = problem,
                         .observables = EPCA_NEW(epca_observable, count),
                         .has_bounds = problem->has_own_window};
    if (!self->observables) return EPCA_NO_MEMORY(error);
    self->count = count;
    for (size_t i = 0; i < self->count; i++) {
        epca_observable *observable = &self->observables[i];
        EPCA_TRY(epca_observable_init(observable, model, problem, texts[i], error));
        for (size_t part = 0; part < observable->parts.count; part++)
            self->has_bounds |= observable->parts.items[part].total.is_translated;
    }
    if (self->has_bounds) EPCA_TRY(epca_problem_want_bounds(problem, error));
    for (size_t i = 0; i < self->count; i++)
        EPCA_TRY(place_readings(self, &self->observables[i], error));
    if (problem->window.cell_count > 0) return EPCA_OK;
    return epca_window_add(&problem->window,
                           &(epca_bounds){problem->bounds.low, problem->bounds.low}, error);
}

void epca_panel_free(epca_panel *self) {
    for (size_t i = 0; i < self->count; i++) epca_observable_free(&self->observables[i]);
    free(self->observables);
    epca_interner_free(&self->extras);
}

/* Names are always quoted, since a bare one might also be a parameter or a coordinate. */
static char *spell_test(const epca_model *model, const char *before, size_t state,
                        const char *after) {
    const char *name = epca_model_state_name(model, state), *digits = name + (*name == '-');
    bool is_number = *digits && epca_decimal_length(digits) == strlen(digits);
    const char *quote = is_number ? "" : strchr(name, '\'') ? "\"" : "'";
    char *formula;
    return asprintf(&formula, "%s == %s%s%s%s", before, quote, name, quote, after) < 0 ? NULL
                                                                                       : formula;
}

char *epca_state_formula(const epca_model *model, size_t state) {
    return spell_test(model, "self", state, "");
}

char *epca_frequency_formula(const epca_model *model, const epca_job *job, size_t state) {
    static const char *const ORIGINS[EPCA_MAX_DIMENSION] = {"x[0]", "x[0,0]", "x[0,0,0]"};
    bool is_at_origin = job->domain.kind == EPCA_NATURAL_DOMAIN && model->dimension > 0 &&
                        job->window.dimension == 0;
    return is_at_origin ? spell_test(model, ORIGINS[model->dimension - 1], state, "")
                        : spell_test(model, "mean(self", state, ")");
}
