/* Which lanes of a board still have unknown cells, and how many such cells there are. */
#ifndef EPCA_ENGINE_CENSUS_H
#define EPCA_ENGINE_CENSUS_H

#include "engine/board.h"

typedef struct {
    uint64_t unsettled[EPCA_MAX_LANES / 64]; /* a bit a lane */
    uint64_t unknown, total;                 /* cells times lanes */
} epca_census;

/* Over the cells of the window or, for NULL, over all the board's rows. */
void epca_census_take(epca_census *self, const epca_board *board, const epca_window *window);

static inline bool epca_census_is_settled(const epca_census *self, size_t lane) {
    return !(self->unsettled[lane / 64] >> lane % 64 & 1);
}

#endif
