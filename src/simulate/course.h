/* A scenario, checked and compiled: what all its replicas share. */
#ifndef EPCA_SIMULATE_COURSE_H
#define EPCA_SIMULATE_COURSE_H

#include "estimate/panel.h"
#include "simulate/start.h"
#include "simulate/times.h"

/* It points into itself, so it must not be moved. */
typedef struct {
    epca_problem problem;
    epca_start start;
    epca_times times;
    epca_panel panel; /* the observables, then the condition if there is one */
    size_t observable_count;
    epca_board_spec board; /* at time 0, with the lanes of a full batch */
    epca_bounds cells;     /* of that board */
    /* The noise starts a new stream at each multiple of this, and only there can a run be put
     * aside. It depends on the board's size alone, so that looking at a run does not change it. */
    uint64_t period;
} epca_course;

/* Free the course whatever the status. */
epca_status epca_course_init(epca_course *self, const epca_model *model, const epca_job *job,
                             const epca_scenario *scenario, epca_error *error);
void epca_course_free(epca_course *self);

static inline double epca_course_bits(const epca_course *self) {
    return epca_bounds_volume(&self->cells) * (double)self->board.lanes;
}

#endif
