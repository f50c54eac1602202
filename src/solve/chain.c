#include "solve/chain.h"

#include "domain/pin.h"
#include "rule/law.h"

#include <math.h>

enum { MOST_TABLE_ENTRIES = 1 << 26 };

void epca_chain_free(epca_chain *self) {
    for (size_t i = 0; i < self->chances.count; i++) epca_number_clear(&self->chances.items[i]);
    free(self->chances.items);
    free(self->supports.items);
    free(self->tables.items);
}

/* ---- Laws ---- */

static epca_status add_law(epca_chain *self, const epca_diagrams *diagrams, epca_node leaf,
                           epca_error *error) {
    if (!EPCA_RESERVE(&self->chances, self->chances.count + self->state_count))
        return EPCA_NO_MEMORY(error);
    epca_state_set support = 0;
    for (size_t state = 0; state < self->state_count; state++) {
        epca_node node = epca_node_children(diagrams, leaf)[state];
        epca_number *chance = &self->chances.items[self->chances.count++];
        epca_number_init(chance);
        epca_number_set(chance, epca_node_number(diagrams, node));
        EPCA_TRY(epca_check_leading_digits(chance, error));
        support |= (epca_state_set)(node != EPCA_ZERO) << state;
    }
    return EPCA_PUSH(&self->supports, support) ? EPCA_OK : EPCA_NO_MEMORY(error);
}

static epca_status add_table(epca_chain *self, const epca_rule *rule, epca_error *error) {
    double size = pow((double)self->state_count, (double)rule->sites.count);
    if ((double)self->tables.count + size > MOST_TABLE_ENTRIES)
        return EPCA_REFUSE(
            error,
            "the cells' rules have %.3g cases or more in all, past the solver's limit of 2^26",
            (double)self->tables.count + size);
    const epca_diagrams *diagrams = &rule->scope.diagrams;
    uint32_t *law_of = EPCA_NEW(uint32_t, diagrams->nodes.keys.count); /* by node, plus one */
    bool has_room = law_of && EPCA_RESERVE(&self->tables, self->tables.count + (size_t)size);
    epca_status status = has_room ? EPCA_OK : EPCA_NO_MEMORY(error);
    for (size_t word = 0; word < (size_t)size && status == EPCA_OK; word++) {
        uint8_t states[EPCA_MAX_DRAWS];
        epca_spell(word, self->state_count, rule->sites.count, states);
        epca_node leaf = epca_rule_law(rule, states);
        if (!law_of[leaf]) {
            status = add_law(self, diagrams, leaf, error);
            law_of[leaf] = (uint32_t)self->supports.count;
        }
        self->tables.items[self->tables.count++] = law_of[leaf] - 1;
    }
    free(law_of);
    return status;
}

/* ---- Draws. The cells' come first while they are wired, and the boundary's after them. ---- */

typedef struct {
    epca_chain *chain;
    const epca_system *system;
    epca_point boundary[EPCA_MAX_DRAWS];
} wiring;

static epca_status variable_at(wiring *self, epca_point site, uint8_t *variable,
                               epca_error *error) {
    const epca_bounds *cells = &self->system->cells;
    epca_chain *chain = self->chain;
    if (self->system->shape == EPCA_ON_TORUS) site = epca_bounds_wrap(cells, site);
    if (epca_bounds_contain(cells, &(epca_bounds){site, site})) {
        *variable = chain->numbers[epca_bounds_index(cells, site)];
        return EPCA_OK;
    }
    size_t index = 0, count = epca_chain_boundary_count(chain);
    while (index < count && memcmp(&self->boundary[index], &site, sizeof site) != 0) index++;
    if (index == count) {
        if (pow((double)chain->state_count, (double)chain->draw_count + 1) > 0x1p63)
            return EPCA_REFUSE(error, "the box and its boundary have more configurations than the "
                                      "solver's limit of 2^63");
        self->boundary[index] = site;
        chain->draw_count++;
    }
    *variable = (uint8_t)(chain->cell_count + index);
    return EPCA_OK;
}

static epca_status wire(wiring *self, const epca_rule *rule, size_t cell, size_t table,
                        epca_error *error) {
    const epca_system *system = self->system;
    epca_point origin =
        system->shape == EPCA_ON_LIST ? (epca_point){{0}} : epca_bounds_point(&system->cells, cell);
    epca_draw *draw = &self->chain->draws[self->chain->numbers[cell]];
    *draw = (epca_draw){.input_count = rule->sites.count, .table = table};
    for (size_t i = 0; i < draw->input_count; i++)
        EPCA_TRY(variable_at(self, epca_point_add(origin, rule->sites.items[i]), &draw->inputs[i],
                             error));
    return EPCA_OK;
}

