#include "estimate/pattern.h"

enum { MOST_CELLS = 4096 };

static const char *const COORDINATES[] = {"i", "j", "k"};

bool epca_is_cell(const epca_formula *term) {
    return term->kind == EPCA_CELL || epca_formula_is_self(term);
}

static int first_axis(const epca_pattern *self) {
    return EPCA_MAX_DIMENSION - self->problem->system.dimension;
}

/* ---- Coordinates ---- */

static epca_node coordinate(epca_pattern *self, int axis) {
    epca_diagrams *diagrams = &self->scope.diagrams;
    size_t count = (size_t)epca_bounds_side(&self->translates, axis);
    epca_words values = {0};
    for (size_t i = 0; i < count && !diagrams->status; i++) {
        long value = self->translates.low.at[axis] + (long)i;
        if (!EPCA_PUSH(&values, epca_diagrams_integer(diagrams, value)))
            (void)EPCA_DIAGRAMS_FAIL(diagrams, EPCA_NO_MEMORY(diagrams->error));
    }
    epca_node node = diagrams->status
                         ? EPCA_ZERO
                         : epca_diagrams_branch(diagrams, (uint32_t)axis, values.items, count);
    free(values.items);
    return node;
}

/* The axis whose coordinate has this name, unless the model uses it; or else -1. */
static int axis_named(const epca_pattern *self, const char *name) {
    if (!self->is_translated || epca_model_check_new_name(self->scope.model, name, NULL, NULL))
        return -1;
    for (int axis = first_axis(self); axis < EPCA_MAX_DIMENSION; axis++)
        if (strcmp(name, COORDINATES[axis - first_axis(self)]) == 0) return axis;
    return -1;
}

/* ---- Cells ---- */

static epca_node refuse_index(epca_pattern *self, const epca_formula *term) {
    return EPCA_DIAGRAMS_REFUSE(&self->scope.diagrams, &term->place,
                                "the index of a cell must be a whole number below 2^40, or the "
                                "axis's own coordinate plus such a number");
}

/* The index less the axis's coordinate, if that is one of the terms which it adds. A shift is
 * known by its form, since no trial values could show that a formula is one. */
static epca_node read_shift(epca_pattern *self, const epca_formula *term, int axis, bool *moves) {
    if (!*moves && term->kind == EPCA_NAME && axis_named(self, term->text) == axis) {
        *moves = true;
        return EPCA_ZERO;
    }
    if (term->kind != EPCA_OPERATION ||
        (term->operation != EPCA_ADD && term->operation != EPCA_SUBTRACT))
        return epca_scope_evaluate(&self->scope, term);
    epca_node left = read_shift(self, term->operands[0], axis, moves);
    epca_node right = term->operation == EPCA_ADD
                          ? read_shift(self, term->operands[1], axis, moves)
                          : epca_scope_evaluate(&self->scope, term->operands[1]);
    return epca_diagrams_binary(&self->scope.diagrams, term->operation, left, right);
}

static int64_t read_index(epca_pattern *self, const epca_formula *index, int axis) {
    epca_diagrams *diagrams = &self->scope.diagrams;
    bool was_in_index = self->is_in_index, moves = false;
    self->is_in_index = true;
    epca_node node = read_shift(self, index, axis, &moves);
    self->is_in_index = was_in_index;
    *(moves ? &self->has_moving_index : &self->has_fixed_index) = true;
    const epca_number *number = diagrams->status ? NULL : epca_node_number(diagrams, node);
    int64_t value = 0;
    if (number && epca_number_to_integer(number, &value) && value >= -EPCA_MAX_COORDINATE &&
        value <= EPCA_MAX_COORDINATE)
        return value;
    return refuse_index(self, index);
}

static int64_t read_listed_cell(epca_pattern *self, const epca_formula *term) {
    epca_diagrams *diagrams = &self->scope.diagrams;
    const epca_formula *name = term->operands[0];
    if (self->is_translated)
        return EPCA_DIAGRAMS_REFUSE(
            diagrams, &term->place,
            "listed cells have no translates; write mean(self) or sum(self == 1) "
            "to range over all of them");
    if (term->operand_count != 1 || name->operand_count > 0)
        return EPCA_DIAGRAMS_REFUSE(diagrams, &term->place,
                                    "write a listed cell as x[name] or x['name']");
    const epca_names *names = epca_cell_names(self->scope.model, self->problem->system.graph);
    uint32_t cell = epca_names_find(names, name->text);
    if (cell != EPCA_NONE || diagrams->status) return cell;
    epca_names_explain_unknown(names, "cell", name->text, &term->place, diagrams->error);
    return EPCA_DIAGRAMS_FAIL(diagrams, EPCA_BAD_INPUT);
}

