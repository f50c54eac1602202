/* The moves of positive probability from one configuration, one at a time. On a box, several may
 * lead to the same place. */
#ifndef EPCA_SOLVE_MOVE_H
#define EPCA_SOLVE_MOVE_H

#include "solve/chain.h"

typedef struct {
    const epca_chain *chain;
    uint8_t values[EPCA_MAX_VARIABLES];
    uint32_t laws[EPCA_MAX_DRAWS];
    uint64_t words[EPCA_MAX_DRAWS + 1]; /* of the first k draws */
    size_t changed;                     /* the first draw that differs from the last move's */
} epca_move;

void epca_move_first(epca_move *self, const epca_chain *chain, epca_configuration from);

/* False after the last. */
bool epca_move_next(epca_move *self);

/* The number of moves; on a box, as if every boundary allowed as many as the first. */
double epca_move_guess_count(const epca_chain *chain, epca_configuration from);

/* With its origin, the word of all its draws is enough to take a move up again. */
static inline uint64_t epca_move_word(const epca_move *self) {
    return self->words[self->chain->draw_count];
}

void epca_move_resume(epca_move *self, const epca_chain *chain, epca_configuration from,
                      uint64_t word);

static inline epca_configuration epca_move_target(const epca_move *self) {
    return (epca_configuration)(epca_move_word(self) % self->chain->configuration_count);
}

/* The position of a draw's probability among the chain's chances. */
static inline size_t epca_move_chance(const epca_move *self, size_t draw) {
    return self->laws[draw] * self->chain->state_count +
           self->values[self->chain->cell_count + draw];
}

#endif
