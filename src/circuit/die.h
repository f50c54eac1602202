/* How to draw a coupling's outcome exactly, in every lane of a vector, from few random bits.
 *
 * A level throws a few random bits, which pick one of its equal faces. Each outcome owns as many
 * whole faces as fit in its weight, and the faces left over are ties. At most an eighth of the
 * lanes tie, and they take their outcomes from the next level, whose weights are the remainders.
 * So a level's cost is shared by eight times as many lanes as the one before. The rare lanes that
 * tie in the last level are drawn one by one.
 *
 * Rules with a symmetry often have weights that read the same backwards. A fair coin then picks an
 * end, and only the distance from it is drawn.
 */
#ifndef EPCA_CIRCUIT_DIE_H
#define EPCA_CIRCUIT_DIE_H

#include "circuit/logic.h"
#include "coupling/layout.h"

enum { EPCA_MAX_LEVELS = 6 };

/* The program's inputs are random. Its outputs are the digits of the outcome, which are zero on a
 * tie, and then the ties, if there can be any. */
typedef struct {
    epca_program program;
    bool has_ties;
} epca_level;

typedef struct {
    uint32_t outcome_count;
    bool is_mirrored;
    uint32_t drawn_count; /* the outcomes that the levels tell apart */
    unsigned digits;      /* of those */
    epca_level levels[EPCA_MAX_LEVELS];
    size_t level_count;
    epca_weight *last_ends; /* cumulative weights for the last level's ties */
} epca_die;

/* Free the die whatever the status. */
epca_status epca_die_init(epca_die *self, const epca_weight *weights, size_t count,
                          epca_error *error);
void epca_die_free(epca_die *self);

/* A throw is the drawn digits, then the coin if there is one. */
static inline size_t epca_die_plane_count(const epca_die *self) {
    return self->digits + self->is_mirrored;
}

/* Whether the outcome is below `bound`, from inputs labelled as the planes of a throw. */
epca_signal epca_die_below(const epca_die *self, epca_logic *logic, uint32_t bound);

#endif
