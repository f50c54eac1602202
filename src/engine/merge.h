/* Shortens a list of configurations, by dropping from each lane the members that have met. */
#ifndef EPCA_ENGINE_MERGE_H
#define EPCA_ENGINE_MERGE_H

#include "engine/board.h"

/* For after each step, though it acts only when that is likely to pay. Adds its cost to `work`. */
epca_status epca_members_merge(epca_board *host, const epca_kernel *kernel, double *work,
                               epca_error *error);

#endif
