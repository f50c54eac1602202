/* Units that travel. Rank 0 sends them to whichever rank has room, and the others serve. */
#ifndef EPCA_SCHEDULE_RANKS_H
#define EPCA_SCHEDULE_RANKS_H

#include "schedule/checkpoint.h"
#include "schedule/workshop.h"

/* Messages are polled for, so this is how long one may wait. */
#define EPCA_POLL_SECONDS 0.001

typedef struct {
    size_t threads, load; /* no threads until it has said how many */
    bool is_quick;        /* whether its latest unit was */
} epca_rank;

typedef struct {
    const epca_cluster *cluster; /* NULL if there is no other rank */
    const epca_experiments *experiments;
    epca_rank *ranks;
    size_t count;
    uint64_t units_sent;
    epca_writer message;
} epca_ranks;

/* Free the ranks whatever the status. */
epca_status epca_ranks_init(epca_ranks *self, const epca_cluster *cluster,
                            const epca_experiments *experiments, epca_error *error);
void epca_ranks_free(epca_ranks *self);

epca_status epca_ranks_send(epca_ranks *self, unsigned rank, epca_unit *unit, epca_error *error);

/* Gives a unit that has come back, or NULL if none has. */
epca_status epca_ranks_collect(epca_ranks *self, epca_unit **unit, epca_error *error);

/* Tells the other ranks to drop the experiment. Its units there count as done. */
epca_status epca_ranks_wind_up(epca_ranks *self, epca_experiment *experiment, epca_error *error);

/* What every other rank does, until it gets an empty message. */
epca_status epca_ranks_serve(epca_ranks *self, epca_workshop *workshop, epca_error *error);

#endif
