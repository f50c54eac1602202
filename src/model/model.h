/* A model as its file states it: formulas, not yet evaluated at any parameters. */
#ifndef EPCA_MODEL_MODEL_H
#define EPCA_MODEL_MODEL_H

#include "base/names.h"
#include "formula/formula.h"

/* The neighbours that a file may list, and the most for which a rule is worked out case by case. */
enum { EPCA_MAX_LISTED_NEIGHBORS = 1024, EPCA_MAX_NEIGHBORS = 1 << 13 };

enum {
    EPCA_MAX_OFFSET = 1 << 20,

    EPCA_MAX_FILE_MEGABYTES = 32
};

/* Bit s stands for the state at position s. */
typedef uint64_t epca_state_set;

static inline bool epca_has_several_states(epca_state_set states) {
    return states & (states - 1);
}

static inline epca_state_set epca_all_states(size_t state_count) {
    return state_count < EPCA_MAX_STATES ? ((epca_state_set)1 << state_count) - 1 : UINT64_MAX;
}

/* A place on the lattice. In d dimensions only the last d axes are used, and the others are 0. */
typedef struct {
    int64_t at[EPCA_MAX_DIMENSION];
} epca_point;

typedef struct {
    const epca_formula *probability; /* NULL for `rest` */
    const epca_formula *next;
    epca_state_set from;
    epca_place place;
} epca_mixture_entry;

typedef struct {
    const epca_formula **probabilities; /* by state; NULL for zero */
    epca_place place;
} epca_table_row;

/* Either a mixture or a table, whose rows are in lexicographic order of the neighbours' states. */
typedef struct {
    epca_place place;
    epca_mixture_entry *entries;
    size_t entry_count;
    epca_table_row *rows;
    size_t table_degree;
} epca_transition;

typedef struct {
    const char *name; /* may be NULL */
    epca_point site;  /* an offset or, on the last axis, the position of a listed cell */
} epca_neighbor;

typedef struct {
    epca_neighbor *neighbors;
    size_t degree;
    const epca_transition *transition;
    bool is_input; /* of a Boolean network, so that it must be pinned */
} epca_cell;

typedef struct {
    const char *text;
    const epca_formula *formula; /* NULL for a parameter that has no value yet */
    epca_place place;
} epca_definition;

typedef struct {
    epca_names names;
    EPCA_ARRAY(epca_definition) definitions;
} epca_definitions;

struct epca_model {
    epca_arena arena;
    const char *source, *description, *text;
    size_t text_length;
    int dimension;
    epca_names states;
    epca_number *values; /* of the states, in formulas */
    epca_definitions parameters, lets, requirements;
    epca_names cell_names;
    epca_cell *cells; /* a lattice model has one, which stands for all */
    const epca_formula *update_probability;
    bool is_swept;
    epca_definitions pins; /* only texts and places, without names: a pin may come twice */
};

/* A model with nothing in it, or NULL. */
epca_model *epca_model_new(const char *source);

/* Reads a signed decimal or fraction, of up to 63 characters on each side of the bar. */
bool epca_read_number(const char *text, epca_number *value);

/* Adds a state, worth itself if it is a number and otherwise its position. */
epca_status epca_model_add_state(epca_model *self, const char *name, const epca_place *place,
                                 epca_error *error);

/* Finds a state by its name or by another spelling of its number; EPCA_NONE if there is none. */
uint32_t epca_model_find_state(const epca_model *self, const char *text);

/* Refuses a name that formulas cannot use, or that already means something. */
epca_status epca_model_check_new_name(const epca_model *self, const char *name,
                                      const epca_place *place, epca_error *error);

epca_status epca_definitions_add(epca_definitions *self, const char *name,
                                 epca_definition definition, epca_error *error);

#endif
