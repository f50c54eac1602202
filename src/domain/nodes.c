#include "domain/nodes.h"

#include "rule/survey.h"

#include <math.h>

enum {
    MOST_CASES = 256, /* past which a circuit is slower than a reckoning */
    FEW_NODES = 16,
    MOST_ODD_PROFILES = 64,    /* past which most would be reckoned anyway, so all are */
    COST_OF_A_KIND = 32,       /* to compile, in cases */
    MOST_STEPS_EACH = 1 << 22, /* of a profile's diagrams */
    MOST_STEPS = 1 << 25,
    MOST_COST = 1 << 17,        /* some seconds */
    MOST_COST_FOR_FEW = 1 << 10 /* of the circuits that each serve only a few nodes */
};

/* ---- What a graph asks of a model ---- */

static epca_status check_values(const epca_model *model, const epca_graph *graph,
                                epca_error *error) {
    for (size_t i = 0; i < epca_names_count(&graph->value_names); i++) {
        const char *name = epca_names_at(&graph->value_names, i);
        uint32_t index = epca_names_find(&model->parameters.names, name);
        if (index == EPCA_NONE) {
            epca_names_explain_unknown(&model->parameters.names, "parameter", name,
                                       &(epca_place){"the nodes' values", 0}, error);
            return EPCA_BAD_INPUT;
        }
        const epca_definition *given = &model->parameters.definitions.items[index];
        if (given->formula && given->place.line == 0)
            return EPCA_REFUSE(error,
                               "the parameter '%.80s' is set, but each node also has its own value "
                               "for it; give only one",
                               name);
    }
    return EPCA_OK;
}

static bool reads_itself(const epca_graph *graph, uint32_t node, size_t *edge) {
    for (*edge = graph->starts[node]; *edge < graph->starts[node + 1]; ++*edge)
        if (graph->neighbors[*edge] == node) return true;
    return false;
}

epca_status epca_check_graph(const epca_model *model, const epca_graph *graph, epca_error *error) {
    const epca_cell *cell = model->cells;
    epca_usage usage;
    if (!epca_survey(model, cell, &usage)) return EPCA_NO_MEMORY(error);
    if (cell->transition->rows || memchr(usage.is_named, true, cell->degree))
        return EPCA_REFUSE_AT(error, &cell->transition->place,
                              "this %s tells its neighbours apart, so it cannot run on a graph. "
                              "There a rule reads self, degree, count() and weight().",
                              cell->transition->rows ? "table" : "rule");
    size_t edge;
    for (uint32_t node = 0; model->is_swept && node < epca_names_count(&graph->nodes); node++)
        if (reads_itself(graph, node, &edge))
            return EPCA_REFUSE(
                error,
                "the node '%.80s' is its own neighbour, but in a sweep no two neighbours move "
                "together. Remove the self-loop; a rule can read self.",
                epca_names_at(&graph->nodes, node));
    return check_values(model, graph, error);
}

/* ---- Profiles: all that the rule can know of a node ---- */

typedef struct {
    uint32_t number, example;
    size_t node_count;
    double cost;   /* of compiling; infinite if that is out of the question */
    bool is_plain; /* it has one count and no values, so a circuit is small and its bounds exact */
} profile;

typedef struct {
    epca_system *system;
    const epca_graph *graph;
    epca_usage usage;
    epca_words key;
    epca_interner keys; /* each value becomes a kind */
    EPCA_ARRAY(profile) profiles;
    size_t steps;
} sorter;

static const uint32_t *weights_read(const sorter *self, uint32_t node) {
    return self->usage.has_weights && self->graph->weights
               ? self->graph->weights + self->graph->starts[node]
               : NULL;
}

static bool is_pinned(const sorter *self, uint32_t node) {
    return self->system->pinned[node];
}

/* At most: the ways to share out each set of equal weights among the tallies. */
static profile assess(const sorter *self, uint32_t node) {
    const uint32_t *weights = weights_read(self, node);
    size_t degree = is_pinned(self, node) ? 0 : epca_graph_degree(self->graph, node);
    size_t tallies = EPCA_MIN(self->usage.tally_count, self->system->state_count - 1);
    double cases = 1;
    for (size_t i = 0, alike = 1; i < degree; i++, alike++) {
        if (weights && i > 0 && weights[i] != weights[i - 1]) alike = 1;
        cases *= (double)(alike + tallies) / (double)alike;
    }
    bool has_one_count =
        tallies <= 1 && (!weights || degree == 0 || weights[0] == weights[degree - 1]);
    bool is_small = has_one_count ? degree <= EPCA_MAX_NEIGHBORS : cases <= MOST_CASES;
    return (profile){.example = node,
                     .cost = is_small ? cases + (double)degree : INFINITY,
                     .is_plain = has_one_count && !weights && !self->graph->values};
}

static bool spell_key(sorter *self, uint32_t node) {
    const epca_graph *graph = self->graph;
    const uint32_t *weights = weights_read(self, node);
    size_t degree = epca_graph_degree(graph, node),
           value_count = epca_names_count(&graph->value_names), edge;
    epca_words *key = &self->key;
    if (!EPCA_RESERVE(key, 3 + value_count + degree)) return false;
    key->count = 0;
    key->items[key->count++] = self->system->pinned[node];
    if (is_pinned(self, node)) return true;
    key->items[key->count++] = (uint32_t)degree;
    key->items[key->count++] = !reads_itself(graph, node, &edge) ? EPCA_NONE
                               : weights                         ? graph->weights[edge]
                                                                 : 0;
    for (size_t i = 0; i < value_count; i++)
        key->items[key->count++] = graph->values[node * value_count + i];
    for (size_t i = 0; weights && i < degree; i++) key->items[key->count++] = weights[i];
    return true;
}

