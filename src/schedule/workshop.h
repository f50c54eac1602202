/* The threads of one process, and the units in their hands. Only one thread may call these. */
#ifndef EPCA_SCHEDULE_WORKSHOP_H
#define EPCA_SCHEDULE_WORKSHOP_H

#include "engine/team.h"
#include "schedule/experiment.h"

typedef struct {
    epca_unit *first, *last;
} epca_line;

typedef struct epca_workshop {
    unsigned size;
    size_t load; /* the units that have been given and not collected */
    epca_line given, spare;
    /* Called now and then while the calling thread performs a unit itself. If NULL, it never does.
     */
    void (*tick)(void *context);
    void *context;
    epca_team *team; /* started on first need */

    pthread_mutex_t lock; /* guards the rest, and each unit's progress */
    pthread_cond_t has_work, has_result;
    epca_line waiting, done;
    size_t unfinished;
    bool is_closing;
} epca_workshop;

void epca_workshop_init(epca_workshop *self, unsigned size);

/* Waits for the units that have begun, so cancel them first. No others will begin. */
void epca_workshop_dismiss(epca_workshop *self);

/* Frees the retired units. */
void epca_workshop_free(epca_workshop *self);

/* An empty unit, as the youngest of the experiment's; NULL when memory runs out. */
epca_unit *epca_workshop_new_unit(epca_workshop *self, epca_experiment *experiment);

/* Takes a unit from its experiment, and keeps its buffers for another. */
void epca_workshop_retire(epca_workshop *self, epca_unit *unit);

/* Units begin only at the next collection, when the workshop knows how many share its threads. */
void epca_workshop_give(epca_workshop *self, epca_unit *unit);

/* Gives a finished unit, or NULL if none comes in this time. */
epca_status epca_workshop_collect(epca_workshop *self, double seconds, epca_unit **unit,
                                  epca_error *error);

epca_progress epca_workshop_progress(epca_workshop *self, const epca_unit *unit);

/* Stops the experiment's units, and lets it free its means once none is left. */
void epca_wind_up(epca_experiment *experiment);

#endif
