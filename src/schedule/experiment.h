/* One point of a study, cut into units of work.
 *
 * An experiment issues units as bytes. Any thread of any rank performs one, and answers in bytes.
 * The experiment accepts the answers in the order of issue, so its results depend on neither the
 * threads nor the ranks. What it has accepted, it can save and restore.
 */
#ifndef EPCA_SCHEDULE_EXPERIMENT_H
#define EPCA_SCHEDULE_EXPERIMENT_H

#include "base/bytes.h"
#include "base/error.h"
#include "schedule/log.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct epca_experiment epca_experiment;

typedef struct epca_unit {
    epca_writer input, output; /* both begin empty */
    epca_status status;
    epca_error error;
    /* The experiment's job, as this unit should run it. The threads are its fair share. The
     * progress callback must be called often, with the unit's own count, and is how it is stopped.
     */
    epca_job job;
    double seconds_before; /* that the experiment had been at work, for the limit on time */
    unsigned worker;       /* below `worker_count`; no two running units have the same */

    /* The rest is the scheduler's. */
    epca_experiment *experiment;
    struct epca_unit *younger, *next_in_line;
    struct epca_workshop *workshop;
    uint64_t number;
    unsigned rank;
    bool is_done;
    atomic_bool is_cancelled;
    double started, ended;
    epca_progress latest;
} epca_unit;

typedef struct {
    /* These four run on the thread that called the library, on rank 0. They may not use what
     * `prepare` makes, which may exist only on other ranks. */

    /* Writes the next unit's input, or returns false if none is ready. An experiment that issues
     * nothing and awaits nothing is over. */
    bool (*issue)(epca_experiment *self, epca_writer *input);

    /* Takes a unit whose status is EPCA_OK or EPCA_NO_ANSWER; any other failure ends the experiment
     * by itself. It may swap the output for a spare writer. A failure here ends the whole study. */
    epca_status (*accept)(epca_experiment *self, epca_unit *unit, epca_error *error);

    void (*save)(const epca_experiment *self, epca_writer *state);

    /* Comes before anything is issued. Refuses a state that has gone further than this job asks. */
    epca_status (*restore)(epca_experiment *self, epca_reader *state, epca_error *error);

    /* These two run on any thread. A rank prepares once, with the first unit that it gets. Failures
     * are explained in the unit. */
    epca_status (*prepare)(epca_experiment *self, epca_unit *unit); /* may be NULL */
    epca_status (*perform)(epca_experiment *self, epca_unit *unit);

    /* Frees what `prepare` made, even if that failed, once no more units can come. May be NULL. */
    void (*release)(epca_experiment *self);

    /* Writes the results out, once it is over with EPCA_OK or EPCA_NO_ANSWER. May be NULL. */
    void (*conclude)(epca_experiment *self);

    void (*free)(epca_experiment *self);
} epca_experiment_type;

/* The first member of each type's own structure. */
struct epca_experiment {
    const epca_experiment_type *type;
    epca_job job;
    /* From epca_identify, and whatever else bears on the results, except the seed and those limits
     * that a later run may raise. */
    uint64_t identity;

    /* The type keeps these up to date. */
    epca_status status;
    epca_error error;
    bool is_over;              /* set early, it cancels the units under way */
    uint64_t finished, wanted; /* for progress, as the units count */
    const char *task;          /* as in epca_progress */
    bool is_piloting;
    size_t most_under_way; /* if positive, a limit on units for the sake of memory */
    char remark[96];       /* one line for people who look into the checkpoint */

    /* The study sets these. A log is kept in the checkpoint, for an output too long for the state.
     * It is NULL without a checkpoint, and only a study of one experiment may use it. */
    unsigned worker_count;
    epca_log *log;

    /* The rest is the scheduler's. */
    size_t index, under_way;
    epca_unit *oldest, *youngest;
    double seconds, busy_until;
    pthread_mutex_t preparing;
    bool is_prepared, is_winding_up;
    epca_status preparation;
    epca_error preparation_error;
};

/* Takes the experiment, even on failure. NULL stands for one that could not be allocated. */
epca_status epca_study_add(epca_study *self, epca_experiment *experiment, epca_error *error);

/* Works until one more unit has been accepted or all is over, for a caller that hands out results
 * as they come. Fails only if the whole study does, and then ever after. */
epca_status epca_study_advance(epca_study *self, bool *is_over, epca_error *error);

/* Runs a study of this one experiment, which it takes, and returns the experiment's status. */
epca_status epca_run_alone(const epca_job *job, epca_experiment *experiment, epca_error *error);

#endif
