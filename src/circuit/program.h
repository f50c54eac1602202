/* A circuit as plain data: a list of three-input gates over numbered slots. */
#ifndef EPCA_CIRCUIT_PROGRAM_H
#define EPCA_CIRCUIT_PROGRAM_H

#include "base/array.h"

/* Bit 4a + 2b + c of `table` is the output for the inputs a, b and c. */
typedef struct {
    uint32_t table, inputs[3], output;
} epca_gate;

/* The slots are the inputs, then the outputs, then the registers. A gate may read an output that
 * is already written, and may write over a register that it reads. */
typedef struct {
    EPCA_ARRAY(epca_gate) gates;
    epca_words inputs; /* the label of each input that is really read, in increasing order */
    size_t output_count, register_count;
} epca_program;

static inline size_t epca_program_slot_count(const epca_program *self) {
    return self->inputs.count + self->output_count + self->register_count;
}

static inline void epca_program_free(epca_program *self) {
    free(self->gates.items);
    free(self->inputs.items);
}

#endif
