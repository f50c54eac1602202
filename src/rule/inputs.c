#include "rule/inputs.h"

static bool is_word(const epca_formula *term, const char *word) {
    return term->kind == EPCA_NAME && word && strcmp(term->text, word) == 0;
}

static uint32_t neighbor_named(const epca_cell *cell, const epca_formula *term) {
    for (uint32_t i = 0; i < cell->degree; i++)
        if (is_word(term, cell->neighbors[i].name)) return i;
    return EPCA_NONE;
}

/* ---- Which neighbours are read one by one ---- */

typedef struct {
    const epca_model *model;
    const epca_cell *cell;
    bool *is_named;     /* by neighbour */
    bool *is_reached;   /* by subformula */
    epca_words pending; /* subformulas to visit, with room for all */
} survey;

static void survey_formula(survey *self, const epca_formula *formula) {
    if (!formula) return;
    for (unsigned i = 0; i < formula->operand_count; i++)
        survey_formula(self, formula->operands[i]);
    if (formula->kind != EPCA_NAME) return;
    uint32_t neighbor = neighbor_named(self->cell, formula);
    uint32_t let = epca_names_find(&self->model->lets.names, formula->text);
    if (neighbor != EPCA_NONE) self->is_named[neighbor] = true;
    if (let == EPCA_NONE || self->is_reached[let]) return;
    self->is_reached[let] = true;
    self->pending.items[self->pending.count++] = let;
}

static bool find_named(const epca_model *model, const epca_cell *cell, bool *is_named) {
    size_t let_count = model->lets.definitions.count;
    survey self = {model, cell, is_named, EPCA_NEW(bool, let_count), {0}};
    bool ready = self.is_reached && EPCA_RESERVE(&self.pending, let_count + 1);
    const epca_transition *transition = cell->transition;

    for (size_t i = 0; ready && i < transition->entry_count; i++) {
        survey_formula(&self, transition->entries[i].probability);
        survey_formula(&self, transition->entries[i].next);
    }
    while (ready && self.pending.count > 0) {
        uint32_t let = self.pending.items[--self.pending.count];
        survey_formula(&self, model->lets.definitions.items[let].formula);
    }
    free(self.is_reached);
    free(self.pending.items);
    return ready;
}

