#include "domain/system.h"

static void free_kind(epca_kind *self) {
    epca_coupling_free(&self->coupling);
    epca_die_free(&self->die);
    for (int bound = 0; bound < EPCA_FORMAT_COUNT; bound++)
        for (int tracking = 0; tracking < EPCA_TRACKING_COUNT; tracking++)
            epca_program_free(&self->updates[bound][tracking]);
    free(self->sites.items);
    free(self->members.items);
}

void epca_system_free(epca_system *self) {
    for (size_t i = 0; i < self->kinds.count; i++) free_kind(&self->kinds.items[i]);
    for (int bound = 0; bound < EPCA_BOUND_COUNT; bound++)
        epca_program_free(&self->block_updates[bound]);
    free(self->kinds.items);
    free(self->dependence.items);
}

epca_status epca_system_compile_kind(epca_system *self, size_t kind, epca_bound bound,
                                     epca_error *error) {
    epca_kind *cells = &self->kinds.items[kind];
    epca_update_spec spec = {.coupling = &cells->coupling,
                             .die = &cells->die,
                             .format = self->formats[bound],
                             .is_boundary =
                                 self->shape == EPCA_ON_BOX && kind == EPCA_BOUNDARY_KIND};
    for (; spec.tracking < EPCA_TRACKING_COUNT; spec.tracking++)
        EPCA_TRY(epca_compile_update(&spec, &cells->updates[bound][spec.tracking], error));
    return EPCA_OK;
}

/* Gives the rule's sites to its kind: one of those `known`, if any is equal, or else a new one. */
static epca_status add_rule(epca_system *self, const epca_rule *rule, epca_interner *known,
                            epca_kind **kind, epca_error *error) {
    if (!EPCA_PUSH(&self->kinds, (epca_kind){0})) return EPCA_NO_MEMORY(error);
    uint32_t newest = (uint32_t)self->kinds.count - 1, index = newest;
    EPCA_TRY(epca_coupling_init(&self->kinds.items[newest].coupling, rule, self->layout, error));
    if (known) {
        uint32_t identity = epca_coupling_identify(&self->kinds.items[newest].coupling, known);
        if (identity == EPCA_NONE) return EPCA_NO_MEMORY(error);
        index = known->keys.items[identity].value =
            EPCA_MIN(known->keys.items[identity].value, newest);
    }
    *kind = &self->kinds.items[index];
    if (index == newest) {
        const epca_coupling *coupling = &(*kind)->coupling;
        EPCA_TRY(
            epca_die_init(&(*kind)->die, coupling->weights.items, coupling->weights.count, error));
        EPCA_TRY(epca_system_compile_kind(self, index, EPCA_OF_CELLS, error));
    } else {
        free_kind(&self->kinds.items[--self->kinds.count]);
    }
    for (size_t i = 0; i < rule->sites.count; i++)
        if (!EPCA_PUSH(&(*kind)->sites, rule->sites.items[i])) return EPCA_NO_MEMORY(error);
    return EPCA_OK;
}

/* On a torus, an offset is replaced by the shortest one that leads to the same cell. */
static epca_point site_of(const epca_system *self, const epca_neighbor *neighbor) {
    if (self->shape != EPCA_ON_TORUS) return neighbor->site;
    epca_bounds centred;
    for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++) {
        int64_t side = epca_bounds_side(&self->cells, axis);
        centred.high.at[axis] = side / 2;
        centred.low.at[axis] = side / 2 - side + 1;
    }
    return epca_bounds_wrap(&centred, neighbor->site);
}

epca_status epca_system_rule(const epca_system *self, const epca_model *model, uint32_t index,
                             epca_rule *rule, epca_error *error) {
    const epca_cell *cell = &model->cells[index];
    epca_point sites[EPCA_MAX_NEIGHBORS], own = {{0, 0, index}};
    for (size_t i = 0; i < cell->degree; i++) sites[i] = site_of(self, &cell->neighbors[i]);
    return epca_rule_init(rule, model, cell, own, sites, error);
}

static epca_status add_cell(epca_system *self, const epca_model *model, uint32_t index,
                            epca_interner *known, epca_error *error) {
    epca_rule rule;
    epca_kind *kind = NULL;
    epca_status status = epca_system_rule(self, model, index, &rule, error);
    if (status == EPCA_OK) status = add_rule(self, &rule, known, &kind, error);
    if (status == EPCA_OK && known && !EPCA_PUSH(&kind->members, index))
        status = EPCA_NO_MEMORY(error);
    epca_rule_free(&rule);
    return status;
}

