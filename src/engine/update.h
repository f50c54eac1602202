/* The parts of one step of a board. */
#ifndef EPCA_ENGINE_UPDATE_H
#define EPCA_ENGINE_UPDATE_H

#include "engine/board.h"

/* Writes a slice of the next planes. Bits that belong to no row become meaningless. */
void epca_update_slice(const epca_board *board, const epca_slice *slice, epca_worker *worker);

/* These fill the current planes around the rows, on the boards that they apply to. */
void epca_wrap_torus(epca_board *board);
void epca_draw_boundary(epca_board *board, epca_worker *worker);

#endif
