/* A job, checked and compiled: what all its threads share. */
#ifndef EPCA_SAMPLER_PROBLEM_H
#define EPCA_SAMPLER_PROBLEM_H

#include "engine/board.h"
#include "sampler/watch.h"

typedef struct {
    epca_system system;
    epca_system rival; /* beyond two states, the same under the other layout; else without kinds */
    epca_method method;
    epca_bound bound;   /* the method's, or the one that is being tried */
    epca_bounds bounds; /* the job's window, or its default */
    bool has_own_window;
    bool shows_unknown; /* whether observables may meet ?, as the letter after the last state */
    epca_window window; /* empty until the problem's user fills it */
    epca_cone cone;
    const epca_kernel *kernel;
    uint64_t samples, seed, max_depth;
    uint64_t salt; /* from the laws and the cells, so that the points of a sweep are independent */
    unsigned threads;
    bool has_own_limit; /* the user's limit replaces the default one on work */
    bool pairs_samples; /* so that a chunk must hold an even number */
    double memory;      /* of the machine, in bytes */
    epca_watch watch;   /* for work that comes before the samples */
} epca_problem;

static inline epca_method epca_method_of(epca_bound bound) {
    return (epca_method)(EPCA_METHOD_ENVELOPE + bound);
}

/* The envelope for EPCA_METHOD_AUTO, which tries that first. */
static inline epca_bound epca_bound_of(epca_method method) {
    return method == EPCA_METHOD_AUTO ? EPCA_OF_CELLS : (epca_bound)(method - EPCA_METHOD_ENVELOPE);
}

epca_status epca_check_job(const epca_job *job, epca_error *error);

/* Free the problem whatever the status. */
epca_status epca_problem_init(epca_problem *self, const epca_model *model, const epca_job *job,
                              epca_error *error);
void epca_problem_free(epca_problem *self);

static inline void epca_problem_swap_layouts(epca_problem *self) {
    epca_system system = self->system;
    self->system = self->rival;
    self->rival = system;
}

/* Adds `bounds` to the window. */
epca_status epca_problem_want_bounds(epca_problem *self, epca_error *error);

/* The whole domain under the problem's bound, with lanes for this many samples. */
epca_board_spec epca_problem_board(const epca_problem *self, size_t samples);

/* Refuses what the machine cannot hold. */
epca_status epca_problem_check_memory(const epca_problem *self, double bytes, epca_error *error);

#endif