static epca_point read_cell(epca_pattern *self, const epca_formula *term) {
    epca_diagrams *diagrams = &self->scope.diagrams;
    const epca_system *system = &self->problem->system;
    epca_point point = {{0}};
    if (term->kind == EPCA_NAME) {
        if (!self->is_translated)
            (void)EPCA_DIAGRAMS_REFUSE(diagrams, &term->place,
                                       "'self' is the cell that mean, sum, any or all is at");
    } else if (system->shape == EPCA_ON_LIST) {
        point.at[EPCA_LAST_AXIS] = read_listed_cell(self, term);
    } else if ((int)term->operand_count != system->dimension) {
        (void)EPCA_DIAGRAMS_REFUSE(diagrams, &term->place,
                                   "the model has dimension %d, so write a cell as x[%.*s]",
                                   system->dimension, 2 * system->dimension - 1, "0,0,0");
    } else {
        for (int axis = first_axis(self); axis < EPCA_MAX_DIMENSION; axis++)
            point.at[axis] = read_index(self, term->operands[axis - first_axis(self)], axis);
    }
    return point;
}

static uint32_t variable_of(epca_pattern *self, const epca_formula *term) {
    epca_diagrams *diagrams = &self->scope.diagrams;
    epca_point point = read_cell(self, term);
    uint32_t index = 0;
    while (index < self->cells.count &&
           memcmp(&self->cells.items[index], &point, sizeof point) != 0)
        index++;
    if (index == MOST_CELLS)
        (void)EPCA_DIAGRAMS_REFUSE(diagrams, &term->place, "a formula may name %d cells at most",
                                   MOST_CELLS);
    if (index == self->cells.count && !EPCA_PUSH(&self->cells, point))
        (void)EPCA_DIAGRAMS_FAIL(diagrams, EPCA_NO_MEMORY(diagrams->error));
    return EPCA_FIRST_CELL_VARIABLE + index;
}

/* ---- The envelope's letter ?, which equals no state and has no value ---- */

/* The function of a cell with these values for its states, and that one for ?. */
static epca_node read_letter(epca_pattern *self, const epca_formula *cell,
                             const epca_node *by_state, epca_node if_unknown) {
    size_t state_count = self->problem->system.state_count;
    epca_node letters[EPCA_MAX_STATES + 1];
    memcpy(letters, by_state, state_count * sizeof *letters);
    letters[state_count] = if_unknown;
    return epca_diagrams_branch(&self->scope.diagrams, variable_of(self, cell), letters,
                                state_count + self->problem->shows_unknown);
}

static epca_node cell_value(epca_pattern *self, const epca_formula *cell) {
    return read_letter(
        self, cell, self->scope.states,
        epca_diagrams_fault(&self->scope.diagrams, EPCA_VALUE_OF_UNKNOWN, cell->place));
}

static epca_node is_unknown(epca_pattern *self, const epca_formula *cell) {
    if (!epca_is_cell(cell))
        return EPCA_DIAGRAMS_REFUSE(&self->scope.diagrams, &cell->place,
                                    "unknown() takes a cell, as in unknown(x[0]) or unknown(self)");
    return read_letter(self, cell, (epca_node[EPCA_MAX_STATES]){EPCA_ZERO}, EPCA_ONE);
}

/* EPCA_NONE unless the term tests whether a cell equals something that reads no cell. */
static epca_node compare_letter(epca_pattern *self, const epca_formula *term) {
    if (term->kind != EPCA_OPERATION ||
        (term->operation != EPCA_EQUAL && term->operation != EPCA_UNEQUAL))
        return EPCA_NONE;
    bool is_reversed = epca_is_cell(term->operands[1]);
    const epca_formula *cell = term->operands[is_reversed], *other = term->operands[!is_reversed];
    if (!epca_is_cell(cell) || epca_formula_contains(other, epca_is_cell)) return EPCA_NONE;
    epca_diagrams *diagrams = &self->scope.diagrams;
    epca_node known = epca_diagrams_binary(diagrams, term->operation, cell_value(self, cell),
                                           epca_scope_evaluate(&self->scope, other));
    return epca_diagrams_if(diagrams, is_unknown(self, cell),
                            term->operation == EPCA_EQUAL ? EPCA_ZERO : EPCA_ONE, known);
}

