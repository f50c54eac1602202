/* Passes the envelope from one board to another of a different size or number of lanes. */
#ifndef EPCA_ENGINE_HANDOVER_H
#define EPCA_ENGINE_HANDOVER_H

#include "engine/board.h"

/* Lane i of `from` becomes lane `lanes[i]` of `to`, for the first `count` lanes, which increase.
 * The other lanes of `to` keep what they have. `from` must hold all of its cells. */
void epca_hand_over(const epca_board *from, epca_board *to, const uint16_t *lanes, size_t count);

#endif
