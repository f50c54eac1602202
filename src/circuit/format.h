/* The bit planes that a cell has, under each way of bounding all trajectories at once. */
#ifndef EPCA_CIRCUIT_FORMAT_H
#define EPCA_CIRCUIT_FORMAT_H

#include "base/integer.h"

#include <stdbool.h>

/* What a bound keeps a set of, from the loosest to the exact. Up to the last, a bound's number is
 * one less than the length of its blocks of adjacent cells. */
typedef enum {
    EPCA_OF_CELLS, /* the envelope */
    EPCA_OF_PAIRS,
    EPCA_OF_TRIPLES,
    EPCA_OF_QUADRUPLES,
    EPCA_OF_CONFIGURATIONS,
    EPCA_BOUND_COUNT,
    EPCA_UNBOUNDED = EPCA_BOUND_COUNT, /* a forward run, which has only its trajectory */
    EPCA_OF_MEMBERS, /* of a list of configurations: each is a trajectory, but never uses tables */
    EPCA_FORMAT_COUNT
} epca_bound;

typedef enum { EPCA_ENVELOPE_ALONE, EPCA_WITH_TRAJECTORY, EPCA_TRACKING_COUNT } epca_tracking;

/* The planes come in this order.
 * 1. One for each state, high if the bound allows that state; none without a bound.
 * 2. One for each word that the block starting at this cell could hold, the first letter highest.
 * 3. The local map of the latest step, which a tighter bound applies in a second pass. Blocks have
 *    the binary digits of each law's state; configurations have the throw itself.
 * 4. If one true trajectory is tracked, the binary digits of its state. */
typedef struct {
    size_t state_count, block_length, word_count, map_count;
    bool is_unbounded;
} epca_format;

static inline size_t epca_first_map_plane(const epca_format *self) {
    return self->is_unbounded ? 0 : self->state_count + self->word_count;
}

static inline size_t epca_first_trajectory_plane(const epca_format *self) {
    return epca_first_map_plane(self) + self->map_count;
}

static inline size_t epca_plane_count(const epca_format *self, epca_tracking tracking) {
    return epca_first_trajectory_plane(self) +
           (tracking == EPCA_WITH_TRAJECTORY ? epca_digits_for(self->state_count) : 0);
}

#endif
