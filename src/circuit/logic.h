/* Builds Boolean functions from AND and XOR, sharing equal terms and folding constants.
 *
 * Once memory runs out or the limit is passed, `status` is set and the signals mean nothing. */
#ifndef EPCA_CIRCUIT_LOGIC_H
#define EPCA_CIRCUIT_LOGIC_H

#include "base/error.h"
#include "base/interner.h"
#include "circuit/program.h"

/* Twice a term's number, plus one if it is negated. */
typedef uint32_t epca_signal;

enum { EPCA_LOW, EPCA_HIGH };

typedef enum { EPCA_CONSTANT_TERM, EPCA_INPUT_TERM, EPCA_AND_TERM, EPCA_XOR_TERM } epca_term_kind;

/* An input has its label as its first operand. Other operands are earlier signals. */
typedef struct {
    uint32_t kind, operands[2];
} epca_term;

typedef struct {
    epca_interner terms;
    epca_status status;
} epca_logic;

void epca_logic_init(epca_logic *self);
void epca_logic_free(epca_logic *self);

static inline const epca_term *epca_logic_term(const epca_logic *self, uint32_t number) {
    return self->terms.keys.items[number].bytes;
}

static inline epca_signal epca_not(epca_signal a) {
    return a ^ 1;
}

epca_signal epca_input(epca_logic *self, size_t label);
epca_signal epca_and(epca_logic *self, epca_signal a, epca_signal b);
epca_signal epca_or(epca_logic *self, epca_signal a, epca_signal b);
epca_signal epca_xor(epca_logic *self, epca_signal a, epca_signal b);

/* A number below `limit`, in binary digits from the least. */
typedef struct {
    epca_signal digits[32];
    uint32_t limit;
} epca_numeral;

/* The numeral whose digits are the inputs with labels from `first_label` on. */
epca_numeral epca_input_numeral(epca_logic *self, size_t first_label, uint32_t limit);

epca_signal epca_below(epca_logic *self, const epca_numeral *numeral, uint32_t bound);

epca_signal epca_equals(epca_logic *self, const epca_numeral *numeral, uint32_t value);

/* How many of the signals are high, by a tree of adders. Overwrites them. */
epca_numeral epca_population(epca_logic *self, epca_signal *signals, size_t count);

/* Covers the terms behind the outputs with three-input gates. Free the program in any case. */
epca_status epca_logic_compile(const epca_logic *self, const epca_signal *outputs,
                               size_t output_count, epca_program *program, epca_error *error);

#endif
