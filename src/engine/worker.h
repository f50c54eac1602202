/* One thread's means of running circuits on a slice: a few lines that stay in the fastest cache. */
#ifndef EPCA_ENGINE_WORKER_H
#define EPCA_ENGINE_WORKER_H

#include "domain/system.h"
#include "engine/chart.h"
#include "engine/kernel.h"

/* Outcomes drawn ahead: for the ties of the level before or, at level 0, for short slices. */
typedef struct {
    uint8_t *planes;
    size_t cursor;
} epca_pool;

/* A place in a random stream: the generator, and what has been drawn ahead from it. */
typedef struct {
    epca_generator generator;
    epca_pool pools[][EPCA_MAX_LEVELS]; /* by die */
} epca_source;

/* To be freed; NULL when memory runs out. */
epca_source *epca_source_new(const epca_system *system);

void epca_source_seed(epca_source *self, const epca_system *system, const epca_stream *stream);

/* The lanes of a slice that ask the tables, the place of each, and a choice among them. */
typedef struct {
    uint16_t rows[256][8]; /* as the kernel wants them */
    uint16_t bytes[8 * EPCA_STRIP_BYTES], places[8 * EPCA_STRIP_BYTES],
        chosen[8 * EPCA_STRIP_BYTES];
} epca_lane_lists;

typedef struct {
    epca_source *source, *own_source; /* it throws from the first, which it may borrow */
    const epca_kernel *kernel;
    const epca_system *system;
    uint8_t *memory;
    uint8_t *throw, *ties, *inputs, *pad; /* strips */
    epca_lane_lists *lists;               /* for look-ups, like the pad */
    uint8_t **slots, **registers;         /* the registers are the last of the slots */
    /* For reckoned nodes: an interval for each step, a chart if there are curves, and a state for
     * each input. */
    epca_intervals *intervals;
    epca_chart *chart;
    uint8_t *states;
    epca_status status; /* of their exact laws */
    epca_error error;
} epca_worker;

/* NULL when memory runs out. */
epca_worker *epca_worker_new(const epca_system *system, const epca_kernel *kernel);
void epca_worker_free(epca_worker *self);

static inline void epca_worker_seed(epca_worker *self, const epca_stream *stream) {
    epca_source_seed(self->source, self->system, stream);
}

/* The program's slots, with its registers in place. Point the others, then run it. */
static inline uint8_t **epca_worker_slots(epca_worker *self, const epca_program *program) {
    return self->registers - program->inputs.count - program->output_count;
}

/* Throws a die in every lane of a slice's lines. */
void epca_worker_throw_into(epca_worker *self, size_t number, epca_planes out);

/* The same into planes of the worker's own, which last until its next throw. They have whole lines,
 * but past this many bytes their lanes may come again in the next. */
epca_planes epca_worker_throw(epca_worker *self, size_t die, size_t size);

#endif
