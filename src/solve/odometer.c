#include "solve/odometer.h"

void epca_odometer_init(epca_odometer *self, const epca_chain *chain, epca_variables counted,
                        epca_variables first_table, epca_variables second_table) {
    *self = (epca_odometer){.base = chain->state_count};
    epca_variables tables[] = {first_table, second_table};
    size_t strides[] = {1, 1}, total = chain->cell_count + chain->draw_count;
    for (size_t digit = total; digit-- > 0;) {
        size_t variable = (digit + chain->cell_count) % total;
        bool is_counted = epca_variables_have(counted, variable);
        for (int table = 0; table < 2; table++) {
            if (!epca_variables_have(tables[table], variable)) continue;
            if (is_counted) self->strides[self->count][table] = strides[table];
            strides[table] *= self->base;
        }
        if (is_counted) self->variables[self->count++] = (uint8_t)variable;
    }
}

epca_mileage epca_odometer_at(const epca_odometer *self, size_t index) {
    epca_mileage at = {0};
    for (size_t digit = 0; index > 0; digit++, index /= self->base) {
        size_t value = at.values[self->variables[digit]] = (uint8_t)(index % self->base);
        for (int table = 0; table < 2; table++)
            at.places[table] += value * self->strides[digit][table];
    }
    return at;
}

bool epca_odometer_advance(const epca_odometer *self, epca_mileage *at) {
    for (size_t digit = 0; digit < self->count; digit++) {
        uint8_t *value = &at->values[self->variables[digit]];
        bool carries = ++*value == self->base;
        for (int table = 0; table < 2; table++)
            at->places[table] += self->strides[digit][table] * (carries ? 1 - self->base : 1);
        if (!carries) return true;
        *value = 0;
    }
    return false;
}