/* Leaves each node's profile in place of its kind. */
static bool find_profiles(sorter *self) {
    for (uint32_t node = 0; node < epca_names_count(&self->graph->nodes); node++) {
        profile own = assess(self, node);
        self->system->list.kind_of[node] = EPCA_RECKONED;
        if (isinf(own.cost)) continue;
        if (!spell_key(self, node)) return false;
        own.number = epca_interner_add(&self->keys, self->key.items,
                                       self->key.count * sizeof *self->key.items);
        if (own.number == EPCA_NONE ||
            (own.number == self->profiles.count && !EPCA_PUSH(&self->profiles, own)))
            return false;
        self->profiles.items[own.number].node_count++;
        self->system->list.kind_of[node] = own.number;
    }
    return true;
}

/* ---- Kinds ---- */

static int by_cost_per_node(const void *left, const void *right) {
    const profile *a = left, *b = right;
    double first = a->cost / (double)a->node_count, second = b->cost / (double)b->node_count;
    return first != second ? (first > second) - (first < second)
                           : (a->number > b->number) - (a->number < b->number);
}

/* Leaves the profile to the reckoning if its exact laws prove too large. */
static epca_status compile_profile(sorter *self, const profile *own, epca_interner *known,
                                   epca_error *error) {
    epca_system *system = self->system;
    epca_rule rule;
    epca_status status = is_pinned(self, own->example)
                             ? epca_system_rule(system, system->model, own->example, &rule, error)
                             : epca_rule_init_listed(&rule, system->model, self->graph,
                                                     own->example, MOST_STEPS_EACH, error);
    if (status == EPCA_OK)
        status = epca_system_add_kind(system, &rule, known,
                                      &self->keys.keys.items[own->number].value, error);
    if (rule.scope.diagrams.is_too_large) status = EPCA_OK;
    self->steps += rule.scope.diagrams.steps;
    epca_rule_free(&rule);
    return status;
}

static bool is_for_few(const profile *own) {
    return !own->is_plain && own->node_count <= FEW_NODES;
}

static double budget_for_few(const sorter *self) {
    size_t count = epca_names_count(&self->graph->nodes); /* those without a profile count singly */
    for (size_t i = 0; i < self->profiles.count; i++)
        count -= self->profiles.items[i].node_count - is_for_few(&self->profiles.items[i]);
    return count > MOST_ODD_PROFILES ? 0 : MOST_COST_FOR_FEW;
}

static epca_status compile_profiles(sorter *self, epca_interner *known, epca_error *error) {
    if (self->profiles.count > 0)
        qsort(self->profiles.items, self->profiles.count, sizeof *self->profiles.items,
              by_cost_per_node);
    double left = MOST_COST, left_for_few = budget_for_few(self);
    for (size_t i = 0; i < self->profiles.count; i++) {
        const profile *own = &self->profiles.items[i];
        double *account = is_for_few(own) ? &left_for_few : &left,
               cost = own->cost + COST_OF_A_KIND;
        bool is_affordable = self->steps <= MOST_STEPS && cost <= *account;
        if (!is_affordable && !is_pinned(self, own->example)) continue;
        *account -= cost;
        EPCA_TRY(compile_profile(self, own, known, error));
    }
    return EPCA_OK;
}

/* Alike neighbours can come in any order, so these serve as the sites of the example's rule. */
static bool find_sources(sorter *self) {
    epca_list *list = &self->system->list;
    const epca_graph *graph = self->graph;
    for (uint32_t node = 0; node < epca_names_count(&graph->nodes); node++) {
        uint32_t *kind = &list->kind_of[node];
        if (*kind != EPCA_RECKONED) *kind = self->keys.keys.items[*kind].value;
        list->reckoned_count += *kind == EPCA_RECKONED;
        if (*kind != EPCA_RECKONED && !EPCA_PUSH(&list->sources, node)) return false;
        for (size_t edge = graph->starts[node];
             *kind != EPCA_RECKONED && !is_pinned(self, node) && edge < graph->starts[node + 1];
             edge++)
            if (graph->neighbors[edge] != node &&
                !EPCA_PUSH(&list->sources, graph->neighbors[edge]))
                return false;
        list->first_sources[node + 1] = list->sources.count;
    }
    return true;
}

epca_status epca_compile_nodes(epca_system *system, epca_interner *known, epca_error *error) {
    sorter self = {.system = system, .graph = system->graph};
    bool fits =
        epca_survey(system->model, system->model->cells, &self.usage) && find_profiles(&self);
    epca_status status = fits ? compile_profiles(&self, known, error) : EPCA_NO_MEMORY(error);
    if (status == EPCA_OK && !find_sources(&self)) status = EPCA_NO_MEMORY(error);
    free(self.key.items);
    free(self.profiles.items);
    epca_interner_free(&self.keys);
    if (status != EPCA_OK || system->list.reckoned_count == 0) return status;
    return epca_scales_init(&system->scales, system->model, system->graph, system->list.kind_of,
                            error);
}