static bool same_site(const epca_point *a, const epca_point *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* The rule has room for every site. */
static uint32_t input_at(epca_rule *rule, epca_point site) {
    for (uint32_t input = 0; input < rule->sites.count; input++)
        if (same_site(&rule->sites.items[input], &site)) return input;
    rule->sites.items[rule->sites.count] = site;
    return (uint32_t)rule->sites.count++;
}

/* The cell itself comes first, because rules so often branch on it. The crowd comes last. */
static void order_sites(epca_inputs *self, epca_point own_site, const epca_point *sites,
                        bool *is_single) {
    size_t degree = self->cell->degree;
    for (size_t i = 0; i < degree; i++)
        for (size_t j = 0; j < i; j++)
            if (same_site(&sites[i], &sites[j])) is_single[i] = is_single[j] = true;
    self->own = input_at(self->rule, own_site);
    for (size_t i = 0; i < degree; i++)
        if (is_single[i]) input_at(self->rule, sites[i]);
    self->rule->single_count = self->rule->sites.count;
    for (size_t i = 0; i < degree; i++) self->neighbors[i] = input_at(self->rule, sites[i]);
}

/* ---- Counts ---- */

/* With two states one count settles the other, so only the second has a variable. */
static epca_node crowd_count(epca_inputs *self, uint32_t state) {
    epca_diagrams *diagrams = &self->rule->scope.diagrams;
    bool is_complement = diagrams->state_count == 2 && state == 0;
    epca_node values[EPCA_MAX_NEIGHBORS + 1];
    for (uint32_t count = 0; count <= diagrams->crowd; count++)
        values[count] =
            epca_diagrams_integer(diagrams, is_complement ? diagrams->crowd - count : count);
    return epca_diagrams_branch(diagrams, EPCA_FIRST_COUNT + (is_complement ? 1 : state), values,
                                diagrams->crowd + 1);
}

static epca_node count_state(epca_inputs *self, uint32_t state) {
    if (self->counts[state] != EPCA_NONE) return self->counts[state];
    epca_diagrams *diagrams = &self->rule->scope.diagrams;
    epca_node total = crowd_count(self, state), indicator[EPCA_MAX_STATES] = {EPCA_ZERO};
    indicator[state] = EPCA_ONE;
    for (size_t i = self->cell->degree; i-- > 0;) {
        if (self->neighbors[i] >= self->rule->single_count) continue;
        epca_node matches =
            epca_diagrams_branch(diagrams, self->neighbors[i], indicator, diagrams->state_count);
        total = epca_diagrams_binary(diagrams, EPCA_ADD, matches, total);
    }
    return self->counts[state] = total;
}

/* count(F) is the count of whichever state F equals, and 0 where F is no state. */
static epca_node count(epca_inputs *self, const epca_formula *term) {
    epca_scope *scope = &self->rule->scope;
    epca_diagrams *diagrams = &scope->diagrams;
    epca_node wanted = epca_scope_evaluate(scope, term->operands[0]), total = EPCA_ZERO;
    if (epca_node_number(diagrams, wanted) && epca_scope_state_of(scope, wanted) == EPCA_NONE)
        return EPCA_DIAGRAMS_REFUSE(diagrams, &term->place, "count() needs one of the states");
    for (uint32_t state = 0; state < diagrams->state_count; state++) {
        epca_node is_state =
            epca_diagrams_binary(diagrams, EPCA_EQUAL, wanted, scope->states[state]);
        if (is_state != EPCA_ZERO)
            total = epca_diagrams_if(diagrams, is_state, count_state(self, state), total);
    }
    return total;
}

/* ---- Names ---- */

static void offer_names(const epca_inputs *self, epca_suggestion *suggestion) {
    epca_suggestion_offer_all(suggestion, &self->rule->scope.model->lets.names);
    for (size_t i = 0; i < self->cell->degree; i++)
        if (self->cell->neighbors[i].name)
            epca_suggestion_offer(suggestion, self->cell->neighbors[i].name);
    epca_suggestion_offer(suggestion, "self");
    epca_suggestion_offer(suggestion, "degree");
    if (strcmp(suggestion->typed, "rest") != 0) epca_suggestion_offer(suggestion, "rest");
}

static epca_node rule_vocabulary(epca_scope *scope, const epca_formula *term,
                                 epca_suggestion *suggestion) {
    epca_inputs *self = scope->context;
    const epca_model *model = scope->model;
    if (suggestion) offer_names(self, suggestion);
    if (term->kind == EPCA_COUNT) return count(self, term);
    if (suggestion || term->kind != EPCA_NAME) return EPCA_NONE;
    if (is_word(term, "self")) return epca_scope_state_variable(scope, self->own);
    if (is_word(term, "degree"))
        return epca_diagrams_integer(&scope->diagrams, (long)self->cell->degree);
    uint32_t neighbor = neighbor_named(self->cell, term);
    if (neighbor != EPCA_NONE) {
        /* A listed cell may share its name with something else, until a formula uses it. */
        (void)EPCA_DIAGRAMS_FAIL(
            &scope->diagrams,
            epca_model_check_new_name(model, term->text, &term->place, scope->diagrams.error));
        return epca_scope_state_variable(scope, self->neighbors[neighbor]);
    }
    uint32_t let = epca_names_find(&model->lets.names, term->text);
    if (let == EPCA_NONE) return EPCA_NONE;
    return epca_scope_expand(scope, term->text, &model->lets.definitions.items[let],
                             &self->lets[let]);
}

void epca_inputs_init(epca_inputs *self, epca_rule *rule, const epca_cell *cell,
                      epca_point own_site, const epca_point *sites, bool has_crowd) {
    epca_scope *scope = &rule->scope;
    size_t let_count = scope->model->lets.definitions.count;
    *self = (epca_inputs){.rule = rule,
                          .cell = cell,
                          .neighbors = EPCA_NEW(uint32_t, cell->degree),
                          .lets = EPCA_NEW(epca_node, let_count)};
    bool is_single[EPCA_MAX_NEIGHBORS];
    for (size_t i = 0; i < cell->degree; i++) is_single[i] = !has_crowd;
    if (!self->neighbors || !self->lets || !EPCA_RESERVE(&rule->sites, cell->degree + 1) ||
        !find_named(scope->model, cell, is_single)) {
        (void)EPCA_DIAGRAMS_FAIL(&scope->diagrams, EPCA_NO_MEMORY(scope->diagrams.error));
        return;
    }
    for (size_t i = 0; i < let_count; i++) self->lets[i] = EPCA_NONE;
    for (size_t state = 0; state < EPCA_MAX_STATES; state++) self->counts[state] = EPCA_NONE;
    order_sites(self, own_site, sites, is_single);
    scope->diagrams.crowd = (uint32_t)(rule->sites.count - rule->single_count);
    scope->diagrams.state_count = (uint32_t)epca_model_state_count(scope->model);
    scope->vocabulary = rule_vocabulary;
    scope->context = self;
}

void epca_inputs_free(epca_inputs *self) {
    self->rule->scope.vocabulary = NULL;
    self->rule->scope.context = NULL;
    free(self->neighbors);
    free(self->lets);
}

static const char *input_name(const epca_inputs *self, uint32_t input) {
    for (size_t i = 0; i < self->cell->degree; i++)
        if (self->neighbors[i] == input && self->cell->neighbors[i].name)
            return self->cell->neighbors[i].name;
    return input == self->own ? "self" : "a neighbour";
}

void epca_inputs_append_case(const epca_inputs *self) {
    const epca_scope *scope = &self->rule->scope;
    epca_error *error = scope->diagrams.error;
    bool crowd_is_all = scope->diagrams.crowd == self->cell->degree;
    for (size_t i = 0; i < scope->diagrams.path.count; i++) {
        epca_assignment step = scope->diagrams.path.items[i];
        epca_error_append(error, i ? ", " : ", when ");
        if (step.variable < EPCA_FIRST_COUNT)
            epca_error_append(error, "%.40s = %.40s", input_name(self, step.variable),
                              epca_model_state_name(scope->model, step.value));
        else
            epca_error_append(error, "count(%.40s) = %u%s",
                              epca_model_state_name(scope->model, step.variable - EPCA_FIRST_COUNT),
                              step.value, crowd_is_all ? "" : " among the other neighbours");
    }
}
