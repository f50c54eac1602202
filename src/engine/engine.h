/* Steps boards forward in time.
 *
 * A step's slices are grouped into tiles. The first tile goes on with the engine's stream and each
 * other with a stream of its own, so that threads can share a step without changing its result. */
#ifndef EPCA_ENGINE_ENGINE_H
#define EPCA_ENGINE_ENGINE_H

#include "engine/board.h"
#include "engine/squad.h"
#include "engine/team.h"

typedef struct {
    const epca_system *system;
    const epca_kernel *kernel;
    unsigned threads;
    epca_stream stream;
    double work; /* of all its steps, in gates times lines */
    epca_worker *lead;
    epca_worker **hands; /* one a thread, for tiles; made on first need, like the squad */
    epca_squad *squad;
    EPCA_ARRAY(epca_source *) sources; /* of the tiles after the first */
    size_t seeded_tiles;
} epca_engine;

/* Free the engine whatever the status. */
epca_status epca_engine_init(epca_engine *self, const epca_system *system,
                             const epca_kernel *kernel, unsigned threads, epca_error *error);
void epca_engine_free(epca_engine *self);

/* After this, boards of the same shape see the same random field. So do other bounds, unless
 * only one of the two looks its states up. */
void epca_engine_seed(epca_engine *self, epca_stream stream);

epca_status epca_engine_step(epca_engine *self, epca_board *board, epca_error *error);

/* Runs a task on each item, on all the engine's threads if there are several items. */
epca_status epca_engine_share(epca_engine *self, size_t item_count, epca_item_task *task,
                              void *context, epca_error *error);

/* The number of tiles into which work on this many lines is cut. */
size_t epca_tile_count(size_t line_count);

#endif