static uint32_t lattice_pin(const epca_system *system, size_t cell) {
    return system->shape == EPCA_ON_LIST
               ? EPCA_NONE
               : epca_pinned_state(system, epca_bounds_point(&system->cells, cell));
}

/* Also wires the later cells of a lattice that share the rule. */
static epca_status add_cell(wiring *self, const epca_model *model, size_t first,
                            epca_error *error) {
    const epca_system *system = self->system;
    size_t table = self->chain->tables.count,
           end = system->shape == EPCA_ON_LIST ? first + 1 : self->chain->cell_count;
    uint32_t pin = lattice_pin(system, first);
    epca_rule rule;
    epca_status status = pin == EPCA_NONE
                             ? epca_system_rule(system, model, (uint32_t)first, &rule, error)
                             : epca_rule_init_pinned(&rule, model, (epca_point){{0}}, pin, error);
    if (status == EPCA_OK) status = add_table(self->chain, &rule, error);
    for (size_t cell = first; cell < end && status == EPCA_OK; cell++)
        if (lattice_pin(system, cell) == pin) status = wire(self, &rule, cell, table, error);
    epca_rule_free(&rule);
    return status;
}

static void number_by_turn(epca_chain *self, const epca_system *system) {
    self->is_swept = epca_turn_count(system) > 1;
    for (size_t turn = 0, number = 0; turn < epca_turn_count(system); turn++)
        for (size_t cell = 0; cell < self->cell_count; cell++)
            if (epca_turn_of(&system->coloring, epca_bounds_point(&system->cells, cell)) == turn)
                self->numbers[cell] = (uint8_t)number++;
}

/* Neighbours never share a turn, so one with a lower number has already moved. */
static void read_earlier_turns(epca_chain *self) {
    for (size_t cell = 0; cell < self->cell_count; cell++) {
        epca_draw *draw = &self->draws[cell];
        for (size_t i = 0; i < draw->input_count; i++)
            if (draw->inputs[i] < cell) draw->inputs[i] += (uint8_t)self->draw_count;
    }
}

void epca_chain_spell(const epca_chain *self, epca_configuration configuration, uint8_t *states) {
    uint8_t digits[EPCA_MAX_DRAWS];
    epca_spell(configuration, self->state_count, self->cell_count, digits);
    for (size_t cell = 0; cell < self->cell_count; cell++)
        states[cell] = digits[self->numbers[cell]];
}

static epca_status add_boundary(epca_chain *self, const epca_model *model, const char *law,
                                epca_error *error) {
    epca_rule rule;
    epca_status status = epca_rule_init_boundary(&rule, model, law, error);
    if (status == EPCA_OK) status = add_table(self, &rule, error);
    epca_rule_free(&rule);
    return status;
}

static epca_status refuse_size(size_t state_count, double cells, epca_error *error) {
    double power = cells * log10((double)state_count) + log10(sizeof(double) / 0x1p30);
    epca_error_write(error, NULL,
                     "the system has %zu^%.0f configurations, past the limit of 2^31. Their "
                     "probabilities alone would need ",
                     state_count, cells);
    if (power < 6)
        epca_error_append(error, "%.0f GiB of memory", pow(10, power));
    else
        epca_error_append(error, "10^%.0f GiB of memory", power);
    return EPCA_BAD_INPUT;
}

epca_status epca_chain_init(epca_chain *self, const epca_system *system, const epca_model *model,
                            const char *boundary, epca_error *error) {
    *self = (epca_chain){.state_count = system->state_count};
    if (system->shape == EPCA_ON_LATTICE)
        return EPCA_REFUSE(error, "this needs a finite domain: give a --ring, --torus or --box");
    double cells = epca_bounds_volume(&system->cells);
    double configurations = pow((double)self->state_count, cells);
    if (configurations > EPCA_MAX_CONFIGURATIONS)
        return refuse_size(self->state_count, cells, error);
    self->cell_count = self->draw_count = (size_t)cells;
    self->configuration_count = (size_t)configurations;
    if (system->shape == EPCA_ON_BOX) EPCA_TRY(add_boundary(self, model, boundary, error));
    wiring wires = {.chain = self, .system = system};
    number_by_turn(self, system);
    for (size_t cell = 0; cell < self->cell_count; cell++)
        if (self->draws[self->numbers[cell]].input_count == 0)
            EPCA_TRY(add_cell(&wires, model, cell, error));
    if (self->is_swept) read_earlier_turns(self);
    size_t boundary_count = epca_chain_boundary_count(self);
    memmove(self->draws + boundary_count, self->draws, self->cell_count * sizeof *self->draws);
    memset(self->draws, 0, boundary_count * sizeof *self->draws);
    return EPCA_OK;
}
