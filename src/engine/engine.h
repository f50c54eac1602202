/* Steps boards forward in time.
 *
 * A step's slices are grouped into tiles. The first tile goes on with the engine's stream and each
 * other has a stream of its own, so that threads can share a step without changing its result. */
#ifndef EPCA_ENGINE_ENGINE_H
#define EPCA_ENGINE_ENGINE_H

#include "engine/board.h"
#include "engine/team.h"

typedef struct {
    const epca_system *system;
    const epca_kernel *kernel;
    unsigned threads;
    epca_stream stream;
    double work; /* of all its steps, in gates times lines */
    epca_worker *lead;
    epca_worker **hands; /* for the other tiles, one a thread; made on first need, like the team */
    epca_team *team;
} epca_engine;

/* Free the engine whatever the status. */
epca_status epca_engine_init(epca_engine *self, const epca_system *system,
                             const epca_kernel *kernel, unsigned threads, epca_error *error);
void epca_engine_free(epca_engine *self);

/* After this, boards of the same shape see the same random field, under any bound. */
void epca_engine_seed(epca_engine *self, epca_stream stream);

epca_status epca_engine_step(epca_engine *self, epca_board *board, epca_error *error);

/* Whether threads can share the steps of a board with this many cells times lanes. */
bool epca_engine_shares_steps(double bits);

#endif
