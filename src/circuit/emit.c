/* Writes covered logic out as a program, reusing registers so that few stay in the cache. */
#include "circuit/cover.h"

/* The truth tables of a gate's three inputs. */
static const uint32_t INPUT_TABLES[] = {0xf0, 0xcc, 0xaa};
enum { ALL_ROWS = 0xff };

/* Where a term's value is held. */
typedef struct {
    uint32_t slot, is_negated;
    uint32_t table, tabulated_for; /* over the cut of the gate last worked on */
} location;

typedef struct {
    const epca_logic *logic;
    epca_choice *choices;
    location *locations;
    epca_words free_registers;
    epca_program *program;
} emitter;

static uint32_t tabulate(emitter *self, epca_signal signal, uint32_t gate) {
    location *known = &self->locations[signal / 2];
    if (known->tabulated_for != gate) {
        const epca_term *term = epca_logic_term(self->logic, signal / 2);
        uint32_t a = tabulate(self, term->operands[0], gate);
        uint32_t b = tabulate(self, term->operands[1], gate);
        known->table = term->kind == EPCA_AND_TERM ? a & b : a ^ b;
        known->tabulated_for = gate;
    }
    return signal & 1 ? known->table ^ ALL_ROWS : known->table;
}

static bool emit_gate(emitter *self, uint32_t number) {
    epca_program *program = self->program;
    const epca_cut *cut = &self->choices[number].cut;
    epca_gate gate = {0};
    for (uint32_t i = 0; i < cut->size; i++) {
        location *input = &self->locations[cut->terms[i]];
        input->table = input->is_negated ? INPUT_TABLES[i] ^ ALL_ROWS : INPUT_TABLES[i];
        input->tabulated_for = number;
        for (uint32_t j = i; j < 3; j++) gate.inputs[j] = input->slot;
        if (--self->choices[cut->terms[i]].readers == 0 &&
            input->slot >= program->inputs.count + program->output_count &&
            !EPCA_PUSH(&self->free_registers, input->slot))
            return false;
    }
    location *own = &self->locations[number];
    if (own->slot == EPCA_NONE && self->free_registers.count > 0)
        own->slot = self->free_registers.items[--self->free_registers.count];
    if (own->slot == EPCA_NONE) {
        own->slot = (uint32_t)epca_program_slot_count(program);
        program->register_count++;
    }
    gate.table = tabulate(self, 2 * number + own->is_negated, number);
    gate.output = own->slot;
    return EPCA_PUSH(&program->gates, gate);
}

/* For an output that is a constant, an input, or another output. */
static bool emit_copy(emitter *self, epca_signal signal, uint32_t slot) {
    const location *source = &self->locations[signal / 2];
    bool is_constant = signal <= EPCA_HIGH;
    uint32_t from = is_constant ? slot : source->slot, table = is_constant ? 0 : INPUT_TABLES[0];
    if ((signal & 1) != source->is_negated) table ^= ALL_ROWS;
    return EPCA_PUSH(&self->program->gates, (epca_gate){table, {from, from, from}, slot});
}

static int by_label(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool place_inputs(emitter *self) {
    epca_words *labels = &self->program->inputs;
    for (uint32_t i = 0; i < self->logic->terms.keys.count; i++) {
        const epca_term *term = epca_logic_term(self->logic, i);
        self->locations[i].slot = EPCA_NONE;
        if (term->kind == EPCA_INPUT_TERM && self->choices[i].readers &&
            !EPCA_PUSH(labels, term->operands[0]))
            return false;
    }
    if (labels->count > 0) qsort(labels->items, labels->count, sizeof *labels->items, by_label);
    for (uint32_t slot = 0; slot < labels->count; slot++) {
        epca_term input = {EPCA_INPUT_TERM, {labels->items[slot], 0}};
        self->locations[epca_interner_find(&self->logic->terms, &input, sizeof input)].slot = slot;
    }
    return true;
}

static bool emit(emitter *self, const epca_signal *outputs) {
    if (!place_inputs(self)) return false;
    uint32_t first_output = (uint32_t)self->program->inputs.count;
    for (uint32_t i = 0; i < self->program->output_count; i++) {
        location *own = &self->locations[outputs[i] / 2];
        if (outputs[i] > EPCA_HIGH && own->slot == EPCA_NONE)
            *own = (location){.slot = first_output + i, .is_negated = outputs[i] & 1};
    }
    for (uint32_t i = 0; i < self->logic->terms.keys.count; i++)
        if (self->choices[i].readers && self->choices[i].cut.size && !emit_gate(self, i))
            return false;
    for (uint32_t i = 0; i < self->program->output_count; i++)
        if (self->locations[outputs[i] / 2].slot != first_output + i &&
            !emit_copy(self, outputs[i], first_output + i))
            return false;
    return true;
}

epca_status epca_logic_compile(const epca_logic *self, const epca_signal *outputs,
                               size_t output_count, epca_program *program, epca_error *error) {
    *program = (epca_program){.output_count = output_count};
    if (self->status == EPCA_BAD_INPUT)
        return EPCA_REFUSE(error, "the rule has too many distinct cases to compile; the limit is "
                                  "about two million gates");
    if (self->status) return EPCA_NO_MEMORY(error);
    emitter writer = {.logic = self,
                      .choices = epca_cover(self, outputs, output_count),
                      .locations = EPCA_NEW(location, self->terms.keys.count),
                      .program = program};
    bool written = writer.choices && writer.locations && emit(&writer, outputs);
    free(writer.choices);
    free(writer.locations);
    free(writer.free_registers.items);
    return written ? EPCA_OK : EPCA_NO_MEMORY(error);
}
