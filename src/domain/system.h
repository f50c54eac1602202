/* A model on a domain, compiled: which cells there are, and the circuit that each one runs. */
#ifndef EPCA_DOMAIN_SYSTEM_H
#define EPCA_DOMAIN_SYSTEM_H

#include "circuit/update.h"
#include "domain/region.h"

typedef enum { EPCA_ON_LATTICE, EPCA_ON_TORUS, EPCA_ON_BOX, EPCA_ON_LIST } epca_shape;

/* The cells that share a rule. */
typedef struct {
    epca_coupling coupling;
    epca_die die;
    epca_program updates[EPCA_FORMAT_COUNT][EPCA_TRACKING_COUNT];
    /* The offset of each input; or, for listed cells, the inputs of each member in turn. */
    EPCA_ARRAY(epca_point) sites;
    epca_words members; /* listed cells */
} epca_kind;

/* A lattice model has the kind of its cells and, on a box, that of the boundary. */
enum { EPCA_INNER_KIND, EPCA_BOUNDARY_KIND };

typedef struct {
    epca_shape shape;
    int dimension;
    size_t state_count;
    epca_layout layout;
    epca_bounds cells;  /* of a finite domain */
    epca_bounds padded; /* with the boundary, or with the copies that wrap a torus */
    EPCA_ARRAY(epca_kind) kinds;
    EPCA_ARRAY(epca_point) dependence; /* V: the offsets that matter, or else the origin */
    epca_bounds reach;                 /* of V */
    /* Only the envelope is compiled at first, and the others are zeroed. */
    epca_format formats[EPCA_FORMAT_COUNT];
    epca_program block_updates[EPCA_FORMAT_COUNT];
} epca_system;

/* Free the system whatever the status. */
epca_status epca_system_init(epca_system *self, const epca_model *model, const epca_domain *domain,
                             epca_layout layout, epca_error *error);

/* One kind of cell, which reads nothing and follows a law written as for a boundary. Messages call
 * it `subject`. Free the system whatever the status. */
epca_status epca_system_init_law(epca_system *self, const epca_model *model, const char *law,
                                 const char *subject, epca_error *error);

void epca_system_free(epca_system *self);

/* The exact rule of a listed cell or, with `index` 0, of every cell of a lattice model. Free the
 * rule whatever the status. */
epca_status epca_system_rule(const epca_system *self, const epca_model *model, uint32_t index,
                             epca_rule *rule, epca_error *error);

/* Makes a kind's updates for a bound whose format is set. */
epca_status epca_system_compile_kind(epca_system *self, size_t kind, epca_bound bound,
                                     epca_error *error);

/* Listed cells are gathered a byte at a time. */
static inline size_t epca_least_lanes(const epca_system *self) {
    return self->shape == EPCA_ON_LIST ? 8 : 1;
}

/* Whether the envelope can never leave the wholly unknown configuration. */
bool epca_system_never_forgets(const epca_system *self);

/* How many states stay for ever once every cell holds them. */
size_t epca_system_count_absorbing_states(const epca_system *self);

/* Whether this configuration of all the padded cells of a finite domain stays for ever. */
bool epca_system_is_absorbing(const epca_system *self, const uint8_t *states);

#endif