/* ---- Terms ---- */

static epca_node pattern_vocabulary(epca_scope *scope, const epca_formula *term,
                                    epca_suggestion *suggestion) {
    epca_pattern *self = scope->context;
    if (suggestion) return EPCA_NONE;
    if (epca_formula_is_aggregate(term))
        return EPCA_DIAGRAMS_REFUSE(&scope->diagrams, &term->place,
                                    "%s() cannot stand inside an index or a mean, sum, any or all",
                                    term->text);
    if (epca_is_cell(term)) return cell_value(self, term);
    if (term->kind == EPCA_IS_UNKNOWN) return is_unknown(self, term->operands[0]);
    int axis = term->kind == EPCA_NAME ? axis_named(self, term->text) : -1;
    if (axis >= 0) return self->is_in_index ? refuse_index(self, term) : coordinate(self, axis);
    if (term->kind == EPCA_NAME && strcmp(term->text, "x") == 0 &&
        epca_model_check_new_name(scope->model, "x", NULL, NULL) == EPCA_OK)
        return EPCA_DIAGRAMS_REFUSE(&scope->diagrams, &term->place,
                                    "x needs an index, as in x[0] or mean(x[0])");
    return self->problem->shows_unknown ? compare_letter(self, term) : EPCA_NONE;
}

static void survey(epca_pattern *self, const epca_formula *formula) {
    if (self->scope.diagrams.status) return;
    if (epca_is_cell(formula))
        variable_of(self, formula);
    else
        for (unsigned i = 0; i < formula->operand_count; i++) survey(self, formula->operands[i]);
}

/* ---- Translates ---- */

static void find_translates(epca_pattern *self, const epca_place *place) {
    epca_diagrams *diagrams = &self->scope.diagrams;
    const epca_problem *problem = self->problem;
    if (problem->system.shape == EPCA_ON_LATTICE && !problem->has_own_window)
        (void)EPCA_DIAGRAMS_REFUSE(
            diagrams, place,
            "on the infinite lattice, mean, sum, any and all need a --window to range over");
    epca_bounds hull = {0};
    if (self->cells.count > 0) hull.low = hull.high = self->cells.items[0];
    for (size_t i = 0; i < self->cells.count; i++) epca_bounds_include(&hull, self->cells.items[i]);
    self->translates = problem->bounds;
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++) {
        if (epca_goes_round(&problem->system, &problem->bounds, axis)) continue;
        self->translates.low.at[axis] -= hull.low.at[axis];
        self->translates.high.at[axis] -= hull.high.at[axis];
        if (epca_bounds_side(&self->translates, axis) < 1)
            (void)EPCA_DIAGRAMS_REFUSE(diagrams, place,
                                       "no translate of these cells fits in the window");
    }
    if (self->has_fixed_index && self->has_moving_index)
        (void)EPCA_DIAGRAMS_REFUSE(
            diagrams, place,
            "every cell inside mean, sum, any or all moves with the translate, so write "
            "all the indices with coordinates, or none");
}

void epca_pattern_init(epca_pattern *self, const epca_model *model, const epca_problem *problem,
                       const epca_formula *formula, bool is_translated, epca_error *error) {
    *self = (epca_pattern){.problem = problem, .is_translated = is_translated};
    epca_scope_init(&self->scope, model, formula->place, error);
    self->scope.vocabulary = pattern_vocabulary;
    self->scope.context = self;
    survey(self, formula);
    if (is_translated) find_translates(self, &formula->place);
    for (size_t i = 0; !is_translated && i < self->cells.count; i++)
        if (!epca_window_fits(&problem->system,
                              &(epca_bounds){self->cells.items[i], self->cells.items[i]}))
            (void)EPCA_DIAGRAMS_REFUSE(&self->scope.diagrams, &formula->place,
                                       "a cell is outside the domain");
}

epca_status epca_pattern_free(epca_pattern *self) {
    free(self->cells.items);
    return epca_scope_free(&self->scope);
}
