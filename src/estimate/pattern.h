/* A formula of a few cells, as a decision diagram, with the translates that it ranges over. */
#ifndef EPCA_ESTIMATE_PATTERN_H
#define EPCA_ESTIMATE_PATTERN_H

#include "model/scope.h"
#include "sampler/problem.h"

/* The diagram's first variables are the translate's position on each axis; then come the cells. */
enum { EPCA_FIRST_CELL_VARIABLE = EPCA_MAX_DIMENSION };

typedef struct {
    epca_scope scope;
    const epca_problem *problem;
    bool is_translated;
    EPCA_ARRAY(epca_point) cells;
    epca_bounds translates; /* just the origin unless it is translated */
    bool has_fixed_index, has_moving_index, is_in_index;
} epca_pattern;

/* Finds the cells and translates of a formula without aggregates. Failures go to the scope. */
void epca_pattern_init(epca_pattern *self, const epca_model *model, const epca_problem *problem,
                       const epca_formula *formula, bool is_translated, epca_error *error);

/* Returns the scope's status. */
epca_status epca_pattern_free(epca_pattern *self);

/* Whether these cells go all the way round a torus, so that translates wrap on this axis. */
static inline bool epca_goes_round(const epca_system *system, const epca_bounds *cells, int axis) {
    return system->shape == EPCA_ON_TORUS &&
           epca_bounds_side(cells, axis) == epca_bounds_side(&system->cells, axis);
}

/* Whether a term names a cell: x[...], or `self`. */
bool epca_is_cell(const epca_formula *term);

#endif
