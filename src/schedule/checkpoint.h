/* A study's file to resume from. docs/long-runs.md gives the format. */
#ifndef EPCA_SCHEDULE_CHECKPOINT_H
#define EPCA_SCHEDULE_CHECKPOINT_H

#include "schedule/experiment.h"

/* Raise this with any change to the samples or runs that a seed gives, or to where units end. */
enum { EPCA_STREAM_VERSION = 4 };

typedef EPCA_ARRAY(epca_experiment *) epca_experiments;

/* Zeroed, it stands for no checkpoint. */
typedef struct {
    epca_log log;
    char *target, *draft; /* the file, past any links, and the name under which it is rewritten */
    uint64_t seed;
    bool is_behind; /* whether there is anything new to save */
    double opened, due;
} epca_checkpoint;

/* Restores the experiments from the file if it exists, and otherwise makes it. A refused file is
 * left as it was. Free the checkpoint whatever the status. */
epca_status epca_checkpoint_open(epca_checkpoint *self, const epca_job *job,
                                 const epca_experiments *experiments, epca_error *error);
void epca_checkpoint_free(epca_checkpoint *self);

/* Replaces the file in one stroke, if it is behind. On failure the file stays as it was. */
epca_status epca_checkpoint_save(epca_checkpoint *self, const epca_experiments *experiments,
                                 epca_error *error);

#endif
