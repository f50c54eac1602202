#include "check/profile.h"

static void add_law(epca_profile *self, epca_node law) {
    epca_image *image = &self->images[law];
    for (size_t state = 0; state < self->state_count; state++) {
        const epca_number *chance = epca_profile_chance(self, law, state);
        if (epca_number_truth(chance) != EPCA_FALSE) image->possible |= epca_only_state(state);
        if (mpq_sgn(chance->low) > 0) image->positive |= epca_only_state(state);
        self->is_exact = self->is_exact && epca_number_is_exact(chance);
    }
    if (!epca_has_several_states(image->possible))
        image->positive = image->certain = image->possible;
    self->is_deterministic = self->is_deterministic && image->certain;
    epca_image_include(&self->whole, *image);
}

/* Children are older than their parents, so one pass down from the root meets every node. */
static bool find_laws(epca_profile *self, bool *is_read) {
    const epca_rule *rule = &self->rule;
    const epca_diagrams *diagrams = &rule->scope.diagrams;
    bool *is_reached = EPCA_NEW(bool, rule->root + 1), fits = is_reached, counts = false;
    if (fits) is_reached[rule->root] = true;
    for (epca_node node = rule->root + 1; fits && node-- > 0;) {
        if (!is_reached[node]) continue;
        uint32_t variable = epca_node_variable(diagrams, node);
        if (variable == EPCA_TUPLE_LEAF) {
            add_law(self, node);
            fits = EPCA_PUSH(&self->laws, node);
            continue;
        }
        if (variable < EPCA_FIRST_COUNT) is_read[variable] = true;
        counts = counts || variable >= EPCA_FIRST_COUNT;
        for (size_t i = 0; i < epca_node_arity(diagrams, node); i++)
            is_reached[epca_node_children(diagrams, node)[i]] = true;
    }
    for (size_t site = rule->single_count; site < rule->sites.count; site++) is_read[site] = counts;
    free(is_reached);
    return fits;
}

static bool mentions_self(const epca_formula *formula) {
    return formula && epca_formula_contains(formula, epca_formula_is_self);
}

static int compare_sites(epca_point a, epca_point b) {
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++)
        if (a.at[axis] != b.at[axis]) return a.at[axis] < b.at[axis] ? -1 : 1;
    return 0;
}

/* Whether the file of a model on Z^d lets a cell read its own state. */
static bool may_read_self(const epca_model *model) {
    const epca_cell *cell = &model->cells[0];
    bool reads = model->update_probability;
    for (size_t i = 0; i < cell->degree; i++)
        reads = reads || compare_sites(cell->neighbors[i].site, (epca_point){{0}}) == 0;
    for (size_t i = 0; i < model->lets.definitions.count; i++)
        reads = reads || mentions_self(model->lets.definitions.items[i].formula);
    for (size_t i = 0; i < cell->transition->entry_count; i++) {
        const epca_mixture_entry *entry = &cell->transition->entries[i];
        reads = reads || mentions_self(entry->probability) || mentions_self(entry->next) ||
                entry->from != epca_all_states(epca_model_state_count(model));
    }
    return reads;
}

static bool add_input(epca_profile *self, uint32_t site) {
    if (!EPCA_PUSH(&self->inputs, site)) return false;
    size_t at = self->inputs.count - 1;
    for (; at > 0 &&
           compare_sites(self->rule.sites.items[site], epca_profile_offset(self, at - 1)) < 0;
         at--)
        self->inputs.items[at] = self->inputs.items[at - 1];
    self->inputs.items[at] = site;
    return true;
}

epca_status epca_profile_init(epca_profile *self, const epca_system *system,
                              const epca_model *model, uint32_t cell, epca_error *error) {
    *self = (epca_profile){.state_count = system->state_count,
                           .whole.positive = epca_all_states(system->state_count),
                           .is_exact = true,
                           .is_deterministic = true};
    EPCA_TRY(epca_system_rule(system, model, cell, &self->rule, error));
    bool is_read[EPCA_MAX_NEIGHBORS + 1] = {false};
    self->images = EPCA_NEW(epca_image, self->rule.root + 1);
    if (!self->images || !find_laws(self, is_read)) return EPCA_NO_MEMORY(error);
    /* Equal enclosures can hide a neighbour's effect. The first site is the cell itself. */
    for (uint32_t site = 0; site < self->rule.sites.count; site++) {
        bool may_matter = !self->is_exact && !self->is_deterministic &&
                          (site > 0 || system->shape == EPCA_ON_TORUS ||
                           system->shape == EPCA_ON_LIST || may_read_self(model));
        if ((is_read[site] || may_matter) && !add_input(self, site)) return EPCA_NO_MEMORY(error);
    }
    return EPCA_OK;
}

void epca_profile_free(epca_profile *self) {
    epca_rule_free(&self->rule);
    free(self->laws.items);
    free(self->images);
    free(self->inputs.items);
}

epca_node epca_profile_law(const epca_profile *self, size_t word) {
    uint8_t states[EPCA_MAX_NEIGHBORS + 1];
    memset(states, 0, self->rule.sites.count);
    for (size_t i = self->inputs.count; i-- > 0; word /= self->state_count)
        states[self->inputs.items[i]] = (uint8_t)(word % self->state_count);
    return epca_rule_law(&self->rule, states);
}

void epca_profile_unshared_mass(const epca_profile *self, mpq_t mass) {
    mpq_set_ui(mass, 1, 1);
    for (size_t state = 0; state < self->state_count; state++) {
        mpq_srcptr least = epca_profile_chance(self, self->laws.items[0], state)->low;
        for (size_t i = 1; i < self->laws.count; i++) {
            mpq_srcptr chance = epca_profile_chance(self, self->laws.items[i], state)->low;
            if (mpq_cmp(chance, least) < 0) least = chance;
        }
        if (mpq_sgn(least) > 0) mpq_sub(mass, mass, least);
    }
}
