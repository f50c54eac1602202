/* What the criteria need to know of an exact rule: its laws, and the neighbours that matter. */
#ifndef EPCA_CHECK_PROFILE_H
#define EPCA_CHECK_PROFILE_H

#include "check/budget.h"
#include "domain/system.h"

/* The states that some laws give. An enclosure that holds zero is possible, but not positive. */
typedef struct {
    epca_state_set possible; /* under some law */
    epca_state_set positive; /* under every law */
    epca_state_set certain;  /* under some law */
} epca_image;

static inline void epca_image_include(epca_image *self, epca_image other) {
    self->possible |= other.possible;
    self->positive &= other.positive;
    self->certain |= other.certain;
}

typedef struct {
    epca_rule rule;
    size_t state_count;
    epca_words laws;    /* the rule's leaves */
    epca_image *images; /* by node, for each law alone */
    epca_image whole;   /* of all the laws */
    bool is_exact;      /* otherwise, laws that share a leaf may still differ */
    bool is_deterministic;
    epca_words inputs; /* V in lexicographic order, as positions in the rule's sites */
} epca_profile;

/* `cell` is as for epca_system_rule. Free the profile whatever the status. */
epca_status epca_profile_init(epca_profile *self, const epca_system *system,
                              const epca_model *model, uint32_t cell, epca_error *error);
void epca_profile_free(epca_profile *self);

static inline const epca_number *epca_profile_chance(const epca_profile *self, epca_node law,
                                                     size_t state) {
    const epca_diagrams *diagrams = &self->rule.scope.diagrams;
    return epca_node_number(diagrams, epca_node_children(diagrams, law)[state]);
}

static inline epca_point epca_profile_offset(const epca_profile *self, size_t neighbor) {
    return self->rule.sites.items[self->inputs.items[neighbor]];
}

/* The law for a word on V, whose first neighbour is the most significant digit. */
epca_node epca_profile_law(const epca_profile *self, size_t word);

/* An upper bound on q, the mass that the laws do not share. With two states, env(f)(?^V)(?). */
void epca_profile_unshared_mass(const epca_profile *self, mpq_t mass);

static inline epca_state_set epca_only_state(size_t state) {
    return (epca_state_set)1 << state;
}

static inline uint32_t epca_first_state(epca_state_set states) {
    return (uint32_t)__builtin_ctzll(states);
}

#endif
