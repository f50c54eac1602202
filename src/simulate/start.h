/* The configuration at time 0: independent cells or a repeated pattern, then changes to it. */
#ifndef EPCA_SIMULATE_START_H
#define EPCA_SIMULATE_START_H

#include "engine/engine.h"
#include "simulate/paint.h"

typedef struct {
    epca_bounds cells;
    uint8_t letter;
} epca_change;

typedef struct {
    epca_system law;    /* without kinds if there is a tiling */
    epca_tiling tiling; /* its lanes are all the replicas */
    uint8_t *letters;   /* the tiling's, unless they are the scenario's */
    EPCA_ARRAY(epca_change) changes;
    bool has_unknown; /* so the run is of the envelope */
} epca_start;

/* `saved` is the region that the scenario's configurations cover. Free the start in any case. */
epca_status epca_start_init(epca_start *self, const epca_model *model, const epca_system *system,
                            const epca_scenario *scenario, const epca_bounds *saved,
                            epca_error *error);
void epca_start_free(epca_start *self);

/* The same start for a board whose first lane is this replica. It owns nothing. */
epca_start epca_start_from(const epca_start *self, uint64_t replica);

/* Sets every lane of a board, and its boundary. Reseeds the engine. */
epca_status epca_start_apply(const epca_start *self, epca_stream stream, epca_engine *engine,
                             epca_board *board, epca_error *error);

#endif