static epca_status add_law(epca_system *self, const epca_model *model, const char *law,
                           const char *subject, epca_error *error) {
    epca_rule rule;
    epca_kind *kind;
    epca_status status = epca_rule_init_law(&rule, model, law, subject, error);
    if (status == EPCA_OK) status = add_rule(self, &rule, NULL, &kind, error);
    epca_rule_free(&rule);
    return status;
}

static epca_status init_list(epca_system *self, const epca_model *model, epca_error *error) {
    size_t count = epca_model_cell_count(model);
    self->shape = EPCA_ON_LIST;
    self->dimension = 1;
    self->cells.high.at[EPCA_LAST_AXIS] = (int64_t)count - 1;
    self->padded = self->cells;
    epca_interner known = {0};
    epca_status status = EPCA_OK;
    for (uint32_t i = 0; i < count && status == EPCA_OK; i++) {
        status = add_cell(self, model, i, &known, error);
        if (status == EPCA_BAD_INPUT)
            epca_error_append(error, ", in the cell '%.80s'", epca_model_cell_name(model, i));
    }
    epca_interner_free(&known);
    return status;
}

static bool find_dependence(epca_system *self) {
    const epca_kind *kind = &self->kinds.items[EPCA_INNER_KIND];
    const epca_words *labels = &kind->updates[EPCA_OF_CELLS][EPCA_ENVELOPE_ALONE].inputs;
    size_t first_label = epca_die_plane_count(&kind->die), previous = SIZE_MAX;
    for (size_t i = 0; i < labels->count; i++) {
        if (labels->items[i] < first_label) continue;
        size_t input = (labels->items[i] - first_label) / self->state_count;
        if (input != previous && !EPCA_PUSH(&self->dependence, kind->sites.items[input]))
            return false;
        previous = input;
    }
    if (self->dependence.count == 0 && !EPCA_PUSH(&self->dependence, (epca_point){{0}}))
        return false;
    epca_bounds margin = {0};
    for (size_t i = 0; i < kind->sites.count; i++)
        epca_bounds_include(&margin, kind->sites.items[i]);
    self->padded = epca_bounds_grow(&self->cells, &margin, 1);
    self->reach = (epca_bounds){self->dependence.items[0], self->dependence.items[0]};
    for (size_t i = 1; i < self->dependence.count; i++)
        epca_bounds_include(&self->reach, self->dependence.items[i]);
    return true;
}

static void init_empty(epca_system *self, const epca_model *model, epca_layout layout) {
    *self = (epca_system){.dimension = model->dimension,
                          .state_count = epca_model_state_count(model),
                          .layout = layout};
    self->formats[EPCA_OF_CELLS] = (epca_format){self->state_count, .block_length = 1};
}

epca_status epca_system_init_law(epca_system *self, const epca_model *model, const char *law,
                                 const char *subject, epca_error *error) {
    init_empty(self, model, EPCA_ORDERED);
    return add_law(self, model, law, subject, error);
}

epca_status epca_system_init(epca_system *self, const epca_model *model, const epca_domain *domain,
                             epca_layout layout, epca_error *error) {
    init_empty(self, model, layout);
    if (domain->kind > EPCA_BOX) return EPCA_REFUSE(error, "unknown kind of domain");
    if (domain->boundary && domain->kind != EPCA_BOX)
        return EPCA_REFUSE(error, "only a box has a boundary");
    if (model->dimension == 0 && domain->kind != EPCA_NATURAL_DOMAIN)
        return EPCA_REFUSE(error, "%.400s lists its own cells, so it takes no other domain",
                           model->source);
    if (model->dimension == 0) return init_list(self, model, error);
    if (domain->kind != EPCA_NATURAL_DOMAIN) {
        self->shape = domain->kind == EPCA_BOX ? EPCA_ON_BOX : EPCA_ON_TORUS;
        EPCA_TRY(epca_bounds_from_region(&domain->region, model->dimension, "domain", &self->cells,
                                         error));
    }
    EPCA_TRY(add_cell(self, model, 0, NULL, error));
    if (self->shape == EPCA_ON_BOX)
        EPCA_TRY(add_law(self, model, domain->boundary, EPCA_BOUNDARY_SUBJECT, error));
    return find_dependence(self) ? EPCA_OK : EPCA_NO_MEMORY(error);
}
