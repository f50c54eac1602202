/* Cuts a simulation into batches, and those into legs, and keeps each batch between its legs.
 *
 * The earliest batch that waits goes next, and a new one begins only if none waits. So no batch
 * overtakes an earlier one, and each time gets its batches in order whatever the threads. */
#ifndef EPCA_SIMULATE_RELAY_H
#define EPCA_SIMULATE_RELAY_H

#include "simulate/leg.h"

typedef struct {
    epca_leg leg; /* its next one, or the one under way */
    epca_writer state;
    bool is_under_way;
} epca_baton;

typedef struct {
    uint64_t replicas, end, leg_steps;
    size_t least_lanes, most_lanes;
    /* Frames must come replica by replica. A batch of several then has a single leg, and a batch
     * waits until the one before is on its last. */
    bool has_frames;
    double leg_bytes;              /* of memory, roughly */
    uint64_t begun;                /* replicas */
    EPCA_ARRAY(epca_baton) batons; /* of the unfinished batches, in order */
} epca_relay;

void epca_relay_init(epca_relay *self, const epca_course *course, const epca_scenario *scenario);
void epca_relay_free(epca_relay *self);

/* Writes the next leg's input, or returns false if none is ready. */
bool epca_relay_issue(epca_relay *self, epca_writer *input);

/* Takes the state that a leg ended with. False when memory runs out. */
bool epca_relay_accept(epca_relay *self, const epca_leg *leg, epca_reader state);

/* The replicas before the first unfinished batch, and how far that one has come. */
epca_leg epca_relay_frontier(const epca_relay *self);

/* Replicas times steps. */
uint64_t epca_relay_steps_done(const epca_relay *self);

void epca_relay_save(const epca_relay *self, epca_writer *state);

/* Tells whether the last batch was cut short, and must now be run again for more replicas. */
epca_status epca_relay_restore(epca_relay *self, epca_reader *state, bool *has_dropped_batch,
                               epca_error *error);

#endif
