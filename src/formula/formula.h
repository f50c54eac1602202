/* The formula language, as trees. Names are looked up only on evaluation. */
#ifndef EPCA_FORMULA_FORMULA_H
#define EPCA_FORMULA_FORMULA_H

#include "base/arena.h"
#include "base/error.h"
#include "formula/number.h"

#include <string.h>

typedef enum {
    EPCA_LITERAL,   /* `text` is a decimal number */
    EPCA_OPERATION, /* `operation` of the operands */
    EPCA_NAME,
    EPCA_QUOTED, /* the name of a state or a cell, in quotes */
    EPCA_CELL,   /* x[operands] */
    EPCA_COUNT,
    EPCA_IS_UNKNOWN, /* whether a cell of the envelope is ? */
    EPCA_MEAN,
    EPCA_SUM,
    EPCA_ANY,
    EPCA_ALL,
    EPCA_WEIGHT /* checkpoints hash these numbers, so new kinds come last */
} epca_formula_kind;

typedef struct epca_formula {
    epca_formula_kind kind;
    epca_operator operation;
    const char *text;
    epca_place place;
    unsigned height, size, operand_count;
    const struct epca_formula *operands[3];
} epca_formula;

static inline bool epca_formula_is_aggregate(const epca_formula *self) {
    return self->kind >= EPCA_MEAN && self->kind <= EPCA_ALL;
}

/* Whether it adds up the neighbours that are in some state. */
static inline bool epca_formula_is_tally(const epca_formula *self) {
    return self->kind == EPCA_COUNT || self->kind == EPCA_WEIGHT;
}

static inline bool epca_formula_is_self(const epca_formula *term) {
    return term->kind == EPCA_NAME && strcmp(term->text, "self") == 0;
}

/* Whether the formula, or any term in it, passes the test. */
static inline bool epca_formula_contains(const epca_formula *self,
                                         bool (*test)(const epca_formula *)) {
    for (unsigned i = 0; i < self->operand_count; i++)
        if (epca_formula_contains(self->operands[i], test)) return true;
    return test(self);
}

/* The tree lives in the arena, and keeps a pointer to the place's source. */
epca_status epca_formula_parse(const char *text, epca_place place, epca_arena *arena,
                               const epca_formula **formula, epca_error *error);

/* The length of the name, or of the unsigned decimal number, that starts the text; 0 if none. */
size_t epca_name_length(const char *text);
size_t epca_decimal_length(const char *text);

/* Whether formulas can use this as the name of something. */
bool epca_is_free_name(const char *text);

/* The length of the text before the first separator that is outside all brackets. */
size_t epca_item_length(const char *text, const char *separator);

#endif
