/* Writes letters, one byte a cell, onto a board's planes. A letter is a state or, just after the
 * last state, the envelope's ?. */
#ifndef EPCA_SIMULATE_PAINT_H
#define EPCA_SIMULATE_PAINT_H

#include "engine/board.h"

/* Letters for the cells of `period`, which repeat in all directions. */
typedef struct {
    epca_bounds period;
    const uint8_t *letters;
    size_t count, stride; /* lanes take these in turn, and the last serves for all that are left */
} epca_tiling;

/* Paints the cells of `region` that the board has. Leaves the margins for the caller to fill. */
void epca_paint(epca_board *board, const epca_bounds *region, const epca_tiling *tiling);

#endif
