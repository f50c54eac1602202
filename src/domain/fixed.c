/* Configurations that a system, or its envelope, can never leave. */
#include "domain/system.h"

bool epca_system_never_forgets(const epca_system *self) {
    for (size_t i = 0; i < self->kinds.count; i++)
        if (!epca_coupling_never_forgets(&self->kinds.items[i].coupling)) return false;
    return true;
}

static uint32_t certain_state(const epca_kind *kind, const uint8_t *inputs) {
    return epca_coupling_law(&kind->coupling, inputs)->certain_state;
}

size_t epca_system_count_absorbing_states(const epca_system *self) {
    size_t count = 0;
    uint8_t inputs[EPCA_MAX_NEIGHBORS + 1];
    for (uint32_t state = 0; state < self->state_count; state++) {
        memset(inputs, (int)state, sizeof inputs);
        size_t kept = 0;
        while (kept < self->kinds.count && certain_state(&self->kinds.items[kept], inputs) == state)
            kept++;
        count += kept == self->kinds.count;
    }
    return count;
}

static bool stays(const epca_system *self, const epca_kind *kind, const epca_point *sites,
                  epca_point from, epca_point cell, const uint8_t *states) {
    uint8_t inputs[EPCA_MAX_NEIGHBORS + 1];
    for (size_t i = 0; i < epca_coupling_input_count(&kind->coupling); i++) {
        epca_point site = sites[i];
        for (int axis = 0; axis < EPCA_MAX_DIMENSION; axis++) site.at[axis] += from.at[axis];
        inputs[i] = states[epca_bounds_index(&self->padded, site)];
    }
    return certain_state(kind, inputs) == states[epca_bounds_index(&self->padded, cell)];
}

static bool list_is_absorbing(const epca_system *self, const uint8_t *states) {
    for (const epca_kind *kind = self->kinds.items; kind < self->kinds.items + self->kinds.count;
         kind++) {
        size_t input_count = epca_coupling_input_count(&kind->coupling);
        for (size_t i = 0; i < kind->members.count; i++)
            if (!stays(self, kind, &kind->sites.items[i * input_count], (epca_point){{0}},
                       (epca_point){{0, 0, kind->members.items[i]}}, states))
                return false;
    }
    return true;
}

bool epca_system_is_absorbing(const epca_system *self, const uint8_t *states) {
    if (self->shape == EPCA_ON_LIST) return list_is_absorbing(self, states);
    if (self->shape == EPCA_ON_BOX &&
        certain_state(&self->kinds.items[EPCA_BOUNDARY_KIND], states) == EPCA_NONE)
        return false;
    const epca_kind *kind = &self->kinds.items[EPCA_INNER_KIND];
    for (size_t row = 0; row < epca_bounds_row_count(&self->cells); row++)
        for (epca_point cell = epca_bounds_row_start(&self->cells, row);
             cell.at[EPCA_LAST_AXIS] <= self->cells.high.at[EPCA_LAST_AXIS];
             cell.at[EPCA_LAST_AXIS]++)
            if (!stays(self, kind, kind->sites.items, cell, cell, states)) return false;
    return true;
}
