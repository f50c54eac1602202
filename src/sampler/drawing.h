/* The experiment that draws a job's samples: a pilot unit, which makes the plan, and then a unit
 * for each chunk. Its user makes something of each chunk, on the thread that drew it. */
#ifndef EPCA_SAMPLER_DRAWING_H
#define EPCA_SAMPLER_DRAWING_H

#include "sampler/plan.h"
#include "schedule/experiment.h"

typedef struct epca_drawing epca_drawing;

/* What the first so many samples came to. */
typedef struct {
    uint64_t handed, delivered, greatest_depth;
    double total_depth;
    epca_writer sums; /* the user's */
} epca_ledger;

typedef struct {
    /* Makes the problem with its window, and may write facts that the results need. */
    epca_status (*pose)(epca_drawing *self, epca_unit *unit);

    /* Turns the chunk's samples, which end the unit's output, into a digest in their place. */
    epca_status (*digest)(epca_drawing *self, epca_unit *unit, const epca_chunk *chunk);

    /* Takes a digest, in the order of the chunks. The ledger already counts it. */
    epca_status (*fold)(epca_drawing *self, epca_unit *unit, epca_reader *digest,
                        epca_error *error);

    bool stops_at_failure; /* or else goes on, to narrow the bounds of an estimate */
} epca_drawing_use;

struct epca_drawing {
    epca_experiment base;
    const epca_drawing_use *use;
    epca_problem problem;
    epca_writer own_facts; /* from `pose` */

    /* The rest belongs to rank 0. A plan from a checkpoint is in doubt if the limit has changed. */
    epca_plan plan;
    epca_writer facts;
    bool has_plan, is_plan_sure, is_pilot_issued;
    uint64_t plan_max_depth, issued;
    double futile_work;
    /* A last chunk that was cut short, or one that failed, must be drawn again to go further. */
    epca_ledger now, whole_chunks, without_failure;
};

/* `self` starts zeroed. The identity covers what the user adds to the job. */
void epca_drawing_init(epca_drawing *self, const epca_experiment_type *type,
                       const epca_drawing_use *use, const epca_job *job, uint64_t identity);
void epca_drawing_free(epca_drawing *self);

epca_report epca_drawing_report(const epca_drawing *self);

/* The parts of an experiment's type that all drawings share. */
bool epca_drawing_issue(epca_experiment *base, epca_writer *input);
epca_status epca_drawing_accept(epca_experiment *base, epca_unit *unit, epca_error *error);
void epca_drawing_save(const epca_experiment *base, epca_writer *state);
epca_status epca_drawing_restore(epca_experiment *base, epca_reader *state, epca_error *error);
epca_status epca_drawing_prepare(epca_experiment *base, epca_unit *unit);
epca_status epca_drawing_perform(epca_experiment *base, epca_unit *unit);

#define EPCA_DRAWING_METHODS                                                                       \
    .issue = epca_drawing_issue, .accept = epca_drawing_accept, .save = epca_drawing_save,         \
    .restore = epca_drawing_restore, .prepare = epca_drawing_prepare,                              \
    .perform = epca_drawing_perform

#endif
