/* Passes samples from one board to another of a different size or number of lanes. */
#ifndef EPCA_ENGINE_HANDOVER_H
#define EPCA_ENGINE_HANDOVER_H

#include "engine/board.h"

/* Lane `from[i]` goes to lane `to[i]`. Both lists increase, and NULL stands for 0, 1, 2... */
typedef struct {
    const uint16_t *from, *to;
    size_t count;
} epca_lane_map;

/* The other lanes of `to` keep what they have. `from` must hold all of its cells. */
void epca_hand_over(const epca_board *from, epca_board *to, epca_lane_map lanes);

/* For boards with one sample. */
epca_status epca_hand_over_members(const epca_board *from, epca_board *to, epca_error *error);

#endif
