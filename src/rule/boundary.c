/* The law nu of a box's boundary cells, or of the cells at the start of a run. */
#include "rule/law.h"
#include "rule/rule.h"

static void read_probabilities(epca_scope *scope, const char *text, epca_node *probabilities) {
    size_t state_count = epca_model_state_count(scope->model), count = 0;
    for (const char *item = text;; item++) {
        size_t length = epca_item_length(item, ",");
        if (count < state_count)
            probabilities[count] = epca_scope_read_constant(scope, item, length);
        count++;
        item += length;
        if (!*item) break;
    }
    if (count != state_count)
        (void)EPCA_DIAGRAMS_REFUSE(&scope->diagrams, &scope->diagrams.subject,
                                   "'%.80s' has %zu probabilities, but the model has %zu states",
                                   text, count, state_count);
}

epca_status epca_rule_init_law(epca_rule *self, const epca_model *model, const char *law,
                               const char *subject, epca_error *error) {
    *self = (epca_rule){0};
    epca_scope *scope = &self->scope;
    epca_diagrams *diagrams = &scope->diagrams;
    epca_scope_init(scope, model, (epca_place){subject, 0}, error);
    if (diagrams->status) return diagrams->status;
    size_t state_count = epca_model_state_count(model);
    epca_node probabilities[EPCA_MAX_STATES] = {EPCA_ZERO};
    uint32_t fixed = law ? epca_model_find_state(model, law) : EPCA_NONE;
    if (fixed != EPCA_NONE) {
        probabilities[fixed] = EPCA_ONE;
    } else if (!law || strcmp(law, "uniform") == 0) {
        epca_node share = epca_diagrams_binary(diagrams, EPCA_DIVIDE, EPCA_ONE,
                                               epca_diagrams_integer(diagrams, (long)state_count));
        for (size_t state = 0; state < state_count; state++) probabilities[state] = share;
    } else if (strchr(law, ',')) {
        read_probabilities(scope, law, probabilities);
    } else {
        epca_names_explain_unknown(&model->states, "state", law, &diagrams->subject, error);
        epca_error_append(error, " (a boundary is 'uniform', a state, or probabilities P0,P1,...)");
        return EPCA_BAD_INPUT;
    }
    self->root = epca_law_from(scope, probabilities, &diagrams->subject);
    return diagrams->status;
}
