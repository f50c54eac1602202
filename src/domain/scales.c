#include "domain/scales.h"

#include "rule/rule.h"

#include <math.h>

enum { SUM_BITS = 29, LEAST_EXPONENT = -120, TRIAL_NODES = 32 };

void epca_scales_free(epca_scales *self) {
    epca_reckoning_free(&self->reckoning);
    free(self->pivot.quick_steps);
    free(self->weights);
    free(self->by_node);
    free(self->numbers);
}

static epca_scale scale_node(const epca_graph *graph, size_t node, int32_t *weights) {
    double total = 0;
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++)
        total += fabs(graph->numbers.items[graph->weights[edge]].nearest);
    int exponent;
    frexp(total, &exponent);
    double unit = ldexp(1, EPCA_MAX(exponent - SUM_BITS, LEAST_EXPONENT));
    epca_scale scale = {.unit = (float)unit};
    for (size_t edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
        epca_graph_number weight = graph->numbers.items[graph->weights[edge]];
        weights[edge] = (int32_t)round(weight.nearest / unit);
        scale.total += weights[edge];
        scale.slack += !weight.is_nearest_exact || weights[edge] * unit != weight.nearest;
    }
    return scale;
}

/* Most faults of a rule show when all the neighbours agree. The rest show as it runs. */
static epca_status try_node(const epca_model *model, const epca_graph *graph, uint32_t node,
                            epca_error *error) {
    size_t count = 1 + epca_graph_degree(graph, node);
    uint8_t *states = malloc(count);
    epca_status status = states ? EPCA_OK : EPCA_NO_MEMORY(error);
    for (size_t state = 0; state < epca_model_state_count(model) && status == EPCA_OK; state++) {
        epca_rule rule;
        status = epca_rule_init_known(&rule, model, graph, node, memset(states, (int)state, count),
                                      error);
        if (rule.scope.diagrams.is_too_large) status = EPCA_OK; /* intervals have no such limit */
        epca_rule_free(&rule);
    }
    free(states);
    return status;
}

static epca_status check_requirements(const epca_model *model, const epca_graph *graph,
                                      uint32_t node, epca_error *error) {
    if (model->requirements.definitions.count == 0 || !graph->values) return EPCA_OK;
    epca_scope scope;
    epca_scope_init(&scope, model, model->cells->transition->place, error);
    epca_scope_enter_node(&scope, graph, node);
    epca_scope_check_requirements(&scope);
    return epca_blame_cell(epca_scope_free(&scope), model, graph, node, error);
}

epca_status epca_scales_init(epca_scales *self, const epca_model *model, const epca_graph *graph,
                             const uint32_t *kinds, epca_error *error) {
    size_t count = epca_names_count(&graph->nodes), reckoned = 0;
    *self = (epca_scales){.numbers = EPCA_NEW(epca_span, graph->numbers.count)};
    if (graph->weights) {
        self->weights = EPCA_NEW(int32_t, graph->starts[count]);
        self->by_node = EPCA_NEW(epca_scale, count);
    }
    if (!self->numbers || (graph->weights && (!self->weights || !self->by_node)))
        return EPCA_NO_MEMORY(error);
    for (size_t i = 0; graph->values && i < graph->numbers.count; i++)
        self->numbers[i] = epca_span_around(graph->numbers.items[i].nearest,
                                            graph->numbers.items[i].is_nearest_exact);
    for (uint32_t node = 0; node < count; node++) {
        if (kinds[node] != EPCA_RECKONED) continue;
        EPCA_TRY(reckoned++ < TRIAL_NODES ? try_node(model, graph, node, error)
                                          : check_requirements(model, graph, node, error));
        if (graph->weights) self->by_node[node] = scale_node(graph, node, self->weights);
        self->greatest_degree = EPCA_MAX(self->greatest_degree, epca_graph_degree(graph, node));
    }
    EPCA_TRY(epca_reckoning_init(&self->reckoning, model, graph, error));
    return epca_find_pivot(&self->reckoning, &self->pivot) ? EPCA_OK : EPCA_NO_MEMORY(error);
}
